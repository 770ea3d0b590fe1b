#include "compiler/check/couplings.h"

#include "compiler/check/captures.h"
#include "compiler/check/component_access.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/structure.h"
#include "compiler/check/types.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

struct End {
  PortRef ref;
  const Port* port;
  Node component;
  Node index;
};

End coupling_end(Context& context, const ast::Endpoint& written, bool source) {
  End end{{}, nullptr, make_node(Op::Self, int_type, written.where), int_literal(int_type, written.where, 0)};
  ModelInstance* model = context.scope->model;
  if (written.component) {
    const ast::IndexedName& named = *written.component;
    const auto local = context.scope->locals.find(named.name.text);
    ComponentPath path{end.component, model};
    if (local != context.scope->locals.end() && local->second.kind == Binding::Component) {
      if (!named.indices.empty()) fail_index_count(context, written.where, named.name.text, 0, named.indices.size());
      path = {local->second.node, local->second.model};
    } else {
      path.array = find_child(context, named.name);
      path = element_path(context, std::move(path), named.indices, written.where, false);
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
  end.ref.port = find_port(context, *model, written.port.name, output, wrong_way);
  end.port = &(output ? model->ir.outputs : model->ir.inputs)[end.ref.port];
  const std::size_t indices = end.port->length_field ? 1 : 0;
  if (written.port.indices.size() != indices)
    fail_index_count(context, written.where, end.port->name, indices, written.port.indices.size());
  if (indices > 0) end.index = constant_expression(context, written.port.indices[0], int_type, "a port's index");
  return end;
}

Node couple_pair(Context& context, const Declaration& declared, const End& source, const ast::Endpoint& written) {
  End target = coupling_end(context, written, false);
  if (!source.ref.component && !target.ref.component) context.fail(written.where, Diag::FeedThrough);
  const Type from = source.port->type;
  const Type to = target.port->type;
  if (written.translation && to == nullptr)
    context.fail(written.translation->where, Diag::SignalValue, target.port->name);
  if (!written.translation && to != nullptr && from == nullptr)
    context.fail(written.where, Diag::MissingValue, target.port->name, to->name);
  const bool widens = !written.translation && from != nullptr && to != nullptr && from != to &&
                      converts(make_node(Op::Local, from, written.where), to);
  if (!written.translation && to != nullptr && from != to && !widens) {
    context.error(written.where, Diag::TypeMismatch, to->name, from->name)
        .help(fmt::format("the ends of a coupling have one type; translate the value, as in `{}(x) -> {}(...)`",
                          context.program.sources->text(declared.endpoints[0].where),
                          context.program.sources->text(written.where)));
    throw Abandon();
  }

  Model& model = context.scope->model->ir;
  Coupling coupling{written.where, source.ref, target.ref, from};
  coupling.plain = !declared.value && !written.translation;
  Node statement = indexed(Op::Couple, nullptr, written.where, model.couplings.size(), source.component, source.index,
                           std::move(target.component), std::move(target.index));
  std::map<std::string, Location> mentioned;
  if (declared.value) collect_names(*declared.value, mentioned);
  if (written.translation) collect_names(*written.translation, mentioned);
  std::vector<std::pair<std::string, Type>> captures;
  for (const auto& [name, where] : mentioned) {
    if (!context.scope->locals.contains(name)) continue;
    if (context.scope->locals[name].kind == Binding::Component) {
      context.fail(where, Diag::LooksInside);
    }
    statement.operands.push_back(*find_value(context, {name, where}));
    captures.emplace_back(name, statement.operands.back().type);
  }
  if (!captures.empty()) coupling.captures = add_struct(context, "captures", captures, written.where);

  const auto function = [&](const char* name, Type result, const Expr* body) {
    return restrict_effects(
        context,
        define_function(
            context, context.scope->model->around, {name, written.where},
            [&] {
              context.scope->role = Role::Coupling;
              context.scope->body->function.result = result;
              const Node message =
                  from == nullptr ? Node() : declare_parameter(context, {declared.name.text, written.where}, from);
              for (const auto& [captured, type] : captures) {
                declare_parameter(context, {captured, written.where}, type);
                context.scope->locals[captured].capturable = context.scope->locals[captured].is_const = true;
              }
              return returning(body == nullptr ? convert(context, message, result) : expect(context, *body, result));
            }),
        "a coupling", ReadsNow);
  };
  if (declared.value) coupling.filter = function("filter", bool_type, &*declared.value);
  if (written.translation || widens)
    coupling.translation = function("translation", to, widens ? nullptr : &*written.translation);
  model.couplings.push_back(coupling);
  return statement;
}

}  // namespace

Node check_coupling(Context& context, const Declaration& declared) {
  const End source = coupling_end(context, declared.endpoints[0], true);
  if (source.port->type == nullptr && !declared.name.text.empty())
    context.fail(declared.name.where, Diag::SignalValue, source.port->name);
  if (!declared.name.text.empty() && declared.name.text != "_") refuse_hiding(context, declared.name);
  Node all = make_node(Op::Block, nullptr, declared.where);
  for (std::size_t target = 1; target < declared.endpoints.size(); ++target) {
    attempt([&] { all.operands.push_back(couple_pair(context, declared, source, declared.endpoints[target])); });
  }
  return all;
}

}  // namespace devsc::checking
