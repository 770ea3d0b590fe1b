#include "compiler/check/structure.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/branches.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/couplings.h"
#include "compiler/check/expressions.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/statements.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/models.h"

namespace devsc::checking {
namespace {

bool holds_component(const ast::Declaration& declared) {
  if (declared.kind == ast::Declaration::For) return false;
  return declared.kind == ast::Declaration::Component || std::ranges::any_of(declared.members, holds_component);
}

Global find_model(Context& context, const ast::Type& type) {
  if (type.kind != ast::Type::Named) context.fail(type.where, Diag::NotAModel);
  const Module* only = qualifying_module(context, type);
  const Global global = find_global(context, type.name, {Declaration::Atomic, Declaration::Coupled}, only);
  if (global.declaration == nullptr) fail_unknown(context, type.name, Sought::Model, only);
  return global;
}

Node make_component(Context& context, const Declaration& declared) {
  ModelInstance& parent = *context.scope->model;
  const Member& member = *parent.find(declared.name.text);
  if (member.declaration != &declared) throw Abandon();  // its name is taken, which has been reported
  const std::size_t index = member.index;
  const LocalScope names(*context.scope);
  std::vector<Node> statements;
  Node shape = indexed(Op::Shape, nullptr, declared.where, index);
  for (std::size_t at = 0; at < declared.exprs.size(); ++at) {
    auto [lo, hi] = dimension_bounds(context, declared, at);
    const Node first = declare_temporary(context, std::move(lo), statements);
    // A backward range is empty, but a negative size is an error.
    if (declared.exprs[at].kind == Expr::Range) hi = primitive(Primitive::MaxInt, declared.where, first, std::move(hi));
    shape.operands.push_back(first);
    shape.operands.push_back(declare_temporary(context, std::move(hi), statements));
  }
  std::vector<Node> counters;
  counters.reserve(declared.binders.size());
  for (const ast::Name& binder : declared.binders) counters.push_back(declare_local(context, binder, int_type));

  const Global global = find_model(context, *declared.type);
  const TypeBindings types = type_arguments(context, *global.declaration, *declared.type);
  Callee callee{global.declaration->name.text,
                {global.module, types, global.declaration},
                &global.declaration->parameters,
                nullptr,
                nullptr,
                true};
  Arguments bound = bind_arguments(context, callee, *declared.value, nullptr);
  ModelInstance& child = model_instance(context, global, types, types_of(bound.values), declared.value->where);
  parent.children[index].model = &child;
  parent.ir.components[index].model = child.id;

  Node each = value_after(std::move(bound.prelude), {Op::Make, nullptr, declared.where,
                                                     static_cast<std::uint32_t>(index), std::move(bound.values)});
  for (std::size_t at = counters.size(); at-- > 0;) {
    each = indexed(Op::ForRange, nullptr, declared.where, counters[at].index, shape[2 * at], shape[2 * at + 1],
                   std::move(each));
  }
  statements.push_back(std::move(shape));
  return value_after(std::move(statements), std::move(each));
}

Node check_select(Context& context, const Declaration& declared) {
  const bool is_any = declared.selected.size() == 1 && declared.selected[0].name.text == "any" && declared.when.empty();
  const SelectKind kind = is_any ? SelectKind::Any : declared.when.empty() ? SelectKind::List : SelectKind::Rule;
  Node node = indexed(Op::Select, nullptr, declared.where, kind);
  if (kind == SelectKind::Any) return node;
  if (kind == SelectKind::Rule && declared.selected.size() > 1)
    context.fail(declared.where, Diag::BadSelect, "a rule picks one component");
  for (const auto* names : {&declared.selected, &declared.when}) {
    for (const ast::IndexedName& named : *names) {
      const std::uint32_t child = find_child(context, named.name);
      const std::uint32_t dimensions = context.scope->model->ir.components[child].dimensions;
      if (named.indices.size() != dimensions && (kind == SelectKind::Rule || !named.indices.empty())) {
        fail_index_count(context, named.name.where, named.name.text, dimensions, named.indices.size());
      }
      Node& selected = node.operands.emplace_back(
          indexed(Op::Selected, list_of(context, int_type, declared.where), named.name.where, child));
      for (const Expr& index : named.indices)
        selected.operands.push_back(constant_expression(context, index, int_type, "an index in `select`"));
    }
  }
  return node;
}

// The members of a model, of a branch of an `if`, or of a `for`.
Node check_structure(Context& context, const Declaration& group, bool making) {
  const LocalScope names(*context.scope);
  Node block = make_node(Op::Block, nullptr, group.where);
  // As in the model itself, a `const` may stand after the members that use it.
  for (const Declaration& member : group.members) {
    if (member.kind != Declaration::Const || group.is_model()) continue;
    const bool checked = attempt([&] {
      Node value = constant_expression(context, *member.value,
                                       member.type ? resolve_type(context, *member.type) : nullptr, "a `const`");
      const Node local = declare_local(context, member.name, value.type);
      block.operands.push_back(indexed(Op::Declare, nullptr, member.where, local.index, std::move(value)));
    });
    if (!checked) context.scope->bind(member.name.text, {Binding::Failed});
  }
  for (const Declaration& member : group.members) {
    if (making && !holds_component(member)) continue;
    attempt([&] {
      std::vector<Node>& code = block.operands;
      if (member.kind == Declaration::If) {
        code.push_back(check_branches(context, member.exprs, member.members.size(), member.where, [&](std::size_t arm) {
          return check_structure(context, member.members[arm], making);
        }));
      }
      if (member.kind == Declaration::For)
        code.push_back(
            check_loop(context, member.name, *member.value, [&] { return check_structure(context, member, false); }));
      if (member.kind == Declaration::Component && making) code.push_back(make_component(context, member));
      if (member.kind == Declaration::Coupling) code.push_back(check_coupling(context, member));
      if (member.kind == Declaration::Select) code.push_back(check_select(context, member));
    });
  }
  return block;
}

}  // namespace

void check_making(Context& context, ModelInstance& model) {
  work_out_once(context, model.making, model.declaration->name, [&] {
    model.ir.make = restrict_effects(context,
                                     define_function(context, model.around, {"make", model.ir.where},
                                                     [&] {
                                                       context.scope->role = Role::Making;
                                                       return check_structure(context, *model.declaration, true);
                                                     }),
                                     "a component's size or argument");
  });
}

void check_wiring(Context& context, ModelInstance& model) {
  model.ir.wire = restrict_effects(context,
                                   define_function(context, model.around, {"wire", model.ir.where},
                                                   [&] {
                                                     context.scope->role = Role::Wiring;
                                                     return check_structure(context, *model.declaration, false);
                                                   }),
                                   "a model's structure");
  const Declaration* order = nullptr;
  for (const Declaration& member : model.declaration->members) {
    if (member.kind != Declaration::Select || !member.when.empty()) continue;
    if (order != nullptr)
      context.error(member.where, Diag::BadSelect, "a model has at most one `select` list or `select any`")
          .note(order->where, "the first is here");
    order = &member;
  }
}

Node constant_expression(Context& context, const Expr& expr, Type type, const std::string& what) {
  Node node = type == nullptr ? check_value(context, expr) : expect(context, expr, type);
  require_constant(context, node, what);
  return node;
}

std::pair<Node, Node> dimension_bounds(Context& context, const Declaration& component, std::size_t dimension) {
  const Expr& written = component.exprs[dimension];
  const auto bound = [&](const Expr& expr) {
    return constant_expression(context, expr, int_type, "the size of a component array");
  };
  if (written.kind == Expr::Range) {
    Node lo = bound(written[0]);
    return {std::move(lo), bound(written[1])};
  }
  if (!component.binders[dimension].text.empty()) context.fail(written.where, Diag::IndexWithoutRange);
  return {int_literal(int_type, written.where, 0), bound(written)};
}

std::uint32_t find_child(Context& context, const ast::Name& name) {
  const Member* member = context.scope->model->find(name.text);
  if (member != nullptr && member->kind == Member::Component) return member->index;
  std::vector<std::string> names;
  names.reserve(context.scope->model->ir.components.size());
  for (const Component& component : context.scope->model->ir.components) names.push_back(component.name);
  fail_no_member(context, context.scope->model->ir.name, "component", name, names);
}

}  // namespace devsc::checking
