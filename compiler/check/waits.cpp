#include "compiler/check/waits.h"

#include <algorithm>

#include "compiler/check/effects.h"
#include "compiler/support/diagnostics/processes.h"

namespace devsc::checking {
namespace {

// What a value may be a copy of, or of a part of. The greater stands for both.
enum class Original { Nothing, OwnStruct, State };

class WaitRules {
 public:
  WaitRules(Context& context, const Function& function)
      : context_(context), program_(context.program), function_(function) {}

  void check() {
    walk(function_.body, [&](const Node& node) {
      if (node.op == Op::WaitUntil || node.op == Op::When) check_condition(node[0]);
      if (node.op == Op::Defer) refuse_waits(node[0], "a `defer`", "it also runs in a process that is cancelled");
      if (node.op == Op::Declare || node.op == Op::ForEach) note_copy(node.index, node[0]);
      if (node.op == Op::Assign && node[0].op == Op::Local) note_copy(node[0].index, node[1]);
      if (node.op == Op::Call && program_[node.callee()].has(Waits)) check_waiting_call(node);
    });
  }

  void refuse_waits(const Node& tree, const char* what, const char* help) {
    for (const Finding& found : find_effects(program_, function_, tree, Waits)) {
      Diagnostic& error = context_.error(found.node->where, Diag::CannotWait, what);
      trace_effect(program_, found, error);
      error.help(help);
    }
  }

 private:
  void check_condition(const Node& condition) {
    constexpr std::uint32_t impure =
        WritesState | WritesSelf | Emits | Draws | ReadsNow | Stops | Prints | Warns | Waits | Starts | ChangesTasks;
    for (const Finding& found : find_effects(program_, function_, condition, impure)) {
      Diagnostic& error = context_.error(found.node->where, Diag::ImpureCondition, in_words(found.effect));
      trace_effect(program_, found, error);
      error.help(found.effect == ReadsNow ? "for the moment `t`, write `wait t - now;`, or an arm `after t - now`"
                                          : "it is tested any number of times; do this before the wait or after it");
    }
    std::set<std::uint32_t> own_locals;
    walk(condition, [&](const Node& node) {
      if (node.op == Op::Declare) own_locals.insert(node.index);
      if (!program_.changes_place(node)) return;
      const Node& root = root_of(node[0]);
      if (root.op == Op::Local && !own_locals.contains(root.index))
        context_.error(node.where, Diag::ImpureCondition, "change a variable");
    });
  }

  Original original_of(const Node& value) const {
    const Node& root = root_of(value);
    if (root.op == Op::Field)
      return function_.owner && root.index >= program_[function_.owner].first_state ? Original::State
                                                                                    : Original::Nothing;
    if (root.op == Op::Local) {
      if (function_.is_method && root.index == 0) return Original::OwnStruct;
      const auto copy = copies_.find(root.index);
      return copy == copies_.end() ? Original::Nothing : copy->second.original;
    }
    // These give one of their operands, or a value that is put together from them.
    constexpr Op passing_on[] = {Op::Block, Op::Declare, Op::If,       Op::Match,
                                 Op::Get,   Op::Values,  Op::MakeList, Op::ChooseFrom};
    Original original = Original::Nothing;
    if (std::ranges::count(passing_on, root.op) == 0) return original;
    for (const Node& operand : root.operands) {
      const Node& given = operand.op == Op::Declare ? operand[0] : operand;
      if (given.type != nullptr && !is_scalar(given.type)) original = std::max(original, original_of(given));
    }
    return original;
  }

  void note_copy(std::uint32_t local, const Node& value) {
    if (is_scalar(value.type)) return;
    const Original original = original_of(value);
    if (original > copies_[local].original) copies_[local] = {original, value.where};
  }

  void check_waiting_call(const Node& call) {
    const Function& callee = program_[call.callee()];
    if (!callee.is_method) return;
    const Node& root = root_of(call[0]);
    if (root.op != Op::Local && root.op != Op::Field) {
      context_.error(call[0].where, Diag::WaitOnValue, callee.name).help("keep the value in a `state` or a `var`");
      return;
    }
    const auto copy = root.op == Op::Local ? copies_.find(root.index) : copies_.end();
    if (copy == copies_.end()) return;
    // A method's own struct need not be state, so a copy of it matters only to a method that changes it.
    const Original original = copy->second.original;
    if (original == Original::State || (original == Original::OwnStruct && callee.has(WritesSelf))) {
      context_.error(call.where, Diag::WaitOnCopy, callee.name, function_.locals[root.index].name)
          .note(copy->second.where, "it is copied here")
          .help("call the method on the original, as in `pools[i].acquire()`");
    }
  }

  struct Copy {
    Original original = Original::Nothing;
    Location where;
  };

  Context& context_;
  const Program& program_;
  const Function& function_;
  std::map<std::uint32_t, Copy> copies_;  // by local
};

void refuse_recursion(Context& context, const Function& function) {
  Diagnostic& error = context.error(function.where, Diag::RecursiveWait, function.name);
  const std::vector<Finding> waits = find_effects(context.program, function, function.body, Waits);
  const auto own = std::ranges::find_if(waits, [](const Finding& found) { return found.node->op != Op::Call; });
  error.note((own == waits.end() ? waits.front() : *own).node->where, "it waits here");
  error.help("write a loop, or `start` a process and `wait until` it is `done()`");
}

}  // namespace

void check_waits(Context& context) {
  for (const Function& function : context.program.functions) {
    if (!function.has(Waits)) continue;
    WaitRules(context, function).check();
    if (function.recursive) refuse_recursion(context, function);
  }
  for (const auto& [type, callable] : context.callables) {
    const Function& function = context.program[callable.function];
    if (callable.takes_captures && function.has(Waits))
      WaitRules(context, function).refuse_waits(function.body, "a `fn(...) =>`", "wait in a function that has a name");
  }
}

}  // namespace devsc::checking
