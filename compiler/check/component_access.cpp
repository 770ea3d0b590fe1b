#include "compiler/check/component_access.h"

#include <algorithm>

#include "compiler/check/builtins.h"
#include "compiler/check/components.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/structure.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/structure.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

Node within(const ModelInstance& model, Node node) {
  node.model = model.id;
  return node;
}

const Member* find_component(const ModelInstance& model, const std::string& name) {
  const Member* member = model.find(name);
  return member != nullptr && member->kind == Member::Component ? member : nullptr;
}

std::uint32_t declaration_of(Context& context, const ModelInstance& model, const ast::Name& name) {
  if (const Member* member = find_component(model, name.text)) return member->index;
  fail_no_member(context, model.ir.name, "component", name, {});
}

void add_models(std::vector<ModelInstance*>& all, const std::vector<ModelInstance*>& more) {
  for (ModelInstance* model : more) {
    if (std::ranges::count(all, model) == 0) all.push_back(model);
  }
}

// Nothing if none of its models has such a component.
std::optional<ComponentPath> child_path(Context& context, ComponentPath parent, const ast::Name& name, Location where) {
  for (const ModelInstance* model : parent.models) {
    const Member* member = find_component(*model, name.text);
    if (member == nullptr) continue;
    refuse_private(context, name, member->where);
    if (parent.node.op != Op::Self && !context.scope->sees_descendants()) context.fail(name.where, Diag::LooksInside);
    parent.array = name;
    return model->ir.components[member->index].dimensions > 0 ? parent
                                                              : element_path(context, parent, {}, where, false);
  }
  return {};
}

// `step` gives the code that finds it in one model of the parent.
ComponentPath find_element(Context& context, const ComponentPath& array,
                           const std::function<Node(ModelInstance&, std::uint32_t)>& step) {
  ComponentPath element;
  element.node = by_model(context, array, [&](ModelInstance& parent) {
    const std::uint32_t declaration = declaration_of(context, parent, *array.array);
    Node found = within(parent, step(parent, declaration));
    add_models(element.models, child_models(context, parent, declaration));
    return found;
  });
  return element;
}

Node member_of(Context& context, const Node& component, ModelInstance& model, const ast::Name& name) {
  refuse_private(context, name, model.ir.where);
  const auto report = model.report_index.find(name.text);
  const bool has_report = report != model.report_index.end();
  const Member* member = model.find(name.text);
  const bool has_field = member != nullptr && member->kind == Member::Field;
  if (has_field) context.note_reference(name.where, member->where);
  if (has_report && context.scope->role == Role::Report &&
      (!has_field || model.reports[report->second].declaration->value)) {
    return report_of(context, component, model, report->second, name);
  }
  if (has_field) {
    if (model.ir.fields[member->index].is_model) context.fail(name.where, Diag::ModelAsValue, name.text);
    const Type type = field_type(context, model, member->index, name.where);
    return within(model, indexed(Op::FieldOf, type, name.where, member->index, component));
  }
  if (has_report) fail_reads_report(context, name);
  if (member != nullptr && member->kind == Member::Component) {
    context.fail(name.where, Diag::ComponentAsValue, name.text);
  }
  std::vector<std::string> names;
  names.reserve(model.ir.fields.size() + model.ir.reports.size());
  for (const Field& field : model.ir.fields) names.push_back(field.name);
  for (const Report& each : model.ir.reports) names.push_back(each.name);
  fail_no_member(context, model.ir.name, "state variable, parameter or report", name, names);
}

// Null unless it is an array.
const Member* array_port(const ModelInstance& model, const std::string& name) {
  const Member* member = model.find(name);
  const bool is_port = member != nullptr && (member->kind == Member::Input || member->kind == Member::Output);
  return is_port && member->declaration->value ? member : nullptr;
}

}  // namespace

void require_children(Context& context, Location where) {
  if (!context.scope->sees_children()) context.fail(where, Diag::ComponentsNotMade);
}

