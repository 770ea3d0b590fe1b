// The options that `devsc run` and a built executable share. An empty path means that the option was not given.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/kernel/type_info.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace devs {

struct Sweep {
  std::string name;
  std::vector<std::string> values;  // as typed; never empty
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

  std::string trace;
  std::vector<std::string> watches;

  Word replications = 0;  // 0 if not given
  std::vector<Sweep> sweeps;
  Word jobs = 0;  // 0 for the default
  std::string table;
  std::string plot;

  bool is_experiment() const { return replications > 0 || !sweeps.empty() || !table.empty() || !plot.empty(); }
};

void add_run_options(CLI::App& app, RunOptions& options);
CLI::Option* add_epoch_option(CLI::App& app, std::string& epoch);

// CLI11 takes the next word for a value that is left out, as in `--output= --quiet`. Call it once `app` is complete.
void refuse_options_as_values(CLI::App& app);

}  // namespace devs
