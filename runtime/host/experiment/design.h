// The runs of an experiment. A point is one combination of swept values, with the last sweep running fastest, and
// runs are numbered point by point.
#pragma once

#include "runtime/host/parameters.h"
#include "runtime/host/run_options.h"

namespace devs {

struct SweptValue {
  std::string argument;  // as --set takes it
  std::string label;     // for people
  std::string cell;
  std::string json;
  std::optional<double> number;
  std::vector<Word> words;  // of a settable parameter
};

struct Axis {
  std::string name;
  std::size_t parameter;
  bool compiled_in;
  bool is_time;
  std::vector<SweptValue> values;
  Word stride = 1;  // points from one value to the next

  std::size_t position(Word point) const { return point / stride % values.size(); }
  const SweptValue& at(Word point) const { return values[position(point)]; }
};

class ExperimentDesign {
 public:
  // Reads every value and compiles every engine, so that a mistake shows before the first run.
  ExperimentDesign(const RunOptions& options, EngineProvider& provider, const ParameterValues& arguments);

  const RunOptions& options() const { return options_; }
  const ModelInfo& model() const { return engines_.front()->info(); }
  const std::vector<Axis>& axes() const { return axes_; }
  const TimeBase& time_base() const { return time_base_; }
  Time until() const { return until_; }

  Word replications() const { return replications_; }
  Word runs() const { return runs_; }
  Word point_of(Word run) const { return run / replications_; }
  Word replication_of(Word run) const { return options_.replication + run % replications_; }

  const Engine& engine(Word point) const;
  std::vector<const Word*> parameters(Word point) const;

 private:
  void compile(EngineProvider& provider);

  const RunOptions& options_;
  const ParameterValues& arguments_;
  std::vector<Axis> axes_;
  TimeBase time_base_;
  Time until_;
  Word replications_;
  Word runs_;
  std::vector<std::shared_ptr<const Engine>> engines_;  // one for each combination of compiled-in values
};

}  // namespace devs
