// The host's only user of CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "runtime/data/dates.h"
#include "runtime/data/messages.h"
#include "runtime/data/read_file.h"
#include "runtime/data/signals.h"
#include "runtime/data/spelling.h"
#include "runtime/data/standard_streams.h"
#include "runtime/host/host.h"
#include "runtime/host/parameters.h"
#include "runtime/host/saved_run.h"
#include "runtime/host/sweeps.h"

namespace devs {
namespace {

using Texts = std::vector<std::string>;

constexpr Word most_jobs = 4096;

// CLI11's own conversion would read 010 as octal, and -1 as the largest number.
CLI::Option* add_number(CLI::App& app, const std::string& name, Word& value, Word least, Word most,
                        const std::string& help) {
  const auto read = [=, &value](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most) return;
    throw CLI::ValidationError(name, "expected a whole number from " + std::to_string(least) + " to " +
                                         std::to_string(most) + ", but found " + backticked(text));
  };
  return app.add_option_function<std::string>(name, read, help)->type_name("N");
}

CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path, const std::string& shape,
                      const std::string& help) {
  const auto read = [name, &path](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name, "the file's name is empty");
    path = text;
  };
  return app.add_option_function<std::string>(name, read, help)->type_name(shape);
}

CLI::Option* add_repeatable(CLI::App& app, const std::string& name, const std::string& shape,
                            const std::function<void(const Texts&)>& read, const std::string& help) {
  return app.add_option_function<Texts>(name, read, help)->type_name(shape)->allow_extra_args(false);
}

Setting split_setting(const std::string& option, const std::string& shape, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw CLI::ValidationError(option, "expected " + shape + ", but found " + backticked(text));
  }
  return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

void add_sweep(const std::string& text, std::vector<Sweep>& sweeps) try {
  const Setting setting = split_setting("--sweep", "NAME=A,B,C", text);
  const Texts values = split_values(setting.text);
  if (std::ranges::count(values, "") > 0) throw BadValue(backticked(text) + " has an empty value");
  if (std::ranges::count(sweeps, setting.name, &Sweep::name) > 0)
    throw BadValue(backticked(setting.name) + " is swept twice");
  sweeps.push_back({setting.name, with_range_filled(values)});
} catch (const BadValue& error) {
  throw CLI::ValidationError("--sweep", error.what());
}

void add_points(const std::string& path, RunOptions& options) {
  if (path.empty()) throw CLI::ValidationError("--points", "the file's name is empty");
  const std::vector<Sweep> columns = read_points(options.points = path);
  for (const Sweep& column : columns) {
    if (std::ranges::count(options.sweeps, column.name, &Sweep::name) > 0)
      throw InputError(column.header_place, backticked(column.name) + " has a column here, and a --sweep too");
  }
  options.sweeps.insert(options.sweeps.begin(), columns.begin(), columns.end());
}

CLI::Option* add_settings(CLI::App& app, const std::string& name, const std::string& shape,
                          std::vector<Setting>& settings, const std::string& help) {
  const auto read = [name, shape, &settings](const Texts& texts) {
    for (const std::string& text : texts) {
      settings.push_back(split_setting(name, shape, text));
      if (settings.back().text.empty()) throw CLI::ValidationError(name, backticked(text) + " ends too soon");
    }
  };
  return add_repeatable(app, name, shape, read, help);
}

CLI::Option* add_text(CLI::App& app, const std::string& name, std::string& value, const std::string& shape,
                      const std::string& help) {
  const auto read = [name, &value](const std::string& text) {
    value = trimmed(text);
    if (value.empty()) throw CLI::ValidationError(name, "its value is empty");
  };
  return app.add_option_function<std::string>(name, read, help)->type_name(shape);
}

void add_baseline(const std::string& text, std::vector<Setting>& baseline) try {
  for (const std::string& each : split_values(text))
    baseline.push_back(split_setting("--baseline", "NAME=VALUE", each));
} catch (const BadValue& error) {
  throw CLI::ValidationError("--baseline", error.what());
}

Bound read_bound(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos || equals < 2 || (text[equals - 1] != '<' && text[equals - 1] != '>')) {
    throw CLI::ValidationError("--subject-to",
                               "expected 'NAME>=VALUE' or 'NAME<=VALUE', in quotes for the shell, "
                               "but found " +
                                   backticked(text));
  }
  return {std::string(trimmed(text.substr(0, equals - 1))), text.substr(equals + 1), text[equals - 1] == '>'};
}

