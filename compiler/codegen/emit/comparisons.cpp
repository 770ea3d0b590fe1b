// Compares two values of any type.
#include "compiler/codegen/emit/emitter.h"

namespace devsc {

using V = Emitter::V;
using Predicate = llvm::CmpInst::Predicate;

// Without a branch, from the last field to the first: one decides unless it is equal.
V Emitter::compare_fields(Comparison which, Type type, V left, V right) {
  if (which == Comparison::NotEqual) return CreateNot(compare_fields(Comparison::Equal, type, left, right));
  const bool downward = which == Comparison::Less || which == Comparison::LessOrEqual;
  V holds = getInt1(which != Comparison::Less && which != Comparison::Greater);
  for (unsigned field = type->fields.size; field-- > 0;) {
    const auto by = [&](Comparison how) {
      return compare(how, type->fields[field].type, CreateExtractValue(left, field), CreateExtractValue(right, field));
    };
    holds = CreateAnd(by(Comparison::Equal), holds);
    if (which != Comparison::Equal) holds = CreateOr(by(downward ? Comparison::Less : Comparison::Greater), holds);
  }
  return holds;
}

// As devs_compare gives it.
V Emitter::order(Type type, V left, V right) {
  return kernel("compare", {unit.type_info(type), spill(type, left), spill(type, right)});
}

V Emitter::scalar_comparison(Comparison which, V left, V right) {
  static constexpr Predicate whole[] = {Predicate::ICMP_EQ,  Predicate::ICMP_NE,  Predicate::ICMP_SLT,
                                        Predicate::ICMP_SLE, Predicate::ICMP_SGT, Predicate::ICMP_SGE};
  static constexpr Predicate real[] = {Predicate::FCMP_OEQ, Predicate::FCMP_UNE, Predicate::FCMP_OLT,
                                       Predicate::FCMP_OLE, Predicate::FCMP_OGT, Predicate::FCMP_OGE};
  const auto row = static_cast<std::size_t>(which);
  if (left->getType()->isDoubleTy()) return CreateFCmp(real[row], left, right);
  return left->getType()->isIntegerTy(1) ? CreateICmp(whole[row], widen(left), widen(right))
                                         : CreateICmp(whole[row], left, right);
}

V Emitter::compare(Comparison which, Type type, V left, V right) {
  if (is_scalar(type)) return scalar_comparison(which, left, right);
  if (!is_managed(type)) return compare_fields(which, type, left, right);
  V found = order(type, left, right);
  V holds = scalar_comparison(which, found, getInt32(0));
  const bool upward = which == Comparison::Greater || which == Comparison::GreaterOrEqual;
  return !upward ? holds : CreateAnd(holds, CreateICmpNE(found, getInt32(2)));
}

}  // namespace devsc
