#include "compiler/check/coarse_draws.h"

#include <algorithm>

#include "compiler/check/names.h"

namespace devsc::checking {
namespace {

// Rounding a mean of this many ticks can change it by 5%.
constexpr Int few_ticks = 10;

// The first of the parameters that set the size of what is drawn, and how many they are.
std::pair<std::size_t, std::size_t> sizing_parameters(const Node& call) {
  const Primitive drawn = call.primitive();
  if (drawn == Primitive::GammaTime || drawn == Primitive::WeibullTime) return {1, 1};
  return {0, call.operands.size()};
}

// As `1s / rate`, which gives 0 only by rounding.
bool is_never_exactly_zero(const Node& time) {
  const bool divides = time.op == Op::Primitive &&
                       (time.primitive() == Primitive::DivideTimeInt || time.primitive() == Primitive::DivideTimeReal);
  return divides && time[0].op == Op::Literal && time[0].value.as_int() != 0;
}

Node both(Node left, Node right) {
  const Location where = left.where;
  return make_node(Op::If, bool_type, where, std::move(left), std::move(right), int_literal(bool_type, where, 0));
}

// Whether there is anything to round: `uniform(t, t)`, `normal(t, 0)` and `exponential(0)` are exact.
Node is_spread(const Node& call) {
  const Primitive drawn = call.primitive();
  const bool between_bounds = drawn == Primitive::UniformTime || drawn == Primitive::TriangularTime;
  return compare(Comparison::Greater, call.where, call.operands.back(),
                 between_bounds ? call[0] : int_literal(time_type, call.where, 0));
}

}  // namespace

Node warn_if_coarse(Context& context, Node call) {
  const PrimitiveInfo& row = info(call.primitive());
  if (row.source != PrimitiveInfo::Chance || call.type != time_type) return call;
  const Location where = call.where;
  const auto [first, count] = sizing_parameters(call);
  const auto is_wide = [](const Node& size) { return size.op == Op::Literal && size.value.as_int() >= few_ticks; };
  if (std::any_of(call.operands.begin() + static_cast<std::ptrdiff_t>(first), call.operands.end(), is_wide))
    return call;

  const bool always_spread = count == 1 && is_never_exactly_zero(call.operands.back());
  std::vector<Node> statements;
  for (Node& operand : call.operands) operand = declare_temporary(context, std::move(operand), statements);
  Node coarse = always_spread ? int_literal(bool_type, where, 1) : is_spread(call);
  for (std::size_t at = first; at < first + count; ++at) {
    Node narrow = compare(Comparison::Less, where, call[at], int_literal(time_type, where, few_ticks));
    coarse = both(std::move(narrow), std::move(coarse));
  }
  if (call.primitive() == Primitive::GammaTime) {
    Node mean = primitive(Primitive::MultiplyReal, where, call[0],
                          primitive(Primitive::IntToReal, where, primitive(Primitive::Ticks, where, call[1])));
    const Node limit = literal(real_type, where, Value::of_real(few_ticks));
    coarse = both(std::move(coarse), compare(Comparison::Less, where, std::move(mean), limit));
  }
  const std::string text = fmt::format(
      "this `{}` draws times of only a few ticks, so rounding distorts it; declare a finer `resolution`", row.spelling);
  statements.push_back(make_node(Op::If, nullptr, where, std::move(coarse),
                                 make_node(Op::Warn, nullptr, where, string_literal(where, text)), Node()));
  return value_after(std::move(statements), std::move(call));
}

}  // namespace devsc::checking
