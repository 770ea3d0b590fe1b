#include "compiler/check/models.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/calls.h"
#include "compiler/check/component_access.h"
#include "compiler/check/components.h"
#include "compiler/check/context.h"
#include "compiler/check/conversions.h"
#include "compiler/check/enums.h"
#include "compiler/check/expressions.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/names.h"
#include "compiler/check/processes.h"
#include "compiler/check/properties.h"
#include "compiler/check/statements.h"
#include "compiler/check/structure.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

constexpr std::uint32_t starting = Draws | ReadsNow | ReadsTasks;
constexpr std::uint32_t transition = starting | WritesState | Impure | ChangesTasks | ReadsElapsed | Stops;
// What a model's form rules out of these is refused with the form.
constexpr std::uint32_t external = transition | ReadsRemaining | Keeps | Emits | Starts;
constexpr std::uint32_t initialising = starting | WritesState | Impure | ChangesTasks | Emits | Starts;
constexpr std::uint32_t process = external | Waits;

bool is_port(const ast::Declaration& declared) {
  return declared.kind == ast::Declaration::Input || declared.kind == ast::Declaration::Output;
}

void declare_members(Context& context, ModelInstance& model, const std::vector<Type>& parameters) {
  const Declaration& declared = *model.declaration;
  Model& ir = model.ir;
  for (const ast::Parameter& parameter : declared.parameters) {
    const Type type = parameters[ir.fields.size()];
    const bool is_function = parameter.type.kind == ast::Type::Function;
    declare_member(context, model, parameter.name, Member::Field, ir.fields.size(), nullptr);
    ir.fields.push_back({parameter.name.text, type, parameter.name.where, FieldKind::Parameter,
                         parameter.is_const || (is_function && type->fields.size == 0), is_function});
    ir.fields.back().is_model = context.model_of.contains(type);
    model.fields.push_back({nullptr, Progress::Done});
  }
  ir.parameter_count = ir.fields.size();
  const auto add_field = [&](const Declaration& member, FieldKind kind, std::string name) {
    ir.fields.push_back({std::move(name), nullptr, member.where, kind, kind == FieldKind::Constant});
    model.fields.push_back({&member});
  };
  const auto add_fields = [&](Declaration::Kind written, FieldKind kind) {
    for (const Declaration& member : declared.members) {
      if (member.kind != written) continue;
      declare_member(context, model, member.name, Member::Field, ir.fields.size(), &member);
      add_field(member, kind, member.name.text);
    }
  };
  add_fields(Declaration::Const, FieldKind::Constant);
  std::vector<ast::Name> enums;
  std::vector<ast::Name> reports;
  for (const Declaration& member : declared.members) {
    if (member.kind == Declaration::Function) declare_member(context, model, member.name, Member::Function, 0, &member);
    if (member.kind == Declaration::Process) declare_member(context, model, member.name, Member::Process, 0, &member);
    if (member.kind == Declaration::Enum) enums.push_back(member.name);
    if (member.kind == Declaration::Report) {
      reports.push_back(member.name);
      model.report_index.emplace(member.name.text, ir.reports.size());
      model.reports.push_back({&member});
      ir.reports.push_back({member.name.text, nullptr, reserve_function(context)});
    }
    if (!is_port(member)) continue;
    std::vector<Port>& ports = member.kind == Declaration::Input ? ir.inputs : ir.outputs;
    declare_member(context, model, member.name, member.kind == Declaration::Input ? Member::Input : Member::Output,
                   ports.size(), &member);
    Port& port = ports.emplace_back(Port{member.name.text, nullptr, member.where});
    if (member.type && !attempt([&] { port.type = resolve_type(context, *member.type); }))
      model.failed_ports.insert(port.name);
    if (!member.value) continue;
    port.length_field = ir.fields.size();
    add_field(member, FieldKind::Constant, member.name.text + ".len()");
  }
  refuse_duplicates(context, enums);
  refuse_duplicates(context, reports);
  add_fields(Declaration::Let, FieldKind::Let);
  ir.first_state = ir.fields.size();
  add_fields(Declaration::State, FieldKind::State);
  declare_components(context, model);
}

