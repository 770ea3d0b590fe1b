// Chooses the schedule, and leaves out of the step loop whatever this model cannot need.
#pragma once

#include "compiler/codegen/plan/routing.h"
#include "runtime/kernel/compiled_model.h"

namespace devsc {

// An entry of the outbox is the receiver's handle, the destination's number and, if any has one, a lane; then the
// value.
struct MessageLayout {
  static constexpr Word destination = 4;
  static constexpr Word lane = 8;
  Word value = 8;
};

struct ChosenPlan {
  devs::Plan plan;
  MessageLayout message;
  std::string reason;  // for the schedule
};

ChosenPlan choose_plan(const Closure& closure, const Facts& facts, const Routing& routing);

}  // namespace devsc
