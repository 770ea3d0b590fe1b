#include "compiler/check/component_access.h"

#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/structure.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/names.h"

namespace devsc::checking {
namespace {

Node within(const ModelInstance& model, Node node) {
  node.model = model.id;
  return node;
}

ComponentPath child_path(Context& context, ComponentPath parent, std::uint32_t declaration, const ast::Name& name,
                         Location where) {
  if (parent.node.op != Op::Self && !context.scope->sees_descendants()) {
    context.fail(name.where, Diag::LooksInside);
  }
  parent.array = declaration;
  return parent.model->ir.components[declaration].dimensions > 0
             ? parent
             : element_path(context, std::move(parent), {}, where, false);
}

}  // namespace

void require_children(Context& context, Location where) {
  if (!context.scope->sees_children()) context.fail(where, Diag::ComponentsNotMade);
}

ModelInstance& child_model(Context& context, ModelInstance& parent, std::uint32_t declaration) {
  check_making(context, parent);
  if (parent.children[declaration].model == nullptr) throw Abandon();
  return *parent.children[declaration].model;
}

// What `expr` names, if that is a component or an array of them. With `shape_only` its indices are not checked.
std::optional<ComponentPath> component_path(Context& context, const Expr& expr, bool shape_only) {
  if (context.scope->model == nullptr || context.scope->model->ir.atomic) return {};
  const ast::Name name = name_of(expr);
  if (expr.kind == Expr::Name) {
    if (const auto local = context.scope->locals.find(name.text); local != context.scope->locals.end()) {
      if (local->second.kind != Binding::Component) return {};
      return ComponentPath{local->second.node, local->second.model};
    }
    const Member* member = context.scope->model->find(name.text);
    if (member == nullptr || member->kind != Member::Component) return {};
    return child_path(context, {make_node(Op::Self, int_type, expr.where), context.scope->model}, member->index, name,
                      expr.where);
  }
  if (expr.kind != Expr::Member && expr.kind != Expr::Index) return {};
  if (!shape_only && !component_path(context, expr, true)) return {};
  std::optional<ComponentPath> base = component_path(context, expr[0], shape_only);
  if (!base || base->array.has_value() != (expr.kind == Expr::Index)) return {};
  if (base->array)
    return element_path(context, std::move(*base), std::span(expr.operands).subspan(1), expr.where, shape_only);
  const Member* member = base->model->find(name.text);
  if (member == nullptr || member->kind != Member::Component) return {};
  refuse_private(context, name, member->where);
  return child_path(context, std::move(*base), member->index, name, expr.where);
}

ComponentPath element_path(Context& context, ComponentPath array, std::span<const Expr> indices, Location where,
                           bool shape_only) {
  require_children(context, where);
  const Component& declared = array.model->ir.components[*array.array];
  if (indices.size() != declared.dimensions)
    fail_index_count(context, where, declared.name, declared.dimensions, indices.size());
  Node child = within(*array.model, indexed(Op::Child, int_type, where, *array.array, std::move(array.node)));
  for (const Expr& index : indices) {
    if (shape_only) break;
    child.operands.push_back(context.scope->sees_descendants()
                                 ? expect(context, index, int_type)
                                 : constant_expression(context, index, int_type, "a component's index"));
  }
  return {std::move(child), &child_model(context, *array.model, *array.array)};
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
  const ModelInstance::Child& child = array.model->children[*array.array];
  if (context.scope->sees_children() || child.conditional) {
    require_children(context, where);
    return within(*array.model, indexed(Op::ChildCount, int_type, where, *array.array, array.node));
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
}

Node component_member(Context& context, const ComponentPath& component, const ast::Name& name) {
  if (component.array) {
    const Component& declared = component.model->ir.components[*component.array];
    fail_index_count(context, name.where, declared.name, declared.dimensions, 0);
  }
  if (!context.scope->sees_descendants()) {
    context.fail(name.where, Diag::LooksInside);
  }
  ModelInstance& model = *component.model;
  refuse_private(context, name, model.ir.where);
  const auto report = model.report_index.find(name.text);
  const bool has_report = report != model.report_index.end();
  const Member* member = model.find(name.text);
  const bool has_field = member != nullptr && member->kind == Member::Field;
  if (has_report && context.scope->role == Role::Report &&
      (!has_field || model.reports[report->second].declaration->value)) {
    return report_of(context, component.node, model, report->second, name);
  }
  if (has_field) {
    const Type type = field_type(context, model, member->index, name.where);
    return within(model, indexed(Op::FieldOf, type, name.where, member->index, component.node));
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
    if (const auto owner = component_path(context, source[0], true); owner && !owner->array) model = owner->model;
  } else if (source.kind == Expr::Name && !context.scope->locals.contains(source.text)) {
    model = context.scope->model;
  }
  const ast::Name name = name_of(source);
  const Member* member = model == nullptr ? nullptr : model->find(name.text);
  const bool is_port = member != nullptr && (member->kind == Member::Input || member->kind == Member::Output);
  if (!is_port || !member->declaration->value) return;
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
  const auto array_port = [&](const ModelInstance& model, const std::string& name) -> const Member* {
    const Member* member = model.find(name);
    const bool is_port = member != nullptr && (member->kind == Member::Input || member->kind == Member::Output);
    return is_port && member->declaration->value && method == "len" ? member : nullptr;
  };
  if (base.kind == Expr::Name && !context.scope->locals.contains(base.text)) {
    if (const Member* port = array_port(*context.scope->model, base.text))
      return port_length(context, *port, call.where);
  }
  if (base.kind == Expr::Member) {
    const std::optional<ComponentPath> shape = component_path(context, base[0], true);
    if (const Member* port = shape && !shape->array ? array_port(*shape->model, base.names[0].text) : nullptr) {
      const Model& child = shape->model->ir;
      const std::uint32_t field =
          *(port->kind == Member::Input ? child.inputs : child.outputs)[port->index].length_field;
      return within(*shape->model,
                    indexed(Op::FieldOf, int_type, call.where, field, component_path(context, base[0])->node));
    }
  }
  std::optional<Node> length = find_bag(context, base, Op::BagLength);
  if (length && method == "empty") return is_empty(std::move(*length));
  return length;
}

}  // namespace devsc::checking
