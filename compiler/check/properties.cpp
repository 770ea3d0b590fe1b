#include "compiler/check/properties.h"

#include <algorithm>

#include "compiler/check/expressions.h"
#include "compiler/ir/checks.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/syntax/parse.h"

namespace devsc::checking {
namespace {

void refuse_taken_name(Context& context, const ModelInstance& model, const ast::Name& name) {
  if (std::ranges::count(check_names, name.text) > 0) context.fail(name.where, Diag::PropertyNamedAsCheck, name.text);
  std::optional<Location> other;
  if (const auto report = model.report_index.find(name.text); report != model.report_index.end())
    other = model.reports[report->second].declaration->where;
  const std::vector<Property>& earlier = model.ir.properties;
  if (const auto found = std::ranges::find(earlier, name.text, &Property::name); found != earlier.end())
    other = found->where;
  if (!other) return;
  const auto [first, second] = std::minmax(*other, name.where);
  context.error(second, Diag::Duplicate, name.text).note(first, "the first is here");
}

// Makes sure of the limit as one of the model's own `assert`s would, before anything runs.
FunctionId assert_usable(Context& context, const ModelInstance& model, FunctionId limit, Location where) {
  return define_function(context, model.around, {"assert", where}, [&] {
    const Node time = indexed(Op::Call, time_type, where, limit.index());
    Node usable = make_node(Op::If, bool_type, where,
                            compare(Comparison::GreaterOrEqual, where, time, int_literal(time_type, where, 0)),
                            compare(Comparison::Less, where, time, int_literal(time_type, where, time_inf)),
                            int_literal(bool_type, where, 0));
    return make_node(Op::Assert, nullptr, where, std::move(usable),
                     string_literal(where, "the time after `within` must be finite and not negative"));
  });
}

}  // namespace

FunctionId check_condition(Context& context, ModelInstance& model, const ast::Name& word, const Expr& condition) {
  Type type = bool_type;
  const FunctionId holds =
      define_value(context, model.around, word, condition, type, [&] { context.scope->role = Role::Property; });
  return restrict_effects(context, holds, "`" + word.text + "`", own_tasks(model));
}

void check_property(Context& context, ModelInstance& model, const Declaration& declared) {
  refuse_taken_name(context, model, declared.name);
  const std::vector<Expr>& parts = declared.exprs;
  const ast::Name word{"property", declared.where};
  Property property{declared.name.text, declared.where};
  if (parts.size() > 1) property.trigger = check_condition(context, model, word, parts[0]);
  property.goal = check_condition(context, model, word, parts[parts.size() > 1 ? 1 : 0]);
  if (parts.size() > 2) {
    Type type = time_type;
    const std::uint32_t fixed = model.ir.first_state;
    property.limit = define_value(context, model.around, {"within", parts[2].where}, parts[2], type,
                                  [&] { context.scope->field_limit = fixed; });
    restrict_effects(context, property.limit, "the time after `within`", 0, fixed);
    model.ir.assertions.push_back(assert_usable(context, model, property.limit, parts[2].where));
  }
  model.ir.properties.push_back(std::move(property));
}

void add_given_properties(Context& context) {
  for (auto& entry : context.models) {
    ModelInstance& model = entry.second;
    if (model.id != context.program.root || context.diagnostics.error_count() > 0) continue;
    for (const std::string& text : context.options.properties) {
      const FileId file = context.program.sources->add("--property", text, Origin::CommandLine);
      const Declaration& declared = context.given_properties.emplace_back(parse_property(file, context.diagnostics));
      const Entered entered(context, model.around, nullptr);
      attempt([&] { check_property(context, model, declared); });
    }
    return;
  }
}

}  // namespace devsc::checking
