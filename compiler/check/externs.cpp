#include "compiler/check/externs.h"

#include <algorithm>
#include <ranges>

#include "compiler/check/tasks.h"
#include "compiler/support/diagnostics/externs.h"

namespace devsc::checking {
namespace {

// C has one function of each name, however many files declare it.
void require_agreement(Context& context, const Extern& function) {
  for (const Extern& other : context.program.externs) {
    if (other.name != function.name) continue;
    if (other.result == function.result && other.is_impure == function.is_impure &&
        std::ranges::equal(other.parameters | std::views::values, function.parameters | std::views::values))
      continue;
    context.error(function.where, Diag::BadExtern, "must be declared alike in every file")
        .note(other.where, "the other is here");
  }
}

}  // namespace

Node extern_body(Context& context, const Declaration& declared) {
  const Function& wrapper = context.scope->body->function;
  const Location where = declared.where;
  if (declared.name.text.starts_with("devs_"))
    context.fail(where, Diag::BadExtern, "cannot have a name that begins with `devs_`, as the runtime's do");
  if (wrapper.result != nullptr && !is_scalar(wrapper.result)) {
    context.fail(declared.type->where, Diag::BadExtern,
                 "gives a `bool`, an `int`, a `real`, a `time`, an enum without data, or nothing");
  }
  Extern function{declared.name.text, where, {}, wrapper.result, declared.linkage == Declaration::Impure};
  const bool gives_enum = is(wrapper.result, Kind::Enum);
  Node call{Op::Extern, gives_enum ? int_type : wrapper.result, where,
            static_cast<std::uint32_t>(context.program.externs.size())};
  for (const ast::Parameter& parameter : declared.parameters) {
    if (parameter.type.kind == ast::Type::Function)
      context.fail(parameter.type.where, Diag::BadExtern, "cannot take a function");
    const Type type = wrapper.locals[call.operands.size()].type;
    refuse_task(context, type, parameter.name.where, "an argument for C");
    function.parameters.emplace_back(parameter.name.text, type);
    call.operands.push_back(indexed(Op::Local, type, where, call.operands.size()));
  }
  require_agreement(context, function);
  context.program.externs.push_back(std::move(function));
  if (wrapper.result == nullptr) return make_node(Op::Block, nullptr, where, std::move(call));
  if (!gives_enum) return returning(std::move(call));
  Node member = primitive(Primitive::EnumMember, where, std::move(call),
                          int_literal(int_type, where, static_cast<Int>(wrapper.result->fields.size)));
  member.type = wrapper.result;
  return returning(std::move(member));
}

}  // namespace devsc::checking
