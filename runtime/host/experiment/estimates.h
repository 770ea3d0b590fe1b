// Sums up the runs of one combination as they come.
#pragma once

#include "runtime/host/experiment/statistics.h"
#include "runtime/host/series.h"

namespace devs {

struct RunValue {
  Word replication;
  double number;
};

struct Estimate : Mean {
  PartName name;
  Word first_gap = 0;            // the first replication that has no value, if `count` falls short of the runs
  std::vector<RunValue> values;  // only while they are needed for pairing
  std::optional<Mean> difference = {};
};

// A part's mean at each moment of --every.
struct Curve {
  PartName name;
  std::vector<Mean> means;
};

struct PointSummary {
  Word point = 0;
  Word runs = 0;
  std::vector<Estimate> estimates;
  std::vector<Curve> curves;
  bool falls_short = false;  // of --precision

  const Estimate* find(const std::string& part) const;
};

class Estimator {
 public:
  using Choice = std::function<bool(const PartName&)>;

  // `keeps_values` chooses the parts whose runs will be paired with those of other combinations.
  Estimator(Word point, Word first_replication, Int decimals, Choice keeps_values)
      : point_(point), first_replication_(first_replication), decimals_(decimals), keeps_(std::move(keeps_values)) {}

  void add(Word replication, const std::vector<Part>& parts, const Series& series);

  Word point() const { return point_; }
  Word runs() const { return runs_; }
  // So far, and without their values.
  std::vector<Estimate> estimates_of(const std::string& name) const;

  PointSummary finish();

 private:
  struct Record {
    Word first_gap;
    bool keeps_values;
    std::vector<RunValue> values;
  };

  Word point_;
  Word first_replication_;
  Int decimals_;
  Choice keeps_;
  Word runs_ = 0;
  PartNumbers parts_;
  Samples samples_;
  std::vector<Record> records_;
  Word moments_ = 0;
  PartNumbers columns_;
  std::vector<Samples> column_samples_;  // each has a sample for each moment
};

// Of `first` minus `second`, over the replications in which both have a value.
Mean paired_difference(const Estimate& first, const Estimate& second);

}  // namespace devs