void check_field(Context& context, ModelInstance& model, std::uint32_t index) {
  const Declaration& declared = *model.fields[index].declaration;
  Field& field = model.ir.fields[index];
  const Entered entered(context, model.around, nullptr);
  Type type = is_port(declared) ? int_type : declared.type ? resolve_type(context, *declared.type) : nullptr;
  if (!declared.value && type == nullptr)
    context.fail(declared.where, Diag::CannotInfer, fmt::format("the type of `{}`", field.name));
  field.type = type;
  field.initialiser = define_function(context, model.around, declared.name, [&] {
    context.scope->field_limit = index;
    Node initial = !declared.value   ? make_node(Op::Zero, type, declared.where)
                   : field.is_const  ? constant_expression(context, *declared.value, type,
                                                          is_port(declared) ? "the size of a port array" : "a `const`")
                   : type == nullptr ? check_value(context, *declared.value)
                                     : expect(context, *declared.value, type);
    context.scope->body->function.result = field.type = initial.type;
    return returning(std::move(initial));
  });
  if (!is_port(declared)) context.note_type(declared.name.where, field.type);
  const bool is_state = field.kind == FieldKind::State;
  restrict_effects(context, field.initialiser,
                   is_state         ? "a state initialiser"
                   : field.is_const ? "a constant"
                                    : "a model's `let`",
                   is_state ? starting : 0, index);
}

void check_behaviour(Context& context, ModelInstance& model, const Declaration& declared) {
  struct Behaviour {
    FunctionId Model::* function;
    std::uint32_t allowed;
    Role role = Role::Code;
  };
  static const std::map<std::string, Behaviour> behaviours = {
      {"ta", {&Model::ta, starting | OpensWindow, Role::Lifetime}},
      {"init", {&Model::init, initialising}},
      {"output", {&Model::output, starting | Emits | ReadsElapsed}},
      {"internal", {&Model::internal, transition}},
      {"external", {&Model::external, external, Role::BagHandler}},
      {"confluent", {&Model::confluent, transition, Role::BagHandler}},
  };
  const std::string& word = declared.name.text;
  if (word == "confluent") model.ir.confluence = declared.body ? Confluence::Block : Confluence::ExternalFirst;
  if (!declared.body) return;
  const FunctionId function = define_function(context, model.around, declared.name, [&] {
    context.scope->role = behaviours.at(word).role;
    if (context.scope->role == Role::Lifetime) context.scope->body->function.result = time_type;
    return function_body(context, *declared.body);
  });
  model.ir.*behaviours.at(word).function =
      restrict_effects(context, function, "`" + word + "`", behaviours.at(word).allowed);
}

void check_handler(Context& context, ModelInstance& model, const Declaration& declared) {
  Port& port =
      model.ir.inputs[find_port(context, model, declared.name, false, "an output; only an input has a handler")];
  const ast::Name& index = declared.binders[0];
  const ast::Name& message = declared.binders[1];
  if (port.length_field.has_value() == index.text.empty()) {
    fail_index_count(context, declared.where, port.name, port.length_field ? 1 : 0, index.text.empty() ? 0 : 1);
  }
  if (port.type == nullptr && !message.text.empty()) context.fail(message.where, Diag::SignalValue, port.name);
  port.handler = restrict_effects(context,
                                  define_function(context, model.around, {"external " + port.name, declared.where},
                                                  [&] {
                                                    if (port.length_field) declare_local(context, index, int_type);
                                                    if (port.type != nullptr)
                                                      declare_local(context, message, port.type);
                                                    context.scope->body->function.parameter_count =
                                                        context.scope->body->function.locals.size();
                                                    return function_body(context, *declared.body);
                                                  }),
                                  "`external`", external);
}

void check_member(Context& context, ModelInstance& model, const Declaration& member) {
  Model& ir = model.ir;
  switch (member.kind) {
    case Declaration::Behaviour: check_behaviour(context, model, member); break;
    case Declaration::Handler: check_handler(context, model, member); break;
    case Declaration::Process:
      ir.processes.push_back(restrict_effects(context, check_process(context, model, member), "a process", process));
      break;
    case Declaration::Enum: enum_type(context, model.around, *member.type, member.name.text); break;
    case Declaration::Function:
      refuse_duplicates(context, member.type_parameters);
      if (member.type_parameters.empty())
        function_instance(context, model.around, member, parameter_types(context, model.around, member), {});
      break;
    case Declaration::Assert:
      ir.assertions.push_back(restrict_effects(context,
                                               define_function(context, model.around, {"assert", member.where},
                                                               [&] {
                                                                 context.scope->field_limit = ir.first_state;
                                                                 return check_statement(context, *member.body);
                                                               }),
                                               "a model's `assert`", 0, ir.first_state));
      break;
    case Declaration::Invariant:
      ir.invariants.push_back(check_condition(context, model, {"invariant", member.where}, *member.value));
      break;
    case Declaration::Accepting:
      ir.accepting.push_back(check_condition(context, model, {"accepting", member.where}, *member.value));
      break;
    case Declaration::Property: check_property(context, model, member); break;
    case Declaration::Import:
    case Declaration::Setting:
    case Declaration::Const:
    case Declaration::Let:
    case Declaration::State:
    case Declaration::Field:
    case Declaration::Report:
    case Declaration::Struct:
    case Declaration::Atomic:
    case Declaration::Coupled:
    case Declaration::Input:
    case Declaration::Output:
    case Declaration::Component:
    case Declaration::Coupling:
    case Declaration::If:
    case Declaration::For:
    case Declaration::Group:

    case Declaration::Select: break;
  }
}

