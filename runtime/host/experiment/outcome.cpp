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
      Measure& measure = measures.emplace_back(Measure{name, ""});
      words = format_value(sink_into(measure.cell), &type, words, Style::Cell, decimals);
    });
  }
  return measures;
}

// Takes down what a run sends and warns of.
class Listener {
 public:
  Listener(const ExperimentDesign& design, Word run) : design_(design), logs_(design.logs().size()) {
    if (!logs_.empty())
      row_start_ = design.cells_of(design.point_of(run)) + std::to_string(design.replication_of(run)) + ",";
  }

  Observer observer() {
    return {this, [](void* self, Time time, Message message) { static_cast<Listener*>(self)->log(time, message); },
            nullptr,
            [](void* self, const char* place, const char* text) {
              static_cast<Listener*>(self)->warnings.push_back({place, text});
            }};
  }

  // A callback may not throw, so this does in its place.
  void check() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  std::vector<Spool> take_logs() {
    check();
    for (Spool& log : logs_) log.settle();
    return std::move(logs_);
  }

  std::vector<RunWarning> warnings;

 private:
  void log(Time time, Message message) try {
    for (std::size_t index = 0; index < logs_.size() && !failure_; ++index) {
      if (!design_.logs()[index].takes(message)) continue;
      design_.logs()[index].append_row(logs_[index].tail += row_start_, time, message);
      logs_[index].spill_if_long();
    }
  } catch (...) {
    failure_ = std::current_exception();
  }

  const ExperimentDesign& design_;
  std::string row_start_;
  std::vector<Spool> logs_;
  std::exception_ptr failure_;
};

RunOutcome simulate(const ExperimentDesign& design, Word run, const std::function<bool()>& may_go_on,
                    Listener& listener) try {
  const RunOptions& options = design.options();
  const Variant& variant = design.variant(design.point_of(run));
  if (!variant.engine) return {variant.status, "error: the model does not compile with these values\n"};
  const ModelInfo& model = variant.engine->info();
  const Time until = design.until();
  std::optional<SegmentReader> inputs;
  if (!options.inputs.empty()) inputs.emplace(options.inputs, model, output_rows_of(options), until);
  if (inputs) inputs->count_from(design.time_base());
  if (inputs && run > 0) inputs->omit_warnings();

  const std::vector<const Word*> parameters = design.parameters(design.point_of(run));
  RunSetup setup = setup_of(options);
  setup.replication = design.replication_of(run);
  setup.parameters = parameters.data();
  setup.observer = listener.observer();
  const std::unique_ptr<Simulation> simulation = variant.engine->create(setup);

  SeriesRecorder recorder(model, first_moment_of(options, design.every()));
  Ending ending{simulation->start(), 0};
  if (ending.status == Status::Ok) {
    Course course = course_of(options, model, until);
    course.inputs = inputs ? &*inputs : nullptr;
    course.every = design.every();
    course.on_moment = [&](Time now) { recorder.record(*simulation, now); };
    course.may_go_on = [&] {
      listener.check();
      return may_go_on();
    };
    ending = drive(*simulation, course);
  }
  if (ending.status == Status::Paused) return {ExitStatus::Interrupted, ""};
  if (ending.failed()) return {exit_status_of(ending.status), simulation->error()};
  std::vector<ReportValue> reports;
  if (collect_reports(*simulation, ending.time, options.report_all, reports) == Status::Failed) {
    return {ExitStatus::ModelFailed, simulation->error()};
  }
  RunOutcome outcome{ExitStatus::Done, "", {}, {}, recorder.finish(), listener.take_logs()};
  if (!options.table.empty()) outcome.measures = measures_of(reports, model.decimals);
  PartSplitter splitter(model.reports, model.decimals, ending.time,
                        [&](const Part& part) { outcome.parts.push_back(part); });
  for (const ReportValue& report : reports) splitter.split(report.name.c_str(), *report.type, report.value.data());
  return outcome;
} catch (const InputError& error) {
  return {ExitStatus::BadInput, error.what() + std::string("\n")};
} catch (const std::bad_alloc&) {
  return {ExitStatus::ModelFailed, "error: out of memory\n"};
} catch (const std::exception& bug) {
  // Whoever waits for this run must get an answer.
  return {ExitStatus::Bug, bug_message(bug)};
}

}  // namespace

RunOutcome perform(const ExperimentDesign& design, Word run, const std::function<bool()>& may_go_on) {
  Listener listener(design, run);
  RunOutcome outcome = simulate(design, run, may_go_on, listener);
  outcome.warnings = std::move(listener.warnings);
  return outcome;
}

}  // namespace devs
