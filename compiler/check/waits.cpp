#include "compiler/check/waits.h"

#include <algorithm>

#include "compiler/check/copies.h"
#include "compiler/check/effects.h"
#include "compiler/support/diagnostics/processes.h"

namespace devsc::checking {
namespace {

class WaitRules {
 public:
  WaitRules(Context& context, const Function& function)
      : context_(context), program_(context.program), function_(function) {}

  void check(const Copies& copies) {
    walk(function_.body, [&](const Node& node) {
      if (node.op == Op::WaitUntil || node.op == Op::When) check_condition(node[0]);
      if (node.op == Op::Defer) refuse_waits(node[0], "a `defer`", "it also runs in a process that is cancelled");
      if (node.op == Op::Call && program_[node.callee()].has(Waits)) check_waiting_call(node, copies);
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
    constexpr std::uint32_t impure = WritesState | Impure | WritesSelf | Emits | Draws | ReadsNow | Stops | Prints |
                                     Warns | Waits | Starts | ChangesTasks;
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

  void check_waiting_call(const Node& call, const Copies& copies) {
    const Function& callee = program_[call.callee()];
    if (!callee.is_method) return;
    const Node& root = root_of(call[0]);
    if (root.op != Op::Local && root.op != Op::Field) {
      context_.error(call[0].where, Diag::WaitOnValue, callee.name).help("keep the value in a `state` or a `var`");
      return;
    }
    const Copy copy = root.op == Op::Local ? copies.of_local(function_, root.index) : Copy();
    // A method's own struct need not be state, and an argument is often meant as a copy. So those matter only to a
    // method that changes them.
    if (copy.original == Original::State || (copy.original != Original::Nothing && callee.has(WritesSelf))) {
      context_.error(call.where, Diag::WaitOnCopy, callee.name, function_.locals[root.index].name)
          .note(copy.where, "it is copied here")
          .help("call the method on the original, as in `pools[i].acquire()`; to choose one, pass its index");
    }
  }

  Context& context_;
  const Program& program_;
  const Function& function_;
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
  const Copies copies(context.program);
  for (const Function& function : context.program.functions) {
    if (!function.has(Waits)) continue;
    WaitRules(context, function).check(copies);
    if (function.recursive) refuse_recursion(context, function);
  }
  for (const auto& [type, callable] : context.callables) {
    const Function& function = context.program[callable.function];
    if (callable.takes_captures && function.has(Waits))
      WaitRules(context, function).refuse_waits(function.body, "a `fn(...) =>`", "wait in a function that has a name");
  }
}

}  // namespace devsc::checking
