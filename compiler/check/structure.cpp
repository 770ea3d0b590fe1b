// A coupled model's structure becomes two functions: one makes the components, and one wires them and sets Select.
#include <algorithm>

#include "compiler/check/checker.h"

namespace devsc {

using Member = ModelInstance::Member;

namespace {

bool holds_component(const ast::Declaration& declared) {
  if (declared.kind == ast::Declaration::For) return false;
  return declared.kind == ast::Declaration::Component || std::ranges::any_of(declared.members, holds_component);
}

}  // namespace

void Checker::check_making(ModelInstance& model) {
  once(model.making, model.declaration->name, [&] {
    model.ir.make = oblige(define(model.around, {"make", model.ir.where},
                                  [&] {
                                    scope_->structural = true;
                                    return structure(*model.declaration, true);
                                  }),
                           "a component's size or argument");
  });
}

void Checker::check_wiring(ModelInstance& model) {
  model.ir.wire = oblige(define(model.around, {"wire", model.ir.where},
                                [&] {
                                  scope_->structural = scope_->sees_children = true;
                                  return structure(*model.declaration, false);
                                }),
                         "a model's structure");
  const Declaration* order = nullptr;
  for (const Declaration& member : model.declaration->members) {
    if (member.kind != Declaration::Select || !member.when.empty()) continue;
    if (order != nullptr)
      error(member.where, Diag::BadSelect, "a model has at most one `select` list or `select any`")
          .note(order->where, "the first is here");
    order = &member;
  }
}

Node Checker::constant_expression(const Expr& expr, Type type, const std::string& what) {
  Node node = type == nullptr ? value(expr) : expect(expr, type);
  require_constant(node, what);
  return node;
}

// The members of a model, of a branch of an `if`, or of a `for`.
Node Checker::structure(const Declaration& group, bool making) {
  const LocalScope names(*scope_);
  Node block = make(Op::Block, nullptr, group.where);
  // As in the model itself, a `const` may stand after the members that use it.
  for (const Declaration& member : group.members) {
    if (member.kind != Declaration::Const || group.is_model()) continue;
    const bool checked = attempt([&] {
      Node value = constant_expression(*member.value, member.type ? resolve(*member.type) : nullptr, "a `const`");
      const Node local = declare_local(member.name, value.type);
      block.operands.push_back(indexed(Op::Declare, nullptr, member.where, local.index, std::move(value)));
    });
    if (!checked) scope_->bind(member.name.text, {Binding::Failed});
  }
  for (const Declaration& member : group.members) {
    if (making && !holds_component(member)) continue;
    attempt([&] {
      std::vector<Node>& code = block.operands;
      if (member.kind == Declaration::If) {
        code.push_back(branches(member.exprs, member.members.size(), member.where,
                                [&](std::size_t arm) { return structure(member.members[arm], making); }));
      }
      if (member.kind == Declaration::For)
        code.push_back(loop(member.name, *member.value, [&] { return structure(member, false); }));
      if (member.kind == Declaration::Component && making) code.push_back(make_component(member));
      if (member.kind == Declaration::Coupling) code.push_back(couple(member));
      if (member.kind == Declaration::Select) code.push_back(select(member));
    });
  }
  return block;
}

std::pair<Node, Node> Checker::dimension(const Declaration& component, std::size_t dimension) {
  const Expr& written = component.exprs[dimension];
  const auto bound = [&](const Expr& expr) {
    return constant_expression(expr, int_type, "the size of a component array");
  };
  if (written.kind == Expr::Range) {
    Node lo = bound(written[0]);
    return {std::move(lo), bound(written[1])};
  }
  if (!component.binders[dimension].text.empty())
    fail(written.where, Diag::Misplaced, "an index goes over a range, as in `i in 0..n`");
  return {whole(int_type, written.where, 0), bound(written)};
}

Checker::Global Checker::find_model(const ast::Type& type) {
  if (type.kind != ast::Type::Named)
    fail(type.where, Diag::Misplaced, "a component is made from an atomic or coupled model");
  const Module* only = qualifier(type);
  const Global global = find_global(type.name, {Declaration::Atomic, Declaration::Coupled}, only);
  if (global.declaration == nullptr) fail_unknown(type.name, Sought::Model, only);
  return global;
}

Node Checker::make_component(const Declaration& declared) {
  ModelInstance& parent = *scope_->model;
  const Member& member = *parent.find(declared.name.text);
  if (member.declaration != &declared) throw Abandon();  // its name is taken, which has been reported
  const std::size_t index = member.index;
  const LocalScope names(*scope_);
  std::vector<Node> statements;
  Node shape = indexed(Op::Shape, nullptr, declared.where, index);
  for (std::size_t at = 0; at < declared.exprs.size(); ++at) {
    auto [lo, hi] = dimension(declared, at);
    const Node first = declare_temporary(std::move(lo), statements);
    // A backward range is empty, but a negative size is an error.
    if (declared.exprs[at].kind == Expr::Range) hi = primitive(Primitive::MaxInt, declared.where, first, std::move(hi));
    shape.operands.push_back(first);
    shape.operands.push_back(declare_temporary(std::move(hi), statements));
  }
  std::vector<Node> counters;
  counters.reserve(declared.binders.size());
  for (const ast::Name& binder : declared.binders) counters.push_back(declare_local(binder, int_type));

  const Global global = find_model(*declared.type);
  const TypeBindings types = type_arguments(*global.declaration, *declared.type);
  Callee callee{global.declaration->name.text,
                {global.module, types, global.declaration},
                &global.declaration->parameters,
                nullptr,
                nullptr,
                true};
  Arguments bound = bind_arguments(callee, *declared.value, nullptr);
  ModelInstance& child = model_instance(global, types, types_of(bound.values), declared.value->where);
  parent.children[index].model = &child;
  parent.ir.components[index].model = child.id;

  Node each = after(std::move(bound.prelude),
                    {Op::Make, nullptr, declared.where, static_cast<std::uint32_t>(index), std::move(bound.values)});
  for (std::size_t at = counters.size(); at-- > 0;) {
    each = indexed(Op::ForRange, nullptr, declared.where, counters[at].index, shape[2 * at], shape[2 * at + 1],
                   std::move(each));
  }
  statements.push_back(std::move(shape));
  return after(std::move(statements), std::move(each));
}

Node Checker::select(const Declaration& declared) {
  const bool is_any = declared.selected.size() == 1 && declared.selected[0].name.text == "any" && declared.when.empty();
  const SelectKind kind = is_any ? SelectKind::Any : declared.when.empty() ? SelectKind::List : SelectKind::Rule;
  Node node = indexed(Op::Select, nullptr, declared.where, kind);
  if (kind == SelectKind::Any) return node;
  if (kind == SelectKind::Rule && declared.selected.size() > 1)
    fail(declared.where, Diag::BadSelect, "a rule picks one component");
  for (const auto* names : {&declared.selected, &declared.when}) {
    for (const ast::IndexedName& named : *names) {
      const std::uint32_t child = find_child(named.name);
      const std::uint32_t dimensions = scope_->model->ir.components[child].dimensions;
      if (named.indices.size() != dimensions && (kind == SelectKind::Rule || !named.indices.empty())) {
        fail_index_count(named.name.where, named.name.text, dimensions, named.indices.size());
      }
      Node& selected =
          node.operands.emplace_back(indexed(Op::Selected, list_of(int_type, declared.where), named.name.where, child));
      for (const Expr& index : named.indices)
        selected.operands.push_back(constant_expression(index, int_type, "an index in `select`"));
    }
  }
  return node;
}

std::uint32_t Checker::find_child(const ast::Name& name) {
  const Member* member = scope_->model->find(name.text);
  if (member != nullptr && member->kind == Member::Component) return member->index;
  std::vector<std::string> names;
  names.reserve(scope_->model->ir.components.size());
  for (const Component& component : scope_->model->ir.components) names.push_back(component.name);
  fail_no_member(scope_->model->ir.name, "component", name, names);
}

}  // namespace devsc
