// Binds a call's arguments to the parameters of a function, a struct or a model.
#pragma once

#include "compiler/check/context.h"

namespace devsc::checking {

struct Callee {
  std::string name;
  Surroundings around;
  const std::vector<ast::Parameter>* parameters;
  const std::vector<ast::Name>* type_parameters = nullptr;  // those to infer
  const ast::Type* result = nullptr;
  bool is_model = false;
  // What stands for a parameter that has neither an argument nor a default.
  std::function<Node(std::size_t parameter)> fill = {};
  // Applied to each parameter's final value.
  std::function<Node(std::size_t parameter, Node value)> wrap = {};
};
struct Arguments {
  std::vector<Node> prelude;  // declares temporaries
  std::vector<Node> values;   // in the order of the parameters
};

Arguments bind_arguments(Context& context, Callee& callee, const Expr& call, Type hint);
void check_defaults(Context& context, const Surroundings& around, const Declaration& declared,
                    const std::vector<Type>& parameters);

}  // namespace devsc::checking
