// The patterns that bind names: an enum's member in a `match`, and what stands after `if let` or `while let`.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// The number of the member that `.name`, `Enum.name` or either with brackets stands for; nothing for other patterns.
std::optional<Int> member_pattern(Context& context, const Expr& pattern, Type type);
// Whether the pattern gives a name to a field.
bool binds_names(const Expr& pattern);

// `subject` is a local in both. The first says whether the pattern of an `if let` fits.
Node pattern_test(Context& context, const Expr& pattern, const Node& subject);
// Declares the pattern's names in the current scope, and returns the statements that give them their values.
std::vector<Node> bind_pattern(Context& context, const Expr& pattern, const Node& subject);
// After an error in the pattern or its subject, so that uses of its names add no more.
void bind_as_failed(Context& context, const Expr& pattern);

}  // namespace devsc::checking
