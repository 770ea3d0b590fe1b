#include "compiler/codegen/plan/choose_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/ir/wire.h"
#include "runtime/kernel/buffer.h"

namespace devsc {
namespace {

// More would crowd the cache.
constexpr std::size_t most_supplies = 256;

bool has_handler(const Program& program, const Destination& end) {
  return end.kind == Route::Input && !program[end.model].external;
}

// Whether the order in which messages from different senders come here can make a difference.
bool observes_order(const Program& program, const Facts& facts, const Destination& end) {
  if (end.kind != Route::Input) return end.kind == Route::Output || end.kind == Route::Tap;
  const Model& model = program[end.model];
  const bool all_alike = model.inputs.size() == 1 && end.type == nullptr && !end.indexed;
  const BagUse use = facts[end.model].bags[end.member];
  return (has_handler(program, end) && !all_alike) || use.listed || (use.summed && !end.small_values);
}

void choose_schedule(const Closure& closure, const Facts& facts, ChosenPlan& chosen) {
  const Program& program = *closure.network->program;
  devs::Plan& plan = chosen.plan;
  std::size_t timed = 0;
  std::set<Time> constants;
  int shared = 0;
  bool free = false;
  for (const ModelId id : facts.used) {
    timed += facts[id].timed() ? facts[id].count : 0;
    constants.insert(facts[id].lifetimes.begin(), facts[id].lifetimes.end());
    shared += facts[id].shared_lifetimes;
    free = free || facts[id].free_lifetimes || facts[id].has(ReadsRemaining);
  }
  const bool one_lifetime = !free && constants.size() + shared == 1 && (constants.empty() || *constants.begin() >= 0);
  // An input between two rounds would start a second beat.
  const bool one_beat = plan.has_inputs == 0 || constants.contains(0);
  if (plan.changes != 0) {
    chosen.reason = "calendar, because components can be made and deleted";
  } else if (program.parallel && !closure.traced && one_lifetime && one_beat) {
    plan.schedule = devs::Schedule::Lockstep;
    if (!constants.empty()) plan.round = *constants.begin();
    chosen.reason = fmt::format(
        "lockstep, because every finite lifetime is {}",
        constants.empty() ? "the same"
                          : to_text(time_type, Value::of_int(*constants.begin()), devs::Style::Str, program.decimals));
  } else if (plan.has_windows != 0 || plan.has_selectors != 0) {
    chosen.reason = "calendar, because windows or Select need the whole set of imminent components";
  } else if (timed <= devs::max_scan_size) {
    plan.schedule = devs::Schedule::Scan;
    plan.scan_size = timed;
    chosen.reason = fmt::format("scan, because only {} of the components can have a finite lifetime", timed);
  } else {
    chosen.reason = fmt::format("calendar, because {} components can have a finite lifetime", timed);
  }
  // With some 64 events a page, the ring then spans 16 mean lifetimes.
  plan.ring_pages = std::bit_ceil(std::max<std::size_t>(timed / 4, 64));
}

}  // namespace

ChosenPlan choose_plan(const Closure& closure, const Facts& facts, const Routing& routing) {
  const Network& network = *closure.network;
  const Program& program = *network.program;
  ChosenPlan chosen;
  devs::Plan& plan = chosen.plan;
  const auto set_if = [](Word& flag, bool holds) { flag |= holds ? 1 : 0; };
  set_if(plan.parallel, program.parallel);
  set_if(plan.traced, closure.traced);
  set_if(plan.orders_senders, closure.traced);
  set_if(plan.changes, !network.patterns.empty());
  set_if(plan.has_inputs, !program[program.root].inputs.empty());
  set_if(plan.reorders, !std::ranges::is_sorted(closure.order));
  for (const auto& [instance, selection] : network.selections) {
    set_if(plan.has_selectors, !program.parallel && (selection.any || !selection.rules.empty()));
  }
  for (const ModelId id : facts.used) {
    set_if(plan.has_bags, facts[id].has_bags || facts[id].defers);
    set_if(plan.has_windows, facts[id].has(OpensWindow));
    set_if(plan.has_invariants, !program[id].invariants.empty());
  }
  std::size_t drawing = 0;
  for (const ModelId id : facts.used)
    drawing += facts[id].has(Draws) && !program[id].process_form ? facts[id].count : 0;
  set_if(plan.draws_ahead, plan.changes == 0 && drawing > 0 && drawing <= most_supplies);
  Word largest_value = 0;
  for (const Destination& end : routing.destinations()) {
    set_if(plan.orders_senders, observes_order(program, facts, end));
    set_if(plan.addresses, end.kind == Route::Stage && !program[end.model].couplings[end.member].receivers.empty());
    if (!program.parallel || !has_handler(program, end)) continue;
    plan.has_outbox = 1;
    if (end.indexed) chosen.message.value = MessageLayout::lane + sizeof(Word);
    if (end.type != nullptr) largest_value = std::max(largest_value, end.type->size);
  }
  plan.message_bytes = chosen.message.value + devs::align_up(largest_value, sizeof(Word));
  choose_schedule(closure, facts, chosen);
  return chosen;
}

}  // namespace devsc