std::vector<ModelInstance*> child_models(Context& context, ModelInstance& parent, std::uint32_t declaration) {
  check_making(context, parent);
  std::vector<ModelInstance*> models;
  for (std::optional<std::uint32_t> each = declaration; each; each = parent.ir.components[*each].next_namesake) {
    if (parent.children[*each].models.empty()) throw Abandon();
    add_models(models, parent.children[*each].models);
  }
  return models;
}

Node by_model(Context& context, const ComponentPath& component, const std::function<Node(ModelInstance&)>& check) {
  if (component.models.size() == 1) return check(*component.models[0]);
  const Location where = component.node.where;
  std::vector<Diagnostic>& refusals = context.program.refusals;
  std::vector<Node> statements, conditions, results;
  for (ModelInstance* model : component.models) {
    Node result;
    if (std::optional<Diagnostic> refusal = try_out(context, [&] { result = check(*model); })) {
      statements.push_back(within(*model, indexed(Op::Refuse, nullptr, where, refusals.size(), component.node)));
      refusals.push_back(std::move(*refusal));
    } else {
      conditions.push_back(within(*model, make_node(Op::MadeAs, bool_type, where, component.node)));
      results.push_back(std::move(result));
    }
  }
  if (results.empty()) {
    context.listener().repeat(refusals[statements[0].index]);
    throw Abandon();
  }
  if (results[0].type != nullptr) convert_to_common(context, results, types_of(results));
  Node chain = make_node(Op::Match, results[0].type, where);
  for (std::size_t arm = 0; arm < results.size(); ++arm) {
    if (arm + 1 < results.size()) chain.operands.push_back(std::move(conditions[arm]));
    chain.operands.push_back(std::move(results[arm]));
  }
  return value_after(std::move(statements), std::move(chain));
}

// What `expr` names, if that is a component or an array of them. With `shape_only` its indices are not checked.
std::optional<ComponentPath> component_path(Context& context, const Expr& expr, bool shape_only) {
  if (context.scope->model == nullptr || context.scope->model->ir.atomic) return {};
  const ast::Name name = name_of(expr);
  if (expr.kind == Expr::Name) {
    if (const auto local = context.scope->locals.find(name.text); local != context.scope->locals.end()) {
      if (local->second.kind != Binding::Component) return {};
      if (local->second.loop) context.fail(expr.where, Diag::LooksInside);
      return ComponentPath{local->second.node, local->second.models};
    }
    return child_path(context, {make_node(Op::Self, int_type, expr.where), {context.scope->model}}, name, expr.where);
  }
  if (expr.kind != Expr::Member && expr.kind != Expr::Index) return {};
  if (!shape_only && !component_path(context, expr, true)) return {};
  std::optional<ComponentPath> base = component_path(context, expr[0], shape_only);
  if (!base || base->array.has_value() != (expr.kind == Expr::Index)) return {};
  if (base->array) return element_path(context, *base, std::span(expr.operands).subspan(1), expr.where, shape_only);
  return child_path(context, std::move(*base), name, expr.where);
}

ComponentPath element_path(Context& context, const ComponentPath& array, std::span<const Expr> indices, Location where,
                           bool shape_only) {
  require_children(context, where);
  return find_element(context, array, [&](const ModelInstance& parent, std::uint32_t declaration) {
    const Component& declared = parent.ir.components[declaration];
    if (indices.size() != declared.dimensions)
      fail_index_count(context, where, declared.name, declared.dimensions, indices.size());
    if (declared.dynamic && !context.scope->sees_descendants()) context.fail(where, Diag::LooksInside);
    Node child = indexed(Op::Child, int_type, where, declaration, array.node);
    for (const Expr& index : indices) {
      if (shape_only) break;
      child.operands.push_back(context.scope->sees_descendants()
                                   ? expect(context, index, int_type)
                                   : constant_expression(context, index, int_type, "a component's index"));
    }
    return child;
  });
}

