// The instance tree: every component that the root makes, with its parameters, couplings and Select, still nested.
#pragma once

#include <algorithm>
#include <span>

#include "compiler/ir/program.h"
#include "runtime/kernel/model.h"
#include "runtime/kernel/streams.h"

namespace devsc {

// Instances are numbered in declaration order, parents first, so those below one follow it. The root is 0.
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
};

// A port by its place in its model.
struct Endpoint {
  InstanceId instance;
  bool output = false;
  std::uint32_t port = 0;
  std::uint32_t index = 0;  // within a port array
};

// One coupling with its loops unrolled.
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
  std::size_t atomic_count = 0;

  const Instance& operator[](InstanceId id) const { return instances[id.index()]; }
  const Model& model_of(InstanceId id) const { return (*program)[(*this)[id].model]; }
  const Value& field(InstanceId id, std::uint32_t index) const { return fields[(*this)[id].first_field + index]; }
  ComponentArray array(const ArrayPlace& place) const {
    return {{extents.data() + place.first_extent, place.dimensions},
            {elements.data() + place.first_element, place.size}};
  }
  ComponentArray array(InstanceId id, std::uint32_t declaration) const {
    return array(arrays[(*this)[id].first_array + declaration]);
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
  Endpoint target(const Link& link) const { return endpoint(link.instance, link.target); }
  // The coupled instance in which the link is written.
  InstanceId owner(const Link& link) const {
    return link.target >= port_id({link.instance, true}) ? link.instance : (*this)[link.instance].parent;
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
  // `plant.cell[3,4]`; the root's is its model's name.
  std::string path(InstanceId id) const;
  // `lane[2]`
  std::string port_name(const Endpoint& endpoint) const;
  // Fresh random streams for every instance.
  std::vector<devs::Streams> streams(Word seed, Word replication) const;
};

}  // namespace devsc
