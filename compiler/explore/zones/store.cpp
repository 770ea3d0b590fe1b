#include "compiler/explore/zones/store.h"

namespace devsc::explore {
namespace {

// Comparing with every zone of a place is quadratic, so a place must earn a long scan by finding inclusions.
std::size_t scan_length(std::uint32_t inclusions) { return 32 + std::size_t{8} * inclusions; }

}  // namespace

bool Store::all_bounds(const Zone& zone, NodeId node, const auto& relation) const {
  const std::uint32_t* stored = zones_[nodes_[node].zone].data();
  return std::ranges::all_of(zone.bounds(), [&](Bound bound) { return relation(bound, bounds_[*stored++]); });
}

std::optional<NodeId> Store::find_including(Bucket& bucket, const Zone& zone, bool& searched_all) {
  NodeId node = bucket.latest;
  for (std::size_t left = scan_length(bucket.inclusions); node != no_node && left > 0; --left) {
    if (all_bounds(zone, node, std::less_equal())) {
      if (!all_bounds(zone, node, std::equal_to())) ++bucket.inclusions;
      return node;
    }
    node = nodes_[node].earlier;
  }
  searched_all = node == no_node;
  return std::nullopt;
}

void Store::cover_included(Bucket& bucket, const Zone& zone) {
  NodeId* link = &bucket.latest;
  for (std::size_t left = scan_length(bucket.inclusions); *link != no_node && left > 0; --left) {
    Stored& stored = nodes_[*link];
    if (all_bounds(zone, *link, std::greater_equal())) {
      stored.covered = true;
      *link = stored.earlier;
      ++bucket.inclusions;
    } else {
      link = &stored.earlier;
    }
  }
}

std::uint32_t Store::pack(const Zone& zone) {
  Packed packed;
  packed.reserve(zone.bounds().size() + zone.clocks().size());
  for (const Bound bound : zone.bounds()) {
    if (!packed.empty() && bounds_[packed.back()] == bound) {
      packed.push_back(packed.back());
      continue;
    }
    const auto [entry, is_new] = bound_numbers_.try_emplace(bound, bounds_.size());
    if (is_new) bounds_.push_back(bound);
    packed.push_back(entry->second);
  }
  packed.insert(packed.end(), zone.clocks().begin(), zone.clocks().end());
  return zones_(std::move(packed));
}

std::pair<NodeId, bool> Store::add(const State& state, Arrival arrival) {
  const std::uint32_t at = places_(state.place);
  buckets_.resize(places_.size());
  Bucket* bucket = matching_ == Matching::Inclusion ? &buckets_[at] : nullptr;
  bool searched_all = false;
  if (bucket != nullptr) {
    if (const auto including = find_including(*bucket, state.zone, searched_all)) return {*including, false};
  }
  const auto id = static_cast<NodeId>(nodes_.size());
  const std::uint32_t zone = pack(state.zone);
  if (!searched_all) {
    const std::uint32_t pair = pairs_(std::array{at, zone});
    if (pair < nodes_by_pair_.size()) return {nodes_by_pair_[pair], false};
    nodes_by_pair_.push_back(id);
  }
  if (bucket != nullptr) cover_included(*bucket, state.zone);
  const NodeId earlier = bucket != nullptr ? std::exchange(bucket->latest, id) : no_node;
  nodes_.push_back({at, zone, arrival, earlier, static_cast<std::uint32_t>(state.zone.clocks().size()), false});
  return {id, true};
}

State Store::state(NodeId node) const {
  const Packed& packed = zones_[nodes_[node].zone];
  const auto clocks = packed.end() - nodes_[node].clock_count;
  std::vector<Bound> bounds(clocks - packed.begin());
  std::transform(packed.begin(), clocks, bounds.begin(), [&](std::uint32_t number) { return bounds_[number]; });
  return {place(node), Zone(Zone::Clocks(clocks, packed.end()), std::move(bounds))};
}

}  // namespace devsc::explore
