#include "compiler/check/processes.h"

#include "compiler/check/arguments.h"
#include "compiler/check/calls.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/names.h"
#include "compiler/check/statements.h"
#include "compiler/check/types.h"
#include "compiler/check/unknown_names.h"
#include "compiler/support/diagnostics/processes.h"
#include "compiler/support/diagnostics/values.h"
#include "compiler/support/limits.h"

namespace devsc::checking {
namespace {

// A process outlives the call that starts it, and so the locals that a lambda would read.
void refuse_function_parameters(Context& context, const Declaration& process) {
  for (const ast::Parameter& parameter : process.parameters) {
    if (parameter.type.kind == ast::Type::Function) context.fail(parameter.name.where, Diag::ProcessTakesFunction);
  }
}

[[noreturn]] void fail_no_process(Context& context, const ast::Name& name) {
  const ModelInstance* model = context.scope->model;
  if (model == nullptr || !model->ir.atomic) context.fail(name.where, Diag::StartOutsideModel);
  if (names_function(context, name)) {
    context.error(name.where, Diag::NotAProcess, name.text)
        .help(fmt::format("call it without `start`, or declare `process {}(...)` in the model", name.text));
    throw Abandon();
  }
  std::vector<std::string> processes;
  for (const auto& [other, member] : model->members) {
    if (member.kind == Member::Process) processes.push_back(other);
  }
  fail_no_member(context, model->ir.name, "process", name, processes);
}

// `wait` and `after` take a time, and `wait until` and `when` a condition. `otherwise` is the advice for a mix-up.
Node time_or_condition(Context& context, const Expr& expr, Type type, const char* otherwise) {
  Node node = check_value(context, expr, type);
  if (node.type != (type == time_type ? bool_type : time_type)) return convert(context, std::move(node), type);
  context.error(expr.where, Diag::TypeMismatch, type->name, node.type->name).help(otherwise);
  throw Abandon();
}

Node check_arm(Context& context, const Statement& arm) {
  const bool timed = arm.kind == Statement::After;
  Node trigger = int_literal(timed ? time_type : bool_type, arm.where, 0);
  // The body is worth checking even if this is wrong.
  attempt([&] {
    trigger = timed ? time_or_condition(context, arm.exprs[0], time_type, "an arm for a condition begins with `when`")
                    : time_or_condition(context, arm.exprs[0], bool_type, "an arm for a time begins with `after`");
  });
  return make_node(timed ? Op::After : Op::When, nullptr, arm.where, std::move(trigger),
                   check_block(context, arm.body[0]));
}

}  // namespace

FunctionId check_process(Context& context, ModelInstance& model, const Declaration& declared) {
  refuse_function_parameters(context, declared);
  if (context.program.types->process_name(declared.name.text) >= limits::process_names)
    context.fail(declared.name.where, Diag::TooLarge, "too many processes have different names: the limit is 4,095");
  const std::vector<Type> parameters = parameter_types(context, model.around, declared);
  return function_instance(context, model.around, declared, parameters, {});
}

Node check_start(Context& context, const Expr& expr) {
  const ast::Name name = name_of(expr[0]);
  const ModelInstance* model = context.scope->model;
  const Member* member = model == nullptr ? nullptr : model->find(name.text);
  if (member == nullptr || member->kind != Member::Process) fail_no_process(context, name);
  const Declaration& declared = *member->declaration;
  refuse_function_parameters(context, declared);
  Callee callee{name.text, model->around, &declared.parameters};
  Arguments bound = bind_arguments(context, callee, expr, nullptr);
  const FunctionId process = function_instance(context, model->around, declared, types_of(bound.values), expr.where);
  return value_after(std::move(bound.prelude),
                     {Op::Start, context.program.types->task(), expr.where, process.index(), std::move(bound.values)});
}

Node check_wait(Context& context, const Statement& written) {
  if (written.exprs.size() > 1 && names_function(context, name_of(written.exprs[1][0])))
    return check_expression(context, written.exprs[1], nullptr);
  allow_windows(context, written.exprs[0]);
  return make_node(Op::Wait, nullptr, written.where,
                   time_or_condition(context, written.exprs[0], time_type, "for a condition, write `wait until`"));
}

Node check_wait_until(Context& context, const Statement& written) {
  return make_node(
      Op::WaitUntil, nullptr, written.where,
      time_or_condition(context, written.exprs[0], bool_type, "for the moment `t`, write `wait t - now;`"));
}

Node check_try(Context& context, const Statement& written) {
  Node node = make_node(Op::Try, nullptr, written.where, check_block(context, written.body[0]));
  for (std::size_t arm = 1; arm < written.body.size(); ++arm)
    node.operands.push_back(check_arm(context, written.body[arm]));
  return node;
}

Node check_defer(Context& context, const Statement& written) {
  const Override deferred(context.scope->in_defer, true);
  const Override loops_outside(context.scope->loop_depth, 0);
  return make_node(Op::Defer, nullptr, written.where, check_block(context, written.body[0]));
}

}  // namespace devsc::checking
