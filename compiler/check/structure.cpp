#include "compiler/check/structure.h"

#include <algorithm>

#include "compiler/check/branches.h"
#include "compiler/check/component_access.h"
#include "compiler/check/components.h"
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
#include "compiler/support/diagnostics/structure.h"

namespace devsc::checking {
namespace {

bool holds_component(const ast::Declaration& declared) {
  if (declared.kind == ast::Declaration::For) return false;
  return declared.kind == ast::Declaration::Component || std::ranges::any_of(declared.members, holds_component);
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
      if (context.scope->model->ir.components[child].dynamic && (kind == SelectKind::Rule || !named.indices.empty()))
        context.fail(named.name.where, Diag::NamesElement, "`select`", named.name.text);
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

Node check_structure(Context& context, const Declaration& group, bool making);

// A loop over a dynamic array is not unrolled: its couplings are made once, and say which loops they stand in.
Node check_structural_loop(Context& context, const Declaration& loop) {
  Scope& scope = *context.scope;
  const Expr& source = *loop.value;
  const bool is_member = source.kind == Expr::Name && !scope.locals.contains(source.text);
  const Member* array = is_member ? scope.model->find(source.text) : nullptr;
  if (array == nullptr || array->kind != Member::Component || !array->declaration->is_dynamic) {
    if (!loop.binders.empty())
      context.fail(source.where, Diag::NotDynamic, "a `for` that names an index too",
                   is_member ? source.text : "agent");
    return check_loop(context, loop.name, source, [&] { return check_structure(context, loop, false); });
  }
  const LocalScope names(scope);
  const std::uint32_t number = scope.model->ir.couplings.size();
  scope.model->ir.couplings.push_back(
      {.where = loop.where, .source = {}, .target = {array->index}, .plain = false, .action = Coupling::Loop});
  const auto bind = [&](const ast::Name& name, const Binding& binding) {
    if (name.text == "_") return;
    refuse_hiding(context, name);
    scope.bind(name.text, binding);
  };
  const Node self = make_node(Op::Self, int_type, loop.where);
  const Node index = indexed(Op::LoopIndex, int_type, loop.where, number);
  for (const ast::Name& name : loop.binders) bind(name, {.node = index, .capturable = true, .loop = number});
  bind(loop.name, {.kind = Binding::Component,
                   .node = self,
                   .models = child_models(context, *scope.model, array->index),
                   .loop = number});
  std::vector<std::uint32_t> loops = scope.dynamic_loops;
  loops.push_back(number);
  const Override inside(scope.dynamic_loops, std::move(loops));
  const Node no_lane = int_literal(int_type, loop.where, 0);
  return value_after({indexed(Op::Couple, nullptr, loop.where, number, self, no_lane, self, no_lane)},
                     check_structure(context, loop, false));
}

// The members of a model, of a branch of an `if`, or of a `for`.
Node check_structure(Context& context, const Declaration& group, bool making) {
  const LocalScope names(*context.scope);
  Node block = make_node(Op::Block, nullptr, group.where);
  if (!group.is_model()) declare_constants(context, group, block.operands);
  for (const Declaration& member : group.members) {
    if (making && !holds_component(member)) continue;
    attempt([&] {
      std::vector<Node>& code = block.operands;
      if (member.kind == Declaration::If) {
        code.push_back(check_branches(context, member.exprs, member.members.size(), member.where, [&](std::size_t arm) {
          return check_structure(context, member.members[arm], making);
        }));
      }
      if (member.kind == Declaration::For) code.push_back(check_structural_loop(context, member));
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

// As in the model itself, a `const` may stand after the members that use it.
void declare_constants(Context& context, const Declaration& group, std::vector<Node>& statements) {
  for (const Declaration& member : group.members) {
    if (member.kind != Declaration::Const) continue;
    const bool checked = attempt([&] {
      Node value = constant_expression(context, *member.value,
                                       member.type ? resolve_type(context, *member.type) : nullptr, "a `const`");
      const Node local = declare_local(context, member.name, value.type);
      statements.push_back(indexed(Op::Declare, nullptr, member.where, local.index, std::move(value)));
    });
    if (!checked) context.scope->bind(member.name.text, {Binding::Failed});
  }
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
