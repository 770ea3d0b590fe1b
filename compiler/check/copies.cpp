#include "compiler/check/copies.h"

#include <algorithm>
#include <utility>

namespace devsc::checking {

// What is known only rises, so this ends.
Copies::Copies(const Program& program) : program_(program) {
  const auto is_waiting_method = [](const Function& each) { return each.is_method && each.has(Waits); };
  if (std::ranges::none_of(program.functions, is_waiting_method)) return;
  while (std::exchange(changed_, false)) {
    for (const Function& function : program.functions) follow(function);
  }
}

Copy Copies::of_local(const Function& function, std::uint32_t local) const {
  const auto found = locals_.find({&function, local});
  return found == locals_.end() ? Copy() : found->second;
}

Original Copies::original_of(const Function& function, const Node& value) const {
  if (value.type == nullptr || is_scalar(value.type)) return Original::Nothing;
  const Node& root = root_of(value);
  if (root.op == Op::Field)
    return function.owner && program_.is_variable(function.owner, root) ? Original::State : Original::Nothing;
  if (root.op == Op::Local)
    return function.is_method && root.index == 0 ? Original::OwnStruct : of_local(function, root.index).original;
  if (root.op == Op::Call) {
    // What a method gives while it changes its struct, as a Store's `get` does, has been taken out.
    const Function& callee = program_[root.callee()];
    const auto result = results_.find(&callee);
    if (result == results_.end() || callee.has(WritesSelf | WritesState)) return Original::Nothing;
    const Original given = result->second.original;
    return std::min(given == Original::OwnStruct ? original_of(function, root[0]) : given, Original::Passed);
  }
  // These give one of their operands, or a value that is put together from them.
  constexpr Op passing_on[] = {Op::Block, Op::Declare, Op::If,       Op::Match,
                               Op::Get,   Op::Values,  Op::MakeList, Op::ChooseFrom};
  Original original = Original::Nothing;
  if (std::ranges::count(passing_on, root.op) == 0) return original;
  for (const Node& operand : root.operands)
    original = std::max(original, original_of(function, operand.op == Op::Declare ? operand[0] : operand));
  return original;
}

void Copies::raise(Copy& known, Original original, Location where) {
  if (original <= known.original) return;
  known = {original, where};
  changed_ = true;
}

void Copies::follow(const Function& function) {
  const auto note = [&](Copy& known, const Node& value) { raise(known, original_of(function, value), value.where); };
  walk(function.body, [&](const Node& node) {
    if (node.op == Op::Declare || node.op == Op::ForEach) note(locals_[{&function, node.index}], node[0]);
    if (node.op == Op::Assign && node[0].op == Op::Local) note(locals_[{&function, node[0].index}], node[1]);
    if (node.op == Op::Return && !node.operands.empty()) note(results_[&function], node[0]);
    if (info(node.op).index != IndexMeaning::Function) return;
    const Function& callee = program_[node.callee()];
    for (std::uint32_t at = callee.is_method ? 1 : 0; at < node.operands.size(); ++at) {
      if (original_of(function, node[at]) != Original::Nothing)
        raise(locals_[{&callee, at}], Original::Passed, node[at].where);
    }
  });
}

}  // namespace devsc::checking
