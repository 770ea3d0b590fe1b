#include "runtime/kernel/calendar.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "runtime/kernel/schedule.h"

namespace devs {
namespace {

using Handles = std::vector<Handle>;

// A calendar over records that have no behaviour, and a std::set of the same events to hold it against.
class Crowd {
 public:
  explicit Crowd(std::size_t count, Word ring_pages = 64) : arena_((count + 1) * record_words) {
    for (std::size_t index = 1; index <= count; ++index) handles_.push_back(index * record_words);
    types_[0].children = {&members_, 1};
    types_[1].atomic = 1;
    model_.types = {types_, 2};
    model_.info.atomic_count = count;
    model_.instance_count = count + 1;
    model_.arena_bytes = arena_.size() * sizeof(Word);
    model_.plan.handle_bits = std::bit_width(arena_.size());
    model_.plan.ring_pages = ring_pages;
    model_.plan.some_timed_handle = handles_[0];
    run_->model = &model_;
    run_->plan = model_.plan;
    run_->arena = reinterpret_cast<char*>(arena_.data());
    run_->children = handles_.data();
    run_->stamp = 1;
    *reinterpret_cast<Children*>(run_->arena) = {0, static_cast<std::uint32_t>(count)};
    for (const Handle handle : handles_) run_->record(handle)->due = never;
    make_schedule(run_.get());
  }
  Crowd(const Crowd&) = delete;
  ~Crowd() { run_->heap.release_all(); }

  const Handles& handles() const { return handles_; }
  const Calendar& calendar() const { return run_->calendar; }
  Word now() const { return run_->now; }
  Word next_time() const { return expected_.empty() ? never : expected_.begin()->first; }

  void fill() { fill_calendar(run_.get()); }

  // As the step loop does it: the old event stays behind, and is only counted.
  void schedule(Handle handle, Word due) {
    const Word old = std::exchange(run_->record(handle)->due, due);
    expected_.erase({old, handle});
    if (old != never && old > now() && ++run_->calendar.stale > calendar().tolerance) run_->calendar.safe_below = 0;
    if (due == never) return;
    expected_.insert({due, handle});
    add_to_calendar(run_.get(), model_.plan, {due, handle});
  }

  // Moves on to the next event or to `limit`, and gives those that are due then.
  Handles step(Word limit = never - 1) {
    Handles wanted;
    const Word due = std::min(next_time(), limit);
    for (; next_time() == due; expected_.erase(expected_.begin())) wanted.push_back(expected_.begin()->second);
    std::size_t count = take_safe_keys(limit);
    if (count == 0) count = devs_calendar_gather(run_.get(), limit);
    EXPECT_EQ(Handles(run_->imminent, run_->imminent + count), wanted) << "at " << due;
    run_->now = due;
    ++run_->stamp;
    return wanted;
  }

  void expect_right_peek() {
    const Calendar::Event event = peek_calendar(run_.get());
    EXPECT_EQ(event.due, next_time());
    EXPECT_TRUE(event.due == never || expected_.contains({event.due, event.handle}));
  }

 private:
  static constexpr std::size_t record_words = sizeof(Record) / sizeof(Word);

  // The step loop's short cut, which relies on `safe_below` alone.
  std::size_t take_safe_keys(Word limit) {
    Calendar& calendar = run_->calendar;
    const auto due_of = [&](Key key) { return calendar.page_start + (key >> model_.plan.handle_bits); };
    std::size_t count = 0;
    while (count == 0 && *calendar.next < calendar.safe_below && due_of(*calendar.next) <= limit) {
      for (const Word due = due_of(*calendar.next); due_of(*calendar.next) == due; ++calendar.next)
        count = add_if_due(run_.get(), {due, handle_in(model_.plan, *calendar.next)}, count);
    }
    return count;
  }

  std::vector<Word> arena_;
  Handles handles_;
  ChildDeclaration members_{"member", 1, 0, 0, 0, 0, nullptr};
  ModelType types_[2] = {};
  CompiledModel model_ = {};
  std::unique_ptr<Run> run_ = std::make_unique<Run>();
  std::set<std::pair<Word, Handle>> expected_;
};

// The hold model: whoever is due is scheduled anew. Meanwhile others are rescheduled or cancelled, the next event is
// peeked at, and time stops short of it, as it does for an input.
class Workload {
 public:
  using Lifetime = std::function<Word(std::mt19937_64&)>;  // at least 1

  Workload(Crowd& crowd, Lifetime first) : lifetime(std::move(first)), crowd_(crowd) {
    for (const Handle handle : crowd.handles()) restart(handle);
    crowd.fill();
  }

  void run(int steps) {
    for (; steps > 0 && crowd_.next_time() != never && !testing::Test::HasFailure(); --steps) {
      if (random_() % 16 == 0) crowd_.expect_right_peek();
      const bool stops_short = random_() % 16 == 0;
      const Word limit = stops_short ? crowd_.now() + (crowd_.next_time() - crowd_.now()) / 2 : never - 1;
      for (const Handle handle : crowd_.step(limit)) restart(handle);
      for (int count = stops_short ? 1 : interruptions; count > 0; --count) {
        const Handle handle = crowd_.handles()[random_() % crowd_.handles().size()];
        interruptions > 0 && random_() % 4 == 0 ? crowd_.schedule(handle, never) : restart(handle);
      }
    }
  }

