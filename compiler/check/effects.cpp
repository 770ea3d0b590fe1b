#include "compiler/check/effects.h"

#include <algorithm>

#include "compiler/ir/effects.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/processes.h"
#include "compiler/support/diagnostics/statements.h"

namespace devsc {
namespace {

struct Wording {
  Effect effect;
  const char* words;
  const char* advice = nullptr;
};

// Of a node's several effects, the first is named.
constexpr Wording wordings[] = {
    {Waits, "wait", "only a process waits, itself or in what it calls; declare one, and `start` it"},
    {Impure, "call an `impure` function",
     "that is allowed where state may change: in `init`, `internal`, `external`, `confluent` and processes"},
    {WritesState, "change state", "state changes in `init`, `internal`, `external`, `confluent` and processes"},
    {Emits, "`emit`",
     "only `output` emits in a model that has `ta`; in one without, processes, `init` and handlers do"},
    {Starts, "`start` a process", "processes are started by `init`, by handlers and by other processes"},
    {ChangesTasks, "wake or cancel a process"},
    {Draws, "draw by chance or `choose`"},
    {ReadsNow, "read `now`"},
    {ReadsElapsed, "read `elapsed`"},
    {ReadsRemaining, "read `remaining`"},
    {Keeps, "`keep`", "only `external` can keep the lifetime; every other transition restarts it"},
    {Stops, "`stop`"},
    {ReadsTasks, "call `this_task()` or `done()`", "only the component that runs the processes knows of them"},
    {WritesSelf, "change a variable"},
    {MarksRestart, "`restart`"},
    {Prints, "`print`"},
    {Warns, "`warn`"},
};

const Wording& wording_of(std::uint32_t effects) {
  return *std::ranges::find_if(wordings, [&](const Wording& each) { return (each.effect & effects) != 0; });
}

// What only some code may do. Whether `restart` may stand is a matter of the model's form.
constexpr std::uint32_t restricted = Waits | WritesState | Emits | Starts | ChangesTasks | Draws | ReadsNow |
                                     ReadsElapsed | ReadsRemaining | Keeps | Stops | ReadsTasks | Impure;

// For each function, one more than the last field that it reads.
std::vector<std::uint32_t> fields_read(const Program& program) {
  std::vector<std::uint32_t> read(program.functions.size());
  for (const std::vector<FunctionId>& group : call_groups(program)) {
    std::uint32_t most = 0;
    for (const FunctionId function : group) {
      walk(program[function].body, [&](const Node& node) {
        if (node.op == Op::Field) most = std::max(most, node.index + 1);
        if (node.op == Op::Call) most = std::max(most, read[node.index]);
      });
    }
    for (const FunctionId function : group) read[function.index()] = most;
  }
  return read;
}

void enforce(const Program& program, const Obligation& obligation, const std::vector<std::uint32_t>& fields_read,
             Diagnostics& diagnostics) {
  const Function& function = program[obligation.function];
  for (const Finding& found : find_effects(program, function, function.body, restricted & ~obligation.allowed)) {
    const Wording& wording = wording_of(found.effect);
    Diagnostic& error =
        diagnostics.report(found.node->where, found.effect == Waits ? Diag::CannotWait : Diag::ForbiddenEffect,
                           obligation.description, wording.words);
    trace_effect(program, found, error);
    if (wording.advice != nullptr) error.help(wording.advice);
  }
  walk(function.body, [&](const Node& node) {
    if (node.op != Op::Call || fields_read[node.index] <= obligation.field_limit) return;
    diagnostics
        .report(node.where, Diag::UsedBeforeItsTurn, program[function.owner].fields[fields_read[node.index] - 1].name)
        .note(program[node.callee()].where, "this function reads it");
  });
}

void require_assignable(const Program& program, const Function& function, const Node& change,
                        Diagnostics& diagnostics) {
  const Node& root = root_of(change[0]);
  const bool waits = change.op == Op::Call && program[change.callee()].has(Waits);
  const auto refuse = [&]() -> Diagnostic& {
    return diagnostics.report(root.where, Diag::ReadOnly, fmt::format("`{}`", diagnostics.sources().text(root.where)));
  };
  if (root.op == Op::Local) {
    if (function.locals[root.index].assignable || (root.index == 0 && function.is_method)) return;
    refuse().help(
        function.name == "fn" ? "a `fn(...) =>` changes nothing"
        : waits ? "to share it, keep it in `state` and call the method there; for one of your own, declare a `var`"
        : root.index < function.parameter_count ? "a parameter is read-only; copy it into a `var`"
                                                : "a `let` or a loop's variable is read-only; declare a `var`");
  } else if (root.op != Op::Field) {
    refuse().help("only a `var` or a state variable can, or a part of one");
  } else if (const Field& field = program[function.owner].fields[root.index]; field.kind != FieldKind::State) {
    refuse().note(field.where, "it is fixed when the component is made; copy it into a `state`");
  }
}

}  // namespace

std::vector<Finding> find_effects(const Program& program, const Function& function, const Node& tree,
                                  std::uint32_t effects) {
  std::vector<Finding> findings;
  if (!function.has(effects)) return findings;
  walk(tree, [&](const Node& node) {
    if (const std::uint32_t found = effects_of(program, function, node) & effects)
      findings.push_back({&node, wording_of(found).effect});
  });
  return findings;
}

void trace_effect(const Program& program, const Finding& found, Diagnostic& error) {
  constexpr std::size_t most_notes = 8;
  std::set<std::uint32_t> visited;
  for (const Node* at = found.node;
       at != nullptr && at->op == Op::Call && visited.size() < most_notes && visited.insert(at->index).second;) {
    const Function& callee = program[at->callee()];
    at = nullptr;
    for (const Finding& inner : find_effects(program, callee, callee.body, found.effect)) {
      if (inner.node->op == Op::Call && visited.contains(inner.node->index)) continue;
      at = inner.node;
      const bool is_built_in = (*program.sources)[at->where.file].name == "<std._builtin>";
      if (!is_built_in) error.note(at->where, fmt::format("`{}` does so here", callee.name));
      break;
    }
  }
}

const char* in_words(Effect effect) { return wording_of(effect).words; }

void check_effects(const Program& program, const std::vector<Obligation>& obligations, Diagnostics& diagnostics) {
  for (const Function& function : program.functions) {
    walk(function.body, [&](const Node& node) {
      if (program.changes_place(node)) require_assignable(program, function, node, diagnostics);
    });
  }
  const std::vector<std::uint32_t> read = fields_read(program);
  for (const Obligation& obligation : obligations) enforce(program, obligation, read, diagnostics);
}

}  // namespace devsc
