#include "runtime/host/host.h"

#include <filesystem>

#include "runtime/data/messages.h"
#include "runtime/data/output_file.h"
#include "runtime/data/signals.h"
#include "runtime/host/big_stack.h"
#include "runtime/host/drive.h"
#include "runtime/host/experiment/experiment.h"
#include "runtime/host/experiment/workers.h"
#include "runtime/host/saved_run.h"
#include "runtime/host/single_run.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

void check_files(const RunOptions& options, const ModelInfo& model, const std::vector<Setting>& settings) {
  std::vector<NamedPath> inputs = {{"this program", "/proc/self/exe"}};
  for (const char* path : model.source_files) inputs.push_back({"a file of the model", path});
  for (const std::string& path : options.inputs) inputs.push_back({"--input", path});
  for (const Setting& setting : settings) {
    if (setting.text.starts_with('@')) inputs.push_back({"the file of --set", setting.text.substr(1)});
  }
  for (const Sweep& sweep : options.sweeps) {
    for (const std::string& text : sweep.values) {
      if (text.starts_with('@')) inputs.push_back({"a file of --sweep", text.substr(1)});
    }
  }
  inputs.push_back({"--points", options.points});
  std::vector<NamedPath> outputs = {{"--output", options.output}, {"--segment", options.segment},
                                    {"--report", options.report}, {"--trace", options.trace},
                                    {"--table", options.table},   {"--plot", options.plot},
                                    {"--series", options.series}};
  for (const Setting& log : options.logs) outputs.push_back({"--log " + printable(log.name, 40), log.text});
  if (options.resumed) {
    std::vector<NamedPath> with_checkpoint = inputs;
    with_checkpoint.push_back({"--resume", options.resumed->name});
    check_distinct(outputs, with_checkpoint);
  }
  outputs.push_back({"--save", options.save});
  check_distinct(outputs, inputs);
  if (options.output.empty()) check_distinct({{"standard output", "-"}}, inputs);
}

void check_combination(const RunOptions& options) {
  if (options.resumed && !options.sweeps.empty())
    throw InputError("a resumed run keeps its parameters, so --resume cannot go with --sweep or --points");
  if (!options.every.empty() && options.series.empty() && options.plot.empty())
    throw InputError("--every needs --series or --plot, to which the reports over time are written");
  const bool has_objective = !options.minimised.empty() || !options.maximised.empty();
  if (!options.bounds.empty() && !has_objective) throw InputError("--subject-to needs --minimise or --maximise");
  if (options.sweeps.empty() && (has_objective || !options.baseline.empty())) {
    throw InputError(std::string(!has_objective              ? "--baseline"
                                 : options.minimised.empty() ? "--maximise"
                                                             : "--minimise") +
                     " compares combinations, so it needs --sweep or --points");
  }
}

void check_experiment(const RunOptions& options) {
  if (options.realtime > 0) throw InputError("--realtime paces one run, not an experiment");
  for (const NamedPath& file : {NamedPath{"--output", options.output},
                                {"--segment", options.segment},
                                {"--trace", options.trace},
                                {"--save", options.save}}) {
    if (file.path.empty()) continue;
    throw InputError(file.role + " records one run, not an experiment; pick a run with --set and --replication");
  }
  for (const std::string& path : options.inputs) {
    check_readable(path);
    if (path != "-" && std::filesystem::is_regular_file(path)) continue;
    throw InputError("each run of an experiment reads --input anew, so it must be a file, not a pipe: " + path);
  }
}

ExitStatus lead(const RunOptions& options, EngineProvider& provider, const std::vector<Setting>& settings,
                const Ranks& ranks) {
  check_combination(options);
  check_files(options, provider.info(), settings);
  const ParameterValues arguments(provider.info(), time_base_of(options, provider.info()), settings);
  if (!options.is_experiment()) return run_once(options, provider, arguments);
  check_experiment(options);
  ranks.require_same_draws();
  return run_experiment(ExperimentDesign(options, provider, arguments), ranks);
}

// The first rank alone prints and writes, and its exit status is that of the job.
ExitStatus follow(const RunOptions& options, EngineProvider& provider, const std::vector<Setting>& settings,
                  const Ranks& ranks) {
  try {
    const ParameterValues arguments(provider.info(), time_base_of(options, provider.info()), settings);
    serve(ExperimentDesign(options, provider, arguments), ranks);
  } catch (const InputError& error) {
    refuse_to_serve({ExitStatus::BadInput, error.what() + std::string("\n")}, ranks);
  }
  return ExitStatus::Done;
}

}  // namespace

ExitStatus run(const RunOptions& options, EngineProvider& provider, const std::vector<Setting>& settings) {
  handle_signals();
  try {
    ExitStatus status = ExitStatus::Done;
    on_big_stack([&] {
      const Ranks ranks;
      status = ranks.is_first() ? lead(options, provider, settings, ranks) : follow(options, provider, settings, ranks);
    });
    return status;
  } catch (const InputError& error) {
    tell(error.what() + std::string("\n"));
    return ExitStatus::BadInput;
  } catch (const NoEngine& refusal) {
    return refusal.status;
  } catch (const std::bad_alloc&) {
    tell("error: out of memory\n");
    return ExitStatus::ModelFailed;
  }
}

}  // namespace devs
