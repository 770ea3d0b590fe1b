// Takes one simulation from its start to its end time, feeding it the rows of its input.
#pragma once

#include "runtime/data/segment_reader.h"
#include "runtime/host/engine.h"
#include "runtime/host/exit_status.h"
#include "runtime/host/run_options.h"

namespace devs {

struct Course {
  Time until = time_inf;
  bool parallel = false;
  SegmentReader* inputs = nullptr;
  std::function<void(Time, Message)> on_input;  // may be empty
  std::function<bool()> may_go_on;              // asked many times a second, between steps
  Time every = 0;                               // 0 for no calls of on_moment
  std::function<void(Time)> on_moment = {};     // at each multiple of `every`, after all the steps of that instant
  std::function<void(Time)> on_instant = {};    // before the first step or input at each time, and perhaps again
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

}  // namespace devs
