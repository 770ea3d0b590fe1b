#include "compiler/interpret/process.h"

#include <algorithm>

#include "compiler/interpret/agenda.h"

namespace devsc {

using Flow = Evaluator::Flow;

namespace {

Node literal(const Node& like, Value value) {
  return {.op = Op::Literal, .type = like.type, .where = like.where, .value = std::move(value)};
}

Node without_operands(const Node& node) {
  return {.op = node.op, .type = node.type, .where = node.where, .index = node.index, .model = node.model};
}

struct Pause : std::suspend_always {
  void await_suspend(std::coroutine_handle<> paused) const { *waiting = paused; }

  std::coroutine_handle<>* waiting;
};

}  // namespace

Process::Frame::Frame(Process& process, const Function& code, Frame* caller, const Node* call)
    : values(code.locals.size()), process_(process), code_(code), caller_(caller), call_(call) {}

Value& Process::Frame::operator[](std::uint32_t local) {
  if (local == 0 && receiver)
    return process_.agenda_.evaluator.find_piece(*receiver, *caller_, process_.agenda_.instance);
  // A lambda sees what it reads as it is when the lambda is called.
  if (call_ != nullptr && local < code_.parameter_count && code_.locals[local].is_function)
    values[local] = process_.piece((*call_)[local], *caller_).value;
  return values[local];
}

void Process::Frame::add_callers(std::vector<Location>& callers) const {
  if (call_ == nullptr || !process_.agenda_.program.in_library(code_.where)) return;
  callers.push_back(call_->where);
  caller_->add_callers(callers);
}

void Process::Frame::find_receivers() {
  if (caller_ != nullptr) caller_->find_receivers();
  if (receiver) (*this)[0];
}

Location Process::Frame::users_line(Location where) const {
  return call_ != nullptr && process_.agenda_.program.in_library(where) ? caller_->users_line(call_->where) : where;
}

Process::Process(Agenda& agenda, const Function& process, std::span<Value> arguments)
    : code(process),
      agenda_(agenda),
      frame_(*this, process, nullptr, nullptr),
      life_(live()),
      waiting_(life_.handle()) {
  std::ranges::move(arguments, frame_.values.begin());
}

bool Process::go_on() {
  state = State::Running;
  waiting_.resume();
  if (!life_.handle().done()) return false;
  life_.await_resume();
  return true;
}

Process::Outcome Process::piece(const Node& node, Frame& frame) {
  Outcome outcome;
  outcome.flow = agenda_.evaluator.run_piece(node, frame, agenda_.instance, outcome.value);
  return outcome;
}

void Process::fail(const Node& at, Frame& frame, devs::Fault fault, Time operand) {
  piece({Op::Fail, nullptr, at.where, static_cast<std::uint32_t>(fault), {literal(at[0], Value::of_int(operand))}},
        frame);
  unexpected(at);
}

Routine<Process::Outcome> Process::live() {
  try {
    if (!cancelled) co_await run(code.body, frame_);
  } catch (const Leave&) {
    co_return {};
  }
  co_return {};
}

Routine<Process::Outcome> Process::run(const Node& node, Frame& frame) {
  if (!node.waits) co_return piece(node, frame);
  if (node.op == Op::Block) co_return co_await run_block(node, frame);
  if (has_trait(node.op, trait::Loop)) co_return co_await run_loop(node, frame);
  if (node.op == Op::Try) co_return co_await run_try(node, frame);
  if (node.op == Op::Wait || node.op == Op::WaitUntil || node.op == Op::Sleep) co_return co_await run_wait(node, frame);
  if (node.op == Op::Call && agenda_.program[node.callee()].has(Waits)) co_return co_await run_call(node, frame);
  if (node.op == Op::Assert && (co_await run(node[0], frame)).value.as_bool()) co_return {};
  if (node.op != Op::If && node.op != Op::Match) co_return co_await run_operation(node, frame);
  std::size_t arm_index = 0;
  for (; arm_index + 1 < node.operands.size(); arm_index += 2) {
    if ((co_await run(node[arm_index], frame)).value.as_bool()) co_return co_await run(node[arm_index + 1], frame);
  }
  co_return co_await run(node[arm_index], frame);
}

Routine<Process::Outcome> Process::run_block(const Node& block, Frame& frame) {
  Outcome outcome;
  std::size_t reached = 0;
  const auto leave = [&] {
    while (reached-- > 0) {
      if (block[reached].op == Op::Defer) piece(block[reached][0], frame);
      if (block[reached].op == Op::Declare) frame.values[block[reached].index] = {};
    }
  };
  try {
    while (outcome.flow == Flow::Next && reached < block.operands.size()) {
      const Node& statement = block[reached++];
      if (statement.waits) {
        outcome = co_await run(statement, frame);
      } else {
        outcome = piece(statement, frame);
      }
    }
  } catch (const Leave&) {
    leave();
    throw;
  }
  leave();
  co_return outcome;
}

Routine<Process::Outcome> Process::run_loop(const Node& loop, Frame& frame) {
  Value source, end;
  if (loop.op != Op::While) source = (co_await run(loop[0], frame)).value;
  if (loop.op == Op::ForRange) end = (co_await run(loop[1], frame)).value;
  for (Int turn = loop.op == Op::ForRange ? source.as_int() : 0;; turn += loop.op == Op::While ? 0 : 1) {
    if (loop.op == Op::While) {
      if (!(co_await run(loop[0], frame)).value.as_bool()) break;
    } else if (loop.op == Op::ForRange) {
      if (turn >= end.as_int()) break;
      frame.values[loop.index] = Value::of_int(turn);
    } else {
      if (static_cast<std::size_t>(turn) == source.items().size()) break;
      frame.values[loop.index] = source.items()[turn];
    }
    Outcome outcome = co_await run(loop.operands.back(), frame);
    if (outcome.flow == Flow::Return) co_return outcome;
    if (outcome.flow == Flow::Break) break;
  }
  co_return {};
}

Routine<Process::Outcome> Process::run_call(const Node& call, Frame& frame) {
  const Function& callee = agenda_.program[call.callee()];
  Frame inner(*this, callee, &frame, &call);
  for (std::size_t at = 0; at < call.operands.size(); ++at) {
    if (at == 0 && callee.is_method && agenda_.program.is_variable(code.owner, root_of(call[0]))) {
      inner.receiver = co_await fix_indices(call[0], frame);
    } else if (!callee.locals[at].is_function) {
      inner.values[at] = (co_await run(call[at], frame)).value;
    }
  }
  if (inner.receiver) inner[0];
  Outcome outcome = co_await run(callee.body, inner);
  outcome.flow = Flow::Next;
  co_return outcome;
}

Routine<Process::Outcome> Process::run_try(const Node& node, Frame& frame) {
  const std::span arms = std::span(node.operands).subspan(1);
  std::vector<Time> times;
  for (const Node& each : arms) {
    times.push_back(0);
    if (each.op == Op::After) times.back() = co_await duration(each, frame);
  }
  drew_window = false;
  std::vector<Agenda::Entry> open;
  for (const Node& each : arms) {
    open.push_back(each.op == Op::After ? agenda_.set_arm(*this, each, times[open.size()])
                                        : agenda_.open_condition(*this, each, frame));
  }
  const auto close = [&] {
    for (const Agenda::Entry& entry : open) agenda_.remove(entry);
  };
  const Node* taken = nullptr;
  try {
    Outcome outcome = co_await run(node[0], frame);
    close();
    co_return outcome;
  } catch (const Leave& leave) {
    close();
    if (std::ranges::none_of(arms, [&](const Node& each) { return &each == leave.arm; })) throw;
    taken = leave.arm;
  }
  co_return co_await run((*taken)[1], frame);
}

Routine<Process::Outcome> Process::run_wait(const Node& node, Frame& frame) {
  Time time = 0;
  if (node.op != Op::WaitUntil) time = co_await duration(node, frame);
  const bool window = std::exchange(drew_window, false) && node.op == Op::Wait;
  if (cancelled) throw Leave{nullptr};
  if (node.op == Op::WaitUntil && holds(node[0], frame)) {
    agenda_.count_turn(*this);
    co_return {};
  }
  const Agenda::Entry entry =
      node.op == Op::WaitUntil ? agenda_.open_condition(*this, node, frame) : agenda_.set_wait(*this, time, window);
  state = node.op == Op::Sleep ? State::Sleeping : State::Waiting;
  woken = false;
  arm = nullptr;
  waits_at = frame.users_line(node.where);
  if (node.op == Op::Sleep && node.index != 0) queues_at = waits_at;
  co_await Pause{{}, &waiting_};
  queues_at.reset();
  agenda_.remove(entry);
  if (cancelled) throw Leave{nullptr};
  if (arm != nullptr && arm != &node) throw Leave{arm};
  frame.find_receivers();
  co_return {Flow::Next, Value::of_bool(woken)};
}

// Gives the evaluator a copy of the node whose operands are their values.
Routine<Process::Outcome> Process::run_operation(const Node& node, Frame& frame) {
  Node ready = without_operands(node);
  for (const Node& operand : node.operands) {
    if (ready.operands.empty() && node.op == Op::Assert) {
      ready.operands.push_back(literal(operand, Value::of_bool(false)));
    } else if (ready.operands.empty() && agenda_.program.changes_place(node)) {
      ready.operands.push_back(co_await fix_indices(operand, frame));
    } else {
      ready.operands.push_back(literal(operand, (co_await run(operand, frame)).value));
    }
  }
  co_return piece(ready, frame);
}

Routine<Time> Process::duration(const Node& node, Frame& frame) {
  const Time time = (co_await run(node[0], frame)).value.as_int();
  if (time < 0) fail(node, frame, devs::Fault::NegativeWait, time);
  co_return time;
}

Routine<Node> Process::fix_indices(const Node& place, Frame& frame) {
  Node fixed = without_operands(place);
  if (is_path(place)) fixed.operands.push_back(co_await fix_indices(place[0], frame));
  if (place.operands.size() > 1) fixed.operands.push_back(literal(place[1], (co_await run(place[1], frame)).value));
  co_return fixed;
}

}  // namespace devsc
