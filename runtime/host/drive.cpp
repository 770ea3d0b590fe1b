#include "runtime/host/drive.h"

#include <algorithm>
#include <utility>

#include "runtime/data/read_cell.h"
#include "runtime/data/signals.h"
#include "runtime/data/value_text.h"
#include "runtime/host/big_stack.h"
#include "runtime/host/saved_run.h"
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

Word first_moment(Time start, Time every) { return start == 0 || every == 0 ? 0 : (start - 1) / every + 1; }

// Passes over the rows that a run had taken when it was saved. The files may also begin where those ended.
class TakenRows {
 public:
  explicit TakenRows(const Occasion& saved) : saved_(saved) {}

  bool has(const SegmentRow& row) {
    const InputMark& mark = saved_.input;
    const bool has_all_before = passed_ > 0 || mark.rows == mark.rows_at_time;
    const bool is_taken =
        !row.is_untimed && passed_ < mark.rows &&
        (row.time < mark.time || (row.time == mark.time && has_all_before && at_time_ < mark.rows_at_time));
    if (!is_taken) return false;
    ++passed_;
    at_time_ += row.time == mark.time ? 1 : 0;
    return true;
  }

 private:
  const Occasion& saved_;
  Word passed_ = 0;
  Word at_time_ = 0;
};

class Driver {
 public:
  Driver(Simulation& simulation, const Course& course) : simulation_(simulation), course_(course) {
    const __int128 moment = __int128{course.every} * first_moment(course.start.time, course.every);
    if (course.every > 0 && moment < time_inf) moment_ = static_cast<Time>(moment);
    taken_ = course.start.input;
  }

  Ending run() {
    Status status = course_.inputs == nullptr ? Status::Ok : feed_inputs();
    const Time until = course_.ends_with_inputs ? last_row_ : course_.until;
    if (status == Status::Ok) status = pass_moments(until);
    if (status == Status::Ok) status = advance(until);
    if (status == Status::Paused) status = take_waiting_inputs();
    const Time now = simulation_.progress().now;
    if (status == Status::Stopped && moment_ == now) course_.on_moment(now);
    if (status == Status::Paused) return {status, std::max(now, course_.start.time)};
    if (status != Status::Ok) return {status, now};
    return {status, until != time_inf ? until : std::max(now, last_row_)};
  }

 private:
  // Thrown through the reader, when a paced run ends while it waits for a row.
  struct Over {
    Status status;
  };

  bool wait_until(Time time) {
    while (course_.pace != nullptr && course_.pace->wait(time) != Pace::Wake::Due) {
      if (!course_.may_go_on()) return false;
    }
    return true;
  }

  Status advance(Time limit) {
    while (course_.on_instant || course_.pace != nullptr) {
      const Time next = simulation_.next_step();
      if (next == time_inf || next > limit) break;
      if (!wait_until(next)) return Status::Paused;
      if (course_.pace != nullptr) course_.pace->note_lag(next);
      if (course_.on_instant) course_.on_instant(next);
      if (const Status status = take_steps(next); status != Status::Ok) return status;
      if (course_.after_instant) course_.after_instant();
      if (!course_.may_go_on()) return Status::Paused;
    }
    if (limit != time_inf && !wait_until(limit)) return Status::Paused;
    reached_ = std::max(reached_, limit);
    return take_steps(limit);
  }

  // The model goes on until the input has something to read.
  void await_input(int descriptor) {
    while (true) {
      const Time next = std::min({simulation_.next_step(), moment_, course_.until});
      const Pace::Wake wake = course_.pace->wait(next, descriptor);
      if (wake == Pace::Wake::Readable) return;
      Status status = wake == Pace::Wake::Due ? pass_moments(next) : Status::Ok;
      if (status == Status::Ok && wake == Pace::Wake::Due) status = advance(next);
      if (status == Status::Ok && !course_.may_go_on()) status = Status::Paused;
      if (status != Status::Ok || (wake == Pace::Wake::Due && next == course_.until)) throw Over{status};
    }
  }

