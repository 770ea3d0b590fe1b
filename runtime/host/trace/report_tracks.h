// The reports of a trace's components over time.
//
// An atomic component's are looked at after each instant in which it has had a transition. Since a report may read
// `now`, all are also looked at on a grid of moments. Each look is followed by one ahead, to the component's next event
// or the next moment, which tells where a value was heading when a transition made it jump.
#pragma once

#include <cmath>
#include <map>

#include "runtime/host/engine.h"
#include "runtime/host/parts.h"
#include "runtime/host/trace/variables.h"

namespace devs {

class ReportTracks {
 public:
  ReportTracks(const ModelInfo& model, Time until, TrackBudget& budget)
      : model_(model), until_(until), budget_(budget) {}

  void meet(std::size_t id, const ComponentInfo& component);
  void note_transition(std::size_t id, Time time, Transition kind, Time next);

  // All steps before `time` have been taken, and no others.
  void pass_time_to(Simulation& simulation, Time time);
  void finish(Simulation& simulation, Time end);

  std::vector<PlottedVariable> take(std::size_t id);

 private:
  struct Tracked {
    PlottedVariable variable;
    double value = NAN;
    double value_ahead = NAN;
  };

  struct Reporter {
    Word handle = 0;
    bool is_atomic = false;
    bool is_touched = false;
    Time due = time_inf;
    Time looked = 0;
    Time looked_ahead = 0;
    PartNumbers numbers;
    std::vector<Tracked> parts;
  };

  void close_instant(Simulation& simulation, Time next_instant, bool is_last);
  Time moment_after(Time time, Time next_instant) const;
  std::vector<double> values_at(Simulation& simulation, Reporter& reporter, Time time);
  void look(Simulation& simulation, Reporter& reporter, Time time);

  const ModelInfo& model_;
  Time until_;
  TrackBudget& budget_;
  std::map<std::size_t, Reporter> reporters_;  // by id
  std::map<std::size_t, Reporter> deleted_;
  std::vector<Reporter*> coupled_;
  std::vector<std::size_t> touched_;
  Word present_ = 0;  // atomic components
  Time instant_ = 0;
  Time moment_ = 0;  // the next of the grid
  Word instants_ = 0;
  bool skips_coupled_ = false;
};

}  // namespace devs
