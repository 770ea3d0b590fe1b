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
      measures.push_back({name, "", type.kind, as_number(type.kind, *words, decimals)});
      words = format_value(sink_into(measures.back().cell), &type, words, Style::Cell, decimals);
    });
  }
  return measures;
}

}  // namespace

RunOutcome perform(const ExperimentDesign& design, Word run, const std::function<bool()>& may_go_on) try {
  const RunOptions& options = design.options();
  const Engine& engine = design.engine(design.point_of(run));
  const ModelInfo& model = engine.info();
  const Time until = until_of(options, model);
  std::optional<SegmentReader> inputs;
  if (!options.inputs.empty()) inputs.emplace(options.inputs, model, OutputRows::Refused, until);
  if (inputs && run > 0) inputs->omit_warnings();

  const std::vector<const Word*> parameters = design.parameters(design.point_of(run));
  RunSetup setup = setup_of(options);
  setup.replication = design.replication_of(run);
  setup.parameters = parameters.data();
  setup.observer.output = [](void*, Time, Message) {};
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

}  // namespace devs
