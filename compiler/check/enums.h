// Enums, with and without data: their types and their members.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

// One with data is a struct: its tag, which is a plain enum, and then a record for each member.
inline bool has_data(Type type) { return is(type, StructForm::Variant); }
inline bool is_enum(Type type) { return is(type, Kind::Enum) || has_data(type); }
inline Type tag_type(Type type) { return has_data(type) ? type->fields[0].type : type; }
inline Type record_type(Type type, Int member) { return type->fields[member + 1].type; }

// Of a value of either kind.
Node tag_of(Node value);

Type find_enum(Context& context, const ast::Name& name, const Module* only = nullptr);
// The enum that `Mode` or `parts.Mode` names, or null.
Type enum_named_by(Context& context, const Expr& expr);
// `around` is where the enum is written.
Type enum_type(Context& context, const Surroundings& around, const ast::Type& type, const std::string& name);

Int member_number(Context& context, Type type, const ast::Name& name);
bool member_has_data(Type type, Int member);
// `call` gives the data, if brackets are written.
Node enum_member(Context& context, Type type, const ast::Name& name, const Expr* call = nullptr);
// `.name`, whose enum is the expected type.
Node dotted_member(Context& context, const Expr& dot, Type hint, const Expr* call = nullptr);
Node enum_from_int(Context& context, Type type, const Expr& call);

}  // namespace devsc::checking
