#include "compiler/interpret/total_states.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "compiler/ir/wire.h"

namespace devsc {

TotalStates::TotalStates(const Network& network, const devs::RunSetup& setup)
    : Transitions(*network.program, network),
      observer_(setup.observer),
      states_(network.instances.size()),
      streams_(network.streams(setup.seed, setup.replication)),
      max_instant_(setup.max_instant != 0 ? setup.max_instant : devs::default_max_instant(network.atomic_count)) {}

void TotalStates::start(InstanceId instance) {
  states_[instance.index()].variables.resize(network_.model_of(instance).state_count());
  if (network_.model_of(instance).process_form) {
    states_[instance.index()].agenda =
        std::make_unique<Agenda>(network_, evaluator_, instance, now_, streams_[instance.index()].key,
                                 [this, instance](const Process& process) { count_turn(instance, process); });
  }
  initial(instance);
}

void TotalStates::run_output(InstanceId instance) {
  Agenda* processes = agenda(instance);
  if (processes == nullptr) return Transitions::run_output(instance);
  const Bag held = std::exchange(processes->held, {});
  in_own_event_ = true;
  for (const PortValue& message : held) emit({instance, true, message.port, message.index}, message.value);
  processes->own_event(!held.empty());
  in_own_event_ = false;
}

Time TotalStates::next_lifetime(InstanceId instance) {
  Agenda* processes = agenda(instance);
  if (processes == nullptr) return Transitions::next_lifetime(instance);
  processes->settle();
  if (!processes->held.empty()) return 0;
  stopped_ = stopped_ || processes->holds_stop;
  states_[instance.index()].in_window = processes->window_is_next();
  return processes->next_end() == time_inf ? time_inf : processes->next_end() - now_;
}

bool TotalStates::any_holds_outputs() const {
  return std::ranges::any_of(states_, [](const TotalState& each) { return each.agenda && !each.agenda->held.empty(); });
}

void TotalStates::emit(const Endpoint& output, Value value) {
  Agenda* processes = agenda(output.instance);
  if (processes == nullptr || in_own_event_) return Transitions::emit(output, std::move(value));
  processes->held.push_back({output.port, output.index, std::move(value)});
}

void TotalStates::stop() {
  Agenda* processes = agenda(evaluator_.instance());
  (processes != nullptr ? processes->holds_stop : stopped_) = true;
}

void TotalStates::count_turn(InstanceId instance, const Process& process) {
  if (++turns_ <= max_instant_ / 2) return;
  if (turns_ == max_instant_ / 2 + 1) turning_.clear();
  if (std::ranges::count(turning_, process.code.name) == 0) turning_.push_back(process.code.name);
  if (turns_ <= max_instant_) return;
  evaluator_.fail(process.code.where, instance, devs::Fault::TurnLoop, max_instant_,
                  devs::text_operand(fmt::to_string(fmt::join(turning_, ", ")).c_str()));
}

Value TotalStates::act_on_tasks(InstanceId instance, const Node& node, std::span<Value> operands) {
  Agenda* processes = agenda(instance);
  return processes != nullptr ? processes->act_on_tasks(node, operands) : World::act_on_tasks(instance, node, operands);
}

void TotalStates::add_process(Trace& trace) {
  const Process* process = running(trace.instance);
  if (process == nullptr) return;
  trace.process = to_text(network_.program->types->task(), process->task, devs::Style::Str, 0);
  trace.started = process->started;
}

void TotalStates::warn(const Trace& trace, const std::string& text) {
  const std::string place = trace.identity(network_);
  if (!warned_.insert(place).second) return;
  devs::show_warning(observer_, place.c_str(),
                     trace.describe(network_, "warning", text, report_time_.value_or(now_)).c_str());
}

void TotalStates::warn_of_deadlocks() {
  for (const TotalState& total : states_) {
    if (!total.agenda) continue;
    for (const Location where : total.agenda->queueing()) warn({where, total.agenda->instance}, devs::deadlock_warning);
  }
}

devs::Streams& TotalStates::streams(InstanceId instance) {
  Process* process = running(instance);
  return process != nullptr ? process->streams : streams_[instance.index()];
}

Word TotalStates::chance_bits(InstanceId instance, const Node&) {
  return draw_bits(network_.model_of(instance), streams(instance));
}

Int TotalStates::choose(InstanceId instance, Int lo, Int hi) {
  return choose_from(network_.model_of(instance), streams(instance), lo, hi);
}

void TotalStates::begin_lifetime(InstanceId instance, Time lifetime) {
  states_[instance.index()].lifetime = lifetime;
  states_[instance.index()].elapsed = 0;
}

void TotalStates::pass_time_to(Time time) {
  report_time_.reset();
  if (time == now_) return;
  for (TotalState& total : states_) total.elapsed += time - now_;
  now_ = time;
  turns_ = 0;
}

void TotalStates::check_invariants(InstanceId instance) {
  for (const FunctionId invariant : network_.model_of(instance).invariants) {
    if (evaluator_.call(invariant, instance).as_bool()) continue;
    evaluator_.fail((*network_.program)[invariant].where, instance, devs::Fault::Invariant);
  }
}

void TotalStates::begin_reports(Time end) {
  report_time_ = end;
  reports_.clear();
}

Value TotalStates::report(InstanceId instance, std::uint32_t report) {
  if (const auto known = reports_.find({instance, report}); known != reports_.end()) return known->second;
  Value value = evaluator_.call(network_.model_of(instance).reports[report].function, instance);
  return reports_[{instance, report}] = std::move(value);
}

Time TotalStates::between(InstanceId instance, Time lo, Time hi, const Node& at) {
  if (hi == time_inf) evaluator_.fail(at.where, instance, devs::Fault::EndlessWindow, lo);
  Process* process = running(instance);
  (process != nullptr ? process->drew_window : states_[instance.index()].in_window) = true;
  return choose(instance, lo, hi);
}

void TotalStates::print(InstanceId instance, const std::string& text) {
  std::string line;
  devs::format_print_prefix(devs::sink_into(line), network_.path(instance).c_str(), report_time_.value_or(now_),
                            network_.program->decimals);
  line += text;
  if (observer_.print != nullptr) return observer_.print(observer_.context, line.c_str());
  std::fputs(line.c_str(), stderr);
}

}  // namespace devsc
