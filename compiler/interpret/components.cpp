#include "compiler/interpret/components.h"

#include <cstdio>

#include "compiler/ir/wire.h"

namespace devsc {

Components::Components(const Network& network, const devs::RunSetup& setup)
    : Transitions(*network.program, network),
      observer_(setup.observer),
      states_(network.instances.size()),
      streams_(network.streams(setup.seed, setup.replication)) {}

void Components::start(InstanceId instance) {
  states_[instance.index()].variables.resize(network_.model_of(instance).state_count());
  initial(instance);
}

void Components::begin_lifetime(InstanceId instance, Time lifetime) {
  states_[instance.index()].lifetime = lifetime;
  states_[instance.index()].elapsed = 0;
}

void Components::pass_time_to(Time time) {
  report_time_.reset();
  if (time == now_) return;
  for (TotalState& total : states_) total.elapsed += time - now_;
  now_ = time;
}

void Components::check_invariants(InstanceId instance) {
  for (const FunctionId invariant : network_.model_of(instance).invariants) {
    if (evaluator_.call(invariant, instance).as_bool()) continue;
    evaluator_.fail((*network_.program)[invariant].where, instance, devs::Fault::Invariant);
  }
}

void Components::begin_reports(Time end) {
  report_time_ = end;
  reports_.clear();
}

Value Components::report(InstanceId instance, std::uint32_t report) {
  if (const auto known = reports_.find({instance, report}); known != reports_.end()) return known->second;
  Value value = evaluator_.call(network_.model_of(instance).reports[report].function, instance);
  return reports_[{instance, report}] = std::move(value);
}

Time Components::between(InstanceId instance, Time lo, Time hi, const Node& at) {
  if (hi == time_inf) evaluator_.fail(at.where, instance, devs::Fault::EndlessWindow, lo);
  states_[instance.index()].in_window = true;
  return choose(instance, lo, hi);
}

void Components::print(InstanceId instance, const std::string& text) {
  std::string line;
  devs::format_print_prefix(devs::sink_into(line), network_.path(instance).c_str(), report_time_.value_or(now_),
                            network_.program->decimals);
  line += text;
  if (observer_.print != nullptr) return observer_.print(observer_.context, line.c_str());
  std::fputs(line.c_str(), stderr);
}

}  // namespace devsc
