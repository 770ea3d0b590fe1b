// Code in which nothing waits, and which no jump leaves, goes into a step as it is. All else is taken apart.
#include "compiler/lower/flow_graph.h"

#include <span>

#include "compiler/lower/defers.h"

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

class FlowBuilder {
 public:
  FlowBuilder(Story& story, FunctionId process, StepId first_number, std::vector<Test>& tests, Diagnostics& diagnostics)
      : story_(story),
        program_(story.program),
        tests_(tests),
        diagnostics_(diagnostics),
        graph_{process, program_[process], {}, {}, first_number} {}

  FlowGraph run() {
    const Node body = std::exchange(graph_.code.body, {});
    for (std::uint32_t index = 0; index < graph_.code.parameter_count; ++index) graph_.spanning.insert(index);
    enter(new_step());
    graph_.steps[0].resumes = true;
    end_ = new_step();
    call_ = {{end_, 0}, {}};
    leave_if_told(was_cancelled, {end_, 0}, story_.reach.has(Op::Cancel));
    statement(body);
    jump(end_);
    return std::move(graph_);
  }

 private:
  // Where a jump goes, and how many cleanups are still pending there.
  struct Target {
    StepId step = 0;
    std::size_t cleanups = 0;
  };
  struct Cleanup {
    std::size_t id;
    Piece action;
  };
  struct Loop {
    Target next, after;
  };
  struct Call {
    Target after;
    std::optional<Node> result;
  };
  struct OpenArm {
    Int outcome;
    Target target;
  };

  // Steps

  StepId new_step() {
    graph_.steps.emplace_back().open_tests = open_tests_;
    return graph_.steps.size() - 1;
  }
  Target new_target() { return {new_step(), cleanups_.size()}; }
  void enter(StepId step) { current_ = step; }

  void add(Node code) {
    lower_defers(graph_.code, code);
    graph_.steps[current_].statements.push_back({std::move(code), inlined_call_});
  }

  void end_step(Step::Exit exit, StepId next) {
    graph_.steps[current_].exit = exit;
    graph_.steps[current_].next = next;
  }
  void jump(StepId next) { end_step(Step::Exit::Jump, next); }
  void go_on_at(StepId next) {
    jump(next);
    enter(next);
  }

  // Goes to `then` if it holds, and otherwise on in a new step.
  void branch(Node condition, StepId then) {
    const StepId otherwise = new_step();
    end_step(Step::Exit::Branch, then);
    graph_.steps[current_].condition = {std::move(condition), inlined_call_};
    graph_.steps[current_].other = otherwise;
    enter(otherwise);
  }

  // Cleanups

  void add_cleanup(Node action) {
    lower_defers(graph_.code, action);
    cleanups_.push_back({cleanups_made_++, {std::move(action), inlined_call_}});
  }

  void end_scope(std::size_t kept) {
    for (; cleanups_.size() > kept; cleanups_.pop_back())
      graph_.steps[current_].statements.push_back(cleanups_.back().action);
  }

  // The first of the steps that run the cleanups on the way to a target. Ways to one target share their steps.
  StepId way_to(Target target) {
    StepId first = target.step;
    for (const Cleanup& cleanup : std::span(cleanups_).subspan(target.cleanups)) {
      const auto [known, fresh] = ways_.try_emplace({cleanup.id, first});
      if (fresh) {
        known->second = new_step();
        Step& step = graph_.steps.back();
        step.statements = {cleanup.action};
        step.exit = Step::Exit::Jump;
        step.next = first;
      }
      first = known->second;
    }
    return first;
  }

  void leave_to(Target target) {
    jump(way_to(target));
    enter(new_step());
  }

  void leave_if_told(Int outcome, Target target, bool possible = true) {
    if (possible) branch(equals(story_.scheduler_field("outcome"), outcome), way_to(target));
  }

  // Locals

  Node new_local(const std::string& name, Type type) {
    Node made = add_local(graph_.code, name, type);
    graph_.spanning.insert(made.index);
    return made;
  }

  Node copy_of(Node value, const std::string& name = "operand") {
    Node copy = new_local(name, value.type);
    add(assign(copy, std::move(value)));
    return copy;
  }

  // What gives the same value later, whatever happens meanwhile.
  Node kept(Node value, const std::string& name = "operand") {
    const bool is_fixed = value.op == Op::Literal || value.op == Op::Constant ||
                          (value.op == Op::Field && !program_.is_variable(story_.id, value)) ||
                          (value.op == Op::Local && !graph_.code.locals[value.index].assignable);
    return is_fixed ? std::move(value) : copy_of(std::move(value), name);
  }

