#include "runtime/host/pace.h"

#include <gtest/gtest.h>

#include "runtime/host/drive.h"

namespace devs {
namespace {

using namespace std::chrono_literals;

class TestClock : public WallClock {
 public:
  Duration now() override { return time; }
  bool wait(Duration longest, int /*descriptor*/) override {
    time += longest + oversleep;
    return false;
  }

  Duration time = 1h;
  Duration oversleep = 0s;
};

// Takes a step every 100 ticks of a millisecond, and notes the clock at each.
class Metronome : public Simulation {
 public:
  explicit Metronome(TestClock& clock) : clock_(clock) {}

  Status start() override { return Status::Ok; }
  Status advance(Time limit, Word /*budget*/) override {
    for (; now_ + 100 <= limit; now_ += 100) {
      steps.push_back(clock_.time - 1h);
      if (steps.size() == slow_step) clock_.time += 250ms;
    }
    return Status::Ok;
  }
  Status input(Time /*time*/, Message /*message*/) override { return Status::Ok; }
  Progress progress() const override { return {now_, steps.size(), steps.size()}; }
  Status report(Time /*end*/, bool /*all*/, ReportSink /*sink*/) override { return Status::Ok; }
  void peek(Word /*handle*/, Time /*at*/, ReportSink /*sink*/) override {}
  Time next_step() override { return now_ + 100; }
  std::string save(const Occasion& /*occasion*/) override { return ""; }
  std::string error() const override { return ""; }

  std::vector<WallClock::Duration> steps;
  std::size_t slow_step = 0;

 private:
  TestClock& clock_;
  Time now_ = 0;
};

struct Paced : testing::Test {
  WallClock::Duration run(double speed, Time until) {
    Pace pace(clock, speed, 3, 0);
    drive(model, {.until = until, .may_go_on = [] { return true; }, .pace = &pace});
    return pace.worst_lag();
  }

  TestClock clock;
  Metronome model{clock};
};

TEST_F(Paced, TakesEachStepAtItsTimeAndWaitsForTheEnd) {
  EXPECT_EQ(run(1, 350), 0s);
  EXPECT_EQ(model.steps, (std::vector<WallClock::Duration>{100ms, 200ms, 300ms}));
  EXPECT_EQ(clock.time, 1h + 350ms);
}

TEST_F(Paced, GoesFaster) {
  run(10, 200);
  EXPECT_EQ(model.steps, (std::vector<WallClock::Duration>{10ms, 20ms}));
}

TEST_F(Paced, CatchesUpAfterASlowStep) {
  model.slow_step = 1;
  EXPECT_EQ(run(1, 500), 150ms);
  EXPECT_EQ(model.steps, (std::vector<WallClock::Duration>{100ms, 350ms, 350ms, 400ms, 500ms}));
}

TEST_F(Paced, DoesNotAddUpLag) {
  clock.oversleep = 3ms;
  EXPECT_EQ(run(1, 100'000), 3ms);
  EXPECT_EQ(model.steps.back(), 100s + 3ms);
}

TEST(Pace, TellsTheTimeOfAResumedRun) {
  TestClock clock;
  const Pace pace(clock, 0.5, 3, 7000);
  clock.time += 3s;
  EXPECT_EQ(pace.present(), 8500);
}

}  // namespace
}  // namespace devs
