// The order of the checker's work. What has a written signature is queued; what has an inferred type is checked when
// it is first needed.
#include "compiler/check/checker.h"
#include "compiler/support/limits.h"

namespace devsc {

Program check(const CheckOptions& options, const std::shared_ptr<Sources>& sources, Diagnostics& diagnostics) {
  return Checker(options, sources, diagnostics).run();
}

Checker::Checker(const CheckOptions& options, const std::shared_ptr<Sources>& sources, Diagnostics& diagnostics)
    : options_(options), diagnostics_(diagnostics), modules_(load_modules(options, diagnostics)) {
  program_.sources = sources;
  program_.types = std::make_shared<TypeTable>();
}

Program Checker::run() {
  stack_top_ = static_cast<const char*>(__builtin_frame_address(0));
  apply_settings(modules_, options_, program_, diagnostics_);
  for (const Module& module : modules_) {
    const SourceFile& source = (*program_.sources)[module.file.id];
    // The standard library has its own tests, and what a model leaves unused may not suit its resolution.
    if (source.origin == Origin::StandardLibrary) continue;
    program_.files.push_back(source.name);
    for (const Declaration& declared : module.file.declarations) {
      attempt([&] { check_declaration(module, declared); });
      finish_pending();
    }
  }
  if (diagnostics_.error_count() == 0) {
    attempt([&] {
      if (const Declaration* root = find_root()) check_root(*root);
    });
    finish_pending();
  }
  program_.models.resize(models_.size());
  for (auto& [key, model] : models_) program_[model.id] = std::move(model.ir);
  check_effects(program_, obligations_, diagnostics_);
  diagnostics_.stop_if_errors();
  warn_of_slips(program_, diagnostics_);
  return std::move(program_);
}

void Checker::check_declaration(const Module& module, const Declaration& declared) {
  refuse_duplicates(declared.type_parameters);
  if (!declared.type_parameters.empty()) return;
  const Surroundings around{&module, {}, declared.is_model() ? &declared : nullptr};
  const Entered entered(scope_, around, nullptr);
  const Global global{&module, &declared};
  switch (declared.kind) {
    case Declaration::Const: constant(global, declared.where); break;
    case Declaration::Enum: enumeration(*declared.type, declared.name.text); break;
    case Declaration::Function: function_instance(around, declared, parameter_types(around, declared), {}); break;
    case Declaration::Atomic:
    case Declaration::Coupled: model_instance(global, {}, parameter_types(around, declared), {}); break;
    case Declaration::Struct: struct_type(global, {}, declared.where); break;
    default: break;
  }
}

// Last in, first out, so that endless instantiation meets the limit on depth before it can spread.
void Checker::finish_pending() {
  while (!pending_.empty()) {
    const std::function<void()> work = std::move(pending_.back());
    pending_.pop_back();
    attempt(work);
  }
}

bool Checker::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Abandon&) {
    return false;
  }
}

void Checker::once(Progress& progress, const ast::Name& name, const std::function<void()>& work) {
  if (progress == Progress::Running) fail(name.where, Diag::Circular, name.text);
  if (progress == Progress::Waiting) {
    const Override nested(nested_declarations_, nested_declarations_ + 1);
    const std::ptrdiff_t stack_used = stack_top_ - static_cast<const char*>(__builtin_frame_address(0));
    if (nested_declarations_ > limits::declaration_nesting || stack_used > std::ptrdiff_t{limits::stack_bytes / 2}) {
      diagnostics_.fatal(name.where, Diag::TooLarge,
                         "declarations depend on one another too deeply: the limit is 10,000");
    }
    progress = Progress::Running;
    progress = attempt(work) ? Progress::Done : Progress::Failed;
  }
  if (progress == Progress::Failed) throw Abandon();
}

void Checker::fail_index_count(Location where, const std::string& name, std::size_t wanted, std::size_t given) {
  fail(where, Diag::IndexCount, name, counted(wanted, "index", "indices"), given);
}

Diagnostic& Checker::with_instantiations(Diagnostic& diagnostic) {
  constexpr int shown_at_each_end = 3;
  int position = 0;
  for (const Instantiation* link = scope_->instantiation; link != nullptr; link = link->parent) {
    if (position++ < shown_at_each_end || link->depth <= shown_at_each_end) {
      diagnostic.note(link->where, fmt::format("in `{}`, which is used here", link->name));
    }
  }
  return diagnostic;
}

const Instantiation* Checker::instantiation(Location where, std::string name) {
  const Instantiation* parent = scope_->instantiation;
  if (!where.file) return parent;
  const int depth = parent == nullptr ? 1 : parent->depth + 1;
  // A level of a type may take a model, a struct and a method to reach.
  if (depth > 4 * limits::type_nesting) {
    error(where, Diag::TypeTooDeep);
    throw CompileFailure();
  }
  if (instantiations_.size() == limits::generic_instances) {
    diagnostics_.fatal(where, Diag::TooLarge, "too many instances of generics: the limit is 50,000");
  }
  constexpr std::size_t longest_name = 80;
  if (name.size() > longest_name) name = name.substr(0, longest_name - 3) + "...";
  return &instantiations_.emplace_back(Instantiation{where, std::move(name), parent, depth});
}

FunctionId Checker::reserve_function() {
  program_.functions.emplace_back();
  return FunctionId(program_.functions.size() - 1);
}

FunctionId Checker::define(const Surroundings& around, const ast::Name& name, const std::function<Node()>& code,
                           FunctionId reserved) {
  Body body{{name.text, name.where, around.model == nullptr ? ModelId() : around.model->id}};
  const Entered entered(scope_, around, &body);
  body.function.body = code();
  const FunctionId id = reserved ? reserved : reserve_function();
  program_[id] = std::move(body.function);
  return id;
}

FunctionId Checker::define_value(const Surroundings& around, const ast::Name& name, const Expr& value, Type& type,
                                 const std::function<void()>& prepare) {
  return define(around, name, [&] {
    if (prepare) prepare();
    Node result = type == nullptr ? this->value(value) : expect(value, type);
    scope_->body->function.result = type = result.type;
    return returning(std::move(result));
  });
}

FunctionId Checker::oblige(FunctionId function, std::string description, std::uint32_t allowed,
                           std::uint32_t field_limit) {
  obligations_.push_back({function, std::move(description), allowed, field_limit});
  return function;
}

}  // namespace devsc
