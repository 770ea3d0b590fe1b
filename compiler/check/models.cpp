// The instances of models: their members, fields, reports and transitions.
#include <algorithm>

#include "compiler/check/checker.h"

namespace devsc {

using Member = ModelInstance::Member;

namespace {

constexpr std::uint32_t starting = Draws | ReadsNow;
constexpr std::uint32_t transition = starting | WritesState | ReadsElapsed | Stops;
constexpr std::uint32_t external = transition | ReadsRemaining | Keeps;

bool is_port(const ast::Declaration& declared) {
  return declared.kind == ast::Declaration::Input || declared.kind == ast::Declaration::Output;
}

}  // namespace

ModelInstance& Checker::model_instance(const Global& global, const TypeBindings& types,
                                       const std::vector<Type>& parameters, Location where) {
  const Declaration& declared = *global.declaration;
  std::vector<Type> key = types_of(types);
  key.insert(key.end(), parameters.begin(), parameters.end());
  const InstanceKey identity{&declared, nullptr, std::move(key)};
  if (const auto known = models_.find(identity); known != models_.end()) return known->second;

  const std::string name = generic_name(declared.name.text, types);
  const bool specialised =
      !types.empty() || std::ranges::any_of(parameters, [&](Type type) { return closure_of(type) != nullptr; });
  const Surroundings around{global.module, types,   &declared,
                            nullptr,       nullptr, specialised ? instantiation(where, name) : nullptr};
  const ModelId id(models_.size());
  ModelInstance& model =
      models_
          .emplace(identity,
                   ModelInstance{&declared, around, id, {name, declared.where, declared.kind == Declaration::Atomic}})
          .first->second;
  model.around.model = &model;
  const Entered entered(scope_, model.around, nullptr);
  declare_members(model, parameters);
  pending_.emplace_back([this, &model, around, parameters] {
    if (around.instantiation == nullptr) check_defaults(around, *model.declaration, parameters);
    check_model(model);
  });
  return model;
}

void Checker::declare_member(ModelInstance& model, const ast::Name& name, Member::Kind kind, std::size_t index,
                             const Declaration* declared) {
  const auto [entry, fresh] =
      model.members.emplace(name.text, Member{kind, static_cast<std::uint32_t>(index), name.where, declared});
  if (fresh) return;
  const auto [first, second] = std::minmax(entry->second.where, name.where);
  error(second, Diag::Duplicate, name.text).note(first, "the first is here");
}

void Checker::declare_members(ModelInstance& model, const std::vector<Type>& parameters) {
  const Declaration& declared = *model.declaration;
  Model& ir = model.ir;
  for (const ast::Parameter& parameter : declared.parameters) {
    const Type type = parameters[ir.fields.size()];
    const bool is_function = parameter.type.kind == ast::Type::Function;
    declare_member(model, parameter.name, Member::Field, ir.fields.size(), nullptr);
    ir.fields.push_back({parameter.name.text, type, parameter.name.where, FieldKind::Parameter,
                         parameter.is_const || (is_function && type->fields.size == 0), is_function});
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
      declare_member(model, member.name, Member::Field, ir.fields.size(), &member);
      add_field(member, kind, member.name.text);
    }
  };
  add_fields(Declaration::Const, FieldKind::Constant);
  std::vector<ast::Name> enums;
  std::vector<ast::Name> reports;
  for (const Declaration& member : declared.members) {
    if (member.kind == Declaration::Function) declare_member(model, member.name, Member::Function, 0, &member);
    if (member.kind == Declaration::Enum) enums.push_back(member.name);
    if (member.kind == Declaration::Report) {
      reports.push_back(member.name);
      model.report_index.emplace(member.name.text, ir.reports.size());
      model.reports.push_back({&member});
      ir.reports.push_back({member.name.text, nullptr, reserve_function()});
    }
    if (!is_port(member)) continue;
    std::vector<Port>& ports = member.kind == Declaration::Input ? ir.inputs : ir.outputs;
    declare_member(model, member.name, member.kind == Declaration::Input ? Member::Input : Member::Output, ports.size(),
                   &member);
    Port& port = ports.emplace_back(Port{member.name.text, nullptr, member.where});
    if (member.type && !attempt([&] { port.type = resolve(*member.type); })) model.failed_ports.insert(port.name);
    if (!member.value) continue;
    port.length_field = ir.fields.size();
    add_field(member, FieldKind::Constant, member.name.text + ".len()");
  }
  refuse_duplicates(enums);
  refuse_duplicates(reports);
  add_fields(Declaration::Let, FieldKind::Let);
  ir.first_state = ir.fields.size();
  add_fields(Declaration::State, FieldKind::State);
  declare_components(model, declared, false, false);
}