// First among the options, so that --seed and --replication are read after it.
void add_checkpoint_options(CLI::App& app, RunOptions& options) {
  const auto resume = [&](const std::string& path) {
    options.resumed = std::make_shared<const SavedRun>(path, read_file(path, SIZE_MAX));
    options.seed = options.resumed->checkpoint.seed;
    if (app.count("--replications") + app.count("--precision") == 0)
      options.replication = options.resumed->checkpoint.replication;
  };
  for (CLI::Option* option : {
           add_path(app, "--save", options.save, "FILE", "Write the whole state at the end, also after Ctrl-C"),
           add_text(app, "--save-every", options.save_every, "T", "And this often by the wall clock")->needs("--save"),
           app.add_option_function<std::string>("--resume", resume, "Go on from what --save wrote")->type_name("FILE"),
       }) {
    option->group("Checkpoints");
  }
}

double read_speed(const std::string& text) {
  double speed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), speed);
  if (error == std::errc() && end == text.data() + text.size() && speed > 0 && std::isfinite(speed)) return speed;
  throw CLI::ValidationError("expected a speed above 0, as in --realtime=10, but found " + backticked(text));
}

void add_realtime_options(CLI::App& app, RunOptions& options) {
  app.add_flag("--realtime{1}")
      ->description("Keep pace with the wall clock; --realtime=10 goes ten times as fast")
      ->each([&options](const std::string& text) { options.realtime = read_speed(text); });
  const auto replay = [&options](const std::string& path) {
    options.inputs = {path};
    options.replays = true;
  };
  app.add_option_function<std::string>("--replay", replay,
                                       "Take the inputs of what --segment wrote, and end where it ends")
      ->type_name("FILE.csv")
      ->excludes("--input");
}

void add_single_run_options(CLI::App& app, RunOptions& options) {
  app.add_option_function<std::string>(
         "--until", [&](const std::string& text) { options.until = text; },
         "Take every step up to and including this time: 90, 1.5min, inf")
      ->type_name("T");
  add_repeatable(
      app, "--input", "FILE.csv", [&](const Texts& paths) { options.inputs = paths; },
      "Root inputs; - is standard input; repeat it to join segments");
  add_path(app, "--output", options.output, "FILE.csv", "Root outputs (default: standard output)");
  add_path(app, "--segment", options.segment, "FILE.csv", "Inputs and outputs together, as they happened");
  add_path(app, "--report", options.report, "FILE.json", "The reports, with the end time and the count of steps");
  app.add_flag("--report-all", options.report_all, "Add the reports of every component");
  add_number(app, "--seed", options.seed, 0, UINT64_MAX, "The seed of all random streams (default: 0)");
  add_number(app, "--replication", options.replication, 0, INT64_MAX, "Replay this run of an experiment (default: 0)");
  add_number(app, "--max-instant", options.max_instant, 1, INT64_MAX, "The most transitions at one instant");
  app.add_flag("--quiet", options.quiet, "No progress line, table of reports or summary");
  CLI::Option* trace = add_path(app, "--trace", options.trace, "FILE", "Every transition, as .csv, .vcd or .html");
  add_repeatable(
      app, "--watch", "GLOB", [&](const Texts& globs) { options.watches = globs; },
      "Trace only the components whose paths match; may be repeated")
      ->needs(trace);
  add_settings(app, "--log", "PORT=FILE.csv", options.logs,
               "One root output as a table, with a column for each field; may be repeated");
  CLI::Option* every =
      add_text(app, "--every", options.every, "T", "Look at the reports this often, for --series or --plot");
  add_path(app, "--series", options.series, "FILE.csv", "The reports over time")->needs(every);
}

