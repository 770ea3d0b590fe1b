// The runs of an experiment. A point is one combination of swept values, with the rows of --points running slowest and
// the last sweep fastest. Runs are numbered point by point, with those that --precision or a failure may spare.
#pragma once

#include <map>

#include "runtime/host/parameters.h"
#include "runtime/host/port_log.h"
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
  std::vector<std::size_t> rows;  // for a column of --points, the position of each row's value
  Word stride = 1;                // points from one value, or row, to the next

  std::size_t position(Word point) const {
    return rows.empty() ? point / stride % values.size() : rows[point / stride];
  }
  const SweptValue& at(Word point) const { return values[position(point)]; }
};

// The model as it is compiled for some points. It has no engine if that failed, which only --keep-going puts up with.
struct Variant {
  std::shared_ptr<const Engine> engine;
  ExitStatus status = ExitStatus::Done;
};

class ExperimentDesign {
 public:
  // Reads every value and compiles every engine, so that a mistake shows before the first run.
  ExperimentDesign(const RunOptions& options, EngineProvider& provider, const ParameterValues& arguments);

  const RunOptions& options() const { return options_; }
  const ModelInfo& model() const { return model_; }
  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<PortLog>& logs() const { return logs_; }
  const TimeBase& time_base() const { return time_base_; }
  Time until() const { return until_; }
  Time every() const { return every_; }

  Word replications() const { return replications_; }  // the most
  Word rows() const { return rows_; }                  // of --points; 1 without it
  Word points() const { return runs_ / replications_; }
  Word runs() const { return runs_; }
  Word point_of(Word run) const { return run / replications_; }
  Word replication_of(Word run) const { return options_.replication + run % replications_; }
  Word run_of(Word point, Word replication) const { return point * replications_ + replication - options_.replication; }

  // Where the axis has the value that `text` spells.
  std::optional<std::size_t> position_of(const Axis& axis, const std::string& text) const;
  // `doctors=3 beds=60`.
  std::string label_of(Word point) const;
  // The swept values as the start of a row of CSV.
  std::string cells_of(Word point) const;

  const Variant& variant(Word point) const { return variants_.at(compiled_positions(point)); }
  std::vector<const Word*> parameters(Word point) const;

 private:
  std::vector<std::size_t> compiled_positions(Word point) const;
  void compile_all(EngineProvider& provider);
  void compile(EngineProvider& provider, Word point);

  const RunOptions& options_;
  const ModelInfo& model_;
  const ParameterValues& arguments_;
  std::vector<Axis> axes_;
  std::vector<PortLog> logs_;
  TimeBase time_base_;
  Time until_;
  Time every_;
  Word replications_;
  Word rows_ = 1;
  Word runs_;
  std::map<std::vector<std::size_t>, Variant> variants_;  // by the positions of the compiled-in values
};

}  // namespace devs
