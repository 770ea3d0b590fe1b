#include "compiler/interpret/total_states.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "compiler/ir/wire.h"
#include "runtime/kernel/process_streams.h"

namespace devsc {

TotalStates::TotalStates(Population& population, const devs::RunSetup& setup)
    : Transitions(*population.network().program, population.network()),
      observer_(setup.observer),
      tracer_(setup.tracer),
      population_(population),
      states_(network_.instances.size()),
      streams_(network_.streams(setup.seed, setup.replication)),
      max_instant_(setup.max_instant != 0 ? setup.max_instant : devs::default_max_instant(network_.atomic_count)) {}

void TotalStates::start_all(InstanceId top) {
  if (network_.model_of(top).atomic) return start(top);
  states_[top.index()].variables.resize(network_.model_of(top).state_count());
  for (const InstanceId child : network_.children(top))
    network_.is_pattern(child) ? make_first_elements(top, network_[child].declaration) : start_all(child);
}

void TotalStates::make_first_elements(InstanceId owner, std::uint32_t declaration) {
  const Extent first = network_.array(owner, declaration).extents[0];
  for (Int index = 0; index < first.size; ++index)
    evaluator_.call(network_.model_of(owner).components[declaration].maker, owner,
                    std::array{Value::of_int(first.lo + index)});
}

InstanceId TotalStates::make(const Change& change) {
  const Coupling& coupling = *change.coupling;
  const std::uint32_t declaration = *coupling.target.component;
  if (network_.element(change.owner, declaration, change.index)) {
    evaluator_.fail(coupling.where, change.owner, devs::Fault::IndexInUse,
                    devs::text_operand(network_.model_of(change.owner).components[declaration].name.c_str()),
                    change.index);
  }
  const std::array arguments{Value::of_int(change.index), change.arguments};
  evaluator_.call(coupling.maker, change.owner, std::span(arguments).first(coupling.translation ? 2 : 1));
  return network_.element(change.owner, declaration, change.index);
}

void TotalStates::build(InstanceId instance, const Node& statement, std::span<Value> operands) {
  const bool dynamic = network_.model_of(instance).components[statement.index].dynamic;
  if (statement.op == Op::Shape) {
    if (dynamic && !is_restoring_) make_first_elements(instance, statement.index);
    return;
  }
  const Model& model = (*network_.program)[statement.model];
  const InstanceId made = population_.add(instance, statement.index, operands.first(model.parameter_count),
                                          dynamic ? std::optional(operands.back().as_int()) : std::nullopt);
  states_.resize(network_.instances.size());
  seed(made);
  for (std::uint32_t field = model.parameter_count; field < model.first_state; ++field) {
    if (model.fields[field].kind == FieldKind::Let)
      population_.set_field(made, field, evaluator_.call(model.fields[field].initialiser, made));
  }
  for (const FunctionId assertion : model.assertions) evaluator_.call(assertion, made);
  if (model.atomic) return is_restoring_ ? void() : start(made);
  states_[made.index()].variables.resize(model.state_count());
  evaluator_.call(model.make, made);
}

Word TotalStates::array_key(InstanceId owner, std::uint32_t declaration) const {
  if (const auto saved = array_keys_.find({owner, declaration}); saved != array_keys_.end()) return saved->second;
  return devs::key_with_name(streams_[owner.index()].key,
                             devs::name_digest(network_.model_of(owner).components[declaration].name.c_str()));
}

void TotalStates::seed(InstanceId made) {
  const Instance& instance = network_[made];
  Word key = network_.key(made, streams_[instance.parent.index()].key);
  if (network_.is_element(made)) {
    key = devs::key_with_index(array_key(instance.parent, instance.declaration), network_.making_of(made).index);
    key = devs::key_with_birth(key, now_, births_[key]++);
  }
  streams_.resize(network_.instances.size());
  streams_[made.index()] = {key};
  if (network_.model_of(made).process_form) devs::process_streams::seed(streams_[made.index()]);
}

void TotalStates::remove(InstanceId element) {
  for (const InstanceId each : population_.from(element)) {
    states_[each.index()] = {};
    array_keys_.erase(array_keys_.lower_bound({each, 0}), array_keys_.upper_bound({each, UINT32_MAX}));
  }
  population_.remove(element);
}

void TotalStates::start(InstanceId instance) {
  states_[instance.index()].restarted = now_;
  states_[instance.index()].variables.resize(network_.model_of(instance).state_count());
  if (network_.model_of(instance).process_form && !network_.model_of(instance).lowered) {
    states_[instance.index()].agenda = std::make_unique<Agenda>(
        network_, evaluator_, instance, now_, streams_[instance.index()].key,
        [this, instance](const Process& process) { count_turn(instance, process.code.name, process.code.where); });
    agenda(instance)->after_turn = [this, instance](const Process& process, bool has_ended) {
      trace_wait(instance, process.task, has_ended ? std::nullopt : std::optional(process.waits_at));
    };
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
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const TotalState& total = states_[index];
    const std::optional<LoweredProcesses>& lowered = network_.model_of(InstanceId(index)).lowered;
    if (total.agenda && !total.agenda->held.empty()) return true;
    if (lowered && !total.variables.empty() && variable(InstanceId(index), lowered->holding).as_bool()) return true;
  }
  return false;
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

void TotalStates::count_turn(InstanceId instance, const std::string& process, Location where) {
  if (++turns_ <= max_instant_ / 2) return;
  if (turns_ == max_instant_ / 2 + 1) turning_.clear();
  if (std::ranges::count(turning_, process) == 0) turning_.push_back(process);
  if (turns_ <= max_instant_) return;
  evaluator_.fail(where, instance, devs::Fault::TurnLoop, max_instant_,
                  devs::text_operand(fmt::to_string(fmt::join(turning_, ", ")).c_str()));
}

void TotalStates::trace_wait(InstanceId instance, const Value& task, std::optional<Location> where) const {
  if (tracer_.wait == nullptr) return;
  const Program& program = *network_.program;
  const std::string name = to_text(program.types->task(), task, devs::Style::Str, 0);
  if (!where) return tracer_.wait(tracer_.context, instance.index(), {name.c_str(), nullptr, nullptr});
  tracer_.wait(tracer_.context, instance.index(),
               {name.c_str(), program.sources->position(*where).c_str(), program.sources->excerpt(*where).c_str()});
}

Value TotalStates::act_on_tasks(InstanceId instance, const Node& node, std::span<Value> operands) {
  Agenda* processes = agenda(instance);
  return processes != nullptr ? processes->act_on_tasks(node, operands) : World::act_on_tasks(instance, node, operands);
}

void TotalStates::add_process(Trace& trace) {
  const Type task = network_.program->types->task();
  if (const Process* process = running(trace.instance)) {
    trace.process = to_text(task, process->task, devs::Style::Str, 0);
    trace.started = process->started;
  }
  if (!trace.instance || (*this)[trace.instance].variables.empty()) return;
  const std::optional<LoweredProcesses>& lowered = network_.model_of(trace.instance).lowered;
  // Its variables are blank until they are initialised.
  if (!lowered || variable(trace.instance, lowered->running) == Value() ||
      variable(trace.instance, lowered->running) == blank(task))
    return;
  trace.process = to_text(task, variable(trace.instance, lowered->running), devs::Style::Str, 0);
  trace.started = lowered->starts.at(variable(trace.instance, lowered->origin).as_word());
}

Value TotalStates::serve(InstanceId instance, const Node& node, std::span<Value> operands) {
  const Service service = node.service();
  if (service == Service::RunIsOver) return Value::of_bool(stopped_ || ran_out_);
  if (service == Service::Turn) count_turn(instance, node.value.text(), node.where);
  if (service == Service::Window) states_[instance.index()].in_window = true;
  if (service == Service::Waits || service == Service::Ends) {
    trace_wait(instance, variable(instance, network_.model_of(instance).lowered->running),
               service == Service::Ends ? std::nullopt : std::optional(node.where));
  }
  return World::serve(instance, node, operands);
}

void TotalStates::warn(const Trace& trace, const std::string& text) {
  const std::string place = trace.identity(network_);
  if (is_silent || !warned_.insert(place).second) return;
  devs::show_warning(observer_, place.c_str(),
                     trace.describe(network_, "warning", text, report_time_.value_or(now_)).c_str());
}

void TotalStates::warn_of_deadlock(InstanceId atomic) {
  const std::optional<LoweredProcesses>& lowered = network_.model_of(atomic).lowered;
  if (lowered && lowered->deadlock_check) evaluator_.call(lowered->deadlock_check, atomic);
  if (agenda(atomic) == nullptr) return;
  for (const Location where : agenda(atomic)->queueing()) warn({where, atomic}, devs::deadlock_warning);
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
  states_[instance.index()].restarted = now_;
}

void TotalStates::pass_time_to(Time time) {
  report_time_.reset();
  if (time == now_) return;
  now_ = time;
  turns_ = 0;
  births_.clear();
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
  if (Process* process = running(instance)) process->drew_window = true;
  if (!network_.model_of(instance).process_form) states_[instance.index()].in_window = true;
  return choose(instance, lo, hi);
}

void TotalStates::print(InstanceId instance, const std::string& text) {
  if (is_silent) return;
  std::string line;
  devs::format_print_prefix(devs::sink_into(line), network_.path(instance).c_str(), report_time_.value_or(now_),
                            network_.program->decimals);
  line += text;
  if (observer_.print != nullptr) return observer_.print(observer_.context, line.c_str());
  std::fputs(line.c_str(), stderr);
}

}  // namespace devsc
