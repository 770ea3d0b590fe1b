#include "compiler/check/model_arguments.h"

#include "compiler/check/enums.h"
#include "compiler/check/names.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/structure.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

Type type_of_parameter(const Scope& scope, const std::string& name) {
  if (const auto local = scope.locals.find(name); local != scope.locals.end()) return local->second.node.type;
  const Member* member = scope.model == nullptr ? nullptr : scope.model->find(name);
  return member != nullptr && member->kind == Member::Field ? scope.model->ir.fields[member->index].type : nullptr;
}

}  // namespace

bool takes_model(Context& context, const Surroundings& around, const ast::Parameter& parameter) {
  const ast::Type& type = parameter.type;
  if (!parameter.is_const || type.kind != ast::Type::Named || type.name.text != "model") return false;
  if (!type.module.text.empty() || !type.arguments.empty()) return false;
  const Entered entered(context, around, nullptr);
  return bound_type(context, type.name.text) == nullptr && find_enum(context, type.name) == nullptr &&
         find_global(context, type.name, {Declaration::Struct}).declaration == nullptr;
}

NamedModel find_model(Context& context, const ast::Type& written) {
  const Module* only = qualifying_module(context, written);
  const auto given =
      context.model_of.find(only == nullptr ? type_of_parameter(*context.scope, written.name.text) : nullptr);
  if (given != context.model_of.end()) {
    if (!written.arguments.empty())
      context.fail(written.where, Diag::TypeArguments, written.name.text, "no type arguments",
                   written.arguments.size());
    return given->second;
  }
  const Global global = find_global(context, written.name, {Declaration::Atomic, Declaration::Coupled}, only);
  if (global.declaration == nullptr) fail_unknown(context, written.name, Sought::Model, only);
  return {global, type_arguments(context, *global.declaration, written)};
}

Node model_argument(Context& context, const Expr& given) {
  const std::optional<ast::Type> written = ast::as_model_name(given);
  if (!written) {
    Diagnostic& wrong = context.error(given.where, Diag::ModelExpected);
    if (given.kind == Expr::Operator && given.text == "<" &&
        (*context.program.sources)[given.where.file].origin == Origin::CommandLine)
      wrong.help("in a sweep, a name with a comma goes in parentheses: `(Pair<int,real>)`");
    throw Abandon();
  }
  const NamedModel model = find_model(context, *written);
  const Declaration& declared = *model.global.declaration;
  Type& type = context.model_types[{&declared, nullptr, types_of(model.types)}];
  if (type == nullptr) {
    type = add_struct(context, generic_name(declared.name.text, model.types), {}, given.where);
    context.model_of.emplace(type, model);
  }
  return make_node(Op::MakeStruct, type, given.where);
}

}  // namespace devsc::checking
