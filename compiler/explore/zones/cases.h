// Answers the questions that code asks about the clocks. Where a zone allows both answers, the code runs for each.
#pragma once

#include "compiler/explore/zones/instant_bounds.h"
#include "compiler/explore/zones/moves.h"

namespace devsc::explore {

class Cases : public Readings {
 public:
  // `whole` must outlive this.
  Cases(InstantBounds& bounds, Grain grain, ConfigId config, const Zone& whole)
      : bounds_(bounds), grain_(grain), config_(config), whole_(whole) {}

  // Begins the next case, if there is one. The code must then ask as it did before, for as long as the answers agree.
  bool next();

  // The part in which the answers so far are right, and what sets it apart.
  const Zone& zone() const { return part_ ? *part_ : whole_; }
  const std::vector<Difference>& tests() const { return tests_; }

  std::optional<Time> answer(const Question& question) override;

 private:
  bool decide(const Difference& difference);

  InstantBounds& bounds_;
  Grain grain_;
  ConfigId config_;
  const Zone& whole_;
  std::optional<Zone> part_;
  std::vector<Difference> tests_;
  Few<bool> answers_;  // to the questions that are open
};

}  // namespace devsc::explore
