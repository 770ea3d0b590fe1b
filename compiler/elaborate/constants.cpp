#include "compiler/elaborate/constants.h"

#include "compiler/ir/wire.h"
#include "compiler/support/diagnostics/elaboration.h"
#include "compiler/support/diagnostics/externs.h"

namespace devsc {

Constants::Constants(Program& program, const Network& network, Diagnostics& diagnostics)
    : program_(program),
      diagnostics_(diagnostics),
      evaluator_(program, network, *this),
      constants_(program.constants.size()),
      structs_(program.structs.size()) {}

void Constants::evaluate_all() {
  const auto attempt = [](const auto& work) {
    try {
      work();
    } catch (const AlreadyReported&) {
      return;
    }
  };
  for (std::uint32_t index = 0; index < constants_.size(); ++index) attempt([&] { constant(program_, index, {}); });
  for (const StructDefaults& defaults : program_.structs) attempt([&] { struct_zero(program_, defaults.type, {}); });
}

template <class Work>
void Constants::once(State& state, const std::string& name, Location declared, const Node& at, const Work& work) {
  if (state == State::Done) return;
  if (state == State::Running) diagnostics_.report(at.where, Diag::Circular, name);
  if (state != State::Waiting) throw AlreadyReported();
  state = State::Running;
  try {
    work();
    state = State::Done;
  } catch (const ModelError& error) {
    state = State::Failed;
    Diagnostic& reported = report_error(error, "");
    if (evaluator_.exhausted()) {
      if (declared.file) reported.note(declared, fmt::format("while finding `{}`", name));
      reported.help("if it does end, make it a `let` of the model, which is then left to the run; or `load` its value");
      throw CompileFailure();
    }
    throw AlreadyReported();
  } catch (const NotYetKnown&) {
    state = State::Failed;
    refuse_c();
    throw AlreadyReported();
  } catch (const AlreadyReported&) {
    state = State::Failed;
    throw;
  }
}

const Value& Constants::constant(const Program&, std::uint32_t index, const Node& at) {
  Constant& declared = program_.constants[index];
  once(constants_[index], declared.name, program_[declared.initialiser].where, at,
       [&] { declared.value = evaluator_.call(declared.initialiser, {}); });
  return declared.value;
}

Value Constants::struct_zero(const Program&, Type type, const Node& at) {
  if (!program_.struct_index.contains(type)) return blank(type);
  const std::uint32_t index = program_.struct_index.at(type);
  StructDefaults& defaults = program_.structs[index];
  once(structs_[index], type->name, {}, at, [&] {
    Value::Items fields;
    for (const devs::FieldInfo& field : type->fields) {
      const FunctionId initial = defaults.fields[fields.size()];
      const bool unused = type->form == StructForm::Variant && fields.size() > 1;
      Value value = initial                                   ? evaluator_.call(initial, {})
                    : is(field.type, Kind::Struct) && !unused ? struct_zero(program_, field.type, at)
                                                              : blank(field.type);
      evaluator_.spend_on(value, initial ? program_[initial].body : at);
      program_.types->set_initial(type, fields.size(), encode(field.type, value), static_cast<bool>(initial));
      fields.push_back(std::move(value));
    }
    defaults.zero = Value::of_items(std::move(fields));
  });
  return defaults.zero;
}

void Constants::prepare_defaults(Type type, const Node& at) {
  std::set<Type> seen;
  prepare_defaults(type, at, seen);
}

Diagnostic& Constants::report_error(const ModelError& error, const std::string& context) {
  const std::vector<Location> shown = error.shown_places(program_);
  Diagnostic& reported = diagnostics_.report(shown[0], Diag::Evaluation, error.what() + context);
  for (const Location caller : std::span(shown).subspan(1)) reported.note(caller, "called from here");
  return reported;
}

void Constants::warn(const Trace& trace, const std::string& text) {
  const std::vector<Location> shown = trace.shown_places(program_);
  Diagnostic& reported = diagnostics_.report(shown[0], Diag::Warned, text);
  for (const Location caller : std::span(shown).subspan(1)) reported.note(caller, "called from here");
}

void Constants::refuse_c() {
  diagnostics_.report(call_of_c_, Diag::CalledWhileCompiling)
      .help("a model's `let` may call C, unless the structure depends on it");
}

void Constants::print(InstanceId, const std::string& text) { fmt::print(stderr, "compile time:{}", text); }

}  // namespace devsc
