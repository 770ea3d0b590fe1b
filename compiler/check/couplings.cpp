#include "compiler/check/couplings.h"

#include <algorithm>

#include "compiler/check/captures.h"
#include "compiler/check/components.h"
#include "compiler/check/conversions.h"
#include "compiler/check/coupling_ends.h"
#include "compiler/check/names.h"
#include "compiler/check/structure.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/structure.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

// Makes the Coupling from one source to one target, each of a known model, and the statement that wires it.
class Joint {
 public:
  Joint(Context& context, const Declaration& declared, const CouplingEnd& source, const ModelInstance& sender,
        const CouplingEnd& target)
      : context_(context),
        owner_(*context.scope->model),
        declared_(declared),
        source_(source),
        target_(target),
        written_(target.written),
        coupling_{written_.where, find_end_port(context, source, sender, true), {target.declaration}} {
    const Port& port = (source.declaration ? sender.ir.outputs : sender.ir.inputs)[coupling_.source.port];
    if (port.type == nullptr && !declared.name.text.empty())
      context.fail(declared.name.where, Diag::SignalValue, port.name);
    coupling_.carried = port.type;
    std::ranges::copy_if(context.scope->dynamic_loops, std::back_inserter(coupling_.loops),
                         [&](std::uint32_t loop) { return loop != source.loop; });
    statement_ = make_node(Op::Couple, nullptr, written_.where, source.component.node, fixed_lane(source.written),
                           target.is_addressed ? make_node(Op::Self, int_type, written_.where) : target.component.node,
                           int_literal(int_type, written_.where, 0));
  }

  Node join(const ModelInstance& receiver) {
    if (written_.action == ast::Endpoint::Send) {
      send(receiver);
    } else {
      change(receiver);
    }
    if (declared_.value) coupling_.filter = define("filter", bool_type, *declared_.value);
    coupling_.plain = !declared_.value && !written_.translation && !coupling_.is_open() && coupling_.loops.empty();
    statement_.index = owner_.ir.couplings.size();
    owner_.ir.couplings.push_back(std::move(coupling_));
    return std::move(statement_);
  }

 private:
  Node fixed_lane(const ast::Endpoint& end) {
    return end.port.indices.empty() ? int_literal(int_type, end.where, 0)
                                    : constant_expression(context_, end.port.indices[0], int_type, "a port's index");
  }

  void send(const ModelInstance& receiver) {
    coupling_.target = find_end_port(context_, target_, receiver, false);
    if (!source_.declaration && !target_.declaration) context_.fail(written_.where, Diag::FeedThrough);
    const Port& port = (target_.declaration ? receiver.ir.inputs : receiver.ir.outputs)[coupling_.target.port];
    const bool widens = check_types(port);
    const bool picks_element = target_.is_addressed || target_.loop;
    const bool picks_lane = port.length_field && (picks_element || !is_fixed(context_, written_.port.indices[0]));
    if (!picks_lane) statement_.operands[3] = fixed_lane(written_);
    find_captures(picks_lane && !picks_element && target_.declaration);
    if (picks_element) define_address();
    if (picks_lane) coupling_.lane = define_index(written_.port.indices[0]);
    if (picks_element || picks_lane) list_receivers(port);
    if (target_.loop && !context_.program.parallel) {
      if (target_.loop == source_.loop)
        context_.fail(written_.where, Diag::SelfCoupling, written_.component->name.text);
      coupling_.passes_over_sender = source_.declaration == target_.declaration;
    }
    if (written_.translation) coupling_.translation = define("translation", port.type, *written_.translation);
    if (widens)
      coupling_.translation = define("translation", port.type, true,
                                     [&](const Node& message) { return convert(context_, message, port.type); });
  }

  // Returns whether the value must be converted.
  bool check_types(const Port& port) {
    const Type from = coupling_.carried;
    const Type to = port.type;
    if (written_.translation && to == nullptr) context_.fail(written_.translation->where, Diag::SignalValue, port.name);
    if (written_.translation || to == nullptr || from == to) return false;
    if (from == nullptr) context_.fail(written_.where, Diag::MissingValue, port.name, to->name);
    if (converts(make_node(Op::Local, from, written_.where), to)) return true;
    context_.error(written_.where, Diag::TypeMismatch, to->name, from->name)
        .help(fmt::format("the ends of a coupling have one type; translate the value, as in `{}(x) -> {}(...)`",
                          context_.program.sources->text(source_.written.where),
                          context_.program.sources->text(written_.where)));
    throw Abandon();
  }

