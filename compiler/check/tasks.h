// Tasks as values: the built-ins that work on them, and the rule that they stay in their component.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// `sleep` and `this_task`, and the library's `_queue` and `_hold`.
std::optional<Node> call_task_builtin(Context& context, const Expr& call);
Node task_method(Context& context, Node task, const Expr& call);

bool holds_task(Type type);
// `holder` is what has the type, such as "a port".
void refuse_task(Context& context, Type type, Location where, const char* holder);
// A task has no text, but for that which `print` shows.
void refuse_tasks_as_text(const Program& program, Diagnostics& diagnostics);

}  // namespace devsc::checking
