#include "compiler/check/tasks.h"

#include "compiler/check/builtins.h"
#include "compiler/check/conversions.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/processes.h"

namespace devsc::checking {
namespace {

bool reaches_task(Type type, std::set<Type>& seen) {
  if (type == nullptr || is_scalar(type) || !seen.insert(type).second) return false;
  if (is(type, StructForm::Task)) return true;
  for (const devs::FieldInfo& field : type->fields) {
    if (reaches_task(field.type, seen)) return true;
  }
  return reaches_task(type->key, seen) || reaches_task(type->element, seen);
}

Node check_sleep(Context& context, const Expr& call, bool in_queue) {
  if (call.names.size() != 1 || call.names[0].text != "d")
    require_arguments(context, call, call[0].text, call.names.empty() ? 0 : 1);
  Node limit = call.names.empty() ? int_literal(time_type, call.where, time_inf) : expect(context, call[1], time_type);
  return indexed(Op::Sleep, bool_type, call.where, in_queue, std::move(limit));
}

void refuse_text_in(const Node& node, bool printed, Diagnostics& diagnostics) {
  if (node.op == Op::Str && !printed && holds_task(node[0].type)) {
    diagnostics.report(node.where, Diag::TaskAsText, node[0].type->name).help("`print` shows a task");
  }
  for (const Node& operand : node.operands) refuse_text_in(operand, node.op == Op::Print, diagnostics);
}

}  // namespace

std::optional<Node> call_task_builtin(Context& context, const Expr& call) {
  const std::string& name = call[0].text;
  const bool in_library = context.in_library(call.where.file);
  if (name == "sleep" || (in_library && name == "_queue")) return check_sleep(context, call, name == "_queue");
  if (name == "this_task") {
    require_arguments(context, call, name, 0);
    return make_node(Op::ThisTask, context.program.types->task(), call.where);
  }
  if (!in_library || name != "_hold") return {};
  require_arguments(context, call, name, 1);
  return make_node(Op::Hold, nullptr, call.where, expect(context, call[1], int_type));
}

Node task_method(Context& context, Node task, const Expr& call) {
  const ast::Name& name = call[0].names[0];
  if (name.text != "done" && name.text != "wake" && name.text != "cancel")
    fail_no_member(context, "task", "method", name, {"done", "wake", "cancel"});
  require_arguments(context, call, name.text, 0);
  if (name.text == "done") return make_node(Op::Done, bool_type, call.where, std::move(task));
  return make_node(name.text == "wake" ? Op::Wake : Op::Cancel, nullptr, call.where, std::move(task));
}

bool holds_task(Type type) {
  std::set<Type> seen;
  return reaches_task(type, seen);
}

void refuse_task(Context& context, Type type, Location where, const char* holder) {
  if (!holds_task(type)) return;
  Diagnostic& leaves = context.error(where, Diag::TaskLeavesComponent, holder);
  if (!is(type, StructForm::Task)) leaves.help(fmt::format("`{}` holds one; keep it in a `state`", type->name));
}

void refuse_tasks_as_text(const Program& program, Diagnostics& diagnostics) {
  for (const Function& function : program.functions) refuse_text_in(function.body, false, diagnostics);
}

}  // namespace devsc::checking
