// Looks names up from the inside out: locals, the model or struct, the file, imports, `std` imports, built-ins.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

using Wanted = std::set<Declaration::Kind>;

Global find_global(Context& context, const ast::Name& name, const Wanted& wanted, const Module* only = nullptr);
bool names_value(Context& context, const std::string& name);
// Whether a call of this name would find something that is declared.
bool names_function(Context& context, const ast::Name& name);
const Module* alias_of(Context& context, const Expr& expr);
const Module* qualifying_module(Context& context, const ast::Type& type);
std::optional<Node> find_value(Context& context, const ast::Name& name);
Node global_constant(Context& context, const Global& global, Location where);
Node new_local(Context& context, const std::string& name, Type type, Location where, bool assignable = false);
Node declare_temporary(Context& context, Node value, std::vector<Node>& statements, bool assignable = false);
Node declare_local(Context& context, const ast::Name& name, Type type, bool assignable = false);
Node declare_parameter(Context& context, const ast::Name& name, Type type);
void refuse_hiding(Context& context, const ast::Name& name);
void refuse_private(Context& context, const ast::Name& name, Location declared);
void refuse_duplicates(Context& context, const std::vector<ast::Name>& names);

}  // namespace devsc::checking
