#include "compiler/elaborate/refusals.h"

#include <set>

namespace devsc {

Refusals::Refusals(const Network& network, Evaluator& evaluator, Diagnostics& diagnostics)
    : network_(network), program_(*network.program), evaluator_(evaluator), diagnostics_(diagnostics) {
  if (program_.refusals.empty()) return;
  for (const Function& function : program_.functions) {
    bool refuses = false;
    walk(function.body, [&](const Node& node) { refuses = refuses || node.op == Op::Refuse; });
    if (refuses && &function != &program_[program_[function.owner].wire]) readers_.emplace(function.owner, &function);
  }
}

void Refusals::apply(const Node& refusal, InstanceId component) const {
  if (!component || network_[component].model != refusal.model) return;
  diagnostics_.repeat(program_.refusals[refusal.index])
      .note(network_.declaration_of(component).where,
            fmt::format("`{}` is made here, from `{}`", network_.path(component), network_.model_of(component).name));
  throw CompileFailure();
}

void Refusals::survey(InstanceId reader) {
  reader_ = reader;
  for (auto [each, end] = readers_.equal_range(network_[reader].model); each != end; ++each) {
    probe_ = {.name = "", .where = each->second->where, .locals = each->second->locals};
    visit(each->second->body);
  }
}

void Refusals::visit(const Node& node) {
  if (node.op == Op::If || node.op == Op::Match) return visit_branches(node);
  for (const Node& operand : node.operands) visit(operand);
  if (node.op == Op::Declare && !probe_.locals[node.index].assignable && constant_value(node[0]))
    probe_.body.operands.push_back(node);
  if (node.op != Op::Refuse) return;
  for (const InstanceId component : candidates(node[0])) apply(node, component);
}

// An arm that a constant rules out reads nothing.
void Refusals::visit_branches(const Node& node) {
  for (std::size_t arm = 0; arm + 1 < node.operands.size(); arm += 2) {
    visit(node[arm]);
    const std::optional<Value> known = constant_value(node[arm]);
    if (!known || known->as_bool()) visit(node[arm + 1]);
    if (known && known->as_bool()) return;
  }
  visit(node.operands.back());
}

bool Refusals::is_constant(const Node& tree) const {
  std::set<std::uint32_t> known;
  for (const Node& declaration : probe_.body.operands) known.insert(declaration.index);
  bool constant = true;
  walk(tree, [&](const Node& node) {
    if (node.op != Op::Local && info(node.op).index == IndexMeaning::Local) known.insert(node.index);
    constant = constant && node.op != Op::Self && node.op != Op::Now &&
               (node.op != Op::Local || known.contains(node.index)) &&
               (node.op != Op::Field || network_.model_of(reader_).fields[node.index].is_const) &&
               (node.op != Op::Call || (program_[node.callee()].effects == 0 && !program_[node.callee()].owner));
  });
  return constant;
}

std::optional<Value> Refusals::constant_value(const Node& node) {
  if (!is_constant(node)) return {};
  Function function = probe_;
  function.body.operands.push_back({Op::Return, nullptr, node.where, 0, {node}});
  try {
    return evaluator_.call(function, reader_);
  } catch (const ModelError&) {
    if (evaluator_.exhausted()) throw;
    return {};  // the error is the run's, if it gets here
  }
}

std::vector<InstanceId> Refusals::candidates(const Node& component) {
  std::vector<InstanceId> found;
  for_each_result(component, [&](const Node& result) {
    if (result.op == Op::Self) return found.push_back(reader_);
    for (const InstanceId parent : candidates(result[0])) {
      if (network_[parent].model == result.model)
        std::ranges::copy(elements_named(result, parent), std::back_inserter(found));
    }
  });
  return found;
}

std::span<const InstanceId> Refusals::elements_named(const Node& child, InstanceId parent) {
  const ComponentArray array = network_.named(parent, child.index);
  if (child.op != Op::Child || array.elements.empty() || network_.is_element(array.elements[0])) return array.elements;
  Word position = 0;
  for (std::size_t dimension = 0; dimension < array.extents.size(); ++dimension) {
    const std::optional<Value> index = constant_value(child[dimension + 1]);
    if (!index) return array.elements;
    const Word offset = index->as_word() - static_cast<Word>(array.extents[dimension].lo);
    if (offset >= static_cast<Word>(array.extents[dimension].size)) return {};
    position = position * array.extents[dimension].size + offset;
  }
  return array.elements.subspan(position, 1);
}

void remove_refusals(Program& program) {
  if (program.refusals.empty()) return;
  for (Function& function : program.functions) {
    walk(function.body,
         [](Node& node) { std::erase_if(node.operands, [](const Node& each) { return each.op == Op::Refuse; }); });
  }
}

}  // namespace devsc
