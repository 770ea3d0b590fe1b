#include "runtime/host/series.h"

#include "runtime/data/csv_cell.h"
#include "runtime/data/input_error.h"
#include "runtime/data/value_text.h"
#include "runtime/host/leaves.h"
#include "runtime/host/terminal.h"

namespace devs {

double SeriesColumn::number(std::size_t moment, Int decimals) const {
  return moment < values.size() && values[moment].known ? as_number(name.kind, values[moment].word, decimals) : NAN;
}

void SeriesRecorder::record(Simulation& simulation, Time now) {
  const auto is_full = [&](std::size_t columns) { return (series_.moments + 1) * (columns + 1) > most_series_values; };
  PartSplitter splitter(model_.reports, model_.decimals, now, [&](const Part& part) {
    const std::size_t number = numbers_.number_of(part.name);
    if (is_full(numbers_.size())) return;
    if (number == series_.columns.size()) series_.columns.push_back({part.name, {}});
    std::vector<SeriesColumn::Value>& values = series_.columns[number].values;
    values.resize(series_.moments);
    values.push_back({part.word.value_or(0), !std::isnan(part.number(model_.decimals))});
  });
  simulation.peek(root_handle, now, splitter.sink());
  if (is_full(numbers_.size())) {
    throw InputError("--every: a run's series may have at most " + grouped(most_series_values) +
                     " values; choose a longer period, or an earlier --until");
  }
  ++series_.moments;
}

Series SeriesRecorder::finish() {
  Series sorted{series_.moments, {}};
  for (const std::size_t number : numbers_.in_report_order())
    sorted.columns.push_back(std::move(series_.columns[number]));
  return sorted;
}

void write_series(OutputFile& file, const Series& series, Word first_moment, Time every, Int decimals) {
  std::string row = "time";
  for (const SeriesColumn& column : series.columns)
    append_csv_cell(row += ',', column.name.text == "time" ? "report.time" : column.name.text);
  file.write(row += '\n');
  for (Word moment = first_moment; moment < series.moments; ++moment) {
    row = time_text(static_cast<Time>(moment) * every, decimals);
    for (const SeriesColumn& column : series.columns) {
      row += ',';
      if (moment >= column.values.size() || !column.values[moment].known) continue;
      const TypeInfo type = {.kind = column.name.kind == Kind::Bool ? Kind::Int : column.name.kind, .fields = {}};
      format_value(sink_into(row), &type, &column.values[moment].word, Style::Cell, decimals);
    }
    file.write(row += '\n');
  }
}

}  // namespace devs
