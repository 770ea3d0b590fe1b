#include "compiler/interpret/agenda.h"

#include <algorithm>

#include "compiler/ir/wire.h"
#include "runtime/kernel/process_streams.h"

namespace devsc {
namespace {

Int age_of(const Value& task) { return task.items()[0].as_int(); }

}  // namespace

Agenda::Agenda(const Network& network, Evaluator& running_on, InstanceId component, const Time& now, Word key,
               std::function<void(const Process&)> on_turn)
    : program(*network.program),
      evaluator(running_on),
      instance(component),
      count_turn(std::move(on_turn)),
      now_(now),
      key_(key) {}

Value Agenda::act_on_tasks(const Node& node, std::span<Value> operands) {
  if (node.op == Op::Start) return start(node, operands);
  if (node.op == Op::ThisTask) return running_ != nullptr ? running_->task : blank(node.type);
  if (node.op == Op::Hold) {
    if (running_ != nullptr) running_->units += operands[0].as_int();
    return {};
  }
  const auto found = processes_.find(age_of(operands[0]));
  if (node.op == Op::Done || found == processes_.end()) return Value::of_bool(found == processes_.end());
  Process& process = found->second;
  if (node.op == Op::Cancel) {
    process.cancelled = true;
    make_ready(process);
  } else if (process.state == Process::State::Sleeping) {
    process.woken = true;
    make_ready(process);
  }
  return {};
}

Value Agenda::start(const Node& node, std::span<Value> arguments) {
  namespace streams = devs::process_streams;
  const Function& code = program[node.callee()];
  const Word serial = started_[&code]++;
  const Int age = ++births_ << devs::task::name_bits | static_cast<Int>(program.types->process_name(code.name));
  Process& process = processes_.try_emplace(age, *this, code, arguments).first->second;
  process.task = Value::of_items(
      Value::Items(std::vector{Value::of_int(age), Value::of_word(int_type, serial << devs::task::slot_bits)}));
  process.started = node.where;
  for (const Word purpose : {devs::Streams::Chance, devs::Streams::Choice}) {
    streams::state(process.streams, purpose) =
        streams::first_state(streams::family(key_, devs::name_digest(code.name.c_str()), purpose), serial);
  }
  ready_.push_back(&process);
  return process.task;
}

Agenda::Entry Agenda::set_time(Entry::Kind kind, Time time, Waiter waiter) {
  const Entry entry{kind, now_ + std::min(time, time_inf - now_), age_of(waiter.process->task), entries_made_++};
  entries_[kind].emplace(entry, waiter);
  return entry;
}

Agenda::Entry Agenda::set_wait(Process& process, Time time, bool window) {
  return set_time(window ? Entry::Window : Entry::Wait, time, {&process});
}

Agenda::Entry Agenda::set_arm(Process& process, const Node& arm, Time time) {
  return set_time(Entry::After, time, {&process, &arm});
}

Agenda::Entry Agenda::open_condition(Process& process, const Node& node, Process::Frame& frame) {
  const Entry entry{Entry::Condition, 0, 0, entries_made_++};
  entries_[Entry::Condition].emplace(entry, Waiter{&process, &node, &frame});
  return entry;
}

Time Agenda::first_due(Entry::Kind kind) const {
  return entries_[kind].empty() ? time_inf : entries_[kind].begin()->first.due;
}

Time Agenda::next_end() const {
  return std::min({first_due(Entry::Wait), first_due(Entry::Window), first_due(Entry::After)});
}

bool Agenda::window_is_next() const { return next_end() != time_inf && first_due(Entry::Window) == next_end(); }

std::vector<Location> Agenda::queueing() const {
  std::vector<Location> lines;
  for (const auto& [age, process] : processes_) {
    if (process.queues_at) lines.push_back(*process.queues_at);
  }
  return lines;
}

void Agenda::make_ready(Process& process) {
  if (process.state == Process::State::Ready || process.state == Process::State::Running) return;
  process.state = Process::State::Ready;
  ready_.push_back(&process);
}

void Agenda::own_event(bool held) {
  if (!held && window_is_next()) {
    make_ready(*entries_[Entry::Window].begin()->second.process);
    return run(0);
  }
  for (const auto& [entry, waiter] : entries_[Entry::Wait]) {
    if (entry.due > now_) break;
    make_ready(*waiter.process);
  }
  run(entries_made_);
}

Process* Agenda::next_process(Word arms_before) {
  if (!ready_.empty()) {
    Process* first = ready_.front();
    ready_.pop_front();
    return first;
  }
  const auto take = [](const Waiter& waiter) {
    waiter.process->arm = waiter.node;
    return waiter.process;
  };
  for (const auto& [entry, waiter] : entries_[Entry::Condition]) {
    running_ = waiter.process;
    if (waiter.process->holds((*waiter.node)[0], *waiter.frame)) return take(waiter);
  }
  for (const auto& [entry, waiter] : entries_[Entry::After]) {
    if (entry.due > now_) break;
    if (entry.order < arms_before) return take(waiter);
  }
  return nullptr;
}

void Agenda::run(Word arms_before) {
  while ((running_ = next_process(arms_before)) != nullptr) {
    count_turn(*running_);
    const bool has_ended = running_->go_on();
    if (after_turn) after_turn(*running_, has_ended);
    if (!has_ended) continue;
    if (running_->units > 0) evaluator.fail(running_->code.where, instance, devs::Fault::EndsHolding, running_->units);
    processes_.erase(age_of(running_->task));
  }
}

}  // namespace devsc
