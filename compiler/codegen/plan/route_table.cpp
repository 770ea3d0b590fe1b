// Writes the route table in the format that routing.h describes.
//
// Invariant: a list names each record by its distance from the sender's, and the table only grows. So an offset stays
// valid once it is handed out, and senders with the same neighbourhood share their words (hash consing): a regular grid
// has one block for each kind of edge and corner, whatever its size.
#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "compiler/codegen/plan/blueprint.h"

namespace devsc {
namespace {

using Words = std::vector<std::uint32_t>;

class TableBuilder {
 public:
  TableBuilder(const Closure& closure, const Facts& facts, const Routing& routing,
               const std::vector<devs::Handle>& handles)
      : closure_(closure), network_(*closure.network), facts_(facts), routing_(routing), handles_(handles) {}

  std::optional<RouteTable> run(std::size_t limit) {
    table_.blocks.resize(network_.instances.size());
    // The only component of a model has its block's place compiled in, so that block may lie anywhere.
    for (const bool only : {false, true}) {
      for (std::size_t index = 0; index < network_.instances.size(); ++index) {
        const InstanceId instance(index);
        const ModelId model = network_[instance].model;
        const bool atomic = network_.model_of(instance).atomic;
        if ((!atomic && routing_.ports_of(model).empty()) || (facts_[model].count == 1) != only) continue;
        table_.blocks[index] = block(routing_.ports_of(model), instance, !atomic);
        if (!only && table_.words.size() > limit) return {};
      }
    }
    table_.root_block = block(routing_.root_inputs(), root_instance, false);
    return std::move(table_);
  }

 private:
  std::uint32_t block(const Sender& sender, InstanceId instance, bool with_span) {
    block_.clear();
    if (with_span) {
      const auto below = std::span(handles_).first(network_[instance].end.index()).subspan(instance.index());
      block_.push_back(std::ranges::max(below) - below[0] + 1);
    }
    for (const PortSlot& slot : sender) {
      Endpoint start{instance, slot.output, slot.port};
      Words lists;
      for (const std::uint32_t lanes = network_.port_length(instance, network_.port(start)); start.index < lanes;
           ++start.index) {
        Words list;
        add_list(slot.direct ? block_ : list, *slot.source, instance,
                 [&](const auto& visit) { routing_.for_each_route(start, visit); });
        if (!slot.direct) lists.push_back(intern(list));
      }
      if (!slot.direct) block_.push_back(slot.array ? intern(lists) : lists[0]);
    }
    // Neighbours are usually alike.
    if (block_ != last_block_) {
      last_offset_ = intern(block_);
      last_block_ = block_;
    }
    return last_offset_;
  }

  template <class ForEachRoute>
  void add_list(Words& out, const RouteStart& source, InstanceId base, const ForEachRoute& for_each_route) {
    const std::size_t count_word = out.size();
    if (!source.fan_out) out.push_back(0);
    routing_.keyed().group(for_each_route, [&](const auto& next) {
      if (!source.fan_out) ++out[count_word];
      add(out, source, base, next);
    });
  }

  void add(Words& out, const RouteStart& source, InstanceId base, const Route& route) {
    const std::size_t position = routing_.position(source, route);
    const Destination& end = *source.destinations[position];
    out.push_back(handles_[routing_.holder(route).index()] - handles_[base.index()]);
    if (source.destinations.size() > 1) out.push_back(position);
    if (source.indexed)
      out.push_back(route.kind != Route::Stage ? route.at.index : end.indexed ? captures(end, *route.link) : 0);
    if (source.goes_on) out.push_back(end.onward == nullptr ? 0 : onward(*end.onward, route));
  }

  void add(Words& out, const RouteStart& source, InstanceId base, const Switchboard& board) {
    const std::size_t position = routing_.position(source, board);
    const RouteStart& keyed = *source.destinations[position]->onward;
    const InstanceId owner = routing_.holder(board.first);
    Words keys{static_cast<std::uint32_t>(board.routes.size())};
    for (const auto& [key, routes] : board.routes) {
      Words list(keyed.fan_out ? 0 : 1, routes.size());
      for (const Route& route : routes) add(list, keyed, owner, route);
      keys.insert(keys.end(), {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32), intern(list)});
    }
    out.push_back(handles_[owner.index()] - handles_[base.index()]);
    if (source.destinations.size() > 1) out.push_back(position);
    if (source.indexed) out.push_back(0);
    out.push_back(intern(keys));
  }

  std::uint32_t onward(const RouteStart& source, const Route& route) {
    if (const auto known = onward_lists_.find(routing_.identity(route)); known != onward_lists_.end())
      return known->second;
    Words list;
    add_list(list, source, routing_.base_after(route),
             [&](const auto& visit) { closure_.for_each_route_after(route, visit); });
    return onward_lists_[routing_.identity(route)] = intern(list);
  }

  std::uint32_t captures(const Destination& stage, const Link& link) {
    const Type type = (*network_.program)[stage.model].couplings[stage.member].captures;
    std::vector<Value>& values = table_.captures[type];
    const auto [entry, fresh] = capture_indices_.try_emplace({type, link.captures}, values.size());
    if (fresh) values.push_back(network_.captures[link.captures]);
    return entry->second;
  }

  std::uint32_t intern(const Words& words) {
    Words& all = table_.words;
    const auto [entry, fresh] = offsets_.try_emplace(boost::hash_range(words.begin(), words.end()), all.size());
    if (!fresh && entry->second + words.size() <= all.size() &&
        std::equal(words.begin(), words.end(), all.begin() + entry->second)) {
      return entry->second;
    }
    all.insert(all.end(), words.begin(), words.end());
    return all.size() - words.size();
  }

  const Closure& closure_;
  const Network& network_;
  const Facts& facts_;
  const Routing& routing_;
  const std::vector<devs::Handle>& handles_;
  RouteTable table_;
  Words block_, last_block_;
  std::uint32_t last_offset_ = 0;
  std::unordered_map<std::size_t, std::uint32_t> offsets_;  // by hash; a collision only loses some sharing
  std::unordered_map<std::size_t, std::uint32_t> onward_lists_;
  std::map<std::pair<Type, std::uint32_t>, std::uint32_t> capture_indices_;
};

}  // namespace

std::optional<RouteTable> build_route_table(const Closure& closure, const Facts& facts, const Routing& routing,
                                            const std::vector<devs::Handle>& handles, std::size_t limit) {
  return TableBuilder(closure, facts, routing, handles).run(limit);
}

}  // namespace devsc
