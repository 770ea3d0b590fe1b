#include "runtime/host/drive.h"

#include <algorithm>

#include "runtime/data/read_cell.h"
#include "runtime/data/signals.h"
#include "runtime/host/big_stack.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

// How much work to do between two looks at the clock: enough to cost nothing, and little enough to answer Ctrl-C.
class SliceSize {
 public:
  Word size() const { return size_; }

  void renew() {
    const Clock::time_point now = Clock::now();
    size_ = now - renewed_ < slice ? std::min(4 * size_, largest) : std::max<Word>(size_ / 4, 1);
    renewed_ = now;
  }

 private:
  static constexpr std::chrono::milliseconds slice{10};
  static constexpr Word largest = 1 << 15;

  Word size_ = 16;
  Clock::time_point renewed_ = Clock::now();
};

class Driver {
 public:
  Driver(Simulation& simulation, const Course& course) : simulation_(simulation), course_(course) {}

  Ending run() {
    Status status = course_.inputs == nullptr ? Status::Ok : feed_inputs();
    if (status == Status::Ok) status = pass_moments(course_.until);
    if (status == Status::Ok) status = advance(course_.until);
    if (status == Status::Paused) status = take_waiting_inputs();
    const Time now = simulation_.progress().now;
    if (status == Status::Stopped && moment_ == now) course_.on_moment(now);
    if (status != Status::Ok) return {status, now};
    return {status, course_.until != time_inf ? course_.until : std::max(now, last_row_)};
  }

 private:
  Status advance(Time limit) {
    while (course_.on_instant) {
      const Time next = simulation_.next_step();
      if (next == time_inf || next > limit) break;
      course_.on_instant(next);
      if (const Status status = take_steps(next); status != Status::Ok) return status;
      if (!course_.may_go_on()) return Status::Paused;
    }
    return take_steps(limit);
  }

  Status take_steps(Time limit) {
    while (true) {
      const Status status = simulation_.advance(limit, transitions_.size());
      if (status != Status::Paused || !course_.may_go_on()) return status;
      transitions_.renew();
    }
  }

  // Goes from moment to moment up to `limit`. With no limit, the last moment is the one that the run still reaches.
  Status pass_moments(Time limit) {
    while (moment_ != time_inf && moment_ <= limit) {
      if (const Status status = advance(moment_); status != Status::Ok) return status;
      const bool has_ended = limit == time_inf && simulation_.next_step() == time_inf;
      if (has_ended && moment_ > std::max(simulation_.progress().now, last_row_)) break;
      course_.on_moment(moment_);
      moment_ += std::min(course_.every, time_inf - moment_);
      if (!course_.may_go_on()) return Status::Paused;
    }
    return Status::Ok;
  }

  Status feed_inputs() try {
    SliceSize rows;
    Word rows_left = rows.size();
    for (SegmentRow row; course_.inputs->next(row);) {
      if (const Status status = feed(row); status != Status::Ok) return status;
      if (--rows_left > 0) continue;
      if (!course_.may_go_on()) return Status::Paused;
      rows.renew();
      rows_left = rows.size();
    }
    return Status::Ok;
  } catch (const Interrupted&) {
    return Status::Paused;
  }

  // In classic DEVS an input is last in every tie; in Parallel DEVS it joins the first step at its time.
  Status feed(const SegmentRow& row) {
    if (const Status status = pass_moments(row.time - 1); status != Status::Ok) return status;
    const Time before = course_.parallel ? row.time - 1 : row.time;
    if (const Status status = before < 0 ? Status::Ok : advance(before); status != Status::Ok) return status;
    last_row_ = row.time;
    if (row.kind == EventKind::Null) return Status::Ok;
    if (course_.on_instant) course_.on_instant(row.time);
    if (course_.on_input) course_.on_input(row.time, row.message);
    last_input_ = row.time;
    if (course_.parallel) steps_at_last_input_ = simulation_.progress().steps;
    return simulation_.input(row.time, row.message);
  }

  // An interrupted run in Parallel DEVS still takes the step of the inputs that it has recorded.
  Status take_waiting_inputs() {
    if (steps_at_last_input_ != simulation_.progress().steps) return Status::Paused;
    return simulation_.advance(last_input_, 1) == Status::Failed ? Status::Failed : Status::Paused;
  }

  Simulation& simulation_;
  const Course& course_;
  SliceSize transitions_;
  Time moment_ = course_.every > 0 ? 0 : time_inf;
  Time last_row_ = 0;
  Time last_input_ = 0;
  std::optional<Word> steps_at_last_input_;
};

}  // namespace

Ending drive(Simulation& simulation, const Course& course) { return Driver(simulation, course).run(); }

ExitStatus exit_status_of(Status status) {
  switch (status) {
    case Status::Paused: return ExitStatus::Interrupted;
    case Status::Failed: return ExitStatus::ModelFailed;
    case Status::BadParameter: return ExitStatus::BadInput;
    case Status::Ok:
    case Status::Stopped: break;
  }
  return ExitStatus::Done;
}

TimeBase time_base_of(const RunOptions& options, const ModelInfo& model) {
  return {model.decimals, options.epoch.empty() ? model.epoch : options.epoch.c_str()};
}

Time until_of(const RunOptions& options, const ModelInfo& model) {
  return options.until ? parse_time_option("--until", *options.until, time_base_of(options, model)) : model.until;
}

Time every_of(const RunOptions& options, const ModelInfo& model) {
  if (options.every.empty()) return 0;
  const Time every = parse_time_option("--every", options.every, model.decimals);
  if (every == 0 || every == time_inf) throw InputError("--every: the period must be finite and above 0");
  return every;
}

RunSetup setup_of(const RunOptions& options) {
  RunSetup setup;
  setup.seed = options.seed;
  setup.replication = options.replication;
  setup.max_instant = options.max_instant;
  setup.stack_bytes = model_stack_bytes;
  setup.read_cell = read_cell;
  return setup;
}

}  // namespace devs
