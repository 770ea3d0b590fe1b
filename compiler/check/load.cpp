#include "compiler/check/load.h"

#include <algorithm>
#include <filesystem>

#include "compiler/check/builtins.h"
#include "compiler/check/context.h"
#include "compiler/check/tasks.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {

// The data becomes a constant of its own, so that it is read once, at compile time.
Node check_load(Context& context, const Expr& expr, Type hint) {
  require_arguments(context, expr, "load", 1);
  if (expr[1].kind != Expr::String)
    context.fail(expr[1].where, Diag::Misplaced, "`load` takes its file's path as a string in quotes");
  if (hint == nullptr) context.fail(expr.where, Diag::CannotInfer, "what this file holds");
  refuse_task(context, hint, expr.where, "a file");
  const SourceFile& source = (*context.program.sources)[expr.where.file];
  const std::string path = source.origin == Origin::Disk
                               ? (std::filesystem::path(source.name).parent_path() / expr[1].text).string()
                               : expr[1].text;
  if (std::ranges::count(context.program.files, path) == 0) context.program.files.push_back(path);
  const auto [entry, fresh] = context.loads.try_emplace({path, hint}, context.program.constants.size());
  if (fresh) {
    const FunctionId reader = define_function(context, {context.scope->module}, {"load", expr.where}, [&] {
      context.scope->body->function.result = hint;
      return returning({.op = Op::Load, .type = hint, .where = expr.where, .value = Value::of_string(path)});
    });
    context.program.constants.push_back({path, hint, reader});
  }
  return indexed(Op::Constant, hint, expr.where, entry->second);
}

}  // namespace devsc::checking
