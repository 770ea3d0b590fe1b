// The instance tree: every component that the root makes, with its parameters, couplings and Select, still nested.
#pragma once

#include <algorithm>
#include <map>
#include <span>

#include "compiler/ir/program.h"
#include "runtime/kernel/model.h"
#include "runtime/kernel/streams.h"

namespace devsc {

// Instances are numbered in declaration order, parents first, so those below one follow it. The root is 0.
//
// A dynamic array holds either its first elements, or one *pattern*, which stands for every element that it will ever
// have. Of a pattern and all below it, only the constants have values.
using InstanceId = Id<struct InstanceTag>;
// One port of one instance, or one element of a port array.
using PortId = Id<struct PortTag>;

inline constexpr InstanceId root_instance{0};

struct Instance {
  ModelId model;
  InstanceId parent;
  InstanceId end;                 // the first instance after it that is not below it
  std::uint32_t declaration = 0;  // in the parent's model
  std::uint32_t position = 0;     // within that declaration's array
  std::uint32_t first_field = 0;
  std::uint32_t first_port = 0;
  std::uint32_t first_array = 0;
  std::uint32_t first_offset = 0;  // in Network::port_offsets
};

struct Extent {
  Int lo = 0;
  Int size = 0;
};

// What one `component` declaration made in one coupled instance.
struct ComponentArray {
  std::span<const Extent> extents;
  std::span<const InstanceId> elements;
};

// Where a ComponentArray lies in the network's pools. A vector for each would outweigh the instances themselves.
struct ArrayPlace {
  std::uint32_t first_extent = 0;
  std::uint32_t dimensions = 0;
  std::uint32_t first_element = 0;
  std::uint32_t size = 0;
  bool declared = false;  // false if its `if` is not taken
};

// A port by its place in its model.
struct Endpoint {
  InstanceId instance;
  bool output = false;
  std::uint32_t port = 0;
  std::uint32_t index = 0;  // within a port array
};

// One coupling with its loops unrolled. If the coupling is open there is no target, and `instance` is the owner.
// A Loop is followed by the links that stand in it, and `captures` counts them.
struct Link {
  PortId target;
  InstanceId instance;         // whose port the target is; the link's owner if that is an output, else its child
  std::uint32_t coupling = 0;  // in the owner's model
  std::uint32_t captures = 0;  // in Network::captures
};

struct SelectRule {
  InstanceId winner;
  std::vector<InstanceId> imminent;  // sorted
};

// Select in one coupled instance, among its own children.
struct Selection {
  std::vector<SelectRule> rules;
  bool any = false;
  bool has_list = false;
  std::vector<InstanceId> listed;  // the others follow in declaration order
};

struct Network {
  const Program* program = nullptr;
  std::vector<Instance> instances;
  std::vector<Value> fields;  // parameters, constants and lets
  std::vector<ArrayPlace> arrays;
  std::vector<Extent> extents;
  std::vector<InstanceId> elements;
  // Runs that instances share: how far from the first port each input and output begins, and where the last ends.
  std::vector<std::uint32_t> port_offsets;
  std::uint32_t port_count = 0;
  std::vector<std::uint32_t> first_link;  // by source port, with one more at the end
  std::vector<Link> links;
  std::vector<Value> captures;                 // the first stands for none
  std::map<InstanceId, Selection> selections;  // only where the model has a `select`
  std::size_t atomic_count = 0;                // at the start of a run
  std::vector<InstanceId> patterns;

  // Only in the interpreter's own copy, to which it adds the components that it makes from patterns.
  struct Made {
    InstanceId pattern;
    Int index;  // if it is an element
  };
  std::vector<Made> made;                                                           // the last of the instances
  std::map<std::pair<InstanceId, std::uint32_t>, std::vector<InstanceId>> present;  // in each dynamic array, by index

  const Instance& operator[](InstanceId id) const { return instances[id.index()]; }
  const Model& model_of(InstanceId id) const { return (*program)[(*this)[id].model]; }
  const Value& field(InstanceId id, std::uint32_t index) const { return fields[(*this)[id].first_field + index]; }
  ComponentArray array(const ArrayPlace& place) const {
    return {{extents.data() + place.first_extent, place.dimensions},
            {elements.data() + place.first_element, place.size}};
  }
  ComponentArray array(InstanceId id, std::uint32_t declaration) const {
    ComponentArray found = array(arrays[(*this)[id].first_array + declaration]);
    if (const auto now = present.find({id, declaration}); now != present.end()) found.elements = now->second;
    return found;
  }
  // What the declaration's name stands for, which may have been made by a namesake.
  ComponentArray named(InstanceId id, std::uint32_t declaration) const;
  // None if the dynamic array has no such element.
  InstanceId element(InstanceId id, std::uint32_t declaration, Int index) const;

