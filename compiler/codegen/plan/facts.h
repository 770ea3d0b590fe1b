// What holds for all the components of each model, found from its code and from the instance tree.
#pragma once

#include "compiler/ir/closure.h"

namespace devsc {

struct FieldFacts {
  std::optional<Value> constant;  // its value in every component and every run
  bool settable = false;          // a run's parameters may change it
  bool varies = false;            // it may differ between components
  bool stored = false;            // it is read after its component is made, and is not constant
  Word narrow_bytes = 0;          // if not 0, it is an int that is stored in this many bytes, without a sign
};

// How `external { }` and `confluent { }` read one input's bag.
struct BagUse {
  bool counted = false;
  bool summed = false;
  bool listed = false;  // then the count and the sum come from the list

  bool any() const { return counted || summed || listed; }
};

struct ModelFacts {
  std::size_t count = 0;  // in a pattern, each counts as two
  bool in_pattern = false;
  InstanceId example;
  std::uint32_t tag = 0;  // among the models that have components; the root's is 0
  std::vector<FieldFacts> fields;

  std::vector<Time> lifetimes;  // the finite ones known at compile time
  int shared_lifetimes = 0;     // results of `ta` that are the same for all components, but that a run may set
  bool free_lifetimes = false;  // any other result

  std::uint32_t effects = 0;  // of all its code
  bool selects_any = false;
  bool has_bags = false;
  // Its internal transition must wait to see whether it is confluent; or it waits for the receivers to be done with
  // what it has sent, so that it need not copy that to change it.
  bool defers = false;
  Confluence confluence = Confluence::InternalFirst;
  std::vector<BagUse> bags;

  bool timed() const { return !lifetimes.empty() || shared_lifetimes > 0 || free_lifetimes; }
  bool has(std::uint32_t effect) const { return (effects & effect) != 0; }
  bool has_streams() const { return has(Draws) || selects_any; }
};

struct Facts {
  std::vector<ModelFacts> models;  // by ModelId
  std::vector<ModelId> used;       // by tag

  const ModelFacts& operator[](ModelId model) const { return models[model.index()]; }
};

Facts find_facts(const Closure& closure);

}  // namespace devsc