  void list_receivers(const Port& port) {
    if (!target_.is_addressed) return coupling_.receivers.push_back(coupling_.target);
    for (const ModelInstance* model : target_.component.models) {
      const Member* member = model->find(port.name);
      if (member == nullptr || member->kind != Member::Input) continue;
      const Port& theirs = model->ir.inputs[member->index];
      if (theirs.type == port.type && theirs.length_field.has_value() == port.length_field.has_value())
        coupling_.receivers.push_back({target_.declaration, member->index, model->id});
    }
  }

  void change(const ModelInstance& element) {
    const bool makes = written_.action == ast::Endpoint::New;
    coupling_.action = makes ? Coupling::New : Coupling::Delete;
    find_captures(false);
    define_address();
    if (!makes) return;
    const Expr& call = *written_.translation;
    const Type given = type_of_arguments(element, call);
    if (given != nullptr) {
      coupling_.translation = define("arguments", given, true, [&](const Node&) {
        Node all = make_node(Op::MakeStruct, given, call.where);
        for (std::size_t at = 0; at < call.names.size(); ++at)
          all.operands.push_back(expect(context_, call[at + 1], given->fields[at].type));
        return all;
      });
    }
    coupling_.maker = given == nullptr ? owner_.ir.components[*target_.declaration].maker
                                       : define_maker(context_, *target_.declaration, given);
  }

  Type type_of_arguments(const ModelInstance& element, const Expr& call) {
    const auto parameters = std::span(element.ir.fields).first(element.ir.parameter_count);
    std::vector<std::pair<std::string, Type>> fields;
    for (std::size_t at = 0; at < call.names.size(); ++at) {
      const ast::Name& label = call.names[at];
      if (label.text.empty()) context_.fail(call[at + 1].where, Diag::UnnamedNewArgument);
      const auto parameter = std::ranges::find(parameters, label.text, &Field::name);
      if (parameter == parameters.end()) {
        std::vector<std::string> names;
        for (const Field& each : parameters) names.push_back(each.name);
        fail_no_member(context_, element.ir.name, "parameter", label, names);
      }
      refuse_private(context_, label, parameter->where);
      if (parameter->is_const || parameter->is_function)
        context_.fail(label.where, Diag::SharedArgument, label.text, "be given by `new`");
      if (std::ranges::count(fields, label.text, [](const auto& field) { return field.first; }) > 0)
        context_.fail(label.where, Diag::ArgumentTwice, label.text);
      fields.emplace_back(label.text, parameter->type);
    }
    return fields.empty() ? nullptr : add_struct(context_, "arguments", fields, call.where);
  }

  Node index_in(std::uint32_t loop) const {
    return loop == source_.loop ? indexed(Op::SenderIndex, int_type, written_.where, *source_.declaration)
                                : indexed(Op::LoopIndex, int_type, written_.where, loop);
  }

  // The locals that its functions mention, and then perhaps room for the target's position.
  void find_captures(bool with_position) {
    std::map<std::string, Location> mentioned;
    if (declared_.value) collect_names(*declared_.value, mentioned);
    if (written_.translation) collect_names(*written_.translation, mentioned);
    if (target_.is_addressed) {
      for (const Expr& index : written_.component->indices) collect_names(index, mentioned);
    }
    for (const Expr& index : written_.port.indices) {
      if (target_.is_addressed || target_.loop || !is_fixed(context_, index)) collect_names(index, mentioned);
    }
    for (const auto& [name, where] : mentioned) {
      const auto local = context_.scope->locals.find(name);
      if (local == context_.scope->locals.end()) continue;
      if (local->second.kind == Binding::Component) context_.fail(where, Diag::LooksInside);
      if (const std::optional<std::uint32_t> loop = local->second.loop) {
        loop_indices_.emplace_back(name, index_in(*loop));
        continue;
      }
      statement_.operands.push_back(*find_value(context_, {name, where}));
      captures_.emplace_back(name, statement_.operands.back().type);
    }
    if (with_position) {
      statement_.operands.push_back(int_literal(int_type, written_.where, 0));
      captures_.emplace_back("", int_type);
    }
    if (!captures_.empty()) coupling_.captures = add_struct(context_, "captures", captures_, written_.where);
  }

