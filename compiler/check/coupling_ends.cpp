#include "compiler/check/coupling_ends.h"

#include <algorithm>

#include "compiler/check/models.h"
#include "compiler/check/structure.h"
#include "compiler/support/diagnostics/structure.h"

namespace devsc::checking {
namespace {

// The effects of functions are not inferred yet.
bool reads_now(const Program& program, const Node& code, std::set<FunctionId>& visited) {
  bool reads = false;
  walk(code, [&](const Node& node) {
    const bool is_new_call = node.op == Op::Call && visited.insert(node.callee()).second;
    reads = reads || node.op == Op::Now || (is_new_call && reads_now(program, program[node.callee()].body, visited));
  });
  return reads;
}

// No model is that of the component -1.
Node first_element(Context& context, const ComponentPath& array, Location where) {
  Node first = element_at(context, array, int_literal(int_type, where, 0), where).node;
  return make_node(Op::If, int_type, where, is_empty(component_count(context, array, where)),
                   int_literal(int_type, where, -1), std::move(first));
}

void find_element(Context& context, CouplingEnd& end, bool is_source) {
  const ast::IndexedName& named = *end.written.component;
  const Location where = end.written.where;
  ModelInstance& parent = *context.scope->model;
  const std::uint32_t declaration = *(end.declaration = find_child(context, named.name));
  const Component& declared = parent.ir.components[declaration];
  if (declared.dynamic && is_source) {
    context.error(where, Diag::NamesElement, "a coupling's source", declared.name)
        .help(fmt::format("write `for (id, a) in {} {{ a.{} -> ... if id == ...; }}`", declared.name,
                          end.written.port.name.text));
    throw Abandon();
  }
  if (named.indices.size() != declared.dimensions)
    fail_index_count(context, where, declared.name, declared.dimensions, named.indices.size());
  const ComponentPath array{end.component.node, {&parent}, named.name};
  end.is_addressed = !is_source && (declared.dynamic || !std::ranges::all_of(named.indices, [&](const Expr& index) {
                                      return is_fixed(context, index);
                                    }));
  if (!end.is_addressed) {
    end.component = element_path(context, array, named.indices, where, false);
    return;
  }
  end.component.models = child_models(context, parent, declaration);
  if (end.component.models.size() > 1) end.component.node = first_element(context, array, where);
}

}  // namespace

CouplingEnd find_end(Context& context, const ast::Endpoint& written, bool is_source) {
  CouplingEnd end{written, {make_node(Op::Self, int_type, written.where), {context.scope->model}}};
  if (!written.component) return end;
  const ast::IndexedName& named = *written.component;
  const auto local = context.scope->locals.find(named.name.text);
  if (local == context.scope->locals.end() || local->second.kind != Binding::Component) {
    find_element(context, end, is_source);
    return end;
  }
  if (!named.indices.empty()) fail_index_count(context, written.where, named.name.text, 0, named.indices.size());
  const Binding& variable = local->second;
  end.component = {variable.node, variable.models};
  end.loop = variable.loop;
  end.declaration = end.loop ? *context.scope->model->ir.couplings[*end.loop].target.component : variable.node.index;
  return end;
}

PortRef find_end_port(Context& context, const CouplingEnd& end, const ModelInstance& model, bool is_source) {
  const bool output = is_source == end.declaration.has_value();
  const char* wrong_way = is_source ? (output ? "a component's input, so a coupling cannot start there"
                                              : "this model's output, so a coupling cannot start there")
                                    : (output ? "this model's input, so a coupling cannot end there"
                                              : "a component's output, so a coupling cannot end there");
  const std::uint32_t index = find_port(context, model, end.written.port.name, output, wrong_way);
  const Port& port = (output ? model.ir.outputs : model.ir.inputs)[index];
  const std::size_t indices = port.length_field ? 1 : 0;
  if (end.written.port.indices.size() != indices)
    fail_index_count(context, end.written.where, port.name, indices, end.written.port.indices.size());
  return {end.declaration, index, model.id};
}

bool is_fixed(Context& context, const Expr& index) {
  Node code;
  std::set<FunctionId> visited;
  return !try_out(context, [&] { code = constant_expression(context, index, nullptr, ""); }) &&
         !reads_now(context.program, code, visited);
}

}  // namespace devsc::checking