ComponentPath element_at(Context& context, const ComponentPath& array, const Node& position, Location where) {
  return find_element(context, array, [&](const ModelInstance&, std::uint32_t declaration) {
    return indexed(Op::ChildAt, int_type, where, declaration, array.node, position);
  });
}

// Checks an array's size in the current function, but with the names that its declaration sees.
Node size_elsewhere(Context& context, const Declaration& array, Location where, const std::function<Node()>& size) {
  if (!context.open_sizes.insert(&array).second) context.fail(where, Diag::Circular, array.name.text);
  const std::uint32_t field_limit = context.scope->field_limit;
  const Entered entered(context, context.scope->model->around, context.scope->body);
  context.scope->field_limit = field_limit;
  Node node;
  const bool checked = attempt([&] { node = size(); });
  context.open_sizes.erase(&array);
  if (!checked) throw Abandon();
  return node;
}

Node component_count(Context& context, const ComponentPath& array, Location where) {
  return by_model(context, array, [&](const ModelInstance& parent) {
    const std::uint32_t declaration = declaration_of(context, parent, *array.array);
    const ModelInstance::Child& child = parent.children[declaration];
    if (context.scope->sees_children() || !child.around.empty() || child.declaration->is_dynamic) {
      require_children(context, where);
      return within(parent, indexed(Op::ChildCount, int_type, where, declaration, array.node));
    }
    // Before the components are made, the count is worked out from the declaration.
    return size_elsewhere(context, *child.declaration, where, [&] {
      Node count = int_literal(int_type, where, 1);
      for (std::size_t at = 0; at < child.declaration->exprs.size(); ++at) {
        auto [lo, hi] = dimension_bounds(context, *child.declaration, at);
        Node size = primitive(Primitive::SubtractInt, where, std::move(hi), std::move(lo));
        count = primitive(Primitive::MultiplyInt, where, std::move(count),
                          primitive(Primitive::MaxInt, where, std::move(size), int_literal(int_type, where, 0)));
      }
      return count;
    });
  });
}

Node array_method(Context& context, const ComponentPath& array, const Expr& call) {
  const ast::Name& name = call[0].names[0];
  if (!array.array || (name.text != "len" && name.text != "contains"))
    context.fail(name.where, Diag::MethodOfComponent);
  require_arguments(context, call, name.text, name.text == "len" ? 0 : 1);
  if (name.text == "len") return component_count(context, array, call.where);
  require_children(context, call.where);
  return by_model(context, array, [&](const ModelInstance& parent) {
    const std::uint32_t declaration = declaration_of(context, parent, *array.array);
    if (!parent.ir.components[declaration].dynamic)
      context.fail(name.where, Diag::NotDynamic, "`contains`", array.array->text);
    return within(parent, indexed(Op::HasChild, bool_type, call.where, declaration, array.node,
                                  expect(context, call[1], int_type)));
  });
}

Node component_member(Context& context, const ComponentPath& component, const ast::Name& name) {
  return by_model(context, component, [&](ModelInstance& model) {
    if (component.array) {
      const Component& declared = model.ir.components[declaration_of(context, model, *component.array)];
      fail_index_count(context, name.where, declared.name, declared.dimensions, 0);
    }
    if (!context.scope->sees_descendants()) context.fail(name.where, Diag::LooksInside);
    return member_of(context, component.node, model, name);
  });
}

Node report_of(Context& context, Node component, ModelInstance& model, std::uint32_t report, const ast::Name& name) {
  const Declaration& declared = *model.reports[report].declaration;
  if (!declared.type && model.reports[report].progress == Progress::Running) {
    context.error(name.where, Diag::Circular, name.text)
        .help(fmt::format("write its type, as in `report {}: int = ...;`", name.text));
    throw Abandon();
  }
  if (!declared.type)
    work_out_once(context, model.reports[report].progress, name, [&] { check_report(context, model, report); });
  const Type type =
      declared.type ? resolve_type_in(context, model.around, *declared.type) : model.ir.reports[report].type;
  return within(model, indexed(Op::ReportOf, type, name.where, report, std::move(component)));
}

