// What to say of a name that was not found: what it is instead, or what may have been meant.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

enum class Sought { Value, Constant, Function, Type, Model, Import };

[[noreturn]] void fail_unknown(Context& context, const ast::Name& name, Sought sought, const Module* only = nullptr);
[[noreturn]] void fail_reads_report(Context& context, const ast::Name& name);
std::vector<std::string> names_in_sight(Context& context, Sought sought, const Module* only);
[[noreturn]] void fail_no_member(Context& context, const std::string& whole, const char* what, const ast::Name& name,
                                 const std::vector<std::string>& candidates);

}  // namespace devsc::checking
