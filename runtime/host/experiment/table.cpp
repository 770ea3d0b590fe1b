#include "runtime/host/experiment/table.h"

#include <algorithm>

#include "runtime/data/csv_cell.h"
#include "runtime/data/input_error.h"

namespace devs {

void TableWriter::write_header(const std::vector<Measure>& measures) {
  if (std::ranges::count(design_.axes(), "replication", &Axis::name) > 0 ||
      std::ranges::count(measures, "replication", &Measure::name) > 0) {
    throw InputError("--table has a column `replication` of its own; rename the model's report or parameter");
  }
  std::string header;
  for (const Axis& axis : design_.axes()) header += axis.name + ",";
  header += "replication";
  for (const Measure& measure : measures) {
    // A report that is named like a swept parameter is that parameter.
    if (std::ranges::count(design_.axes(), measure.name, &Axis::name) == 0) {
      shown_.push_back(names_.size());
      append_csv_cell(header += ',', measure.name);
    }
    names_.push_back(measure.name);
  }
  file_.write(header + "\n");
  has_header_ = true;
}

void TableWriter::add(Word run, const std::vector<Measure>& measures) {
  if (!has_header_) write_header(measures);
  if (!std::ranges::equal(names_, measures, {}, {}, &Measure::name)) {
    throw InputError(
        "--table needs the same columns in every row, but the swept values change which components there are; "
        "leave out --report-all");
  }
  std::string row = design_.cells_of(design_.point_of(run)) + std::to_string(design_.replication_of(run));
  for (const std::size_t index : shown_) append_csv_cell(row += ',', measures[index].cell);
  file_.write(row += '\n');
}

}  // namespace devs
