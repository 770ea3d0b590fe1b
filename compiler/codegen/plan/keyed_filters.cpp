#include "compiler/codegen/plan/keyed_filters.h"

#include "compiler/codegen/plan/same_code.h"

namespace devsc {
namespace {

// What must hold before anything else in it is evaluated.
const Node& first_condition(const Node& condition) {
  const bool is_and = condition.op == Op::If && condition[2].op == Op::Literal && !condition[2].value.as_bool();
  return is_and ? first_condition(condition[0]) : condition;
}

struct Inputs {
  bool message = false;
  bool captures = false;
  bool varies = false;  // with the run, or within it
  bool acts = false;
};

Inputs inputs_of(const Program& program, const Function& filter, const Node& side) {
  Inputs found;
  walk(side, [&](const Node& node) {
    const std::uint32_t effects = node.op == Op::Call ? program[node.callee()].effects : 0;
    if (node.op == Op::Local && node.index < filter.parameter_count)
      (node.index == 0 ? found.message : found.captures) = true;
    found.acts = found.acts || (effects & (Prints | Warns)) != 0;
    found.varies = found.varies || effects != 0 || node.op == Op::Now || node.op == Op::Self ||
                   node.op == Op::LoopIndex || node.op == Op::SenderIndex ||
                   (node.op == Op::Field && !program[filter.owner].fields[node.index].is_const) ||
                   (node.op == Op::Call && program[node.callee()].owner);
  });
  return found;
}

}  // namespace

KeyedFilters::KeyedFilters(const Network& network)
    : network_(network), evaluator_(*network.program, network, nothing_) {
  const Program& program = *network.program;
  for (const Model& model : program.models) {
    for (const Coupling& coupling : model.couplings) {
      if (!coupling.filter || coupling.carried == nullptr || coupling.passes_over_sender) continue;
      const Function& filter = program[coupling.filter];
      const Node& test = first_condition(filter.body[0]);
      if (test.op != Op::Compare || test.comparison() != Comparison::Equal || !is_scalar(test[0].type) ||
          test[0].type == real_type)
        continue;
      for (const std::size_t side : {0, 1}) {
        const Inputs key = inputs_of(program, filter, test[side]);
        const Inputs wanted = inputs_of(program, filter, test[1 - side]);
        if (!key.message || key.captures || key.acts || wanted.message || wanted.varies) continue;
        Function function = filter;
        function.body.operands = {test[1 - side]};
        filters_.emplace(&coupling, Filter{&test[side], std::move(function)});
      }
    }
  }
}

std::optional<Int> KeyedFilters::wanted_key(const Route& route) const {
  if (route.kind != Route::Stage) return {};
  const Coupling& coupling = network_.coupling(*route.link);
  const auto filter = filters_.find(&coupling);
  if (filter == filters_.end()) return {};
  std::vector<Value> arguments(1);
  if (coupling.captures != nullptr) {
    const Value::Items& captures = network_.captures[route.link->captures].items();
    arguments.insert(arguments.end(), captures.begin(), captures.end());
  }
  constexpr std::uint64_t most_operations = 10'000;
  evaluator_.limit_operations(most_operations);
  try {
    return evaluator_.call(filter->second.wanted, network_.owner(*route.link), arguments).as_int();
  } catch (const ModelError&) {
    return {};  // the error is the run's, if it gets here
  }
}

bool KeyedFilters::share_key(const Route& one, const Route& other) const {
  const Coupling& ours = network_.coupling(*one.link);
  const Coupling& theirs = network_.coupling(*other.link);
  return network_.owner(*one.link) == network_.owner(*other.link) &&
         (&ours == &theirs || is_same(key_of(ours), key_of(theirs)));
}

}  // namespace devsc
