#include "compiler/codegen/plan/running_sums.h"

#include <set>

#include "compiler/codegen/plan/same_code.h"
#include "compiler/ir/primitive.h"

namespace devsc {
namespace {

constexpr std::size_t most_added_afresh = 24;

bool is_local(const Node& node, std::uint32_t index) { return node.op == Op::Local && node.index == index; }

// The model itself, or a component that it reaches through no array.
bool is_fixed_component(const Node& node) {
  return node.op == Op::Self || (node.op == Op::Child && node.operands.size() == 1 && is_fixed_component(node[0]));
}

class TermCheck {
 public:
  TermCheck(const Program& program, const Model& model, const Node& loop, std::uint32_t total)
      : program_(program), model_(model), variable_(loop.index), total_(total), own_locals_{loop.index} {}

  bool depends_on_one_element(const Node& node) {
    if (node.op == Op::Update && is_local(node[0], total_)) {
      const bool adds_exactly = node.primitive() == Primitive::AddInt || node.primitive() == Primitive::AddTime;
      return adds_exactly && ++updates_ == 1 && loops_ == 0 && depends_on_one_element(node[1]);
    }
    if (node.op == Op::Push && is_local(node[0], total_))
      return ++updates_ == 1 && loops_ == 0 && depends_on_one_element(node[1]);
    if (node.op == Op::Local) return own_locals_.contains(node.index);
    if (node.op == Op::Field) return node.index < model_.first_state;
    if (node.op == Op::ChildCount && is_fixed_component(node[0])) return true;
    if ((node.op == Op::Child || node.op == Op::ChildAt) && node.operands.size() == 2 && is_fixed_component(node[0])) {
      if (element == nullptr) element = &node;
      return is_local(node[1], variable_) && is_same(node, *element);
    }
    if (node.op == Op::Self || node.op == Op::ReportOf || has_trait(node.op, trait::Jump) ||
        info(node.op).effects != 0 || (node.op == Op::Call && !is_pure(node.callee())))
      return false;
    if (info(node.op).index == IndexMeaning::Local) own_locals_.insert(node.index);
    const int is_loop = has_trait(node.op, trait::Loop) ? 1 : 0;
    loops_ += is_loop;
    const bool holds = std::ranges::all_of(node.operands, std::bind_front(&TermCheck::depends_on_one_element, this));
    loops_ -= is_loop;
    return holds;
  }

  const Node* element = nullptr;

 private:
  // A lambda may read any component, and that shows in no effect.
  bool is_pure(FunctionId id) {
    if (!seen_.insert(id).second) return true;
    bool pure = program_[id].effects == 0;
    walk(program_[id].body, [&](const Node& node) {
      pure = pure && node.op != Op::Self && (node.op != Op::Call || is_pure(node.callee()));
    });
    return pure;
  }

  const Program& program_;
  const Model& model_;
  std::uint32_t variable_, total_;
  std::set<std::uint32_t> own_locals_;
  std::set<FunctionId> seen_;
  int updates_ = 0, loops_ = 0;
};

bool is_comprehension(const Node& block) {
  return block.op == Op::Block && block.operands.size() == 3 && block[0].op == Op::Declare &&
         block[1].op == Op::ForRange && is_local(block[2], block[0].index);
}

bool starts_at_zero(const Node& block) {
  return is_comprehension(block) && block[0][0].op == Op::Literal && is_scalar(block.type) &&
         block[0][0].value == Value();
}

bool starts_empty(const Node& block) {
  return is_comprehension(block) && block[0][0].op == Op::MakeList && block[0][0].operands.empty();
}

}  // namespace

std::vector<SumOverArray> find_running_sums(const Program& program, const Facts& facts, ModelId id) {
  const Model& model = program[id];
  // Those of a property call its conditions.
  std::set<FunctionId> functions(model.invariants.begin(), model.invariants.end());
  for (const FunctionId invariant : model.invariants) {
    walk(program[invariant].body, [&](const Node& node) {
      if (node.op == Op::Call && program[node.callee()].owner == id) functions.insert(node.callee());
    });
  }
  const auto is_long = [&](const Node& element) {
    std::size_t count = 0;
    for (const ModelId each : program[element.model].components[element.index].models) count += facts[each].count;
    return count > most_added_afresh * facts[id].count;
  };
  std::vector<SumOverArray> found;
  for (const FunctionId function : functions) {
    walk(program[function].body, [&](const Node& node) {
      const bool is_extreme = node.op == Op::Extreme && starts_empty(node[0]);
      if (!is_extreme && !starts_at_zero(node)) return;
      const Node& block = is_extreme ? node[0] : node;
      TermCheck check(program, model, block[1], block[0].index);
      if (check.depends_on_one_element(block[1][2]) && check.element != nullptr && is_long(*check.element))
        found.push_back({&block[1], check.element, block[0].index, is_extreme ? &node : nullptr});
    });
  }
  return found;
}

}  // namespace devsc
