// Couplings: their ends, types, translations and filters.
#include "compiler/check/checker.h"

namespace devsc {

Checker::End Checker::coupling_end(const ast::Endpoint& written, bool source) {
  End end{{}, nullptr, make(Op::Self, int_type, written.where), whole(int_type, written.where, 0)};
  ModelInstance* model = scope_->model;
  if (written.component) {
    const ast::IndexedName& named = *written.component;
    const auto local = scope_->locals.find(named.name.text);
    ComponentPath path{end.component, model};
    if (local != scope_->locals.end() && local->second.kind == Binding::Component) {
      if (!named.indices.empty()) fail_index_count(written.where, named.name.text, 0, named.indices.size());
      path = {local->second.node, local->second.model};
    } else {
      path.array = find_child(named.name);
      path = element_path(std::move(path), named.indices, written.where, false);
    }
    end.ref.component = path.node.index;
    end.component = std::move(path.node);
    model = path.model;
  }
  const bool output = source == written.component.has_value();
  const char* wrong_way = source ? (output ? "a component's input, so a coupling cannot start there"
                                           : "this model's output, so a coupling cannot start there")
                                 : (output ? "this model's input, so a coupling cannot end there"
                                           : "a component's output, so a coupling cannot end there");
  end.ref.port = find_port(*model, written.port.name, output, wrong_way);
  end.port = &(output ? model->ir.outputs : model->ir.inputs)[end.ref.port];
  const std::size_t indices = end.port->length_field ? 1 : 0;
  if (written.port.indices.size() != indices)
    fail_index_count(written.where, end.port->name, indices, written.port.indices.size());
  if (indices > 0) end.index = constant_expression(written.port.indices[0], int_type, "a port's index");
  return end;
}

Node Checker::couple(const Declaration& declared) {
  const End source = coupling_end(declared.endpoints[0], true);
  if (source.port->type == nullptr && !declared.name.text.empty())
    fail(declared.name.where, Diag::SignalValue, source.port->name);
  if (!declared.name.text.empty() && declared.name.text != "_") refuse_hiding(declared.name);
  Node all = make(Op::Block, nullptr, declared.where);
  for (std::size_t target = 1; target < declared.endpoints.size(); ++target) {
    attempt([&] { all.operands.push_back(couple_pair(declared, source, declared.endpoints[target])); });
  }
  return all;
}

Node Checker::couple_pair(const Declaration& declared, const End& source, const ast::Endpoint& written) {
  End target = coupling_end(written, false);
  if (!source.ref.component && !target.ref.component) fail(written.where, Diag::FeedThrough);
  const Type from = source.port->type;
  const Type to = target.port->type;
  if (written.translation && to == nullptr) fail(written.translation->where, Diag::SignalValue, target.port->name);
  if (!written.translation && to != nullptr && from == nullptr)
    fail(written.where, Diag::MissingValue, target.port->name, to->name);
  const bool widens = !written.translation && from == int_type && to == real_type;
  if (!written.translation && to != nullptr && from != to && !widens) {
    error(written.where, Diag::TypeMismatch, to->name, from->name)
        .help(fmt::format("the ends of a coupling have one type; translate the value, as in `{}(x) -> {}(...)`",
                          program_.sources->text(declared.endpoints[0].where), program_.sources->text(written.where)));
    throw Abandon();
  }

  Model& model = scope_->model->ir;
  Coupling coupling{written.where, source.ref, target.ref, from};
  coupling.plain = !declared.value && !written.translation;
  Node statement = indexed(Op::Couple, nullptr, written.where, model.couplings.size(), source.component, source.index,
                           std::move(target.component), std::move(target.index));
  std::map<std::string, Location> mentioned;
  if (declared.value) collect_names(*declared.value, mentioned);
  if (written.translation) collect_names(*written.translation, mentioned);
  std::vector<std::pair<std::string, Type>> captures;
  for (const auto& [name, where] : mentioned) {
    if (!scope_->locals.contains(name)) continue;
    if (scope_->locals[name].kind == Binding::Component) {
      fail(where, Diag::Misplaced, "only a `report`, `invariant` or `accepting` may look inside a component");
    }
    statement.operands.push_back(*find_value({name, where}));
    captures.emplace_back(name, statement.operands.back().type);
  }
  if (!captures.empty()) coupling.captures = add_struct("captures", captures, written.where);

  const auto function = [&](const char* name, Type result, const Expr* body) {
    return oblige(define(scope_->model->around, {name, written.where},
                         [&] {
                           scope_->sees_children = true;
                           scope_->body->function.result = result;
                           const Node message =
                               from == nullptr ? Node() : declare_parameter({declared.name.text, written.where}, from);
                           for (const auto& [captured, type] : captures) {
                             declare_parameter({captured, written.where}, type);
                             scope_->locals[captured].capturable = scope_->locals[captured].is_const = true;
                           }
                           return returning(body == nullptr ? convert(message, result) : expect(*body, result));
                         }),
                  "a coupling", ReadsNow);
  };
  if (declared.value) coupling.filter = function("filter", bool_type, &*declared.value);
  if (written.translation || widens)
    coupling.translation = function("translation", to, widens ? nullptr : &*written.translation);
  model.couplings.push_back(coupling);
  return statement;
}

}  // namespace devsc
