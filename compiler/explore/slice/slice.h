// A network without the state and code on which its behaviour does not depend, so that statistics do not make a
// search endless. A struct's fields, and a list's length and elements, are kept or left out one by one.
#pragma once

#include "compiler/ir/network.h"

namespace devsc::explore {

enum class Purpose {
  Verify,         // leaves out the values of root outputs, and the overflow of whatever is left out
  Accept,         // keeps the values of root outputs and each component's place in its random stream
  AcceptExactly,  // and everything that can overflow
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
};

// Whether any value will do for this choice or draw. For a reading of time: any will, in a step with no root output.
inline bool is_moot(const Node& node) { return node.value.as_bool(); }

// Whether this `remaining` is only compared with 0, so that all it asks is whether the component is imminent.
inline bool asks_if_imminent(const Node& remaining) { return remaining.index != 0; }

class Slice {
 public:
  // Throws LimitReached.
  Slice(const Network& original, Purpose purpose);
  Slice(const Slice&) = delete;

  const Network& original() const { return original_; }
  // Both programs run on this network, and make the choices that are not moot in the same order.
  const Network& network() const { return network_; }
  const Program& sliced() const { return sliced_; }
  const Program& whole() const { return whole_; }

  const SlicedModel& operator[](InstanceId instance) const { return models_.at(network_[instance].model); }
  bool opens_windows() const { return opens_windows_; }
  // `desk.served, desk.line[].born`; empty if everything is kept.
  std::string left_out() const;

 private:
  const Network& original_;
  Program whole_;
  Network network_;
  Program sliced_;
  std::map<ModelId, SlicedModel> models_;
  bool opens_windows_ = false;
};

}  // namespace devsc::explore
