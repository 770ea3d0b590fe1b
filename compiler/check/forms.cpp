#include "compiler/check/forms.h"

#include <algorithm>

#include "compiler/check/effects.h"
#include "compiler/support/diagnostics/processes.h"

namespace devsc::checking {
namespace {

constexpr const char* two_forms =
    "an atomic model has either `ta`, `output` and `internal`, or processes, which wait and emit; only the second "
    "form may emit from `init` or a handler";

bool belongs_with_ta(const Declaration& member) {
  return member.kind == Declaration::Behaviour && member.name.text != "init" && member.name.text != "external";
}

const char* instead_of(const std::string& behaviour) {
  if (behaviour == "ta") return "let a process `wait` for that time";
  if (behaviour == "output") return "let a process `emit` after its wait";
  if (behaviour == "internal") return "let a process do this after its wait";
  return "when an input meets the end of a wait, Select decides in classic DEVS, and the wait ends first in Parallel "
         "DEVS";
}

std::vector<FunctionId> handlers_of(const Model& model) {
  std::vector<FunctionId> handlers;
  if (model.external) handlers.push_back(model.external);
  for (const Port& port : model.inputs) {
    if (port.handler) handlers.push_back(port.handler);
  }
  return handlers;
}

// In a model with `ta` and no process, the `emit` is more likely the mistake than all the rest.
void refuse_early_emits(Context& context, const Function& function, const Declaration& with_ta) {
  for (const Finding& found : find_effects(context.program, function, function.body, Emits)) {
    Diagnostic& error = context.error(found.node->where, Diag::EmitBesideTa, with_ta.name.text);
    trace_effect(context.program, found, error);
    error.note(with_ta.where, fmt::format("`{}` is here", with_ta.name.text))
        .help(two_forms)
        .help("to answer at once in the first form, go to a state whose `ta` is 0");
  }
}

void refuse_lifetime_words(Context& context, const Function& function) {
  constexpr std::uint32_t of_lifetimes = Keeps | MarksRestart | ReadsElapsed | ReadsRemaining;
  for (const Finding& found : find_effects(context.program, function, function.body, of_lifetimes)) {
    Diagnostic& error = context.error(found.node->where, Diag::NoLifetime, in_words(found.effect));
    trace_effect(context.program, found, error);
    error.help(two_forms).help(found.effect == Keeps ? "leave it out: an input never disturbs a wait"
                               : found.effect == MarksRestart
                                   ? "`cancel` the process, and `start` it again"
                                   : "remember `now` in a variable, and take the difference");
  }
}

}  // namespace

void settle_form(Context& context, const ModelInstance& instance) {
  Program& program = context.program;
  Model& model = program[instance.id];
  const std::vector<Declaration>& members = instance.declaration->members;
  const auto process = std::ranges::find(members, Declaration::Process, &Declaration::kind);
  const auto with_ta = std::ranges::find_if(members, belongs_with_ta);
  std::vector<FunctionId> may_emit = handlers_of(model);
  if (model.init) may_emit.push_back(model.init);
  if (process == members.end() && with_ta != members.end()) {
    for (const FunctionId function : may_emit) refuse_early_emits(context, program[function], *with_ta);
    return;
  }
  model.process_form = process != members.end() ||
                       std::ranges::any_of(may_emit, [&](FunctionId function) { return program.has(function, Emits); });
  if (!model.process_form) return;
  for (const Declaration& member : members) {
    if (!belongs_with_ta(member)) continue;
    context.error(member.where, Diag::TwoForms, member.name.text)
        .note(process->where, "this process gives the model its form")
        .help(two_forms)
        .help(instead_of(member.name.text));
  }
  for (const FunctionId function : handlers_of(model)) refuse_lifetime_words(context, program[function]);
  for (const FunctionId function : model.processes) refuse_lifetime_words(context, program[function]);
}

}  // namespace devsc::checking
