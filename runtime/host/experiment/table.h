#pragma once

#include "runtime/data/output_file.h"
#include "runtime/host/experiment/outcome.h"

namespace devs {

// Writes --table: a row for each run, with its swept values, its replication and its reports.
class TableWriter {
 public:
  TableWriter(OutputFile& file, const ExperimentDesign& design) : file_(file), design_(design) {}

  // Throws InputError if the run has other reports than the first.
  void add(Word run, const std::vector<Measure>& measures);

 private:
  void write_header(const std::vector<Measure>& measures);

  OutputFile& file_;
  const ExperimentDesign& design_;
  bool has_header_ = false;
  std::vector<std::string> names_;  // of all measures
  std::vector<std::size_t> shown_;
};

}  // namespace devs