void Checker::declare_components(ModelInstance& model, const Declaration& group, bool conditional, bool looped) {
  for (const Declaration& member : group.members) {
    declare_components(model, member, true, looped || member.kind == Declaration::For);
    if (member.kind != Declaration::Component) continue;
    if (looped)
      error(member.where, Diag::Misplaced,
            "a component cannot stand inside a `for`; declare an array, as in `component desk[i in 0..n]`");
    if (member.name.text == "any")
      error(member.where, Diag::Misplaced, "a component cannot be called `any`, which `select any;` needs");
    declare_member(model, member.name, Member::Component, model.children.size(), &member);
    model.children.push_back({&member, conditional});
    model.ir.components.push_back(
        {member.name.text, member.where, {}, static_cast<std::uint32_t>(member.exprs.size())});
  }
}

void Checker::check_field(ModelInstance& model, std::uint32_t index) {
  const Declaration& declared = *model.fields[index].declaration;
  Field& field = model.ir.fields[index];
  const Entered entered(scope_, model.around, nullptr);
  Type type = is_port(declared) ? int_type : declared.type ? resolve(*declared.type) : nullptr;
  if (!declared.value && type == nullptr)
    fail(declared.where, Diag::CannotInfer, fmt::format("the type of `{}`", field.name));
  field.type = type;
  field.initialiser = define(model.around, declared.name, [&] {
    scope_->field_limit = index;
    Node initial = !declared.value   ? make(Op::Zero, type, declared.where)
                   : field.is_const  ? constant_expression(*declared.value, type,
                                                          is_port(declared) ? "the size of a port array" : "a `const`")
                   : type == nullptr ? value(*declared.value)
                                     : expect(*declared.value, type);
    scope_->body->function.result = field.type = initial.type;
    return returning(std::move(initial));
  });
  const bool is_state = field.kind == FieldKind::State;
  oblige(field.initialiser,
         is_state         ? "a state initialiser"
         : field.is_const ? "a constant"
                          : "a model's `let`",
         is_state ? starting : 0, index);
}

Type Checker::field_type(ModelInstance& model, std::uint32_t index, Location where) {
  const Field& field = model.ir.fields[index];
  // A written type stands even if the initialiser is wrong.
  if (!attempt([&] { once(model.fields[index].progress, {field.name, where}, [&] { check_field(model, index); }); }) &&
      field.type == nullptr) {
    throw Abandon();
  }
  return field.type;
}

Node Checker::own_field(std::uint32_t index, Location where) {
  if (index >= scope_->field_limit) fail(where, Diag::UsedBeforeItsTurn, scope_->model->ir.fields[index].name);
  return indexed(Op::Field, field_type(*scope_->model, index, where), where, index);
}

Node Checker::port_length(const Member& port, Location where) {
  const Model& ir = scope_->model->ir;
  const std::uint32_t field = *(port.kind == Member::Input ? ir.inputs : ir.outputs)[port.index].length_field;
  if (field < scope_->field_limit) return own_field(field, where);
  // A `const` gets its value before the ports do, so it works the size out for itself.
  return size_elsewhere(*port.declaration, where, [&] { return expect(*port.declaration->value, int_type); });
}

std::uint32_t Checker::find_port(const ModelInstance& model, const ast::Name& name, bool output,
                                 const char* wrong_way) {
  const Member* member = model.find(name.text);
  if (member != nullptr && member->kind == (output ? Member::Input : Member::Output)) {
    fail(name.where, Diag::WrongDirection, name.text, wrong_way);
  }
  if (member == nullptr || member->kind != (output ? Member::Output : Member::Input)) {
    std::vector<std::string> names;
    for (const Port& port : output ? model.ir.outputs : model.ir.inputs) names.push_back(port.name);
    fail_no_member(model.ir.name, output ? "output port" : "input port", name, names);
  }
  refuse_private(name, member->where);
  if (model.failed_ports.contains(name.text)) throw Abandon();
  return member->index;
}

void Checker::check_report(ModelInstance& model, std::uint32_t index) {
  const Declaration& declared = *model.reports[index].declaration;
  Report& report = model.ir.reports[index];
  const Member* namesake = model.find(report.name);
  const bool names_field = namesake != nullptr && namesake->kind == Member::Field;
  const FunctionId function = define(
      model.around, declared.name,
      [&] {
        scope_->sees_children = scope_->sees_descendants = true;
        scope_->report_limit = index;
        if (!declared.value && !names_field) {
          error(declared.where, Diag::UnknownName, "state variable or parameter", report.name)
              .help(fmt::format("give the report a value, as in `report {} = ...;`", report.name));
          throw Abandon();
        }
        const FieldKind kind = names_field ? model.ir.fields[namesake->index].kind : FieldKind::Let;
        if (declared.value && (kind == FieldKind::State || kind == FieldKind::Parameter)) {
          error(declared.where, Diag::Duplicate, report.name)
              .help(fmt::format("`report {};` reports the variable itself; anything else needs another name",
                                report.name));
        }
        const Expr itself{Expr::Name, declared.where, report.name};
        const Expr& written = declared.value ? *declared.value : itself;
        Node result = declared.type ? expect(written, resolve(*declared.type)) : value(written);
        scope_->body->function.result = report.type = result.type;
        return returning(std::move(result));
      },
      report.function);
  oblige(function, "a report", ReadsNow);
}

