#include "compiler/check/assignments.h"

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/names.h"
#include "compiler/check/prelude.h"
#include "compiler/check/types.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {

Node check_variable(Context& context, const Statement& written) {
  const Type type = written.type ? resolve_type(context, *written.type) : nullptr;
  if (written.exprs.empty() && type == nullptr)
    context.fail(written.name.where, Diag::CannotInfer, fmt::format("the type of `{}`", written.name.text));
  Node initial = written.exprs.empty() ? make_node(Op::Zero, type, written.name.where)
                 : type == nullptr     ? check_value(context, written.exprs[0])
                                       : expect(context, written.exprs[0], type);
  const Node local = declare_local(context, written.name, initial.type, written.kind == Statement::Var);
  return indexed(Op::Declare, nullptr, written.where, local.index, std::move(initial));
}

// Whether the target can be changed is checked with the effects, as for a method that changes its struct.
Node check_assignment(Context& context, const Statement& written) {
  Node target = check_value(context, written.exprs[0]);
  const Type type = target.type;
  if (written.name.text == "=")
    return make_node(Op::Assign, nullptr, written.where, std::move(target), expect(context, written.exprs[1], type));
  const std::string spelling = written.name.text.substr(0, written.name.text.size() - 1);
  if (is(type, Kind::List) && spelling == "+") {
    std::vector<Node> lists{std::move(target), expect(context, written.exprs[1], type)};
    return apply_prelude_method(context, "_extend", std::move(lists), written.where);
  }
  if (type == string_type && spelling == "+") {
    return make_node(Op::Update, nullptr, written.where, std::move(target), expect(context, written.exprs[1], type));
  }
  std::vector<Node> operands{make_node(Op::Zero, type, target.where), check_value(context, written.exprs[1])};
  const PrimitiveInfo& chosen = choose_overload(context, spelling, operands, type, written.where);
  if (chosen.result() != type) fail_mismatch(context, primitive(chosen.id, written.where), type);
  return indexed(Op::Update, nullptr, written.where, chosen.id, std::move(target), std::move(operands[1]));
}

}  // namespace devsc::checking
