// The numbers that a trace's page charts for one component.
#pragma once

#include <optional>
#include <string>

#include "runtime/host/page/page.h"
#include "runtime/host/trace/tracks.h"

namespace devs {

struct PlottedVariable {
  std::string name;
  const char* role;  // "report", "waiting", "state" or "private"
  ValueTrack track;
  bool is_time = false;
  std::vector<std::string> members = {};  // the names along its axis, if it has no numbers
  const char* gap = "nan";                // what NaN stands for
  bool is_sampled = false;                // it was looked at only now and then

  PageData data(Int decimals);
};

// A component's state: a struct has a variable for each field, and a list or map one for its length.
class StateVariables {
 public:
  StateVariables(Span<FieldInfo> state, TrackBudget& budget);

  void add(Time time, const Word* state, Int decimals);
  // The component has been deleted.
  void end(Time time);

  std::vector<PlottedVariable> variables;

 private:
  std::vector<const TypeInfo*> types_;
};

}  // namespace devs
