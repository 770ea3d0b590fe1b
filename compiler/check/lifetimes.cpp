#include "compiler/check/lifetimes.h"

#include <algorithm>

#include "compiler/check/state_ranges.h"

namespace devsc {

Lifetimes::Lifetimes(const Program& program, const Model& model, const std::vector<const Function*>& owned)
    : program_(program), model_(model) {
  if (!model.ta || program.has(model.ta, ReadsNow)) return;
  for (const Function* function : owned) {
    walk(function->body, [&](const Node& node) {
      if (program.changes_place(node) && node[0].op == Op::Field && node[0].type == time_type)
        changes_.emplace(node[0].index, &node);
    });
  }
  ta_ = with_subjects_inlined(program[model.ta]);
  follow(ta_, {{}});
  for (TimedCase& timed : cases_) {
    for (TimedCase::Guard& guard : timed.guards) guard.reads = fields_read(*guard.condition);
  }
}

// `code` is a statement of `ta`, or its result. Gives the paths that go on after it.
std::vector<Lifetimes::Guards> Lifetimes::follow(const Node& code, std::vector<Guards> paths) {
  if (paths.empty()) return paths;
  if (code.op == Op::Return) return follow(code[0], std::move(paths));
  if (code.op == Op::Block && code.type != nullptr) return follow(code.operands.back(), std::move(paths));
  if (code.op == Op::Block) {
    for (const Node& statement : code.operands) {
      const bool is_compound = statement.op == Op::Block || statement.op == Op::If || statement.op == Op::Match;
      if (statement.op == Op::Return || (is_compound && statement.type == nullptr))
        paths = follow(statement, std::move(paths));
    }
    return paths;
  }
  if (code.op == Op::If || code.op == Op::Match) {
    std::vector<Guards> onward;
    const auto take = [&](const Node& arm, std::vector<Guards> reaching) {
      for (Guards& path : follow(arm, std::move(reaching))) {
        if (onward.size() < most_paths) onward.push_back(std::move(path));
      }
    };
    for (std::size_t arm = 0; arm + 1 < code.operands.size(); arm += 2) {
      for (Guards& path : paths) path.push_back({&code[arm], true});
      take(code[arm + 1], paths);
      for (Guards& path : paths) path.back().holds = false;
      std::erase_if(paths, [](const Guards& path) { return path.size() > most_paths; });
    }
    take(code.operands.back(), std::move(paths));
    return onward;
  }
  if (code.type != time_type) return paths;
  for (Guards& path : paths) {
    if (cases_.size() < most_paths && can_be_timed(code, true))
      cases_.push_back({std::move(path), code.where, fields_read(code)});
  }
  return {};
}

// With `drawn_anew`, a restart computes `time` again; without, it is a value that was stored.
bool Lifetimes::can_be_timed(const Node& time, bool drawn_anew) {
  if (time.op == Op::Zero) return false;
  if (time.op == Op::Literal) return time.value.as_int() != 0 && time.value.as_int() != time_inf;
  if (time.op == Op::Primitive && time.primitive() == Primitive::ExponentialTime) return !drawn_anew;
  if (time.op == Op::Constant) return returns_timed(program_.constants[time.index].initialiser, false);
  if (time.op == Op::Call) return returns_timed(time.callee(), drawn_anew);
  if (time.op == Op::Block) return can_be_timed(time.operands.back(), drawn_anew);
  if (time.op == Op::If || time.op == Op::Match) {
    return std::ranges::any_of(time.operands,
                               [&](const Node& arm) { return arm.type == time_type && can_be_timed(arm, drawn_anew); });
  }
  if (time.op != Op::Field || !model_.fields[time.index].initialiser) return true;
  const auto [known, fresh] = timed_fields_.try_emplace(time.index, false);
  if (!fresh) return known->second;
  const auto [first, last] = changes_.equal_range(time.index);
  return known->second = returns_timed(model_.fields[time.index].initialiser, false) ||
                         std::any_of(first, last, [&](const auto& change) {
                           return change.second->op != Op::Assign || can_be_timed((*change.second)[1], false);
                         });
}

// A function that stands for a parameter, while a model is checked without a caller, has no Return.
bool Lifetimes::returns_timed(FunctionId function, bool drawn_anew) {
  const auto [known, fresh] = timed_functions_.try_emplace({function, drawn_anew}, false);
  if (!fresh) return known->second;
  bool timed = false;
  walk(program_[function].body,
       [&](const Node& node) { timed = timed || (node.op == Op::Return && can_be_timed(node[0], drawn_anew)); });
  return known->second = timed;
}

// A local may come from anything that `ta` reads.
FieldSet Lifetimes::fields_read(const Node& code) const {
  bool reads_local = false;
  walk(code, [&](const Node& node) { reads_local = reads_local || node.op == Op::Local; });
  FieldSet fields;
  std::set<FunctionId> called;
  for (std::vector<const Node*> open{reads_local ? &ta_ : &code}; !open.empty();) {
    const Node& tree = *open.back();
    open.pop_back();
    walk(tree, [&](const Node& node) {
      if (node.op == Op::Field) fields.insert(node.index);
      if (node.op == Op::Call && program_.has(node.callee(), ReadsFields) && called.insert(node.callee()).second)
        open.push_back(&program_[node.callee()].body);
    });
  }
  return fields;
}

}  // namespace devsc
