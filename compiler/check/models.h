// The instances of models: their members, fields, reports and transitions.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

void declare_member(Context& context, ModelInstance& model, const ast::Name& name, Member::Kind kind, std::size_t index,
                    const Declaration* declared);
ModelInstance& model_instance(Context& context, const Global& global, const TypeBindings& types,
                              const std::vector<Type>& parameters, Location where);
Type field_type(Context& context, ModelInstance& model, std::uint32_t index, Location where);
Node own_field(Context& context, std::uint32_t index, Location where);
Node port_length(Context& context, const ModelInstance::Member& port, Location where);
std::uint32_t find_port(Context& context, const ModelInstance& model, const ast::Name& name, bool output,
                        const char* wrong_way);
void check_report(Context& context, ModelInstance& model, std::uint32_t index);

}  // namespace devsc::checking
