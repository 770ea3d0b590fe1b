#include "compiler/check/load.h"

#include <algorithm>
#include <filesystem>

#include "compiler/check/context.h"
#include "compiler/check/expressions.h"
#include "compiler/check/tasks.h"
#include "compiler/check/types.h"
#include "compiler/support/diagnostics/files.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

void check_labels(Context& context, const Expr& call) {
  if (call.names.empty()) context.fail(call.where, Diag::LoadArguments);
  if (call[1].kind != Expr::String || !call.names[0].text.empty()) context.fail(call[1].where, Diag::LoadArguments);
  for (auto label = call.names.begin() + 1; label != call.names.end(); ++label) {
    if (label->text != "columns" && label->text != "units")
      context.fail(call[1 + (label - call.names.begin())].where, Diag::LoadArguments);
    if (std::ranges::count(call.names.begin(), label, label->text, &ast::Name::text) > 0)
      context.fail(label->where, Diag::ArgumentTwice, label->text);
  }
}

Node add_constant(Context& context, const std::string& name, Type type, FunctionId initialiser, Location where) {
  context.program.constants.push_back({name, type, initialiser});
  return indexed(Op::Constant, type, where, context.program.constants.size() - 1);
}

// Each option becomes a constant, a map from fields to their headers or to their units.
std::vector<Node> check_options(Context& context, const Expr& call) {
  std::vector<Node> options;
  for (std::size_t at = 1; at < call.names.size(); ++at) {
    const ast::Name& label = call.names[at];
    Type type = map_of(context, string_type, label.text == "columns" ? string_type : time_type, label.where);
    const FunctionId value = define_value(context, {context.scope->module}, label, call[1 + at], type);
    options.push_back(
        add_constant(context, label.text, type, restrict_effects(context, value, "an option of `load`"), label.where));
  }
  return options;
}

}  // namespace

// The data becomes a constant of its own, so that it is read once, at compile time.
Node check_load(Context& context, const Expr& expr, Type hint) {
  check_labels(context, expr);
  if (hint == nullptr) context.fail(expr.where, Diag::CannotInfer, "what this file holds");
  refuse_task(context, hint, expr.where, "a file");
  const SourceFile& source = (*context.program.sources)[expr.where.file];
  const std::string path = source.origin == Origin::Disk
                               ? (std::filesystem::path(source.name).parent_path() / expr[1].text).string()
                               : expr[1].text;
  if (std::ranges::count(context.program.files, path) == 0) context.program.files.push_back(path);
  // Only calls without options can share what they read.
  const std::pair key(expr.names.size() == 1 ? path : context.program.sources->position(expr.where), hint);
  if (const auto known = context.loads.find(key); known != context.loads.end())
    return indexed(Op::Constant, hint, expr.where, known->second);

  const Node load{.op = Op::Load,
                  .type = hint,
                  .where = expr.where,
                  .operands = check_options(context, expr),
                  .value = Value::of_string(path)};
  const FunctionId reader = define_function(context, {context.scope->module}, {"load", expr.where}, [&] {
    context.scope->body->function.result = hint;
    return returning(load);
  });
  Node data = add_constant(context, path, hint, reader, expr.where);
  context.loads.emplace(key, data.index);
  return data;
}

}  // namespace devsc::checking
