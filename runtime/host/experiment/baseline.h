// --baseline: each combination's paired differences from the one that has the given values and is otherwise the same.
#pragma once

#include <map>

#include "runtime/host/experiment/design.h"
#include "runtime/host/experiment/estimates.h"

namespace devs {

class Baseline {
 public:
  // Throws InputError.
  explicit Baseline(const ExperimentDesign& design);

  // Pairs the last of `points`, which is new, as far as that can be done yet. Values that are then of no more use are
  // dropped, but for those of the part `kept`.
  void pair_last(std::vector<PointSummary>& points, const std::string& kept);

 private:
  void match_rows();
  // Nothing if --points has no such row.
  std::optional<Word> partner_of(Word point) const;

  const ExperimentDesign& design_;
  std::map<const Axis*, std::size_t> positions_;
  std::vector<std::optional<Word>> partner_rows_;
  std::multimap<Word, std::size_t> waiting_;  // for a point that is still to come, and where in `points`
};

}  // namespace devs
