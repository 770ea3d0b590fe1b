// The parts of the root's reports at 0, --every, twice that, and so on.
#pragma once

#include "runtime/data/output_file.h"
#include "runtime/host/engine.h"
#include "runtime/host/parts.h"

namespace devs {

// A series is held in memory until its run ends, since a list may gain parts up to then.
inline constexpr Word most_series_values = 50'000'000;

struct SeriesColumn {
  struct Value {
    Word word = 0;
    bool known = false;  // false for `none`, for a part that is missing and for a report that fails
  };

  PartName name;
  std::vector<Value> values;  // may end before the series does

  // NaN if there is none.
  double number(std::size_t moment, Int decimals) const;
};

struct Series {
  Word moments = 0;
  std::vector<SeriesColumn> columns;
};

class SeriesRecorder {
 public:
  // Nothing is known of the moments before the first, which a resumed run does not see.
  SeriesRecorder(const ModelInfo& model, Word first_moment) : model_(model), series_{first_moment, {}} {}

  // Adds the next moment. Throws InputError past the limit.
  void record(Simulation& simulation, Time now);
  Series finish();

 private:
  const ModelInfo& model_;
  PartNumbers numbers_;
  Series series_;
};

// Writes a single run's --series.
void write_series(OutputFile& file, const Series& series, Word first_moment, Time every, Int decimals);

}  // namespace devs
