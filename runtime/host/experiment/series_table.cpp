#include "runtime/host/experiment/series_table.h"

#include <algorithm>

#include "runtime/data/csv_cell.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"

namespace devs {

void write_series_header(OutputFile& file, const ExperimentDesign& design) {
  constexpr std::string_view own_columns[] = {"time", "report", "mean", "ci95", "n"};
  for (const Axis& axis : design.axes())
    file.write((std::ranges::count(own_columns, axis.name) > 0 ? "parameter." : "") + axis.name + ",");
  file.write("time,report,mean,ci95,n\n");
}

void write_series_rows(OutputFile& file, const ExperimentDesign& design, const PointSummary& summary) {
  if (summary.curves.empty()) return;
  const auto cell = [](double value) { return "," + (std::isnan(value) ? "" : real_text(value)); };
  const std::string swept = design.cells_of(summary.point);
  for (Word moment = first_moment_of(design.options(), design.every()); moment < summary.curves[0].means.size();
       ++moment) {
    const std::string start = swept + time_text(static_cast<Time>(moment) * design.every(), design.model().decimals);
    for (const Curve& curve : summary.curves) {
      const Mean& mean = curve.means[moment];
      std::string row = start + ",";
      append_csv_cell(row, curve.name.text);
      file.write(row + cell(mean.mean) + cell(mean.ci95) + "," + std::to_string(mean.count) + "\n");
    }
  }
}

}  // namespace devs