  Lifetime lifetime;
  int interruptions = 0;  // a step

 private:
  // A run ends at the end of the range of time, but an event may be due up to twice as late.
  void restart(Handle handle) {
    crowd_.schedule(handle, crowd_.now() >= Word{time_inf} ? never : crowd_.now() + lifetime(random_));
  }

  Crowd& crowd_;
  std::mt19937_64 random_{1};
};

Workload::Lifetime up_to_bits(int bits) {
  return [bits](std::mt19937_64& random) { return 1 + random() % ((Word{1} << bits) - 1); };
}

TEST(Calendar, GivesTiesInTheOrderOfTheirHandles) {
  Crowd crowd(4);
  const Handles& all = crowd.handles();
  crowd.fill();
  for (const int index : {2, 0, 3}) crowd.schedule(all[index], 5);
  crowd.schedule(all[1], 4);
  EXPECT_EQ(crowd.step(3), Handles{});
  EXPECT_EQ(crowd.step(), Handles{all[1]});
  EXPECT_EQ(crowd.step(), (Handles{all[0], all[2], all[3]}));
  EXPECT_EQ(crowd.step(1000), Handles{});
}

TEST(Calendar, GivesAnEventOnceThoughItWasMovedAwayAndBack) {
  Crowd crowd(2);
  const Handles& all = crowd.handles();
  crowd.fill();
  for (const Word due : {9, 7, 9, 8, 9}) crowd.schedule(all[0], due);
  crowd.schedule(all[1], 8);
  crowd.schedule(all[1], never);
  crowd.expect_right_peek();
  EXPECT_EQ(crowd.step(), Handles{all[0]});
  EXPECT_EQ(crowd.now(), 9U);
  crowd.expect_right_peek();
}

TEST(Calendar, TakesAnEventBeforeThePageThatAPeekOpened) {
  Crowd crowd(2);
  const Handles& all = crowd.handles();
  crowd.fill();
  crowd.schedule(all[0], Word{10} << crowd.calendar().page_bits);
  crowd.expect_right_peek();
  ASSERT_EQ(crowd.calendar().next_page, 11U);
  crowd.schedule(all[1], 1);
  EXPECT_EQ(crowd.step(), Handles{all[1]});
  EXPECT_EQ(crowd.step(), Handles{all[0]});
}

TEST(Calendar, AgreesWithASetAtEveryScaleOfTime) {
  for (const int bits : {1, 2, 5, 11, 20, 31, 33, 47, 56, 62, 63}) {
    for (const std::size_t count : {1, 70, 3000}) {
      for (const int interruptions : {0, 3}) {
        SCOPED_TRACE(testing::Message() << bits << " bits, " << count << " components, " << interruptions);
        Crowd crowd(count);
        Workload workload(crowd, up_to_bits(bits));
        workload.interruptions = interruptions;
        workload.run(bits < 11 ? 100 : 4000);
      }
    }
  }
}

TEST(Calendar, AgreesWithASetWhenScalesAreMixed) {
  for (const Word ring_pages : {1, 64, 1024}) {
    for (const int widest : {8, 24, 50}) {
      Crowd crowd(500, ring_pages);
      Workload workload(
          crowd, [&](std::mt19937_64& random) { return up_to_bits(1 + static_cast<int>(random() % widest))(random); });
      workload.interruptions = 1;
      workload.run(10000);
    }
  }
}

TEST(Calendar, FitsItsPagesToTheRateOfEventsAsThatChanges) {
  constexpr int count_bits = 10;
  Crowd crowd(1 << count_bits, 256);
  Workload workload(crowd, up_to_bits(30));
  workload.interruptions = 2;
  for (const int bits : {30, 16, 40, 20}) {
    workload.lifetime = up_to_bits(bits);
    workload.run(60 << count_bits);
    // Some 2^count_bits events come in half of the longest lifetime, and a page should hold some 2^6.
    EXPECT_NEAR(crowd.calendar().page_bits, bits - 1 - count_bits + 6, 3) << bits << " bits";
  }
}

TEST(Calendar, DoesNotHoardTimeoutsThatWereCancelled) {
  Crowd crowd(100);
  const Handles& all = crowd.handles();
  crowd.fill();
  for (Word time = 1; time <= 100'000 && !HasFailure(); ++time) {
    crowd.schedule(all[0], time);
    crowd.schedule(all[1 + time % 99], time + (Word{1} << 40));
    crowd.step();
  }
  const Calendar& calendar = crowd.calendar();
  EXPECT_LT(calendar.heap_capacity + calendar.chunks_made * std::size(Calendar::Chunk{}.keys), 10'000U);
}

}  // namespace
}  // namespace devs
