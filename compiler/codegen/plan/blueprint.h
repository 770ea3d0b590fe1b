// All that is decided about a compiled model before any code is generated: layout, schedule and tables.
#pragma once

#include "compiler/codegen/plan/choose_plan.h"
#include "compiler/codegen/plan/layout.h"

namespace devsc {

struct RouteTable {
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> blocks;  // by instance
  std::uint32_t root_block = 0;
  std::map<Type, std::vector<Value>> captures;  // a Stage's index is into the list for its type
};

// Senders whose routes are alike, but for where they stand, share one block. Nothing if a block would start past
// `limit`.
std::optional<RouteTable> build_route_table(const Closure& closure, const Facts& facts, const Routing& routing,
                                            const std::vector<devs::Handle>& handles, std::size_t limit);

struct Blueprint {
  // Throws std::bad_alloc if the records would not fit an arena.
  explicit Blueprint(const Closure& flat);

  const RecordLayout& layout(ModelId model) const { return layouts[model.index()]; }

  const Closure& closure;
  const Network& network;
  const Program& program;
  Facts facts;
  Routing routing;
  ChosenPlan chosen;
  const devs::Plan& plan = chosen.plan;

  Word route_bytes = 0;  // of a record's offset into the route table
  std::vector<RecordLayout> layouts;
  std::vector<devs::Handle> handles;  // by instance
  Word record_bytes = 0;
  RouteTable routes;
  std::map<ModelId, std::uint32_t> common_blocks;  // of the models whose components all have the same
  std::vector<devs::Placement> placements;
  std::vector<devs::Handle> scanned;
  std::vector<devs::Selector> selectors;
  std::vector<Word> selector_words;
  bool arrays_in_order = true;
  std::vector<devs::Pattern> patterns;
  Word first_element_bytes = 0;
  Word bytes_for_each_atomic = devs::never;

 private:
  void place_records();
  // A component and all below it in declaration order, but for what is in the patterns there.
  std::vector<InstanceId> made_with(InstanceId top) const;
  void list_placements(InstanceId top);
  void note_regularities();
  void list_patterns();
  void list_selectors();
};

}  // namespace devsc
