// `component` declarations: their names, and the code that makes what they declare.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

void declare_components(Context& context, ModelInstance& model);
Node make_component(Context& context, const Declaration& declared);
// The function that makes an element of a dynamic array of the present model. It takes the index and, unless that is
// null, a struct `given`, whose fields replace the arguments of their names.
FunctionId define_maker(Context& context, std::uint32_t declaration, Type given);
std::pair<Node, Node> dimension_bounds(Context& context, const Declaration& component, std::size_t dimension);

}  // namespace devsc::checking
