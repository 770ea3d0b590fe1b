#include "compiler/check/enums.h"

#include <algorithm>

#include "compiler/check/builtins.h"
#include "compiler/check/calls.h"
#include "compiler/check/conversions.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/ir/wire.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

const Declaration* enum_of_model(Context& context, const Declaration& model, const std::string& name) {
  const auto [enums, fresh] = context.enums_of_models.try_emplace(&model);
  if (fresh) {
    for (const Declaration& member : model.members) {
      if (member.kind == Declaration::Enum) enums->second.emplace(member.name.text, &member);
    }
  }
  const auto found = enums->second.find(name);
  return found == enums->second.end() ? nullptr : found->second;
}

// An enum in a model sees the model's type parameters, but not those of the function that names it.
Surroundings model_surroundings(const Scope& scope) {
  Surroundings around{scope.module, scope.types, scope.model_declaration};
  around.types.resize(std::min(around.types.size(), scope.model_declaration->type_parameters.size()));
  return around;
}

Type define_variant(Context& context, const Surroundings& around, const ast::Type& type, const std::string& name) {
  std::vector<std::pair<std::string, Type>> members;
  for (std::size_t at = 0; at < type.members.size(); ++at) {
    const ast::Name& member = type.members[at];
    const std::string record = name + "." + member.text;
    members.emplace_back(member.text, type.data[at] == nullptr
                                          ? add_struct(context, record, {}, member.where)
                                          : member_record(context, around, *type.data[at], record));
  }
  const Type variant = context.program.types->add_variant(name, members);
  register_struct(context, variant, type.where);
  note_depth(context, variant, types_of(around.types), type.where);
  return variant;
}

Type define_enum(Context& context, const ast::Type& type, const std::string& name) {
  std::vector<std::string> members;
  members.reserve(type.members.size());
  for (const ast::Name& member : type.members) members.push_back(member.text);
  return context.program.types->add_enum(name, members);
}

}  // namespace

Node tag_of(Node value) {
  const Type type = value.type;
  const Location where = value.where;
  return has_data(type) ? indexed(Op::Member, tag_type(type), where, 0, std::move(value)) : std::move(value);
}

Type find_enum(Context& context, const ast::Name& name, const Module* only) {
  if (only == nullptr) {
    if (const Type bound = bound_type(context, name.text)) return is_enum(bound) ? bound : nullptr;
    const Declaration* model = context.scope->model_declaration;
    if (const Declaration* own = model == nullptr ? nullptr : enum_of_model(context, *model, name.text)) {
      return enum_type(context, model_surroundings(*context.scope), *own->type, name.text);
    }
  }
  const Global global = find_global(context, name, {Declaration::Enum, Declaration::Struct}, only);
  if (global.declaration == nullptr || global.declaration->kind != Declaration::Enum) return nullptr;
  return enum_type(context, {global.module}, *global.declaration->type, name.text);
}

Type enum_named_by(Context& context, const Expr& expr) {
  const Module* module = expr.kind == Expr::Member ? alias_of(context, expr[0]) : nullptr;
  if (module == nullptr && (expr.kind != Expr::Name || names_value(context, expr.text))) return nullptr;
  return find_enum(context, name_of(expr), module);
}

Type enum_type(Context& context, const Surroundings& around, const ast::Type& type, const std::string& name) {
  const bool plain = std::ranges::all_of(type.data, [](const auto& data) { return data == nullptr; });
  auto& known = context.enums[{type.where, plain ? std::vector<Type>() : types_of(around.types)}];
  if (known.first == Progress::Running) {
    context.error(type.where, Diag::Circular, name)
        .help("an enum may not contain itself, even through a list or map; keep indices into a list instead");
    throw Abandon();
  }
  work_out_once(context, known.first, {name, type.where}, [&] {
    refuse_duplicates(context, type.members);
    known.second = plain ? define_enum(context, type, name) : define_variant(context, around, type, name);
    for (std::size_t at = 0; at < type.members.size(); ++at) {
      context.enum_members.emplace(std::pair(known.second, type.members[at].text),
                                   std::pair(at, type.members[at].where));
    }
  });
  return known.second;
}

Int member_number(Context& context, Type type, const ast::Name& name) {
  const auto found = context.enum_members.find({type, name.text});
  if (found == context.enum_members.end())
    fail_no_member(context, type->name, "member", name, field_names(tag_type(type)));
  // The place of `.member` takes in the dot.
  const auto length = static_cast<std::uint32_t>(name.text.size());
  const Location word{name.where.file, name.where.line, name.where.column + name.where.length - length, length};
  context.note_reference(word, found->second.second);
  context.note_type(word, type);
  return found->second.first;
}

bool member_has_data(Type type, Int member) { return has_data(type) && record_type(type, member)->fields.size > 0; }

Node enum_member(Context& context, Type type, const ast::Name& name, const Expr* call) {
  const Int number = member_number(context, type, name);
  const Location where = call != nullptr ? call->where : name.where;
  if (call != nullptr && !member_has_data(type, number)) context.fail(where, Diag::MemberWithoutData, name.text);
  if (call == nullptr && member_has_data(type, number)) context.fail(where, Diag::MemberNeedsData, name.text);
  Node tag = int_literal(tag_type(type), where, number);
  if (!has_data(type)) return tag;

  Node value = make_node(Op::MakeStruct, type, where, std::move(tag));
  for (Int member = 0; member < static_cast<Int>(tag_type(type)->fields.size); ++member) {
    const Type record = record_type(type, member);
    value.operands.push_back(member == number && call != nullptr
                                 ? construct_record(context, *context.struct_of.at(record), *call)
                                 : literal(record, where, blank(record)));
  }
  return value;
}

Node dotted_member(Context& context, const Expr& dot, Type hint, const Expr* call) {
  const Type type = without_optional(hint);
  if (is_enum(type)) return enum_member(context, type, name_of(dot), call);
  Diagnostic& unknown =
      context.error(dot.where, Diag::CannotInfer, fmt::format("which enum `.{}` belongs to", dot.text));
  if (dot.text == "none" && is_optional(hint)) unknown.help("an optional's `none` is written without the dot");
  throw Abandon();
}

Node enum_from_int(Context& context, Type type, const Expr& call) {
  if (has_data(type)) context.fail(call.where, Diag::DataFromNumber, type->name);
  require_arguments(context, call, type->name, 1);
  Node member = primitive(Primitive::EnumMember, call.where, expect(context, call[1], int_type),
                          int_literal(int_type, call.where, static_cast<Int>(type->fields.size)));
  member.type = type;
  return member;
}

}  // namespace devsc::checking
