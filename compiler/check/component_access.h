// Components, their members and ports, as code sees them.
#pragma once

#include <span>

#include "compiler/check/context.h"

namespace devsc::checking {

struct ComponentPath {
  Node node;  // the component, or an array's parent
  ModelInstance* model;
  std::optional<std::uint32_t> array = {};  // the declaration, in `model`
};

void require_children(Context& context, Location where);
ModelInstance& child_model(Context& context, ModelInstance& parent, std::uint32_t declaration);
std::optional<ComponentPath> component_path(Context& context, const Expr& expr, bool shape_only = false);
ComponentPath element_path(Context& context, ComponentPath array, std::span<const Expr> indices, Location where,
                           bool shape_only);
Node size_elsewhere(Context& context, const Declaration& array, Location where, const std::function<Node()>& size);
Node component_count(Context& context, const ComponentPath& array, Location where);
Node component_member(Context& context, const ComponentPath& component, const ast::Name& name);
Node report_of(Context& context, Node component, ModelInstance& model, std::uint32_t report, const ast::Name& name);
std::optional<Node> find_bag(Context& context, const Expr& expr, Op op);
void refuse_port_array(Context& context, const Expr& source);
std::optional<Node> port_method(Context& context, const Expr& call);

}  // namespace devsc::checking
