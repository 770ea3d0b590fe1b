// Resolves types as written, and makes each instance of a struct.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

Type resolve_type_in(Context& context, const Surroundings& around, const ast::Type& type);
Type resolve_type(Context& context, const ast::Type& type);
// What a type parameter of this name stands for, or null.
Type bound_type(Context& context, const std::string& name);
std::vector<std::string> field_names(Type type);
void note_depth(Context& context, Type type, const std::vector<Type>& arguments, Location where);
Type list_of(Context& context, Type element, Location where);
Type optional_of(Context& context, Type held, Location where);
Type map_of(Context& context, Type key, Type value, Location where);
void require_ordered(Context& context, Type type, Location where);
TypeBindings type_arguments(Context& context, const Declaration& generic, const ast::Type& written);
std::string generic_name(const std::string& name, const TypeBindings& types);
Type struct_type(Context& context, const Global& global, const TypeBindings& types, Location where);
// The struct of an enum's member that has data.
Type member_record(Context& context, const Surroundings& around, const Declaration& data, const std::string& name);
void register_struct(Context& context, Type type, Location where);
Type add_struct(Context& context, const std::string& name, const std::vector<std::pair<std::string, Type>>& fields,
                Location where);

}  // namespace devsc::checking
