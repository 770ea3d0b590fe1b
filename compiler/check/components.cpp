// Components, their members and ports, as code sees them.
#include "compiler/check/checker.h"

namespace devsc {

using Member = ModelInstance::Member;

namespace {

Node within(const ModelInstance& model, Node node) {
  node.model = model.id;
  return node;
}

}  // namespace

void Checker::require_children(Location where) {
  if (!scope_->sees_children) fail(where, Diag::Misplaced, "components are not made yet when this is computed");
}

ModelInstance& Checker::child_model(ModelInstance& parent, std::uint32_t declaration) {
  check_making(parent);
  if (parent.children[declaration].model == nullptr) throw Abandon();
  return *parent.children[declaration].model;
}

// What `expr` names, if that is a component or an array of them. With `shape_only` its indices are not checked.
std::optional<Checker::ComponentPath> Checker::component_path(const Expr& expr, bool shape_only) {
  if (scope_->model == nullptr || scope_->model->ir.atomic) return {};
  const ast::Name name = name_of(expr);
  if (expr.kind == Expr::Name) {
    if (const auto local = scope_->locals.find(name.text); local != scope_->locals.end()) {
      if (local->second.kind != Binding::Component) return {};
      return ComponentPath{local->second.node, local->second.model};
    }
    const Member* member = scope_->model->find(name.text);
    if (member == nullptr || member->kind != Member::Component) return {};
    return child_path({make(Op::Self, int_type, expr.where), scope_->model}, member->index, name, expr.where);
  }
  if (expr.kind != Expr::Member && expr.kind != Expr::Index) return {};
  if (!shape_only && !component_path(expr, true)) return {};
  std::optional<ComponentPath> base = component_path(expr[0], shape_only);
  if (!base || base->array.has_value() != (expr.kind == Expr::Index)) return {};
  if (base->array) return element_path(std::move(*base), std::span(expr.operands).subspan(1), expr.where, shape_only);
  const Member* member = base->model->find(name.text);
  if (member == nullptr || member->kind != Member::Component) return {};
  refuse_private(name, member->where);
  return child_path(std::move(*base), member->index, name, expr.where);
}

Checker::ComponentPath Checker::child_path(ComponentPath parent, std::uint32_t declaration, const ast::Name& name,
                                           Location where) {
  if (parent.node.op != Op::Self && !scope_->sees_descendants) {
    fail(name.where, Diag::Misplaced, "only a `report`, `invariant` or `accepting` may look inside a component");
  }
  parent.array = declaration;
  return parent.model->ir.components[declaration].dimensions > 0 ? parent
                                                                 : element_path(std::move(parent), {}, where, false);
}

Checker::ComponentPath Checker::element_path(ComponentPath array, std::span<const Expr> indices, Location where,
                                             bool shape_only) {
  require_children(where);
  const Component& declared = array.model->ir.components[*array.array];
  if (indices.size() != declared.dimensions)
    fail_index_count(where, declared.name, declared.dimensions, indices.size());
  Node child = within(*array.model, indexed(Op::Child, int_type, where, *array.array, std::move(array.node)));
  for (const Expr& index : indices) {
    if (shape_only) break;
    child.operands.push_back(scope_->sees_descendants ? expect(index, int_type)
                                                      : constant_expression(index, int_type, "a component's index"));
  }
  return {std::move(child), &child_model(*array.model, *array.array)};
}

// Checks an array's size in the current function, but with the names that its declaration sees.
Node Checker::size_elsewhere(const Declaration& array, Location where, const std::function<Node()>& size) {
  if (!open_sizes_.insert(&array).second) fail(where, Diag::Circular, array.name.text);
  const std::uint32_t field_limit = scope_->field_limit;
  const Entered entered(scope_, scope_->model->around, scope_->body);
  scope_->field_limit = field_limit;
  Node node;
  const bool checked = attempt([&] { node = size(); });
  open_sizes_.erase(&array);
  if (!checked) throw Abandon();
  return node;
}

Node Checker::component_count(const ComponentPath& array, Location where) {
  const ModelInstance::Child& child = array.model->children[*array.array];
  if (scope_->sees_children || child.conditional) {
    require_children(where);
    return within(*array.model, indexed(Op::ChildCount, int_type, where, *array.array, array.node));
  }
  // Before the components are made, the count is worked out from the declaration.
  return size_elsewhere(*child.declaration, where, [&] {
    Node count = whole(int_type, where, 1);
    for (std::size_t at = 0; at < child.declaration->exprs.size(); ++at) {
      auto [lo, hi] = dimension(*child.declaration, at);
      Node size = primitive(Primitive::SubtractInt, where, std::move(hi), std::move(lo));
      count = primitive(Primitive::MultiplyInt, where, std::move(count),
                        primitive(Primitive::MaxInt, where, std::move(size), whole(int_type, where, 0)));
    }
    return count;
  });
}

Node Checker::component_member(const ComponentPath& component, const ast::Name& name) {
  if (component.array) {
    const Component& declared = component.model->ir.components[*component.array];
    fail_index_count(name.where, declared.name, declared.dimensions, 0);
  }
  if (!scope_->sees_descendants) {
    fail(name.where, Diag::Misplaced, "only a `report`, `invariant` or `accepting` may look inside a component");
  }
  ModelInstance& model = *component.model;
  refuse_private(name, model.ir.where);
  const auto report = model.report_index.find(name.text);
  const bool has_report = report != model.report_index.end();
  const Member* member = model.find(name.text);
  const bool has_field = member != nullptr && member->kind == Member::Field;
  if (has_report && scope_->report_limit && (!has_field || model.reports[report->second].declaration->value)) {
    return report_of(component.node, model, report->second, name);
  }
  if (has_field) {
    const Type type = field_type(model, member->index, name.where);
    return within(model, indexed(Op::FieldOf, type, name.where, member->index, component.node));
  }
  if (has_report) fail_reads_report(name);
  if (member != nullptr && member->kind == Member::Component) {
    fail(name.where, Diag::Misplaced, fmt::format("`{}` is a component, not a value", name.text));
  }
  std::vector<std::string> names;
  names.reserve(model.ir.fields.size() + model.ir.reports.size());
  for (const Field& field : model.ir.fields) names.push_back(field.name);
  for (const Report& each : model.ir.reports) names.push_back(each.name);
  fail_no_member(model.ir.name, "state variable, parameter or report", name, names);
}

Node Checker::report_of(Node component, ModelInstance& model, std::uint32_t report, const ast::Name& name) {
  const Declaration& declared = *model.reports[report].declaration;
  if (!declared.type && model.reports[report].progress == Progress::Running) {
    error(name.where, Diag::Circular, name.text)
        .help(fmt::format("write its type, as in `report {}: int = ...;`", name.text));
    throw Abandon();
  }
  if (!declared.type) once(model.reports[report].progress, name, [&] { check_report(model, report); });
  const Type type = declared.type ? resolve_in(model.around, *declared.type) : model.ir.reports[report].type;
  return within(model, indexed(Op::ReportOf, type, name.where, report, std::move(component)));
}

// `port` or `port[i]` as a bag, inside `external { }` or `confluent { }`.
std::optional<Node> Checker::bag(const Expr& expr, Op op) {
  const Expr& named = expr.kind == Expr::Index ? expr[0] : expr;
  if (!scope_->sees_bags || named.kind != Expr::Name || scope_->locals.contains(named.text)) return {};
  const Member* member = scope_->model->find(named.text);
  if (member == nullptr || member->kind != Member::Input) return {};
  const Port& port = scope_->model->ir.inputs[find_port(*scope_->model, name_of(named), false, "")];
  const std::size_t indices = expr.kind == Expr::Index ? expr.operands.size() - 1 : 0;
  if (!port.length_field && indices > 0) return {};
  if (port.length_field && indices != 1) fail_index_count(expr.where, port.name, 1, indices);
  if (op == Op::Bag && port.type == nullptr) {
    error(expr.where, Diag::SignalValue, port.name).help("its bag has only `len()` and `empty()`");
    throw Abandon();
  }
  Node node = indexed(op, op == Op::Bag ? list_of(port.type, expr.where) : int_type, expr.where, member->index);
  if (indices > 0) node.operands.push_back(expect(expr[1], int_type));
  return node;
}

// For what a `for` goes over.
void Checker::refuse_port_array(const Expr& source) {
  const ModelInstance* model = nullptr;
  if (source.kind == Expr::Member) {
    if (const auto owner = component_path(source[0], true); owner && !owner->array) model = owner->model;
  } else if (source.kind == Expr::Name && !scope_->locals.contains(source.text)) {
    model = scope_->model;
  }
  const ast::Name name = name_of(source);
  const Member* member = model == nullptr ? nullptr : model->find(name.text);
  const bool is_port = member != nullptr && (member->kind == Member::Input || member->kind == Member::Output);
  if (!is_port || !member->declaration->value) return;
  // A port hides neither a report nor a constant, but a bag does.
  const bool is_bag = scope_->sees_bags && member->kind == Member::Input;
  if (!is_bag && (source.kind == Expr::Name ? find_value(name).has_value() : model->report_index.contains(name.text)))
    return;
  error(source.where, Diag::Misplaced,
        fmt::format("`{}` is an array of ports, which a `for` cannot go over", name.text))
      .help(fmt::format("go over its indices, as in `for i in 0..{}.len()`", program_.sources->text(source.where)));
  throw Abandon();
}

// `len()` of a port array, and `len()` or `empty()` of a bag.
std::optional<Node> Checker::port_method(const Expr& call) {
  const Expr& base = call[0][0];
  const std::string& method = call[0].names[0].text;
  if (scope_->model == nullptr || !call.names.empty() || (method != "len" && method != "empty")) return {};
  const auto array_port = [&](const ModelInstance& model, const std::string& name) -> const Member* {
    const Member* member = model.find(name);
    const bool is_port = member != nullptr && (member->kind == Member::Input || member->kind == Member::Output);
    return is_port && member->declaration->value && method == "len" ? member : nullptr;
  };
  if (base.kind == Expr::Name && !scope_->locals.contains(base.text)) {
    if (const Member* port = array_port(*scope_->model, base.text)) return port_length(*port, call.where);
  }
  if (base.kind == Expr::Member) {
    const std::optional<ComponentPath> shape = component_path(base[0], true);
    if (const Member* port = shape && !shape->array ? array_port(*shape->model, base.names[0].text) : nullptr) {
      const Model& child = shape->model->ir;
      const std::uint32_t field =
          *(port->kind == Member::Input ? child.inputs : child.outputs)[port->index].length_field;
      return within(*shape->model, indexed(Op::FieldOf, int_type, call.where, field, component_path(base[0])->node));
    }
  }
  std::optional<Node> length = bag(base, Op::BagLength);
  if (length && method == "empty") return is_empty(std::move(*length));
  return length;
}

}  // namespace devsc
