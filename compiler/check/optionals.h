// `T?`: `none`, `??`, `value()`, and the parts of an optional in typed code.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

inline bool is_optional(Type type) { return is(type, StructForm::Optional); }
inline Type without_optional(Type type) { return is_optional(type) ? held_by(type) : type; }
inline bool is_none(const Node& node) { return node.op == Op::Zero && is_optional(node.type); }

Node has_value(Node optional);
Node held_value(Node optional);
Node some_value(Type optional, Node value);

// `type` itself if it is optional already.
Type as_optional(Context& context, Type type, Location where);

Node check_none(Context& context, Location where, Type hint);
Node check_fallback(Context& context, const Expr& expr, Type hint);
Node optional_method(Context& context, Node optional, const Expr& call);

// For an error about a value that would have suited, had it not been optional.
void advise_on_optional(Diagnostic& diagnostic);

}  // namespace devsc::checking
