#include "compiler/codegen/plan/origins.h"

#include "compiler/eval/evaluator.h"
#include "compiler/ir/primitive.h"

namespace devsc {
namespace {

// A function that is being looked through, and the call that has led into it.
struct Frame {
  const Function& function;
  const Node* call = nullptr;
  const Frame* caller = nullptr;
};

class OriginFinder {
 public:
  OriginFinder(const Program& program, const std::function<void(const Node&)>& visit)
      : program_(program), visit_(visit) {}

  void follow_results(const Frame& frame) {
    walk(frame.function.body, [&](const Node& node) {
      if (node.op == Op::Return) follow(frame, node[0]);
    });
  }

  void follow(const Frame& frame, const Node& whole) {
    for_each_result(whole, [&](const Node& node) {
      // Calls that branch could double the work at each level.
      if (++steps_ > most_steps) return visit_(node);
      if (node.op == Op::Local) return follow_local(frame, node);
      if (node.op != Op::Call) return visit_(node);
      const Function& callee = program_[node.callee()];
      if (callee.recursive || is_closed(frame, node) || (callee.owner && callee.owner != frame.function.owner))
        return visit_(node);
      follow_results({callee, &node, &frame});
    });
  }

 private:
  static constexpr std::size_t most_steps = 200;

  // Then it is better evaluated whole.
  bool is_closed(const Frame& frame, const Node& call) const {
    bool closed = program_[call.callee()].effects == 0;
    walk(call, [&](const Node& node) { closed = closed && !program_.is_variable(frame.function.owner, node); });
    return closed;
  }

  void follow_local(const Frame& frame, const Node& local) {
    const Node* value = nullptr;
    std::size_t bindings = 0;
    walk(frame.function.body, [&](const Node& node) {
      const bool names_it = info(node.op).index == IndexMeaning::Local && node.index == local.index;
      if (names_it && node.op == Op::Declare) value = &node[0];
      if (names_it && node.op != Op::Local) ++bindings;
      if (program_.changes_place(node) && root_of(node[0]).op == Op::Local && root_of(node[0]).index == local.index)
        bindings += 2;
    });
    if (local.index >= frame.function.parameter_count)
      return bindings == 1 && value ? follow(frame, *value) : visit_(local);
    bindings == 0 && frame.call != nullptr ? follow(*frame.caller, (*frame.call)[local.index]) : visit_(local);
  }

  const Program& program_;
  const std::function<void(const Node&)>& visit_;
  std::size_t steps_ = 0;
};

}  // namespace

void for_each_origin(const Program& program, const Function& in, const Node& node,
                     const std::function<void(const Node&)>& visit) {
  OriginFinder(program, visit).follow({in}, node);
}

void for_each_origin(const Program& program, const Function& function, const std::function<void(const Node&)>& visit) {
  OriginFinder(program, visit).follow_results({function});
}

Constancy constancy_of(const Program& program, const Facts& facts, ModelId model, const Node& tree) {
  Constancy found = Constancy::Constant;
  walk(tree, [&](const Node& node) {
    const bool pure_call = node.op == Op::Call && program[node.callee()].effects == 0;
    const bool pure_primitive = node.op == Op::Primitive && info(node.primitive()).source == PrimitiveInfo::Pure;
    if (node.op == Op::Field && node.index < program[model].first_state) {
      const FieldFacts& field = facts[model].fields[node.index];
      if (!field.constant) found = std::max(found, field.varies ? Constancy::Free : Constancy::Shared);
    } else if (!pure_call && !pure_primitive && node.op != Op::Literal && node.op != Op::Constant && !is_path(node)) {
      found = Constancy::Free;
    }
  });
  return found;
}

std::optional<Value> known_value(const Network& network, const Facts& facts, ModelId model, const Node& node) {
  if (node.op == Op::Literal) return node.value;
  if (constancy_of(*network.program, facts, model, node) != Constancy::Constant) return std::nullopt;
  World nothing;
  Evaluator evaluator(*network.program, network, nothing);
  evaluator.limit_operations(1'000'000);
  try {
    const Function function{.name = "", .where = node.where, .body = {Op::Return, nullptr, node.where, 0, {node}}};
    return evaluator.call(function, facts[model].example);
  } catch (const ModelError&) {
    return std::nullopt;
  }
}

}  // namespace devsc
