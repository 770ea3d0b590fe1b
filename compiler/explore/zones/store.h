// The symbolic states that a search has found, each with the step that led to it.
#pragma once

#include <array>
#include <unordered_map>

#include "compiler/explore/machine/interner.h"
#include "compiler/explore/zones/zone.h"

namespace devsc::explore {

// All of a symbolic state but its zone. The three after `config` are accept's, and the last two verify's.
struct Place {
  ConfigId config = 0;
  BagId owed = 0;           // the outputs of the last step, until the segment has shown them all
  std::uint32_t shown = 0;  // how many it has
  std::uint32_t row = 0;    // the next one, among those that repeat
  Marks marks = {};
  bool is_waiting = false;  // for the goal of a `leadsto`

  bool operator==(const Place&) const = default;
};

struct State {
  Place place;
  Zone zone;
};

using NodeId = std::uint32_t;
inline constexpr NodeId no_node = UINT32_MAX;

// A step, as its place among those of its source.
struct Arrival {
  NodeId source = no_node;
  std::uint32_t ordinal = 0;
};

// When a stored state stands for a new one.
enum class Matching { Equality, Inclusion };

class Store {
 public:
  explicit Store(Matching matching) : matching_(matching) {}

  // Returns the node that stands for the state, and whether it is new.
  std::pair<NodeId, bool> add(const State& state, Arrival arrival = {});

  std::size_t size() const { return nodes_.size(); }
  State state(NodeId node) const;
  const Place& place(NodeId node) const { return places_[nodes_[node].place]; }
  Arrival arrival(NodeId node) const { return nodes_[node].arrival; }
  // Whether a later node includes it.
  bool is_covered(NodeId node) const { return nodes_[node].covered; }

 private:
  // The numbers of a zone's bounds, then its clocks. Few bounds are distinct, and many places share a zone.
  using Packed = std::vector<std::uint32_t>;
  struct BoundHash {
    std::size_t operator()(Bound bound) const { return static_cast<std::size_t>(bound ^ (bound >> 64)); }
  };
  struct PlaceHash {
    std::size_t operator()(const Place& at) const {
      return mix(mix(mix(at.owed, at.shown), 2 * at.row + (at.is_waiting ? 1 : 0)), at.config);
    }
  };
  struct Stored {
    std::uint32_t place, zone;
    Arrival arrival;
    NodeId earlier;  // the next uncovered node of the same place
    std::uint32_t clock_count : 31;
    bool covered : 1;
  };
  struct Bucket {
    NodeId latest = no_node;
    std::uint32_t inclusions = 0;
  };

  std::optional<NodeId> find_including(Bucket& bucket, const Zone& zone, bool& searched_all);
  void cover_included(Bucket& bucket, const Zone& zone);
  bool all_bounds(const Zone& zone, NodeId node, const auto& relation) const;
  std::uint32_t pack(const Zone& zone);

  Matching matching_;
  std::deque<Stored> nodes_;
  std::vector<Bound> bounds_;
  std::unordered_map<Bound, std::uint32_t, BoundHash> bound_numbers_;
  Interner<Packed, WordsHash> zones_;
  Interner<Place, PlaceHash> places_;
  std::vector<Bucket> buckets_;                              // by place
  Interner<std::array<std::uint32_t, 2>, WordsHash> pairs_;  // a place and a zone that no scan would find
  std::vector<NodeId> nodes_by_pair_;
};

}  // namespace devsc::explore
