#include "compiler/ir/program.h"

#include <algorithm>

#include "compiler/ir/wire.h"

namespace devsc {
namespace {

std::vector<FunctionId> present(std::vector<FunctionId> functions) {
  std::erase(functions, FunctionId());
  return functions;
}

}  // namespace

std::vector<FunctionId> Coupling::functions() const {
  std::vector<FunctionId> found{filter};
  found.insert(found.end(), address.begin(), address.end());
  found.insert(found.end(), {lane, translation});
  return present(std::move(found));
}

std::vector<FunctionId> Model::making_functions() const {
  std::vector<FunctionId> found = assertions;
  for (const Field& field : fields) found.push_back(field.initialiser);
  found.insert(found.end(), {init, make, wire});
  return present(std::move(found));
}

std::vector<FunctionId> Model::running_functions() const {
  std::vector<FunctionId> found = invariants;
  found.insert(found.end(), accepting.begin(), accepting.end());
  found.insert(found.end(), {ta, output, internal, external, confluent});
  for (const Port& input : inputs) found.push_back(input.handler);
  for (const Property& property : properties)
    found.insert(found.end(), {property.goal, property.trigger, property.limit});
  for (const Report& report : reports) found.push_back(report.function);
  for (const Coupling& coupling : couplings) {
    std::ranges::copy(coupling.functions(), std::back_inserter(found));
    found.push_back(coupling.maker);
  }
  for (const Component& component : components) found.push_back(component.maker);
  if (lowered) found.push_back(lowered->deadlock_check);
  return present(std::move(found));
}

devs::Place::Origin Program::origin(Location where) const {
  using devs::Place;
  if (!where.file || (*sources)[where.file].origin != Origin::StandardLibrary) return Place::Origin::User;
  const std::string& name = (*sources)[where.file].name;
  return name.find("._") != std::string::npos || name.find("/_") != std::string::npos ? Place::Origin::BuiltIn
                                                                                      : Place::Origin::Library;
}

Value Program::zero(Type type) const {
  const auto known = struct_index.find(type);
  return known != struct_index.end() ? structs[known->second].zero : blank(type);
}

}  // namespace devsc
