#include "runtime/host/experiment/experiment.h"

#include <algorithm>

#include "runtime/data/signals.h"
#include "runtime/host/experiment/dispatcher.h"
#include "runtime/host/experiment/plot.h"
#include "runtime/host/experiment/replay.h"
#include "runtime/host/experiment/summary.h"
#include "runtime/host/experiment/table.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

struct MetWarning {
  RunWarning first;
  Word first_run;
  Word runs;
};

class Experiment {
 public:
  explicit Experiment(const ExperimentDesign& design)
      : design_(design),
        table_file_(open_if_named(design.options().table)),
        report_file_(open_if_named(design.options().report)),
        plot_file_(open_if_named(design.options().plot)) {
    if (table_file_) table_.emplace(*table_file_, design);
  }

  ExitStatus run(const Ranks& ranks) {
    const GentleInterrupt gentle;
    const std::optional<FinishedRun> failure = make_runs(ranks);
    tell_warnings();
    if (failure) tell(failure->outcome.error + replay_note(failure->run));
    const std::vector<PointSummary> points = estimator_.finish();
    if (report_file_ && !failure) report_file_->write(experiment_report_file(design_, points));
    if (plot_file_ && !failure) write_plot(*plot_file_, design_, points);
    // With no run to show, the files that were there are worth more.
    if (recorded_ > 0) {
      failure ? commit_all({table_file_.get()}) : commit_all({table_file_.get(), report_file_.get(), plot_file_.get()});
    }
    if (failure) return failure->outcome.status;
    const bool complete = recorded_ == design_.runs();
    if (!design_.options().quiet) {
      tell(estimates_table(design_, points) + design_.model().name +
           (complete ? " made " + counted(recorded_, "run") : " was interrupted after " + share_of_runs(recorded_)) +
           "\n");
    }
    return complete ? ExitStatus::Done : ExitStatus::Interrupted;
  }

 private:
  // Returns the first run that failed.
  std::optional<FinishedRun> make_runs(const Ranks& ranks) {
    ProgressLine progress_line(design_.options().quiet);
    const bool table_on_screen = is_standard_output(design_.options().table);
    RunDispatcher dispatcher(design_, ranks);
    while (dispatcher.advance()) {
      while (std::optional<FinishedRun> finished = dispatcher.next()) {
        count_warnings(*finished);
        if (finished->outcome.status != ExitStatus::Done) return finished;
        if (table_on_screen) progress_line.clear();
        if (table_) table_->add(finished->run, finished->outcome.measures);
        estimator_.add(design_.point_of(finished->run), finished->outcome.measures);
        ++recorded_;
      }
      if (table_file_) table_file_->flush();
      if (progress_line.is_due()) {
        progress_line.show(share_of_runs(dispatcher.finished()),
                           static_cast<double>(dispatcher.finished()) / design_.runs());
      }
    }
    return std::nullopt;
  }

  void count_warnings(const FinishedRun& finished) {
    ++heard_;
    for (const RunWarning& warning : finished.outcome.warnings) {
      const auto known =
          std::ranges::find(warnings_, warning.place, [](const MetWarning& met) { return met.first.place; });
      if (known == warnings_.end()) {
        warnings_.push_back({warning, finished.run, 1});
      } else {
        ++known->runs;
      }
    }
  }

  void tell_warnings() const {
    for (const MetWarning& met : warnings_) {
      tell(met.first.text + "note: " + grouped(met.runs) + " of " + counted(heard_, "run") +
           " met this warning; to replay the first:\n  " + replay_of(met.first_run) + "\n");
    }
  }

  std::string share_of_runs(Word count) const { return grouped(count) + " of " + counted(design_.runs(), "run"); }

  std::string replay_of(Word run) const {
    std::vector<Setting> swept;
    for (const Axis& axis : design_.axes()) swept.push_back({axis.name, axis.at(design_.point_of(run)).argument});
    return replay_command(command_line_, swept, design_.replication_of(run));
  }

  std::string replay_note(Word run) const {
    return "note: this was run " + grouped(run + 1) + " of " + grouped(design_.runs()) + "; to replay it:\n  " +
           replay_of(run) + "\n";
  }

  const ExperimentDesign& design_;
  const std::vector<std::string> command_line_ = own_command_line();
  std::unique_ptr<OutputFile> table_file_;
  std::unique_ptr<OutputFile> report_file_;
  std::unique_ptr<OutputFile> plot_file_;
  std::optional<TableWriter> table_;
  Estimator estimator_;
  std::vector<MetWarning> warnings_;
  Word heard_ = 0;  // the recorded runs, and one that failed
  Word recorded_ = 0;
};

}  // namespace

ExitStatus run_experiment(const ExperimentDesign& design, const Ranks& ranks) { return Experiment(design).run(ranks); }

}  // namespace devs