  // A dead local must not keep a list shared: the next write to it would copy it.
  void clear_at_end_of_scope(const Node& variable) {
    if (is_managed(variable.type) && variable.op == Op::Local) add_cleanup(assign(variable, blank_of(variable.type)));
  }

  Node with_kept_indices(Node place) {
    if (is_path(place)) place.operands[0] = with_kept_indices(std::move(place.operands[0]));
    if (place.operands.size() > 1) place.operands[1] = kept(value(place[1]), "index");
    place.waits = false;
    return place;
  }

  // Expressions. Each adds the steps that wait, and gives the rest, which must be evaluated next.

  Node value(const Node& node) {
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

  Node with_operands_found(Node node) {
    const std::size_t last =
        std::ranges::find(node.operands.rbegin(), node.operands.rend(), true, &Node::waits).base() -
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

  Node inline_call(const Node& call) {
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

  void substitute(Node& node, const std::vector<Node>& locals, Location call) {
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

  Location users_line(Location where) const {
    for (std::uint32_t call = inlined_call_; call != 0 && program_.in_library(where);
         call = program_.inlined_calls[call - 1].outer) {
      where = program_.inlined_calls[call - 1].where;
    }
    return where;
  }

  // Statements

  void statement(const Node& node) {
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

  void give(const Node& node, const Node* result) {
    result != nullptr ? add(assign(*result, value(node))) : statement(node);
  }

  void scope(const Node& node, const Node* result) {
    const std::size_t outer = cleanups_.size();
    for (const Node& each : node.operands) give(each, &each == &node.operands.back() ? result : nullptr);
    end_scope(outer);
  }

  void choice(const Node& node, const Node* result) {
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

  void assertion(const Node& node) {
    const StepId after = new_step();
    branch(value(node[0]), after);
    Node failed = node;
    failed.operands[0] = truth(false);
    if (failed.operands.size() > 1) failed.operands[1] = value(node[1]);
    add(std::move(failed));
    go_on_at(after);
  }

  void loop(const Node& node) {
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

  void leave(const Node& node) {
    if (node.op != Op::Return) return leave_to(node.op == Op::Break ? loops_.back().after : loops_.back().next);
    if (!node.operands.empty()) {
      const Node result = *call_.result;
      add(assign(result, value(node[0])));
    }
    leave_to(call_.after);
  }

  // Waits

  // `window`, if there is one, is set to whether the time came from a `between` with room in it.
  Node duration(const Node& node, const Node* window) {
    Node given = node[0];
    for_each_result(given, [&](Node& result) {
      if (result.op != Op::Between || window == nullptr) return;
      const Node lo = add_local(graph_.code, "lo", time_type);
      const Node hi = add_local(graph_.code, "hi", time_type);
      Node drawn =
          block({declare(lo, result[0]), declare(hi, result[1]), assign(*window, compare(lo, Comparison::Less, hi)),
                 node_of(Op::Between, time_type, 0, {lo, hi}, result.where)},
                time_type);
      drawn.waits = result.waits;
      result = std::move(drawn);
    });
    Node time = kept(value(given), "delay");
    if (time.op != Op::Literal || time.value.as_int() < 0) {
      add(only_if(compare(time, Comparison::Less, blank_of(time_type)),
                  {failure(devs::Fault::NegativeWait, node.where, {time})}));
    }
    return time;
  }

  void end_if_cancelled() {
    if (!story_.reach.has(Op::Cancel)) return;
    const Node told = element(story_.scheduler_field("outcomes"), story_.scheduler_field("current"));
    branch(compare(told, Comparison::Equal, literal(told.type, Value::of_int(was_cancelled))), way_to({end_, 0}));
  }

  StepId new_resumption() {
    const StepId step = new_step();
    graph_.steps[step].resumes = true;
    return step;
  }

  void suspend_until(StepId resumption) {
    end_step(Step::Exit::Suspend, resumption);
    enter(resumption);
  }

  void obey_outcome() {
    leave_if_told(was_cancelled, {end_, 0}, story_.reach.has(Op::Cancel));
    for (const OpenArm& arm : arms_) leave_if_told(arm.outcome, arm.target);
    std::vector<Piece>& statements = graph_.steps[current_].statements;
    statements.insert(statements.end(), receivers_.begin(), receivers_.end());
  }

  Node wait(const Node& node) {
    bool may_open_window = false;
    for_each_result(node[0],
                    [&](const Node& result) { may_open_window = may_open_window || result.op == Op::Between; });
    may_open_window = may_open_window && node.op == Op::Wait;
    const Node window = may_open_window ? copy_of(truth(false), "window") : truth(false);
    const Node time = duration(node, may_open_window ? &window : nullptr);
    end_if_cancelled();
    const StepId resumption = new_resumption();
    if (node.op == Op::Sleep && node.index != 0) graph_.steps[resumption].queues_at = users_line(node.where);
    add(story_.schedule("wait_for",
                        {time, number(graph_.first_number + resumption), truth(node.op == Op::Sleep), window}));
    suspend_until(resumption);
    obey_outcome();
    return node.op == Op::Sleep ? copy_of(equals(story_.scheduler_field("outcome"), was_woken), "woken") : block({});
  }

  // Gives its cell in the scheduler.
  Node open_test(const Node& condition, Int outcome) {
    const std::uint32_t test = tests_.size();
    tests_.push_back({graph_.process, {value(condition), inlined_call_}});
    open_tests_.push_back(test);
    return copy_of(story_.schedule("open_condition", {number(test % most_lines), number(test), number(outcome)}),
                   "arm");
  }

  void wait_until(const Node& node) {
    end_if_cancelled();
    const StepId at_once = new_step();
    const StepId after = new_step();
    branch(value(node[0]), at_once);
    const Node cell = open_test(node[0], time_is_up);
    const StepId resumption = new_resumption();
    open_tests_.pop_back();
    add(story_.schedule("wait_for_arm", {number(graph_.first_number + resumption)}));
    suspend_until(resumption);
    add(story_.schedule("close", {cell}));
    obey_outcome();
    jump(after);
    graph_.steps[at_once].statements.push_back({turn_of(graph_.code), 0});
    enter(at_once);
    go_on_at(after);
  }

  void guarded(const Node& node) {
    const std::span arms = std::span(node.operands).subspan(1);
    std::vector<Node> times;
    for (const Node& arm : arms) times.push_back(arm.op == Op::After ? duration(arm, nullptr) : Node());
    const Target after = new_target();
    const std::size_t outer_arms = arms_.size();
    const std::size_t outer_tests = open_tests_.size();
    for (std::size_t at = 0; at < arms.size(); ++at) arms_.push_back({next_outcome_++, new_target()});
    for (std::size_t at = 0; at < arms.size(); ++at) {
      const Int outcome = arms_[outer_arms + at].outcome;
      const Node cell = arms[at].op == Op::When
                            ? open_test(arms[at][0], outcome)
                            : copy_of(story_.schedule("open_after", {times[at], number(outcome)}), "arm");
      add_cleanup(story_.schedule("close", {cell}));
    }
    go_on_at(new_step());
    statement(node[0]);
    end_scope(after.cleanups);
    jump(after.step);

    const std::vector<OpenArm> closed(arms_.begin() + static_cast<std::ptrdiff_t>(outer_arms), arms_.end());
    arms_.resize(outer_arms);
    open_tests_.resize(outer_tests);
    for (std::size_t at = 0; at < arms.size(); ++at) {
      enter(closed[at].target.step);
      statement(arms[at][1]);
      jump(after.step);
    }
    enter(after.step);
  }

  Story& story_;
  Program& program_;
  std::vector<Test>& tests_;
  Diagnostics& diagnostics_;
  FlowGraph graph_;
  StepId current_ = 0;
  StepId end_ = 0;
  std::size_t inlined_nodes_ = 0;
  std::size_t cleanups_made_ = 0;
  Int next_outcome_ = first_arm;
  std::map<std::pair<std::size_t, StepId>, StepId> ways_;  // by a cleanup and the step after it

  // What lies around the present node.
  std::uint32_t inlined_call_ = 0;
  Call call_;
  std::vector<Cleanup> cleanups_;
  std::vector<Loop> loops_;
  std::vector<OpenArm> arms_;
  std::vector<std::uint32_t> open_tests_;
  std::vector<Piece> receivers_;  // the places of the methods under way, if they may vanish
};

}  // namespace

Node turn_of(const Function& process) {
  Node turn = service(Service::Turn, nullptr);
  turn.where = process.where;
  turn.value = Value::of_string(process.name);
  return turn;
}

FlowGraph build_flow_graph(Story& story, FunctionId process, StepId first_number, std::vector<Test>& tests,
                           Diagnostics& diagnostics) {
  return FlowBuilder(story, process, first_number, tests, diagnostics).run();
}

}  // namespace devsc::lowering
