// Expressions, calls and control flow in which something waits.
#include <span>

#include "compiler/lower/defers.h"
#include "compiler/lower/flow_builder.h"

namespace devsc::lowering {
namespace {

constexpr std::size_t most_inlined_nodes = 1'000'000;

bool jumps_out(const Node& node, bool in_loop = false) {
  if (has_trait(node.op, trait::Jump)) return node.op == Op::Return || !in_loop;
  return std::ranges::any_of(node.operands, [&](const Node& operand) {
    return jumps_out(operand, in_loop || has_trait(node.op, trait::Loop));
  });
}

bool may_vanish(const Node& place) { return is_path(place) && (place.op != Op::Member || may_vanish(place[0])); }

}  // namespace

Node FlowBuilder::value(const Node& node) {
  if (!node.waits) {
    Node whole = node;
    lower_defers(graph_.code, whole);
    return whole;
  }
  if (node.op == Op::Sleep) return wait(node);
  if (node.op == Op::Call && program_[node.callee()].has(Waits)) return inline_call(node);
  if (node.op != Op::Block && node.op != Op::If && node.op != Op::Match) return with_operands_found(node);
  Node result = new_local("result", node.type);
  node.op == Op::Block ? scope(node, &result) : choice(node, &result);
  return result;
}

Node FlowBuilder::with_operands_found(Node node) {
  const std::size_t last = std::ranges::find(node.operands.rbegin(), node.operands.rend(), true, &Node::waits).base() -
                           node.operands.begin() - 1;
  for (std::size_t at = 0; at <= last; ++at) {
    Node& operand = node.operands[at];
    operand = at == 0 && program_.changes_place(node) ? with_kept_indices(operand)
              : at < last                             ? kept(value(operand))
                                                      : value(operand);
  }
  node.waits = false;
  return node;
}

Node FlowBuilder::inline_call(const Node& call) {
  const Function& callee = program_[call.callee()];
  const std::size_t outer_receivers = receivers_.size();
  std::vector<Node> locals;
  for (const Node& argument : call.operands) {
    const Local& parameter = callee.locals[locals.size()];
    const bool is_receiver = locals.empty() && callee.is_method && program_.is_variable(story_.id, root_of(argument));
    // A lambda's captures are read afresh at each use, as the receiver's place is.
    locals.push_back(is_receiver             ? with_kept_indices(argument)
                     : parameter.is_function ? argument
                                             : kept(value(argument), parameter.name));
  }
  if (callee.is_method && may_vanish(locals[0])) {
    add(locals[0]);
    receivers_.push_back({locals[0], inlined_call_});
  }
  for (const Local& other : std::span(callee.locals).subspan(locals.size())) {
    locals.push_back(add_local(graph_.code, other.name, other.type));
    graph_.code.locals.back().assignable = other.assignable;
  }
  Node body = callee.body;
  substitute(body, locals, call.where);

  program_.inlined_calls.push_back({call.where, call.callee(), inlined_call_});
  const std::uint32_t outer_call = std::exchange(inlined_call_, program_.inlined_calls.size());
  const Call inner{new_target(), call.type == nullptr ? std::nullopt : std::optional(new_local("result", call.type))};
  const Call outer = std::exchange(call_, inner);
  statement(body);
  // Where a function that gives a result seems to end without one, nothing was alive before.
  if (inner.result) add(assign(*inner.result, blank_of(call.type)));
  go_on_at(inner.after.step);
  call_ = outer;
  inlined_call_ = outer_call;
  receivers_.resize(outer_receivers);
  return inner.result.value_or(block({}));
}

void FlowBuilder::substitute(Node& node, const std::vector<Node>& locals, Location call) {
  if (++inlined_nodes_ > most_inlined_nodes) {
    diagnostics_.fatal(users_line(call), Diag::TooLarge,
                       "this process is too large once the functions that wait are written into it: the limit is "
                       "1,000,000 operations; call such a function in a loop, rather than from many places");
  }
  if (node.op == Op::Local) {
    node = locals[node.index];
    return;
  }
  if (info(node.op).index == IndexMeaning::Local) node.index = locals[node.index].index;
  for (Node& operand : node.operands) substitute(operand, locals, call);
}

Location FlowBuilder::users_line(Location where) const {
  for (std::uint32_t call = inlined_call_; call != 0 && program_.in_library(where);
       call = program_.inlined_calls[call - 1].outer) {
    where = program_.inlined_calls[call - 1].where;
  }
  return where;
}

void FlowBuilder::statement(const Node& node) {
  if (node.op == Op::Declare) {
    graph_.spanning.insert(node.index);
    add(assign(local(graph_.code, node.index), value(node[0])));
    return clear_at_end_of_scope(local(graph_.code, node.index));
  }
  if (node.op == Op::Defer) return add_cleanup(node[0]);
  if (!node.waits && !jumps_out(node)) return add(node);
  if (node.type != nullptr) return add(value(node));
  if (node.op == Op::Block) return scope(node, nullptr);
  if (node.op == Op::If || node.op == Op::Match) return choice(node, nullptr);
  if (has_trait(node.op, trait::Loop)) return loop(node);
  if (has_trait(node.op, trait::Jump)) return leave(node);
  if (node.op == Op::Try) return guarded(node);
  if (node.op == Op::WaitUntil) return wait_until(node);
  if (node.op == Op::Assert) return assertion(node);
  add(node.op == Op::Wait ? wait(node) : value(node));
}

void FlowBuilder::give(const Node& node, const Node* result) {
  result != nullptr ? add(assign(*result, value(node))) : statement(node);
}

void FlowBuilder::scope(const Node& node, const Node* result) {
  const std::size_t outer = cleanups_.size();
  for (const Node& each : node.operands) give(each, &each == &node.operands.back() ? result : nullptr);
  end_scope(outer);
}

void FlowBuilder::choice(const Node& node, const Node* result) {
  const StepId after = new_step();
  for (std::size_t arm = 0; arm + 1 < node.operands.size(); arm += 2) {
    const StepId then = new_step();
    branch(value(node[arm]), then);
    const StepId otherwise = std::exchange(current_, then);
    give(node[arm + 1], result);
    jump(after);
    enter(otherwise);
  }
  give(node.operands.back(), result);
  go_on_at(after);
}

void FlowBuilder::assertion(const Node& node) {
  const StepId after = new_step();
  branch(value(node[0]), after);
  Node failed = node;
  failed.operands[0] = truth(false);
  if (failed.operands.size() > 1) failed.operands[1] = value(node[1]);
  add(std::move(failed));
  go_on_at(after);
}

void FlowBuilder::loop(const Node& node) {
  const std::size_t outer = cleanups_.size();
  Node counter, end, list;
  if (node.op != Op::While) graph_.spanning.insert(node.index);
  if (node.op == Op::ForRange) {
    counter = local(graph_.code, node.index);
    add(assign(counter, value(node[0])));
    end = kept(value(node[1]), "end");
  } else if (node.op == Op::ForEach) {
    const std::size_t older = graph_.code.locals.size();
    list = kept(value(node[0]), "list");
    if (list.op == Op::Local && list.index >= older) clear_at_end_of_scope(list);
    counter = copy_of(number(0), "position");
    end = length(list);
  }
  const StepId head = new_step();
  const Loop targets{new_target(), new_target()};
  go_on_at(head);
  if (node.op != Op::While) {
    branch(compare(counter, Comparison::GreaterOrEqual, end), targets.after.step);
  } else if (node[0].op != Op::Literal || !node[0].value.as_bool()) {
    branch(negated(value(node[0])), targets.after.step);
  }
  if (node.op == Op::ForEach) add(assign(local(graph_.code, node.index), element(list, counter)));
  loops_.push_back(targets);
  statement(node.operands.back());
  loops_.pop_back();
  go_on_at(targets.next.step);
  if (node.op != Op::While) add(update(counter, Primitive::AddInt, number(1)));
  jump(head);
  enter(targets.after.step);
  end_scope(outer);
}

void FlowBuilder::leave(const Node& node) {
  if (node.op != Op::Return) return leave_to(node.op == Op::Break ? loops_.back().after : loops_.back().next);
  if (!node.operands.empty()) {
    const Node result = *call_.result;
    add(assign(result, value(node[0])));
  }
  leave_to(call_.after);
}

}  // namespace devsc::lowering
