#include "runtime/host/host.h"

#include "runtime/data/input_error.h"
#include "runtime/data/output_file.h"
#include "runtime/data/signals.h"
#include "runtime/host/big_stack.h"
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
  check_distinct({{"--output", options.output},
                  {"--segment", options.segment},
                  {"--report", options.report},
                  {"--trace", options.trace},
                  {"--table", options.table},
                  {"--plot", options.plot}},
                 inputs);
  if (options.output.empty()) check_distinct({{"standard output", "-"}}, inputs);
}

ExitStatus run_or_throw(const RunOptions& options, ModelSource& source, const std::vector<Setting>& settings) {
  if (options.is_experiment() || !options.trace.empty()) throw InputError("error: this is not supported yet");
  check_files(options, source.info(), settings);
  return run_once(options, source, Arguments(source.info(), settings));
}

}  // namespace

ExitStatus run(const RunOptions& options, ModelSource& source, const std::vector<Setting>& settings) {
  handle_signals();
  try {
    ExitStatus status = ExitStatus::Done;
    on_big_stack([&] { status = run_or_throw(options, source, settings); });
    return status;
  } catch (const InputError& error) {
    tell(error.what() + std::string("\n"));
    return ExitStatus::BadInput;
  } catch (const std::bad_alloc&) {
    tell("error: out of memory\n");
    return ExitStatus::ModelFailed;
  }
}

}  // namespace devs
