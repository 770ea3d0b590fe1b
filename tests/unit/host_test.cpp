#include <gtest/gtest.h>

#include <cmath>
#include <thread>

#include "runtime/host/big_stack.h"
#include "runtime/host/experiment/replay.h"
#include "runtime/host/experiment/statistics.h"
#include "runtime/host/terminal.h"
#include "runtime/host/trace/trace.h"
#include "runtime/host/trace/tracks.h"

namespace devs {
namespace {

Estimate estimate_of(std::initializer_list<double> values) {
  Estimator estimator;
  for (const double value : values) estimator.add(0, {{"name", "", Kind::String, 0}, {"x", "", Kind::Real, value}});
  return estimator.finish().at(0).estimates.at(0);
}

TEST(Estimator, GivesStudentsInterval) {
  const Estimate estimate = estimate_of({1e12 + 1, 1e12 + 2, 1e12 + 3, 1e12 + 4, 1e12 + 5});
  EXPECT_EQ(estimate.name, "x");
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
  ValueTrack track;
  for (Time time = 0; time < 100'000; ++time)
    track.add(time, time == 4'321 ? 99 : time == 77'777 ? -99 : time % 7, 120);
  track.finish();
  const auto& changes = track.changes();
  EXPECT_TRUE(track.is_thinned());
  EXPECT_LE(changes.size(), 120);
  EXPECT_TRUE(std::ranges::is_sorted(changes, {}, &ValueTrack::Change::time));
  EXPECT_EQ(std::ranges::max(changes, {}, &ValueTrack::Change::value).time, 4'321);
  EXPECT_EQ(std::ranges::min(changes, {}, &ValueTrack::Change::value).time, 77'777);
  EXPECT_EQ(changes.front().time, 0);
  EXPECT_EQ(changes.back().time, 99'999);
}

TEST(Tracks, ThinnedEventsCoverTheWholeRun) {
  EventTrack track;
  for (Time time = 0; time < 100'000; ++time) {
    if (track.wants(time)) track.add(time, "", 100);
  }
  EXPECT_LE(track.events().size(), 100);
  EXPECT_GE(track.events().size(), 25);
  EXPECT_GT(track.events().back().time, 95'000);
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
