// Where everything is in each model's record.
#pragma once

#include "compiler/codegen/plan/routing.h"
#include "compiler/codegen/plan/running_sums.h"
#include "runtime/kernel/compiled_model.h"

namespace devsc {

// One input's bag. A port array's is a list with a bag for each lane, and a list of the lanes that are not empty.
struct BagLayout {
  std::optional<Word> count, sum, overflowed, list, lanes, used_lanes;
  bool is_small = false;  // its count, and its sum if that is an int, fit 32 bits
  Type list_type = nullptr;
  Type lanes_type = nullptr;
};

struct ReportCache {
  Word epoch;
  Word value;
};

inline constexpr Word cache_line = 64;

struct RecordLayout {
  // Then it is aligned to its size.
  bool fits_one_line() const { return size <= cache_line && std::has_single_bit(size); }

  // That an event is likely to touch, if the record may lie across lines.
  Word busy_lines() const { return scheduler_end == 0 ? 2 : std::min<Word>(scheduler_end / cache_line + 2, 12); }

  Word size = 0;
  Word scheduler_end = 0;  // of the part that every model with processes uses
  bool tagged = false;
  bool ordered = false;
  std::vector<Word> fields;  // in the record if stored, else in the scratch space of the code that makes it
  Word scratch_size = 0;
  std::optional<Word> routes, scan_slot, restarted_at, streams, deferred;
  std::vector<BagLayout> bags;
  std::vector<Word> children;
  std::vector<Word> cursors;         // by coupling, for each Loop: the index that it has reached
  std::vector<ReportCache> reports;  // a coupled model's, since its parent's reports may read each many times
  std::vector<std::pair<SumOverArray, Word>> running_sums;
  std::vector<std::pair<Type, Word>> managed;
};

// The scratch space starts with these two words.
inline constexpr Word scratch_key = 0;
inline constexpr Word scratch_guardian = 8;

// For what the lowering of processes adds to a model.
std::optional<std::uint32_t> field_named(const Model& model, std::string_view name);
const devs::FieldInfo& member_named(Type structure, std::string_view name);

std::vector<RecordLayout> lay_out_records(const Program& program, const Facts& facts, const Routing& routing,
                                          const devs::Plan& plan, Word route_bytes);

}  // namespace devsc