// `port` or `port[i]` as a bag, inside `external { }` or `confluent { }`.
std::optional<Node> find_bag(Context& context, const Expr& expr, Op op) {
  const Expr& named = expr.kind == Expr::Index ? expr[0] : expr;
  if (!context.scope->sees_bags() || named.kind != Expr::Name || context.scope->locals.contains(named.text)) return {};
  const Member* member = context.scope->model->find(named.text);
  if (member == nullptr || member->kind != Member::Input) return {};
  const Port& port =
      context.scope->model->ir.inputs[find_port(context, *context.scope->model, name_of(named), false, "")];
  const std::size_t indices = expr.kind == Expr::Index ? expr.operands.size() - 1 : 0;
  if (!port.length_field && indices > 0) return {};
  if (port.length_field && indices != 1) fail_index_count(context, expr.where, port.name, 1, indices);
  if (op == Op::Bag && port.type == nullptr) {
    context.error(expr.where, Diag::SignalValue, port.name).help("its bag has only `len()` and `empty()`");
    throw Abandon();
  }
  Node node =
      indexed(op, op == Op::Bag ? list_of(context, port.type, expr.where) : int_type, expr.where, member->index);
  if (indices > 0) node.operands.push_back(expect(context, expr[1], int_type));
  return node;
}

// For what a `for` goes over.
void refuse_port_array(Context& context, const Expr& source) {
  const ModelInstance* model = nullptr;
  if (source.kind == Expr::Member) {
    if (const auto owner = component_path(context, source[0], true); owner && !owner->array) model = owner->models[0];
  } else if (source.kind == Expr::Name && !context.scope->locals.contains(source.text)) {
    model = context.scope->model;
  }
  const ast::Name name = name_of(source);
  const Member* member = model == nullptr ? nullptr : array_port(*model, name.text);
  if (member == nullptr) return;
  // A port hides neither a report nor a constant, but a bag does.
  const bool is_bag = context.scope->sees_bags() && member->kind == Member::Input;
  if (!is_bag &&
      (source.kind == Expr::Name ? find_value(context, name).has_value() : model->report_index.contains(name.text)))
    return;
  context.error(source.where, Diag::LoopOverPorts, name.text)
      .help(fmt::format("go over its indices, as in `for i in 0..{}.len()`",
                        context.program.sources->text(source.where)));
  throw Abandon();
}

// `len()` of a port array, and `len()` or `empty()` of a bag.
std::optional<Node> port_method(Context& context, const Expr& call) {
  const Expr& base = call[0][0];
  const std::string& method = call[0].names[0].text;
  if (context.scope->model == nullptr || !call.names.empty() || (method != "len" && method != "empty")) return {};
  if (method == "len" && base.kind == Expr::Name && !context.scope->locals.contains(base.text)) {
    if (const Member* port = array_port(*context.scope->model, base.text))
      return port_length(context, *port, call.where);
  }
  const std::optional<ComponentPath> shape =
      method == "len" && base.kind == Expr::Member ? component_path(context, base[0], true) : std::nullopt;
  const auto has_port = [&](const ModelInstance* model) { return array_port(*model, base.names[0].text) != nullptr; };
  if (shape && !shape->array && std::ranges::any_of(shape->models, has_port)) {
    const ComponentPath owner = *component_path(context, base[0]);
    return by_model(context, owner, [&](const ModelInstance& model) {
      const Member* port = array_port(model, base.names[0].text);
      if (port == nullptr) fail_no_member(context, model.ir.name, "array of ports", base.names[0], {});
      const std::uint32_t field =
          *(port->kind == Member::Input ? model.ir.inputs : model.ir.outputs)[port->index].length_field;
      return within(model, indexed(Op::FieldOf, int_type, call.where, field, owner.node));
    });
  }
  std::optional<Node> length = find_bag(context, base, Op::BagLength);
  if (length && method == "empty") return is_empty(std::move(*length));
  return length;
}

}  // namespace devsc::checking
