// What the runs of an experiment come to, in a form that can cross between processes.
#pragma once

#include <functional>

#include "runtime/host/exit_status.h"
#include "runtime/host/experiment/design.h"
#include "runtime/host/experiment/spool.h"
#include "runtime/host/series.h"

namespace devs {

// A column of --table: a report, or one field of a report that is a struct.
struct Measure {
  std::string name;
  std::string cell;
};

// One `warn` that a run has met.
struct RunWarning {
  std::string place;
  std::string text;
};

struct RunOutcome {
  ExitStatus status = ExitStatus::Done;
  std::string error;  // ends in a line break
  std::vector<Measure> measures = {};
  std::vector<Part> parts = {};
  Series series = {};
  std::vector<Spool> logs = {};  // the rows for each --log
  std::vector<RunWarning> warnings = {};
};

struct RunRange {
  Word first = 0;
  Word count = 0;
};

// The outcomes of the first runs of a range. The others have still to be made.
struct Batch {
  RunRange range;
  std::vector<RunOutcome> outcomes;
  bool interrupted = false;
};

// Makes one run. It is given up, as Interrupted, once `may_go_on` says no.
RunOutcome perform(const ExperimentDesign& design, Word run, const std::function<bool()>& may_go_on);

}  // namespace devs
