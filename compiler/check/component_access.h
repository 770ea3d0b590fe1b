// Components, their members and ports, as code sees them.
#pragma once

#include <span>

#include "compiler/check/context.h"

namespace devsc::checking {

struct ComponentPath {
  Node node;                           // the component, or an array's parent
  std::vector<ModelInstance*> models;  // that it may be of
  std::optional<ast::Name> array = {};
};

void require_children(Context& context, Location where);
// Those of all the declarations that have this one's name.
std::vector<ModelInstance*> child_models(Context& context, ModelInstance& parent, std::uint32_t declaration);
// Checks something for each model that a component may be of, and gives the code that picks among them. An error for
// only some of the models is left to elaboration, which knows what the component is.
Node by_model(Context& context, const ComponentPath& component, const std::function<Node(ModelInstance&)>& check);
std::optional<ComponentPath> component_path(Context& context, const Expr& expr, bool shape_only = false);
ComponentPath element_path(Context& context, const ComponentPath& array, std::span<const Expr> indices, Location where,
                           bool shape_only);
ComponentPath element_at(Context& context, const ComponentPath& array, const Node& position, Location where);
Node size_elsewhere(Context& context, const Declaration& array, Location where, const std::function<Node()>& size);
Node component_count(Context& context, const ComponentPath& array, Location where);
// `len()` and `contains(index)`
Node array_method(Context& context, const ComponentPath& array, const Expr& call);
Node component_member(Context& context, const ComponentPath& component, const ast::Name& name);
Node report_of(Context& context, Node component, ModelInstance& model, std::uint32_t report, const ast::Name& name);
std::optional<Node> find_bag(Context& context, const Expr& expr, Op op);
void refuse_port_array(Context& context, const Expr& source);
std::optional<Node> port_method(Context& context, const Expr& call);

}  // namespace devsc::checking
