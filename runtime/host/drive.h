// Takes one simulation from its start to its end time, feeding it the rows of its input.
#pragma once

#include "runtime/data/segment_reader.h"
#include "runtime/host/engine.h"
#include "runtime/host/exit_status.h"
#include "runtime/host/pace.h"
#include "runtime/host/run_options.h"
#include "runtime/kernel/checkpoint/format.h"

namespace devs {

struct Course {
  Time until = time_inf;
  bool parallel = false;
  SegmentReader* inputs = nullptr;
  std::function<void(Time, Message)> on_input = {};  // may be empty
  std::function<bool()> may_go_on = {};              // asked many times a second, between steps
  Time every = 0;                                    // 0 for no calls of on_moment
  std::function<void(Time)> on_moment = {};          // at each multiple of `every`, after all the steps of that instant
  std::function<void(Time)> on_instant = {};         // before the first step or input at each time, and perhaps again
  bool ends_with_inputs = false;
  Occasion start = {};  // of a resumed run
  // Only for a run that may be saved: kept up to date for `may_go_on` and for the end.
  InputMark* taken = nullptr;
  Pace* pace = nullptr;
  std::function<void()> after_instant = {};  // only with a pace
};

struct Ending {
  Status status;  // Paused if the run was interrupted
  Time time;      // what reports see as `now`

  bool failed() const { return status == Status::Failed || status == Status::BadParameter; }
};

// `simulation` must have started. Throws InputError.
Ending drive(Simulation& simulation, const Course& course);

ExitStatus exit_status_of(Status status);

// The parts of a run that the options decide.
TimeBase time_base_of(const RunOptions& options, const ModelInfo& model);
Time until_of(const RunOptions& options, const ModelInfo& model);
Time every_of(const RunOptions& options, const ModelInfo& model);  // 0 if not given
RunSetup setup_of(const RunOptions& options);
Word first_moment_of(const RunOptions& options, Time every);
Course course_of(const RunOptions& options, const ModelInfo& model, Time until);
inline OutputRows output_rows_of(const RunOptions& options) {
  return options.replays ? OutputRows::Allowed : OutputRows::Refused;
}

}  // namespace devs
