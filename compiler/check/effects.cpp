#include "compiler/check/effects.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "compiler/ir/primitive.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/statements.h"

namespace devsc {
namespace {

constexpr std::pair<Effect, const char*> effect_words[] = {
    {WritesState, "change state"},
    {Emits, "`emit`"},
    {Draws, "draw by chance or `choose`"},
    {ReadsNow, "read `now`"},
    {ReadsElapsed, "read `elapsed`"},
    {ReadsRemaining, "read `remaining`"},
    {Keeps, "`keep`"},
    {Stops, "`stop`"},
};

const char* advice(std::uint32_t effect) {
  if (effect == WritesState) return "state changes in `init`, `internal`, `external` and `confluent`";
  if (effect == Emits) return "only `output` emits; to answer an input at once, go to a state whose `ta` is 0";
  if (effect == Keeps) return "only `external` can keep the lifetime; every other transition restarts it";
  return nullptr;
}

class Effects {
 public:
  Effects(Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), fields_read_(program.functions.size()) {}

  // Callees first, so that only functions that call one another need another look.
  void infer() {
    const std::size_t count = program_.functions.size();
    boost::adjacency_list<> calls(count);
    for (std::size_t caller = 0; caller < count; ++caller) {
      walk(program_.functions[caller].body, [&](const Node& node) {
        if (node.op != Op::Call) return;
        boost::add_edge(caller, node.index, calls);
        if (node.index == caller) program_.functions[caller].recursive = true;
      });
    }
    std::vector<std::size_t> group_of(count);
    std::vector<std::vector<std::size_t>> groups(boost::strong_components(calls, group_of.data()));
    for (std::size_t function = 0; function < count; ++function) groups[group_of[function]].push_back(function);
    for (const std::vector<std::size_t>& group : groups) {
      for (bool changed = true; changed;) {
        changed = false;
        for (const std::size_t function : group) {
          if (group.size() > 1) program_.functions[function].recursive = true;
          changed = (widen(function) && program_.functions[function].recursive) || changed;
        }
      }
    }
    for (Function& function : program_.functions) mark_writes(function, function.body);
  }

  void enforce(const Obligation& obligation) {
    const Function& function = program_[obligation.function];
    walk(function.body, [&](const Node& node) {
      const std::uint32_t forbidden = effects_of(function, node) & ~obligation.allowed;
      const auto* words =
          std::ranges::find_if(effect_words, [&](const auto& each) { return (each.first & forbidden) != 0; });
      if (words != std::end(effect_words)) {
        Diagnostic& error =
            diagnostics_.report(node.where, Diag::ForbiddenEffect, obligation.description, words->second);
        trace(error, node, words->first);
        if (const char* help = advice(words->first)) error.help(help);
      }
      if (node.op == Op::Call && fields_read_[node.index] > obligation.field_limit) {
        diagnostics_
            .report(node.where, Diag::UsedBeforeItsTurn,
                    program_[function.owner].fields[fields_read_[node.index] - 1].name)
            .note(program_.functions[node.index].where, "this function reads it");
      }
    });
  }

 private:
  // What the node itself does, with a callee but without its operands.
  std::uint32_t effects_of(const Function& function, const Node& node) const {
    std::uint32_t effects = node.op == Op::Call ? program_.functions[node.index].effects & ~WritesSelf : 0;
    if (program_.changes_place(node)) {
      const Node& root = root_of(node[0]);
      if (root.op == Op::Field && function.owner && root.index >= program_[function.owner].first_state)
        effects |= WritesState;
      if (root.op == Op::Local && root.index == 0 && function.is_method) effects |= WritesSelf;
    }
    switch (node.op) {
      case Op::Primitive: return info(static_cast<Primitive>(node.index)).source == PrimitiveInfo::Pure ? 0U : Draws;
      case Op::Discrete:
      case Op::ChooseFrom: return Draws;
      case Op::Between: return Draws | OpensWindow;
      case Op::Now: return ReadsNow;
      case Op::Elapsed: return ReadsElapsed;
      case Op::Remaining: return ReadsRemaining;
      case Op::Emit: return Emits;
      case Op::Keep: return Keeps;
      case Op::Restart: return MarksRestart;
      case Op::Stop: return Stops;
      default: return effects;
    }
  }

  bool widen(std::size_t index) {
    Function& function = program_.functions[index];
    const auto before = std::pair(function.effects, fields_read_[index]);
    walk(function.body, [&](const Node& node) {
      function.effects |= effects_of(function, node);
      const std::uint32_t read = node.op == Op::Field  ? node.index + 1
                                 : node.op == Op::Call ? fields_read_[node.index]
                                                       : 0;
      fields_read_[index] = std::max(fields_read_[index], read);
    });
    return before != std::pair(function.effects, fields_read_[index]);
  }

  void mark_writes(const Function& function, Node& node) {
    node.writes =
        program_.changes_place(node) || (node.op == Op::Call && program_.functions[node.index].has(WritesState));
    if (program_.changes_place(node)) require_assignable(function, root_of(node[0]));
    for (Node& operand : node.operands) {
      mark_writes(function, operand);
      node.writes = node.writes || operand.writes;
    }
  }

  void require_assignable(const Function& function, const Node& root) {
    const std::string text = fmt::format("`{}`", diagnostics_.sources().text(root.where));
    if (root.op == Op::Local) {
      if (function.locals[root.index].assignable || (root.index == 0 && function.is_method)) return;
      diagnostics_.report(root.where, Diag::ReadOnly, text)
          .help(root.index < function.parameter_count ? "a parameter is read-only; copy it into a `var`"
                                                      : "a `let` or a loop's variable is read-only; declare a `var`");
    } else if (root.op != Op::Field) {
      diagnostics_.report(root.where, Diag::ReadOnly, text)
          .help("only a `var` or a state variable can, or a part of one");
    } else if (const Field& field = program_[function.owner].fields[root.index]; field.kind != FieldKind::State) {
      diagnostics_.report(root.where, Diag::ReadOnly, text)
          .note(field.where, "it is fixed when the component is made; copy it into a `state`");
    }
  }

  // Notes the calls that lead from `node` to where the effect is written.
  void trace(Diagnostic& error, const Node& node, Effect effect) const {
    std::set<std::uint32_t> visited;
    for (const Node* at = &node;
         at != nullptr && at->op == Op::Call && visited.size() < 8 && visited.insert(at->index).second;) {
      const Function& callee = program_.functions[at->index];
      const Node* cause = nullptr;
      walk(callee.body, [&](const Node& inner) {
        const bool goes_back = inner.op == Op::Call && visited.contains(inner.index);
        if (cause == nullptr && !goes_back && (effects_of(callee, inner) & effect) != 0) cause = &inner;
      });
      if (cause != nullptr) error.note(cause->where, fmt::format("`{}` does so here", callee.name));
      at = cause;
    }
  }

  Program& program_;
  Diagnostics& diagnostics_;
  std::vector<std::uint32_t> fields_read_;  // for each function, one more than the last field that it reads
};

}  // namespace

void check_effects(Program& program, const std::vector<Obligation>& obligations, Diagnostics& diagnostics) {
  Effects effects(program, diagnostics);
  effects.infer();
  for (const Obligation& obligation : obligations) effects.enforce(obligation);
}

}  // namespace devsc
