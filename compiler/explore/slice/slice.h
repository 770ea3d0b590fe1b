// A network without the state and code on which its behaviour does not depend, so that statistics do not make a
// search endless. A struct's fields, and a list's length and elements, are kept or left out one by one.
//
// This is a backward slice over a graph of data and control dependences (Weiser, "Program Slicing", 1984; Ferrante,
// Ottenstein and Warren, "The Program Dependence Graph and Its Use in Optimization", 1987).
//
// Invariant: the cells that are kept are closed under need. So after the same inputs and choices, the sliced program
// and the whole one agree on every kept cell, on lifetimes and on which messages are sent, until the whole one fails.
// The sliced one fails there too, unless the failing operation's Coverage is other than `Searched`.
#pragma once

#include <unordered_map>

#include "compiler/ir/network.h"

namespace devsc::explore {

enum class Purpose {
  Verify,         // leaves out the values of root outputs, and the overflow of whatever is left out
  Accept,         // keeps the values of root outputs and each component's place in its random stream
  AcceptExactly,  // and everything that can overflow
};

// How the processes of a lowered model keep time.
enum class ProcessTime {
  Absolute,  // as in a run, which is cheap, but needs `now` in every step
  Clocks,    // see machine/timers.h
};

// Whether a search of the sliced program would meet an operation's overflow, or its failure on an infinity or a NaN.
enum class Coverage {
  Searched,
  FeedsStatistic,  // no, but its result goes into its own component's state that is left out
  Unsearched,
};

struct PropertyId {
  InstanceId instance;
  std::uint32_t index;
};

// Which parts of a value are kept.
struct Mask {
  enum Kept { All, Nothing, Parts };

  Kept kept = All;
  Type type = nullptr;
  std::vector<Mask> parts = {};  // a struct's fields, or a container's elements
  Value nothing = {};

  // Makes the other parts blank.
  void apply(Value& value) const;
};

struct SlicedModel {
  std::vector<Mask> state;
  std::vector<bool> reads_input;  // whether anything depends on the port's value
  bool reads_clock = false;       // `elapsed` or `remaining`
  bool reads_elapsed = false;
  std::optional<std::uint32_t> clocked_scheduler = {};  // the state variable, with ProcessTime::Clocks
};

// Whether any value will do for this choice or draw. For a reading of time: any will, in a step with no root output.
inline bool is_moot(const Node& node) { return node.value.as_bool(); }

// Whether this `remaining` is only compared with 0, so that all it asks is whether the component is imminent.
inline bool asks_if_imminent(const Node& remaining) { return remaining.index != 0; }

// Whether this Update adds a small positive constant to something that lasts.
inline bool may_count_serials(const Node& update) { return update.value.as_bool(); }

class Slice {
 public:
  // Of the properties that are not `asked`, only the errors count. Throws LimitReached.
  Slice(const Network& original, Purpose purpose, ProcessTime process_time = ProcessTime::Absolute,
        std::optional<PropertyId> asked = {});
  Slice(const Slice&) = delete;

  Purpose purpose() const { return purpose_; }
  const std::optional<PropertyId>& asked() const { return asked_; }
  const Network& original() const { return original_; }
  // Both programs run on this network, and make the choices that are not moot in the same order.
  const Network& network() const { return network_; }
  const Program& sliced() const { return sliced_; }
  const Program& unsliced() const { return unsliced_; }

  const SlicedModel& operator[](InstanceId instance) const { return models_.at(network_[instance].model); }
  bool opens_windows() const { return opens_windows_; }
  // Of a node of the whole program.
  Coverage coverage(const Node& node) const;
  bool searches_every_failure() const { return uncovered_.empty(); }
  // `door.opened, desk.{served, line[].born}, part of till`; empty if everything is kept.
  std::string left_out() const;

 private:
  Purpose purpose_;
  std::optional<PropertyId> asked_;
  const Network& original_;
  Program unsliced_;
  Network network_;
  Program sliced_;
  std::map<ModelId, SlicedModel> models_;
  std::unordered_map<const Node*, Coverage> uncovered_;
  bool opens_windows_ = false;
};

}  // namespace devsc::explore
