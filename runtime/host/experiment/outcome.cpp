#include "runtime/host/experiment/outcome.h"

#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/leaves.h"
#include "runtime/host/reports.h"

namespace devs {
namespace {

std::vector<Measure> measures_of(const std::vector<ReportValue>& reports, Int decimals) {
  std::vector<Measure> measures;
  for (const ReportValue& report : reports) {
    const Word* words = report.value.data();
    for_each_leaf(report.name, *report.type, [&](const std::string& name, const TypeInfo& type) {
      Measure& measure = measures.emplace_back(Measure{name, "", without_option(type).kind, {}});
      const Word* held = is_scalar(measure.kind) ? held_value(type, words) : nullptr;
      if (held != nullptr) measure.number = as_number(measure.kind, *held, decimals);
      words = format_value(sink_into(measure.cell), &type, words, Style::Cell, decimals);
    });
  }
  return measures;
}

RunOutcome simulate(const ExperimentDesign& design, Word run, const std::function<bool()>& may_go_on,
                    std::vector<RunWarning>& warnings) try {
  const RunOptions& options = design.options();
  const Engine& engine = design.engine(design.point_of(run));
  const ModelInfo& model = engine.info();
  const Time until = design.until();
  std::optional<SegmentReader> inputs;
  if (!options.inputs.empty()) inputs.emplace(options.inputs, model, OutputRows::Refused, until);
  if (inputs) inputs->count_from(design.time_base());
  if (inputs && run > 0) inputs->omit_warnings();

  const std::vector<const Word*> parameters = design.parameters(design.point_of(run));
  RunSetup setup = setup_of(options);
  setup.replication = design.replication_of(run);
  setup.parameters = parameters.data();
  setup.observer.context = &warnings;
  setup.observer.output = [](void*, Time, Message) {};
  setup.observer.warn = [](void* met, const char* place, const char* text) {
    static_cast<std::vector<RunWarning>*>(met)->push_back({place, text});
  };
  const std::unique_ptr<Simulation> simulation = engine.create(setup);

  Ending ending{simulation->start(), 0};
  if (ending.status == Status::Ok) {
    ending = drive(*simulation, {until, model.parallel != 0, inputs ? &*inputs : nullptr, nullptr, may_go_on});
  }
  if (ending.status == Status::Paused) return {ExitStatus::Interrupted, "", {}};
  if (ending.failed()) return {exit_status_of(ending.status), simulation->error(), {}};
  std::vector<ReportValue> reports;
  if (collect_reports(*simulation, ending.time, options.report_all, reports) == Status::Failed) {
    return {ExitStatus::ModelFailed, simulation->error(), {}};
  }
  return {ExitStatus::Done, "", measures_of(reports, model.decimals)};
} catch (const InputError& error) {
  return {ExitStatus::BadInput, error.what() + std::string("\n"), {}};
} catch (const std::bad_alloc&) {
  return {ExitStatus::ModelFailed, "error: out of memory\n", {}};
} catch (const std::exception& bug) {
  // Whoever waits for this run must get an answer.
  return {ExitStatus::Bug, bug_message(bug), {}};
}

}  // namespace

RunOutcome perform(const ExperimentDesign& design, Word run, const std::function<bool()>& may_go_on) {
  std::vector<RunWarning> warnings;
  RunOutcome outcome = simulate(design, run, may_go_on, warnings);
  outcome.warnings = std::move(warnings);
  return outcome;
}

}  // namespace devs
