#include "compiler/ir/network.h"

#include <fmt/format.h>

#include <set>

#include "runtime/kernel/process_streams.h"

namespace devsc {

ComponentArray Network::named(InstanceId id, std::uint32_t declaration) const {
  while (!arrays[(*this)[id].first_array + declaration].declared && model_of(id).components[declaration].next_namesake)
    declaration = *model_of(id).components[declaration].next_namesake;
  return array(id, declaration);
}

InstanceId Network::element(InstanceId id, std::uint32_t declaration, Int index) const {
  const std::span<const InstanceId> all = array(id, declaration).elements;
  const auto found = std::ranges::lower_bound(all, index, {}, [&](InstanceId each) { return indices(each)[0]; });
  return found != all.end() && indices(*found)[0] == index ? *found : InstanceId();
}

std::vector<Endpoint> Network::possible_targets(const Link& link) const {
  if (link.target) return {target(link)};
  const Coupling& open = coupling(link);
  if (open.action != Coupling::Send) return {};
  if (!open.target.component) return {{link.instance, true, open.target.port}};
  std::span<const InstanceId> children = named(link.instance, *open.target.component).elements;
  if (open.captures_position()) {
    const Value::Items& captured = captures[link.captures].items();
    children = children.subspan(captured[captured.size() - 1].as_word(), 1);
  }
  std::vector<Endpoint> found;
  for (const InstanceId child : children)
    found.push_back({child, false, std::ranges::find(open.receivers, model_of(child).id, &PortRef::model)->port});
  return found;
}

std::vector<InstanceId> Network::children(InstanceId id) const {
  std::vector<InstanceId> found;
  for (InstanceId child(id.index() + 1); child != (*this)[id].end; child = (*this)[child].end) found.push_back(child);
  return found;
}

std::vector<InstanceId> Network::children_in_tie_order(InstanceId id) const {
  const auto selection = selections.find(id);
  if (selection == selections.end()) return children(id);
  std::vector<InstanceId> order = selection->second.listed;
  const std::set<InstanceId> listed(order.begin(), order.end());
  for (const InstanceId child : children(id)) {
    if (!listed.contains(child)) order.push_back(child);
  }
  return order;
}

bool Network::is_coupled(InstanceId id, std::uint32_t output) const {
  return id == root_instance || !links_from(port_id({id, true, output})).empty();
}

std::vector<Int> Network::indices(InstanceId id) const {
  if (is_made(id) && is_element(id)) return {making_of(id).index};
  if (is_pattern(id)) return {};
  const Instance& instance = (*this)[id];
  const std::span<const Extent> shape = array(instance.parent, instance.declaration).extents;
  std::vector<Int> found(shape.size());
  Int position = instance.position;
  for (std::size_t dimension = shape.size(); dimension-- > 0; position /= shape[dimension].size) {
    found[dimension] = shape[dimension].lo + position % shape[dimension].size;
  }
  return found;
}

std::string Network::path(InstanceId id) const {
  if (id == root_instance) return model_of(id).name;
  std::vector<std::string> names;
  for (; id != root_instance; id = (*this)[id].parent) {
    const Component& declared = declaration_of(id);
    names.push_back(declared.dimensions == 0 ? declared.name
                    : is_pattern(id)         ? declared.name + "[*]"
                                             : fmt::format("{}[{}]", declared.name, fmt::join(indices(id), ",")));
  }
  return fmt::to_string(fmt::join(names.rbegin(), names.rend(), "."));
}

std::string Network::port_name(const Endpoint& endpoint) const {
  const Port& named = port(endpoint);
  return named.length_field ? fmt::format("{}[{}]", named.name, endpoint.index) : named.name;
}

Word Network::key(InstanceId id, Word key_of_parent) const {
  Word found = devs::key_with_name(key_of_parent, devs::name_digest(declaration_of(id).name.c_str()));
  for (const Int index : indices(id)) found = devs::key_with_index(found, index);
  return found;
}

std::vector<devs::Streams> Network::streams(Word seed, Word replication) const {
  std::vector<devs::Streams> all(instances.size());
  all[0].key = devs::run_key(seed, replication);
  if (const Model& root = model_of(root_instance); root.atomic) {
    all[0].key = devs::key_with_name(all[0].key, devs::name_digest(root.name.c_str()));
  }
  for (std::size_t id = 1; id < instances.size(); ++id)
    all[id].key = key(InstanceId(id), all[instances[id].parent.index()].key);
  for (std::size_t id = 0; id < instances.size(); ++id) {
    if (model_of(InstanceId(id)).process_form) devs::process_streams::seed(all[id]);
  }
  return all;
}

}  // namespace devsc