void keep_tasks_inside(Context& context, const ModelInstance& model) {
  for (const auto* ports : {&model.ir.inputs, &model.ir.outputs}) {
    for (const Port& port : *ports) refuse_task(context, port.type, port.where, "a port");
  }
  for (const Field& field : model.ir.fields) {
    if (field.kind == FieldKind::Constant) refuse_task(context, field.type, field.where, "a constant");
    if (field.kind == FieldKind::Parameter && !field.is_function)
      refuse_task(context, field.type, field.where, "a model's parameter");
  }
  for (std::size_t report = 0; report < model.reports.size(); ++report)
    refuse_task(context, model.ir.reports[report].type, model.reports[report].declaration->where, "a report");
}

void check_model(Context& context, ModelInstance& model) {
  const Entered entered(context, model.around, nullptr);
  Model& ir = model.ir;
  for (std::uint32_t field = 0; field < ir.fields.size(); ++field)
    attempt([&] { field_type(context, model, field, ir.fields[field].where); });
  if (!ir.atomic) {
    attempt([&] { check_making(context, model); });
    check_wiring(context, model);
  }
  std::vector<ast::Name> behaviours;
  std::vector<ast::Name> handlers;
  for (const Declaration& member : model.declaration->members) {
    if (member.kind == Declaration::Behaviour) behaviours.push_back(member.name);
    if (member.kind == Declaration::Handler) handlers.push_back(member.name);
    attempt([&] { check_member(context, model, member); });
  }
  refuse_duplicates(context, behaviours);
  refuse_duplicates(context, handlers);
  for (std::uint32_t report = 0; report < ir.reports.size(); ++report) {
    attempt([&] {
      work_out_once(context, model.reports[report].progress, model.reports[report].declaration->name,
                    [&] { check_report(context, model, report); });
    });
  }

  keep_tasks_inside(context, model);

  const bool takes_bags = std::ranges::count(behaviours, "external", &ast::Name::text) > 0;
  if (takes_bags && !handlers.empty()) context.error(handlers[0].where, Diag::MixedHandlers);
  const bool misspelt =
      std::ranges::any_of(handlers, [&](const ast::Name& name) { return model.find(name.text) == nullptr; });
  if (!ir.atomic || takes_bags || misspelt) return;
  std::set<std::string_view> handled;
  for (const ast::Name& handler : handlers) handled.insert(handler.text);
  for (const Port& port : ir.inputs) {
    if (!handled.contains(port.name)) context.error(port.where, Diag::MissingHandler, port.name);
  }
}

}  // namespace

void declare_member(Context& context, ModelInstance& model, const ast::Name& name, Member::Kind kind, std::size_t index,
                    const Declaration* declared) {
  const auto [entry, fresh] =
      model.members.emplace(name.text, Member{kind, static_cast<std::uint32_t>(index), name.where, declared});
  if (fresh) return;
  const auto [first, second] = std::minmax(entry->second.where, name.where);
  context.error(second, Diag::Duplicate, name.text).note(first, "the first is here");
}

ModelInstance& model_instance(Context& context, const Global& global, const TypeBindings& types,
                              const std::vector<Type>& parameters, Location where) {
  const Declaration& declared = *global.declaration;
  std::vector<Type> key = types_of(types);
  key.insert(key.end(), parameters.begin(), parameters.end());
  const InstanceKey identity{&declared, nullptr, std::move(key)};
  if (const auto known = context.models.find(identity); known != context.models.end()) return known->second;

  const std::string name = generic_name(declared.name.text, types);
  const bool specialised = !types.empty() || std::ranges::any_of(parameters, [&](Type type) {
    return callable_of(context, type) != nullptr;
  });
  std::string given;
  for (const Type type : parameters) {
    if (context.model_of.contains(type)) given += (given.empty() ? "(" : ", ") + std::string(type->name);
  }
  Surroundings around{global.module, types, &declared};
  if (specialised || !given.empty())
    around.instantiation = note_instantiation(context, where, given.empty() ? name : name + given + ")");
  const ModelId id(context.models.size());
  ModelInstance& model =
      context.models
          .emplace(
              identity,
              ModelInstance{&declared, around, id, {name, declared.where, declared.kind == Declaration::Atomic, id}})
          .first->second;
  model.around.model = &model;
  const Entered entered(context, model.around, nullptr);
  const Override<Diagnostics*> in_earnest(context.on_trial, nullptr);
  declare_members(context, model, parameters);
  context.pending.emplace_back([&context, &model, around, parameters] {
    if (around.instantiation == nullptr) check_defaults(context, around, *model.declaration, parameters);
    check_model(context, model);
  });
  return model;
}