void add_experiment_options(CLI::App& app, RunOptions& options) {
  for (CLI::Option* option : {
           add_number(app, "--replications", options.replications, 1, INT64_MAX, "Runs for each combination of values")
               ->excludes("--replication"),
           add_sweep_option(app, options.sweeps),
           app.add_option_function<std::string>(
                  "--points", [&](const std::string& path) { add_points(path, options); },
                  "Try each row, which has a column for each parameter")
               ->type_name("FILE.csv"),
           add_settings(app, "--precision", "NAME=2%", options.precisions,
                        "Add runs until this report's interval is as narrow as a share of its mean, or an amount")
               ->excludes("--replication"),
           app.add_flag("--keep-going", options.keep_going, "Leave out a combination that fails, and go on"),
           add_number(app, "--jobs", options.jobs, 1, most_jobs, "Runs at a time (default: one for each core)"),
           add_path(app, "--table", options.table, "FILE.csv", "A row for each run"),
           add_path(app, "--plot", options.plot, "FILE.html", "The reports against the swept parameters, or over time"),
       }) {
    option->group("Experiments");
  }
}

void add_comparing_options(CLI::App& app, RunOptions& options) {
  const auto read_baseline = [&](const Texts& texts) {
    for (const std::string& text : texts) add_baseline(text, options.baseline);
  };
  const auto read_bounds = [&](const Texts& texts) {
    for (const std::string& text : texts) options.bounds.push_back(read_bound(text));
  };
  for (CLI::Option* option : {
           add_repeatable(app, "--baseline", "NAME=VALUE", read_baseline,
                          "Add each estimate's paired difference from this combination"),
           add_text(app, "--minimise,--minimize", options.minimised, "NAME",
                    "Name the combination with the least of this report"),
           add_text(app, "--maximise,--maximize", options.maximised, "NAME", "Or that with the most")
               ->excludes("--minimise"),
           add_repeatable(app, "--subject-to", "'NAME>=X'", read_bounds,
                          "Only a combination whose mean meets this can be best; also <="),
       }) {
    option->group("Comparing");
  }
}

}  // namespace

void add_run_options(CLI::App& app, RunOptions& options) {
  add_checkpoint_options(app, options);
  add_single_run_options(app, options);
  add_realtime_options(app, options);
  add_experiment_options(app, options);
  add_comparing_options(app, options);
}

CLI::Option* add_sweep_option(CLI::App& app, std::vector<Sweep>& sweeps) {
  const auto read = [&sweeps](const Texts& texts) {
    for (const std::string& text : texts) add_sweep(text, sweeps);
  };
  return add_repeatable(app, "--sweep", "NAME=A,B,C", read,
                        "Try each value of a parameter, or a range such as 5,10,...,50; may be repeated");
}

CLI::Option* add_epoch_option(CLI::App& app, std::string& epoch) {
  const auto read = [&epoch](const std::string& text) {
    try {
      read_epoch(text);
    } catch (const BadValue& error) {
      throw CLI::ValidationError("--epoch", error.what());
    }
    epoch = text;
  };
  return app
      .add_option_function<std::string>("--epoch", read,
                                        "The moment that time 0 is, in place of the model's own: 2024-03-01T08:00")
      ->type_name("DATE");
}

void refuse_options_as_values(CLI::App& app) {
  const auto complaint = [&app](const std::string& value) {
    const std::string name = value.starts_with("--") ? value.substr(0, value.find('=')) : value.substr(0, 2);
    const bool is_option = name.size() > 1 && name[0] == '-' && app.get_option_no_throw(name) != nullptr;
    return is_option ? "its value is missing: " + backticked(value) + " is another option" : "";
  };
  for (CLI::Option* option : app.get_options()) {
    if (option->nonpositional() && option->get_expected_min() > 0) option->check(complaint);
  }
}

int program_main(int argc, char** argv, EngineProvider& provider) {
  reserve_standard_streams();
  handle_signals();
  CLI::App app("Simulates the DEVS model " + std::string(provider.info().name) + ".");
  app.footer([&] { return describe_parameters(provider.info()); });
  std::vector<Setting> settings;
  const auto read_settings = [&](const Texts& texts) {
    for (const std::string& text : texts) settings.push_back(split_setting("--set", "NAME=VALUE", text));
  };
  add_repeatable(app, "--set", "NAME=VALUE", read_settings, "A parameter's value, or NAME=@FILE; may be repeated");
  RunOptions options;
  add_epoch_option(app, options.epoch);
  add_run_options(app, options);
  refuse_options_as_values(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "error: %s\nRun with --help for the options.\n", error.what());
    return static_cast<int>(ExitStatus::BadInput);
  } catch (const InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(ExitStatus::BadInput);
  }
  return static_cast<int>(run(options, provider, settings));
}

}  // namespace devs
