// Writes --plot: the data that runtime/host/page/plot.js draws.
#pragma once

#include "runtime/data/output_file.h"
#include "runtime/host/experiment/findings.h"

namespace devs {

// A page holds only some of the moments of a long series: one in every `stride`.
struct ThinnedCurves {
  Word stride = 1;
  std::vector<Curve> curves;
};

class ExperimentPlot {
 public:
  explicit ExperimentPlot(const ExperimentDesign& design) : design_(design) {}

  void add_curves(const PointSummary& summary);
  void write(OutputFile& file, const Findings& findings) const;

 private:
  const ExperimentDesign& design_;
  std::map<Word, ThinnedCurves> curves_;  // by point
};

void write_run_plot(OutputFile& file, const RunOptions& options, const ModelInfo& model, const Series& series);

}  // namespace devs