  // A row never comes at a time whose steps it would have changed, so that the segment replays exactly.
  void stamp(SegmentRow& row) {
    const Time earliest = std::max(last_row_, reached_ + (course_.parallel ? 1 : 0));
    if (!row.is_untimed && row.time >= earliest) return;
    if (!row.is_untimed && !std::exchange(has_warned_, true))
      course_.inputs->warn("this row came after its time; it and any others that are late count from when they came");
    row.time = std::max(earliest, course_.pace->present());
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
    TakenRows earlier(course_.start);
    if (course_.pace != nullptr) course_.inputs->read_live([this](int descriptor) { await_input(descriptor); });
    for (SegmentRow row; course_.inputs->next(row);) {
      if (earlier.has(row)) continue;
      if (course_.pace != nullptr) stamp(row);
      if (row.time > course_.until) break;
      if (row.time < last_row_)
        throw course_.inputs->error("this row is before the time of the checkpoint, whose run did not take it");
      if (const Status status = feed(row); status != Status::Ok) return status;
      if (--rows_left > 0) continue;
      if (!course_.may_go_on()) return Status::Paused;
      rows.renew();
      rows_left = rows.size();
    }
    return Status::Ok;
  } catch (const Interrupted&) {
    return Status::Paused;
  } catch (const Over& over) {
    return over.status;
  }

  // In classic DEVS an input is last in every tie; in Parallel DEVS it joins the first step at its time.
  Status feed(const SegmentRow& row) {
    if (const Status status = pass_moments(row.time - 1); status != Status::Ok) return status;
    const Time before = course_.parallel ? row.time - 1 : row.time;
    if (const Status status = before < 0 ? Status::Ok : advance(before); status != Status::Ok) return status;
    last_row_ = row.time;
    taken_ = {taken_.rows + 1, row.time, row.time == taken_.time ? taken_.rows_at_time + 1 : 1};
    if (row.kind != EventKind::Input) return Status::Ok;
    if (course_.on_instant) course_.on_instant(row.time);
    if (course_.on_input) course_.on_input(row.time, row.message);
    last_input_ = row.time;
    if (course_.parallel) steps_at_last_input_ = simulation_.progress().steps;
    const Status status = simulation_.input(row.time, row.message);
    if (course_.after_instant) course_.after_instant();
    return status;
  }

  // An interrupted run in Parallel DEVS still takes the step of the inputs that it has recorded. One that is saved
  // leaves them waiting, since more may follow at that time.
  Status take_waiting_inputs() {
    if (course_.taken != nullptr || steps_at_last_input_ != simulation_.progress().steps) return Status::Paused;
    return simulation_.advance(last_input_, 1) == Status::Failed ? Status::Failed : Status::Paused;
  }

  Simulation& simulation_;
  const Course& course_;
  SliceSize transitions_;
  Time moment_ = time_inf;
  Time last_row_ = course_.start.time;
  Time reached_ = course_.start.time > 0 ? course_.start.time : -1;  // the steps up to here have been taken
  InputMark own_mark_;
  InputMark& taken_ = course_.taken != nullptr ? *course_.taken : own_mark_;
  bool has_warned_ = false;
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
  const Time until = options.until     ? parse_time_option("--until", *options.until, time_base_of(options, model))
                     : options.replays ? time_inf
                                       : model.until;
  if (!options.resumed || until >= options.resumed->checkpoint.occasion.time) return until;
  throw InputError(options.resumed->name,
                   "the checkpoint is at " + time_text(options.resumed->checkpoint.occasion.time, model.decimals) +
                       "s, after the end at " + time_text(until, model.decimals) + "s; give a later --until");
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
  if (options.resumed) setup.resumed = &options.resumed->checkpoint;
  return setup;
}

Word first_moment_of(const RunOptions& options, Time every) {
  return options.resumed ? first_moment(options.resumed->checkpoint.occasion.time, every) : 0;
}

Course course_of(const RunOptions& options, const ModelInfo& model, Time until) {
  Course course{.until = until, .parallel = model.parallel != 0, .ends_with_inputs = options.replays && !options.until};
  if (options.resumed) course.start = options.resumed->checkpoint.occasion;
  return course;
}

}  // namespace devs
