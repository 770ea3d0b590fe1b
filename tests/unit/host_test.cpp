#include <gtest/gtest.h>

#include <cmath>
#include <thread>

#include "runtime/host/big_stack.h"
#include "runtime/host/experiment/replay.h"
#include "runtime/host/experiment/statistics.h"
#include "runtime/host/terminal.h"
#include "runtime/host/trace/event_log.h"
#include "runtime/host/trace/trace.h"
#include "runtime/host/trace/tracks.h"

namespace devs {
namespace {

Mean estimate_of(std::initializer_list<double> values) {
  Samples samples;
  for (const double value : values) samples.add(1, value);
  return samples.mean_of(1);
}

TEST(Estimator, GivesStudentsInterval) {
  const Mean estimate = estimate_of({1e12 + 1, 1e12 + 2, NAN, 1e12 + 3, 1e12 + 4, 1e12 + 5});
  EXPECT_EQ(estimate.count, 5);
  EXPECT_EQ(estimate.mean, 1e12 + 3);
  EXPECT_DOUBLE_EQ(estimate.sd, std::sqrt(2.5));
  // With four degrees of freedom, the quantile is 2.776445.
  EXPECT_NEAR(estimate.ci95, 2.776445 * std::sqrt(0.5), 1e-6);
}

TEST(Estimator, InventsNoSpread) {
  EXPECT_EQ(estimate_of({0.1, 0.1, 0.1}).mean, 0.1);
  EXPECT_EQ(estimate_of({0.1, 0.1, 0.1}).sd, 0);
  EXPECT_TRUE(std::isnan(estimate_of({7}).ci95));
  EXPECT_EQ(estimate_of({HUGE_VAL, 1}).mean, HUGE_VAL);
}

TEST(Replay, KeepsTheRunOptionsAndQuotesForTheShell) {
  EXPECT_EQ(replay_command({"./my model", "--jobs=2", "--seed", "7", "--set", "a=1", "--set=b=2", "--sweep", "a=x,y",
                            "--table", "t.csv", "--replications", "9"},
                           {{"a", "it's $(x)"}}, 4),
            R"('./my model' --seed 7 --set=b=2 --set 'a=it'\''s $(x)' --replication 4)");
}

TEST(Glob, TakesBracketsLiterally) {
  EXPECT_TRUE(Glob("desk[2]").matches("desk[2]"));
  EXPECT_FALSE(Glob("desk[2]").matches("desk2"));
  EXPECT_TRUE(Glob("*.cell[3, ?]").matches("plant.floor.cell[3,4]"));
  EXPECT_TRUE(Glob("cell[*]").matches("cell[3,4]"));
  EXPECT_FALSE(Glob("cell[*]").matches("cell[3,4].core"));
}

TEST(Tracks, ThinningKeepsPeaksAndEnds) {
  TrackBudget budget = {TrackBudget::thinned_in_all / 120 - 1, TrackBudget::unthinned_in_all};
  ValueTrack track(budget);
  for (Time time = 0; time < 100'000; ++time)
    track.add({time, static_cast<double>(time == 4'321 ? 99 : time == 77'777 ? -99 : time % 7)});
  track.finish();
  const auto& changes = track.changes();
  EXPECT_NE(track.span(), 0);
  EXPECT_LE(changes.size(), 120);
  EXPECT_TRUE(std::ranges::is_sorted(changes, {}, &ValueTrack::Change::time));
  EXPECT_EQ(std::ranges::max(changes, {}, &ValueTrack::Change::value).time, 4'321);
  EXPECT_EQ(std::ranges::min(changes, {}, &ValueTrack::Change::value).time, 77'777);
  EXPECT_EQ(changes.front().time, 0);
  EXPECT_EQ(changes.back().time, 99'999);
}

TEST(EventLog, KeepsAnInstantWholeOrInAGap) {
  const auto events_at = [](Time time) -> std::size_t { return time == 0 || time == 5'000 ? 3'000 : 1 + time % 5; };
  EventLog log(2'000, 400);
  for (Time time = 0; time < 100'000; ++time) {
    for (std::size_t count = 0; count < events_at(time); ++count) {
      if (log.wants(time)) log.add({time, 0, LoggedEvent::Kind::Input, ""});
    }
  }
  Time next = 0, last_kept = 0;
  std::size_t kept = 0;
  for (const EventLog::Stretch& stretch : log.stretches()) {
    EXPECT_EQ(stretch.from, next);
    next = stretch.to + 1;
    for (Time time = stretch.from; time <= stretch.to; ++time)
      EXPECT_EQ(std::ranges::count(stretch.events, time, &LoggedEvent::time), stretch.kept ? events_at(time) : 0);
    kept += stretch.events.size();
    if (stretch.kept) last_kept = stretch.to;
  }
  EXPECT_EQ(next, 100'000);
  EXPECT_LE(kept, 400);
  EXPECT_GE(kept, 100);
  EXPECT_GT(last_kept, 90'000);
}

TEST(BigStack, IsMadeOnceAndRethrows) {
  std::thread::id outer, inner;
  on_big_stack([&] {
    outer = std::this_thread::get_id();
    on_big_stack([&] { inner = std::this_thread::get_id(); });
  });
  EXPECT_NE(outer, std::this_thread::get_id());
  EXPECT_EQ(outer, inner);
  EXPECT_THROW(on_big_stack([] { throw std::range_error(""); }), std::range_error);
}

TEST(Terminal, WordsCountsAndDurations) {
  EXPECT_EQ(counted(1, "run"), "1 run");
  EXPECT_EQ(counted(1'234'567, "run"), "1,234,567 runs");
  EXPECT_EQ(duration_text(199.5), "3min 20s");
  EXPECT_EQ(duration_text(1e300), "more than a year");
  EXPECT_EQ(aligned({{"é", "1"}, {"abc", "2"}}), "é    1\nabc  2\n");
}

}  // namespace
}  // namespace devs
