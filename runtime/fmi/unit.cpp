#include "runtime/fmi/unit.h"

#include <algorithm>
#include <cmath>

#include "runtime/data/json_value.h"
#include "runtime/data/read_cell.h"
#include "runtime/data/value_text.h"

namespace devs::fmi {

Unit::Unit(const CompiledModel& model, bool may_return_early, std::function<void(const char*)> print)
    : model_(model), interface_(model.info), may_return_early_(may_return_early), print_(std::move(print)) {
  reset();
}

void Unit::reset() {
  state = {};
  for (const Variable& each : interface_.variables) state.plain.values.push_back(each.start);
  state.plain.sent = state.plain.values;
}

Unit::State Unit::copy(const State& original) {
  State copied;
  copied.plain = original.plain;
  if (original.run) copied.run.reset(clone_run(original.run.get(), observer()));
  if (original.run && !copied.run) throw std::bad_alloc();
  return copied;
}

const Variable& Unit::variable(std::size_t reference, Form form) const {
  if (reference >= interface_.variables.size())
    throw std::runtime_error("there is no variable with the value reference " + std::to_string(reference));
  const Variable& found = interface_.variables[reference];
  const Form served = found.form == Form::Enumeration ? Form::Int64
                      : found.form == Form::Json      ? Form::String
                                                      : found.form;
  if (served != form) throw std::runtime_error("`" + found.name + "` is of another type");
  return found;
}

const std::vector<Word>& Unit::get(std::size_t reference) {
  if (interface_.variables[reference].role == Role::Report) refresh_reports();
  return state.plain.values[reference];
}

void Unit::set(std::size_t reference, std::vector<Word> value) {
  const Variable& target = interface_.variables[reference];
  const bool is_parameter = target.role == Role::Parameter || target.role == Role::Seed;
  if (!is_parameter && target.role != Role::Input)
    throw std::runtime_error("`" + target.name + "` is neither an input nor a parameter");
  if (target.form == Form::Enumeration && value[0] >= target.type->fields.size)
    throw std::runtime_error("`" + target.name + "` has no member with this number");
  if (value == state.plain.values[reference]) return;
  if (is_parameter && state.plain.is_initialised)
    throw std::runtime_error("the parameter `" + target.name + "` is fixed once the unit is initialised");
  if (is_parameter) state.run.reset();
  state.plain.values[reference] = std::move(value);
}

std::vector<Word> Unit::from_number(const Variable& variable, double number) const {
  if (variable.type == nullptr || variable.type->kind == Kind::Real) return {std::bit_cast<Word>(number)};
  const long double ticks = std::round(static_cast<long double>(number) * ticks_per_second(decimals()));
  if (number == INFINITY) return {time_inf};
  if (!(std::abs(ticks) < time_inf)) throw std::runtime_error("`" + variable.name + "` is outside the range of time");
  return {static_cast<Word>(static_cast<Time>(ticks))};
}

std::vector<Word> Unit::from_text(const Variable& variable, std::string_view text) const try {
  std::vector<Word> words;
  ScalarReader scalars({decimals(), model_.info.epoch});
  variable.form == Form::Json ? read_json(*variable.type, text, scalars, words) : append_string(text, words);
  return words;
} catch (const std::runtime_error& error) {
  throw std::runtime_error("`" + variable.name + "`: " + error.what());
}

Observer Unit::observer() {
  return {this, on_output, [](void* self, const char* line) { static_cast<Unit*>(self)->print_(line); }};
}

void Unit::on_output(void* self, Time, Message message) {
  auto& unit = *static_cast<Unit*>(self);
  const Group& group = unit.interface_.groups[unit.interface_.first_output_groups[message.port] + message.index];
  std::vector<std::vector<Word>>& values = unit.state.plain.values;
  ++values[group.end][0];
  group.type == nullptr ? void(values[group.first] = values[group.end]) : unit.spread(group, message.value);
  unit.has_output_ = true;
}

void Unit::spread(const Group& group, const Word* value) {
  for (std::size_t leaf = group.first; leaf < group.end; ++leaf) {
    const Word* end = skip_value(interface_.variables[leaf].type, value);
    state.plain.values[leaf].assign(std::exchange(value, end), end);
  }
}

std::vector<Word> Unit::whole_value(const Group& group) const {
  std::vector<Word> words;
  for (std::size_t leaf = group.first; leaf < group.end; ++leaf)
    words.insert(words.end(), state.plain.values[leaf].begin(), state.plain.values[leaf].end());
  // Never null, which would stand for a default.
  words.push_back(0);
  return words;
}

bool Unit::has_changed(const Group& group) const {
  const auto& [values, sent] = std::tie(state.plain.values, state.plain.sent);
  if (group.type == nullptr) return static_cast<Int>(values[group.first][0]) > static_cast<Int>(sent[group.first][0]);
  return !std::equal(&values[group.first], values.data() + group.end, &sent[group.first]);
}

void Unit::check(Status status) const {
  if (status == Status::Failed || status == Status::BadParameter) throw std::runtime_error(run_error(state.run.get()));
}

// A parameter that keeps its start value is not passed, so that a default which depends on another follows it.
Run* Unit::started_run() {
  if (state.run) return state.run.get();
  std::vector<std::vector<Word>> values(model_.info.parameters.size);
  std::vector<const Word*> parameters(values.size());
  for (const Group& group : interface_.groups) {
    if (group.role == Role::Parameter && has_changed(group))
      parameters[group.number] = (values[group.number] = whole_value(group)).data();
  }
  RunSetup setup;
  setup.seed = state.plain.values[Interface::seed][0];
  setup.parameters = parameters.data();
  setup.observer = observer();
  setup.read_cell = read_cell;
  state.run.reset(create_run(model_, setup));
  if (!state.run) throw std::bad_alloc();
  state.plain.has_reports = false;
  check(start_run(state.run.get()));
  return state.run.get();
}

void Unit::begin(double start_time) {
  state.plain.start_time = start_time;
  state.plain.values[Interface::clock] = {std::bit_cast<Word>(start_time)};
}

void Unit::initialise() {
  check(run_status(started_run()));
  state.plain.is_initialised = true;
}

// One that fails, such as a mean of nothing, keeps the value that it had.
void Unit::refresh_reports() {
  Run* run = started_run();
  if (std::exchange(state.plain.has_reports, true)) return;
  peek_at_reports(run, root_handle, state.plain.now,
                  {this, [](void* self, const char* name, const TypeInfo*, const Word* value) {
                     auto& unit = *static_cast<Unit*>(self);
                     const Span<ReportInfo> reports = unit.model_.info.reports;
                     const ReportInfo* report = std::ranges::find(reports, std::string_view(name), &ReportInfo::name);
                     unit.spread(unit.interface_.groups.end()[report - reports.end()], value);
                   }});
}

void Unit::send_inputs() {
  Run* run = state.run.get();
  for (const Group& group : interface_.groups) {
    if (group.role != Role::Input) break;
    if (has_changed(group)) {
      if (model_.info.parallel == 0) check(advance_run(run, state.plain.now, never));
      check(send_input(run, state.plain.now, {group.number, group.lane, whole_value(group).data()}));
    }
    std::copy(&state.plain.values[group.first], state.plain.values.data() + group.end, &state.plain.sent[group.first]);
  }
}

// The last tick that has come by then. An importer's sums of steps are a little off, so one that is very near counts.
Time Unit::tick_at(double time) const {
  const long double ticks = static_cast<long double>(time - state.plain.start_time) * ticks_per_second(decimals());
  const long double slack = std::clamp(std::abs(time) * ticks_per_second(decimals()) * 1e-9L, 1e-6L, 0.5L);
  if (!(ticks + slack >= 0 && ticks + slack < time_inf))
    throw std::runtime_error(real_text(time) + " is outside the model's range of time");
  return static_cast<Time>(ticks + slack);
}

Unit::Step Unit::step(double from, double length) {
  State::Plain& plain = state.plain;
  if (!plain.is_initialised) throw std::runtime_error("a step needs a unit that is initialised");
  if (!(length >= 0)) throw std::runtime_error("a step cannot go back in time; restore a state for that");
  const Time end = std::max(plain.now, tick_at(from + length));
  Run* run = state.run.get();
  plain.has_reports = has_output_ = false;
  send_inputs();
  while (may_return_early_ && !has_output_ && next_step_time(run) < end)
    check(advance_run(run, plain.now = next_step_time(run), never));
  const bool returns_early = may_return_early_ && has_output_ && plain.now < end;
  if (!returns_early) plain.now = end;
  check(advance_run(run, plain.now, never));
  const bool has_stopped = run_status(run) == Status::Stopped;
  if (has_stopped) plain.now = run_progress(run).now;
  const double reached = static_cast<double>(plain.now) / ticks_per_second(decimals()) + plain.start_time;
  const double time = returns_early || has_stopped ? std::max(from, reached) : from + length;
  plain.values[Interface::clock] = {std::bit_cast<Word>(time)};
  return {returns_early, has_stopped, time};
}

}  // namespace devs::fmi