Type field_type(Context& context, ModelInstance& model, std::uint32_t index, Location where) {
  const Field& field = model.ir.fields[index];
  // A written type stands even if the initialiser is wrong.
  if (!attempt([&] {
        work_out_once(context, model.fields[index].progress, {field.name, where},
                      [&] { check_field(context, model, index); });
      }) &&
      field.type == nullptr) {
    throw Abandon();
  }
  return field.type;
}

Node own_field(Context& context, std::uint32_t index, Location where) {
  if (index >= context.scope->field_limit)
    context.fail(where, Diag::UsedBeforeItsTurn, context.scope->model->ir.fields[index].name);
  return indexed(Op::Field, field_type(context, *context.scope->model, index, where), where, index);
}

Node port_length(Context& context, const Member& port, Location where) {
  const Model& ir = context.scope->model->ir;
  const std::uint32_t field = *(port.kind == Member::Input ? ir.inputs : ir.outputs)[port.index].length_field;
  if (field < context.scope->field_limit) return own_field(context, field, where);
  // A `const` gets its value before the ports do, so it works the size out for itself.
  return size_elsewhere(context, *port.declaration, where,
                        [&] { return expect(context, *port.declaration->value, int_type); });
}

std::uint32_t find_port(Context& context, const ModelInstance& model, const ast::Name& name, bool output,
                        const char* wrong_way) {
  const Member* member = model.find(name.text);
  if (member != nullptr && member->kind == (output ? Member::Input : Member::Output)) {
    context.fail(name.where, Diag::WrongDirection, name.text, wrong_way);
  }
  if (member == nullptr || member->kind != (output ? Member::Output : Member::Input)) {
    std::vector<std::string> names;
    for (const Port& port : output ? model.ir.outputs : model.ir.inputs) names.push_back(port.name);
    fail_no_member(context, model.ir.name, output ? "output port" : "input port", name, names);
  }
  context.note_reference(name.where, member->where);
  refuse_private(context, name, member->where);
  if (model.failed_ports.contains(name.text)) throw Abandon();
  return member->index;
}

void check_report(Context& context, ModelInstance& model, std::uint32_t index) {
  const Declaration& declared = *model.reports[index].declaration;
  Report& report = model.ir.reports[index];
  const Member* namesake = model.find(report.name);
  const bool names_field = namesake != nullptr && namesake->kind == Member::Field;
  const FunctionId function = define_function(
      context, model.around, declared.name,
      [&] {
        context.scope->role = Role::Report;
        context.scope->report_limit = index;
        if (!declared.value && !names_field) {
          context.error(declared.where, Diag::UnknownName, "state variable or parameter", report.name)
              .help(fmt::format("give the report a value, as in `report {} = ...;`", report.name));
          throw Abandon();
        }
        const FieldKind kind = names_field ? model.ir.fields[namesake->index].kind : FieldKind::Let;
        // The library may wrap a variable's own report, to warn when it has nothing to go on.
        const bool may_wrap = context.in_library(declared.where.file);
        if (declared.value && !may_wrap && (kind == FieldKind::State || kind == FieldKind::Parameter)) {
          context.error(declared.where, Diag::Duplicate, report.name)
              .help(fmt::format("`report {};` reports the variable itself; anything else needs another name",
                                report.name));
        }
        const Expr itself{Expr::Name, declared.where, report.name};
        const Expr& written = declared.value ? *declared.value : itself;
        Node result = declared.type ? expect(context, written, resolve_type(context, *declared.type))
                                    : check_value(context, written);
        context.scope->body->function.result = report.type = result.type;
        return returning(std::move(result));
      },
      report.function);
  context.note_type(declared.name.where, report.type);
  restrict_effects(context, function, "a report", ReadsNow | own_tasks(model));
}

}  // namespace devsc::checking