  const Component& declaration_of(InstanceId id) const {
    return model_of((*this)[id].parent).components[(*this)[id].declaration];
  }
  bool is_element(InstanceId id) const { return id != root_instance && declaration_of(id).dynamic; }
  bool is_pattern(InstanceId id) const { return std::ranges::binary_search(patterns, id); }
  bool is_made(InstanceId id) const { return id.index() + made.size() >= instances.size(); }
  const Made& making_of(InstanceId id) const { return made[id.index() + made.size() - instances.size()]; }
  // The instance whose ports, links and Select it shares.
  InstanceId original(InstanceId id) const { return is_made(id) ? making_of(id).pattern : id; }
  // The child of `owner` that stands where `child`, which is no element, does in the original.
  InstanceId counterpart(InstanceId owner, InstanceId child) const {
    return is_made(owner) ? array(owner, (*this)[child].declaration).elements[(*this)[child].position] : child;
  }

  // 1 for a port that is no array.
  std::uint32_t port_length(InstanceId id, const Port& port) const {
    return port.length_field ? static_cast<std::uint32_t>(field(id, *port.length_field).as_int()) : 1;
  }
  PortId port_id(const Endpoint& endpoint) const {
    const Instance& instance = (*this)[endpoint.instance];
    const std::size_t port = endpoint.port + (endpoint.output ? (*program)[instance.model].inputs.size() : 0);
    return PortId(instance.first_port + port_offsets[instance.first_offset + port] + endpoint.index);
  }
  Endpoint endpoint(InstanceId id, PortId port) const {
    const Model& model = model_of(id);
    const std::uint32_t inputs = model.inputs.size();
    const std::span offsets(port_offsets.data() + (*this)[id].first_offset, inputs + model.outputs.size());
    const std::uint32_t offset = port.index() - (*this)[id].first_port;
    const std::uint32_t found = std::upper_bound(offsets.begin() + 1, offsets.end(), offset) - offsets.begin() - 1;
    return {id, found >= inputs, found >= inputs ? found - inputs : found, offset - offsets[found]};
  }
  const Port& port(const Endpoint& endpoint) const {
    const Model& model = model_of(endpoint.instance);
    return (endpoint.output ? model.outputs : model.inputs)[endpoint.port];
  }

  // In the order written.
  std::span<const Link> links_from(PortId source) const {
    return {links.data() + first_link[source.index()], links.data() + first_link[source.index() + 1]};
  }
  // Those that stand in a Loop, with those in the loops inside it. For any other link, none.
  std::span<const Link> body(const Link& link) const {
    return {&link + 1, !link.target && coupling(link).action == Coupling::Loop ? link.captures : 0};
  }
  Endpoint target(const Link& link) const { return endpoint(link.instance, link.target); }
  // Wherever a message may go over this link. Of a port array, an open link gives only the first lane.
  std::vector<Endpoint> possible_targets(const Link& link) const;
  // The coupled instance in which the link is written.
  InstanceId owner(const Link& link) const {
    return !link.target || link.target >= port_id({link.instance, true}) ? link.instance
                                                                         : (*this)[link.instance].parent;
  }
  InstanceId owner(const Endpoint& target) const {
    return target.output ? target.instance : (*this)[target.instance].parent;
  }
  const Coupling& coupling(const Link& link) const { return model_of(owner(link)).couplings[link.coupling]; }
  const Coupling& coupling(const Link& link, const Endpoint& target) const {
    return model_of(owner(target)).couplings[link.coupling];
  }

  // Whether anything can see what goes out of a plain port.
  bool is_coupled(InstanceId id, std::uint32_t output) const;

  std::vector<InstanceId> children(InstanceId id) const;
  // The children in the order in which they go in a tie that no rule settles.
  std::vector<InstanceId> children_in_tie_order(InstanceId id) const;

  std::vector<Int> indices(InstanceId id) const;
  // `plant.cell[3,4]`; the root's is its model's name, and a pattern's index is `*`.
  std::string path(InstanceId id) const;
  // `lane[2]`
  std::string port_name(const Endpoint& endpoint) const;
  // The key of its random streams, were it made at the start.
  Word key(InstanceId id, Word key_of_parent) const;
  // Fresh random streams for every instance.
  std::vector<devs::Streams> streams(Word seed, Word replication) const;
};

}  // namespace devsc
