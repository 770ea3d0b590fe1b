// The order of the checker's work. What has a written signature is queued; what has an inferred type is checked when
// it is first needed.
#include "compiler/check/check.h"

#include <llvm/ADT/ScopeExit.h>
#include <algorithm>

#include "compiler/check/calls.h"
#include "compiler/check/captures.h"
#include "compiler/check/context.h"
#include "compiler/check/effects.h"
#include "compiler/check/enums.h"
#include "compiler/check/forms.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/match.h"
#include "compiler/check/model_arguments.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/properties.h"
#include "compiler/check/root.h"
#include "compiler/check/slips.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/check/waits.h"
#include "compiler/ir/effects.h"

namespace devsc::checking {
namespace {

void check_declaration(Context& context, const Module& module, const Declaration& declared) {
  refuse_duplicates(context, declared.type_parameters);
  if (!declared.type_parameters.empty()) return;
  const Surroundings around{&module, {}, declared.is_model() ? &declared : nullptr};
  const Entered entered(context, around, nullptr);
  const Global global{&module, &declared};
  switch (declared.kind) {
    case Declaration::Const: global_constant(context, global, declared.where); break;
    case Declaration::Enum: enum_type(context, around, *declared.type, declared.name.text); break;
    case Declaration::Function:
      function_instance(context, around, declared, parameter_types(context, around, declared), {});
      break;
    case Declaration::Atomic:
    case Declaration::Coupled:
      // One that takes a model is checked for each that it is given.
      if (std::ranges::any_of(declared.parameters,
                              [&](const auto& each) { return takes_model(context, around, each); }))
        break;
      model_instance(context, global, {}, parameter_types(context, around, declared), {});
      break;
    case Declaration::Struct: struct_type(context, global, {}, declared.where); break;
    case Declaration::Import:
    case Declaration::Setting:
    case Declaration::Let:
    case Declaration::State:
    case Declaration::Field:
    case Declaration::Report:
    case Declaration::Input:
    case Declaration::Output:
    case Declaration::Assert:
    case Declaration::Invariant:
    case Declaration::Accepting:
    case Declaration::Behaviour:
    case Declaration::Handler:
    case Declaration::Component:
    case Declaration::Coupling:
    case Declaration::If:
    case Declaration::For:
    case Declaration::Group:
    case Declaration::Process:
    case Declaration::Property:
    case Declaration::Select: break;
  }
}

// Last in, first out, so that endless instantiation meets the limit on depth before it can spread.
void finish_pending(Context& context) {
  while (!context.pending.empty()) {
    const std::function<void()> work = std::move(context.pending.back());
    context.pending.pop_back();
    attempt(work);
  }
}

// Adds the code that lowered processes call.
void add_scheduler(Context& context) {
  const std::string name = "std._scheduler";
  if (!context.options.standard_library.contains(name)) return;
  const Module& module = context.modules.emplace_back(load_hidden_module(name, context.options, context.diagnostics));
  const auto add = [&](const std::string& prefix, const Surroundings& around, const Declaration& function) {
    if (function.kind != Declaration::Function) return;
    context.program.scheduler[prefix + function.name.text] =
        function_instance(context, around, function, parameter_types(context, around, function), {});
  };
  for (const Declaration& declared : module.file.declarations) {
    attempt([&] {
      add("", {&module}, declared);
      if (declared.kind != Declaration::Struct) return;
      const Type type = struct_type(context, {&module, &declared}, {}, declared.where);
      for (const Declaration& member : declared.members)
        add(declared.name.text + ".", {.module = &module, .structure = context.struct_of.at(type)}, member);
    });
  }
  finish_pending(context);
  infer_effects(context.program);
  check_effects(context.program, context.obligations, context.diagnostics);
  context.diagnostics.stop_if_errors();
}

Program check_program(Context& context) {
  apply_settings(context.modules, context.options, context.program, context.diagnostics);
  // Models come last, so that a coupling's index can tell whether a function that it calls reads the time.
  for (const bool models : {false, true}) {
    for (const Module& module : context.modules) {
      const SourceFile& source = (*context.program.sources)[module.file.id];
      // The standard library has its own tests, and what a model leaves unused may not suit its resolution.
      if (source.origin == Origin::StandardLibrary) continue;
      if (models) context.program.files.push_back(source.name);
      for (const Declaration& declared : module.file.declarations) {
        if (declared.is_model() == models) attempt([&] { check_declaration(context, module, declared); });
        finish_pending(context);
      }
    }
  }
  if (context.diagnostics.error_count() == 0) {
    attempt([&] {
      if (const std::optional<NamedModel> root = find_root(context)) check_root(context, *root);
    });
    finish_pending(context);
    add_given_properties(context);
    finish_pending(context);
  }
  context.program.models.resize(context.models.size());
  for (auto& [key, model] : context.models) context.program[model.id] = std::move(model.ir);
  infer_effects(context.program);
  check_effects(context.program, context.obligations, context.diagnostics);
  for (const auto& [key, model] : context.models) settle_form(context, model);
  check_waits(context);
  refuse_stale_captures(context);
  refuse_tasks_as_text(context.program, context.diagnostics);
  context.diagnostics.stop_if_errors();
  if (std::ranges::any_of(context.program.models, &Model::process_form)) add_scheduler(context);
  warn_of_drawing_patterns(context);
  warn_of_slips(context.program, context.diagnostics);
  return std::move(context.program);
}

}  // namespace

}  // namespace devsc::checking

namespace devsc {

Program check(const CheckOptions& options, const std::shared_ptr<Sources>& sources, Diagnostics& diagnostics) {
  sources->disk = options.disk;
  checking::Context context{options, diagnostics, load_modules(options, diagnostics)};
  context.program.sources = sources;
  context.program.is_explored = options.is_explored;
  context.program.types = std::make_shared<TypeTable>();
  context.stack_top = static_cast<const char*>(__builtin_frame_address(0));
  const auto hand_over = llvm::make_scope_exit([&] {
    if (options.observations == nullptr) return;
    options.observations->modules = std::move(context.modules);
    options.observations->prelude = std::move(context.prelude);
  });
  return checking::check_program(context);
}

}  // namespace devsc