void Checker::check_behaviour(ModelInstance& model, const Declaration& declared) {
  struct Behaviour {
    FunctionId Model::* function;
    std::uint32_t allowed;
  };
  static const std::map<std::string, Behaviour> behaviours = {
      {"ta", {&Model::ta, starting | OpensWindow}},
      {"init", {&Model::init, starting | WritesState}},
      {"output", {&Model::output, starting | Emits | ReadsElapsed}},
      {"internal", {&Model::internal, transition}},
      {"external", {&Model::external, external}},
      {"confluent", {&Model::confluent, transition}},
  };
  const std::string& word = declared.name.text;
  if (word == "confluent") model.ir.confluence = declared.body ? Confluence::Block : Confluence::ExternalFirst;
  if (!declared.body) return;
  const FunctionId function = define(model.around, declared.name, [&] {
    scope_->sees_bags = word == "external" || word == "confluent";
    scope_->is_lifetime = word == "ta";
    if (scope_->is_lifetime) scope_->body->function.result = time_type;
    return function_body(*declared.body);
  });
  model.ir.*behaviours.at(word).function = oblige(function, "`" + word + "`", behaviours.at(word).allowed);
}

void Checker::check_handler(ModelInstance& model, const Declaration& declared) {
  Port& port = model.ir.inputs[find_port(model, declared.name, false, "an output; only an input has a handler")];
  const ast::Name& index = declared.binders[0];
  const ast::Name& message = declared.binders[1];
  if (port.length_field.has_value() == index.text.empty()) {
    fail_index_count(declared.where, port.name, port.length_field ? 1 : 0, index.text.empty() ? 0 : 1);
  }
  if (port.type == nullptr && !message.text.empty()) fail(message.where, Diag::SignalValue, port.name);
  port.handler = oblige(define(model.around, {"external " + port.name, declared.where},
                               [&] {
                                 if (port.length_field) declare_local(index, int_type);
                                 if (port.type != nullptr) declare_local(message, port.type);
                                 scope_->body->function.parameter_count = scope_->body->function.locals.size();
                                 return function_body(*declared.body);
                               }),
                        "`external`", external);
}

void Checker::check_member(ModelInstance& model, const Declaration& member) {
  Model& ir = model.ir;
  switch (member.kind) {
    case Declaration::Behaviour: check_behaviour(model, member); break;
    case Declaration::Handler: check_handler(model, member); break;
    case Declaration::Enum: enumeration(*member.type, member.name.text); break;
    case Declaration::Function:
      refuse_duplicates(member.type_parameters);
      if (member.type_parameters.empty())
        function_instance(model.around, member, parameter_types(model.around, member), {});
      break;
    case Declaration::Assert:
      ir.assertions.push_back(oblige(define(model.around, {"assert", member.where},
                                            [&] {
                                              scope_->field_limit = ir.first_state;
                                              return statement(*member.body);
                                            }),
                                     "a model's `assert`", 0, ir.first_state));
      break;
    case Declaration::Invariant:
    case Declaration::Accepting: {
      const std::string word = member.kind == Declaration::Invariant ? "invariant" : "accepting";
      Type type = bool_type;
      const FunctionId holds = define_value(model.around, {word, member.where}, *member.value, type,
                                            [&] { scope_->sees_children = scope_->sees_descendants = true; });
      (member.kind == Declaration::Invariant ? ir.invariants : ir.accepting).push_back(oblige(holds, "`" + word + "`"));
      break;
    }
    default: break;
  }
}

void Checker::check_model(ModelInstance& model) {
  const Entered entered(scope_, model.around, nullptr);
  Model& ir = model.ir;
  for (std::uint32_t field = 0; field < ir.fields.size(); ++field)
    attempt([&] { field_type(model, field, ir.fields[field].where); });
  if (!ir.atomic) {
    attempt([&] { check_making(model); });
    check_wiring(model);
  }
  std::vector<ast::Name> behaviours;
  std::vector<ast::Name> handlers;
  for (const Declaration& member : model.declaration->members) {
    if (member.kind == Declaration::Behaviour) behaviours.push_back(member.name);
    if (member.kind == Declaration::Handler) handlers.push_back(member.name);
    attempt([&] { check_member(model, member); });
  }
  refuse_duplicates(behaviours);
  refuse_duplicates(handlers);
  for (std::uint32_t report = 0; report < ir.reports.size(); ++report) {
    attempt([&] {
      once(model.reports[report].progress, model.reports[report].declaration->name,
           [&] { check_report(model, report); });
    });
  }

  const bool takes_bags = std::ranges::count(behaviours, "external", &ast::Name::text) > 0;
  if (takes_bags && !handlers.empty()) error(handlers[0].where, Diag::MixedHandlers);
  const bool misspelt =
      std::ranges::any_of(handlers, [&](const ast::Name& name) { return model.find(name.text) == nullptr; });
  if (!ir.atomic || takes_bags || misspelt) return;
  std::set<std::string_view> handled;
  for (const ast::Name& handler : handlers) handled.insert(handler.text);
  for (const Port& port : ir.inputs) {
    if (!handled.contains(port.name)) error(port.where, Diag::MissingHandler, port.name);
  }
}

}  // namespace devsc
