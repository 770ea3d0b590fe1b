#include "compiler/check/context.h"

#include "compiler/support/diagnostics/values.h"
#include "compiler/support/limits.h"

namespace devsc::checking {

bool attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Abandon&) {
    return false;
  }
}

std::optional<Diagnostic> try_out(Context& context, const std::function<void()>& work) {
  Diagnostics found(context.diagnostics.sources());
  bool finished = false;
  {
    const Override trial(context.on_trial, &found);
    finished = attempt(work);
  }
  for (const Diagnostic& each : found.all()) {
    if (each.kind->severity != Severity::Warning) return each;
  }
  if (!finished) throw Abandon();
  for (const Diagnostic& warning : found.all()) context.listener().repeat(warning);
  return {};
}

void work_out_once(Context& context, Progress& progress, const ast::Name& name, const std::function<void()>& work) {
  if (progress == Progress::Running) context.fail(name.where, Diag::Circular, name.text);
  if (progress == Progress::Waiting) {
    const Override nested(context.nested_declarations, context.nested_declarations + 1);
    const std::ptrdiff_t stack_used = context.stack_top - static_cast<const char*>(__builtin_frame_address(0));
    if (context.nested_declarations > limits::declaration_nesting ||
        stack_used > std::ptrdiff_t{limits::stack_bytes / 2}) {
      context.diagnostics.fatal(name.where, Diag::TooLarge,
                                "declarations depend on one another too deeply: the limit is 10,000");
    }
    const Override<Diagnostics*> in_earnest(context.on_trial, nullptr);
    progress = Progress::Running;
    progress = attempt(work) ? Progress::Done : Progress::Failed;
  }
  if (progress == Progress::Failed) throw Abandon();
}

void fail_index_count(Context& context, Location where, const std::string& name, std::size_t wanted,
                      std::size_t given) {
  context.fail(where, Diag::IndexCount, name, counted(wanted, "index", "indices"), given);
}

const Instantiation* note_instantiation(Context& context, Location where, std::string name) {
  const Instantiation* parent = context.scope->instantiation;
  if (!where.file) return parent;
  const int depth = parent == nullptr ? 1 : parent->depth + 1;
  // A level of a type may take a model, a struct and a method to reach.
  if (depth > 4 * limits::type_nesting) {
    context.error(where, Diag::TypeTooDeep);
    throw CompileFailure();
  }
  if (context.instantiations.size() == limits::generic_instances) {
    context.diagnostics.fatal(where, Diag::TooLarge, "too many instances of generics: the limit is 50,000");
  }
  constexpr std::size_t longest_name = 80;
  if (name.size() > longest_name) name = name.substr(0, longest_name - 3) + "...";
  return &context.instantiations.emplace_back(Instantiation{where, std::move(name), parent, depth});
}

FunctionId reserve_function(Context& context) {
  context.program.functions.emplace_back();
  return FunctionId(context.program.functions.size() - 1);
}

FunctionId define_function(Context& context, const Surroundings& around, const ast::Name& name,
                           const std::function<Node()>& code, FunctionId reserved) {
  Body body{{name.text, name.where, around.model == nullptr ? ModelId() : around.model->id}};
  const Entered entered(context, around, &body);
  body.function.body = code();
  const FunctionId id = reserved ? reserved : reserve_function(context);
  context.program[id] = std::move(body.function);
  return id;
}

FunctionId restrict_effects(Context& context, FunctionId function, std::string description, std::uint32_t allowed,
                            std::uint32_t field_limit) {
  context.obligations.push_back({function, std::move(description), allowed, field_limit});
  return function;
}

Diagnostic& Context::with_instantiations(Diagnostic& diagnostic) const {
  constexpr int shown_at_each_end = 3;
  int position = 0;
  for (const Instantiation* link = scope->instantiation; link != nullptr; link = link->parent) {
    if (position++ < shown_at_each_end || link->depth <= shown_at_each_end) {
      diagnostic.note(link->where, fmt::format("in `{}`, which is used here", link->name));
    }
  }
  return diagnostic;
}

}  // namespace devsc::checking