  void define_address() {
    if (target_.loop)
      coupling_.address = {define("index", int_type, false, [&](const Node&) { return index_in(*target_.loop); })};
    for (const Expr& index : written_.component->indices) coupling_.address.push_back(define_index(index));
  }

  FunctionId define_index(const Expr& index) {
    const bool sees_message =
        !declared_.name.text.empty() && !is_fixed(context_, {Expr::Name, declared_.name.where, declared_.name.text});
    return define("index", int_type, sees_message, [&](const Node&) { return expect(context_, index, int_type); });
  }

  FunctionId define(const char* name, Type result, const Expr& body) {
    return define(name, result, true, [&](const Node&) { return expect(context_, body, result); });
  }

  FunctionId define(const char* name, Type result, bool sees_message,
                    const std::function<Node(const Node& message)>& body) {
    const Location where = written_.where;
    const FunctionId function = define_function(context_, owner_.around, {name, where}, [&] {
      Scope& scope = *context_.scope;
      scope.role = Role::Coupling;
      scope.body->function.result = result;
      Node message;
      if (coupling_.carried != nullptr)
        message = declare_parameter(context_, {sees_message ? declared_.name.text : "", where}, coupling_.carried);
      for (const auto& [captured, type] : captures_) {
        declare_parameter(context_, {captured, where}, type);
        if (!captured.empty()) scope.locals[captured].capturable = scope.locals[captured].is_const = true;
      }
      for (const auto& [bound, index] : loop_indices_) scope.bind(bound, {.node = index});
      return returning(body(message));
    });
    return restrict_effects(context_, function, "a coupling", ReadsNow);
  }

  Context& context_;
  ModelInstance& owner_;
  const Declaration& declared_;
  const CouplingEnd& source_;
  const CouplingEnd& target_;
  const ast::Endpoint& written_;
  Coupling coupling_;
  Node statement_;
  std::vector<std::pair<std::string, Type>> captures_;
  std::vector<std::pair<std::string, Node>> loop_indices_;
};

void warn_of_hidden_message(Context& context, const ast::Name& message, const ast::Endpoint& target) {
  std::map<std::string, Location> mentioned;
  for (const Expr& index : target.port.indices) collect_names(index, mentioned);
  if (target.component) {
    for (const Expr& index : target.component->indices) collect_names(index, mentioned);
  }
  const auto found = mentioned.find(message.text);
  if (found != mentioned.end() && is_fixed(context, {Expr::Name, message.where, message.text}))
    context.error(found->second, Diag::ConstantHidesMessage, message.text);
}

void require_dynamic(Context& context, const ast::Endpoint& target) {
  const ast::Name& name = target.component->name;
  const auto local = context.scope->locals.find(name.text);
  const bool is_variable = local != context.scope->locals.end() && local->second.kind == Binding::Component;
  const std::vector<Component>& components = context.scope->model->ir.components;
  if (is_variable ? local->second.loop.has_value() : components[find_child(context, name)].dynamic) return;
  context.fail(target.where, Diag::NotDynamic, target.action == ast::Endpoint::New ? "`new`" : "`delete`",
               is_variable ? components[local->second.node.index].name : name.text);
}

Node couple(Context& context, const Declaration& declared, const CouplingEnd& source, const ast::Endpoint& written) {
  warn_of_hidden_message(context, declared.name, written);
  if (written.action != ast::Endpoint::Send) require_dynamic(context, written);
  const CouplingEnd target = find_end(context, written, false);
  return by_model(context, source.component, [&](const ModelInstance& sender) {
    return by_model(context, target.component, [&](const ModelInstance& receiver) {
      return Joint(context, declared, source, sender, target).join(receiver);
    });
  });
}

}  // namespace

Node check_coupling(Context& context, const Declaration& declared) {
  if (!declared.name.text.empty() && declared.name.text != "_") refuse_hiding(context, declared.name);
  Node all = make_node(Op::Block, nullptr, declared.where);
  for (const ast::Endpoint& written : declared.sources) {
    const CouplingEnd source = find_end(context, written, true);
    for (const ast::Endpoint& target : declared.targets)
      attempt([&] { all.operands.push_back(couple(context, declared, source, target)); });
  }
  return all;
}

}  // namespace devsc::checking
