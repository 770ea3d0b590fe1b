// The options that `devsc run` and a built executable share. An empty path means that the option was not given.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace devs {

struct SavedRun;

struct Sweep {
  std::string name;
  std::vector<std::string> values;  // as typed; never empty

  // Only for a column of --points, whose `values` are the distinct ones.
  std::vector<std::size_t> rows = {};    // the value that each has
  std::vector<std::string> places = {};  // FILE:LINE of each value
  std::string header_place = {};
};

// NAME=TEXT, as typed after --set and its like, or one of the values after --sweep.
struct Setting {
  std::string name;
  std::string text;
};

// NAME>=TEXT or NAME<=TEXT.
struct Bound {
  std::string name;
  std::string text;
  bool is_least;
};

struct RunOptions {
  std::optional<std::string> until;  // as typed, since only the model knows its tick
  std::string epoch;                 // of a built program, in place of the one it was compiled with
  std::vector<std::string> inputs;
  std::string output;
  std::string segment;
  std::string report;
  bool report_all = false;
  Word seed = 0;
  Word replication = 0;
  Word max_instant = 0;  // 0 for the default
  bool quiet = false;
  bool replays = false;  // the inputs are a segment, which has outputs too and ends the run
  double realtime = 0;   // how many times as fast as the wall clock; 0 if the run is not paced

  std::string save;
  std::string save_every;  // as typed
  std::shared_ptr<const SavedRun> resumed;

  std::string trace;
  std::vector<std::string> watches;

  std::vector<Setting> logs;  // a port and a file
  std::string every;          // as typed
  std::string series;

  Word replications = 0;      // 0 if not given
  std::vector<Sweep> sweeps;  // the columns of --points come first
  std::string points;
  bool keep_going = false;
  std::vector<Setting> precisions;
  std::vector<Setting> baseline;
  std::string minimised;
  std::string maximised;
  std::vector<Bound> bounds;
  Word jobs = 0;  // 0 for the default
  std::string table;
  std::string plot;

  bool is_experiment() const {
    return replications > 0 || !sweeps.empty() || !precisions.empty() || !table.empty() ||
           (!plot.empty() && every.empty());
  }
};

void add_run_options(CLI::App& app, RunOptions& options);
CLI::Option* add_sweep_option(CLI::App& app, std::vector<Sweep>& sweeps);
CLI::Option* add_epoch_option(CLI::App& app, std::string& epoch);

// CLI11 takes the next word for a value that is left out, as in `--output= --quiet`. Call it once `app` is complete.
void refuse_options_as_values(CLI::App& app);

}  // namespace devs
