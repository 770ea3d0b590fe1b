#include "runtime/host/experiment/experiment.h"

#include "runtime/data/signals.h"
#include "runtime/host/experiment/replay.h"
#include "runtime/host/experiment/schedule.h"
#include "runtime/host/experiment/summary.h"
#include "runtime/host/experiment/table.h"
#include "runtime/host/page/page.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

class Experiment {
 public:
  explicit Experiment(const Plan& plan)
      : plan_(plan),
        table_file_(open_if_named(plan.options().table)),
        report_file_(open_if_named(plan.options().report)),
        plot_file_(open_if_named(plan.options().plot)) {
    if (table_file_) table_.emplace(*table_file_, plan);
  }

  ExitStatus run(const Ranks& ranks) {
    const GentleInterrupt gentle;
    const std::optional<FinishedRun> failure = make_runs(ranks);
    if (failure) tell(failure->outcome.error + replay_note(failure->run));
    const std::vector<PointSummary> points = statistics_.finish();
    if (report_file_ && !failure) report_file_->write(experiment_report_file(plan_, points));
    if (plot_file_ && !failure) write_plot_page(*plot_file_, plot_data(plan_, points));
    // With no run to show, the files that were there are worth more.
    if (recorded_ > 0) {
      failure ? commit_all({table_file_.get()}) : commit_all({table_file_.get(), report_file_.get(), plot_file_.get()});
    }
    if (failure) return failure->outcome.status;
    const bool complete = recorded_ == plan_.runs();
    if (!plan_.options().quiet) {
      tell(estimates_table(plan_, points) + plan_.model().name +
           (complete ? " made " + counted(recorded_, "run") : " was interrupted after " + share_of_runs(recorded_)) +
           "\n");
    }
    return complete ? ExitStatus::Done : ExitStatus::Interrupted;
  }

 private:
  // Returns the first run that failed.
  std::optional<FinishedRun> make_runs(const Ranks& ranks) {
    ProgressLine progress_line(plan_.options().quiet);
    const bool table_on_screen = is_standard_output(plan_.options().table);
    Schedule schedule(plan_, ranks);
    while (schedule.advance()) {
      while (std::optional<FinishedRun> finished = schedule.next()) {
        if (finished->outcome.status != ExitStatus::Done) return finished;
        if (table_on_screen) progress_line.clear();
        if (table_) table_->add(finished->run, finished->outcome.measures);
        statistics_.add(plan_.point_of(finished->run), finished->outcome.measures);
        ++recorded_;
      }
      if (table_file_) table_file_->flush();
      if (progress_line.is_due()) {
        progress_line.show(share_of_runs(schedule.finished()), static_cast<double>(schedule.finished()) / plan_.runs());
      }
    }
    return std::nullopt;
  }

  std::string share_of_runs(Word count) const { return grouped(count) + " of " + counted(plan_.runs(), "run"); }

  std::string replay_note(Word run) const {
    std::vector<Setting> swept;
    for (const Axis& axis : plan_.axes()) swept.push_back({axis.name, axis.at(plan_.point_of(run)).argument});
    return "note: this was run " + grouped(run + 1) + " of " + grouped(plan_.runs()) + "; to replay it:\n  " +
           replay_command(command_line_, swept, plan_.replication_of(run)) + "\n";
  }

  const Plan& plan_;
  const std::vector<std::string> command_line_ = own_command_line();
  std::unique_ptr<OutputFile> table_file_;
  std::unique_ptr<OutputFile> report_file_;
  std::unique_ptr<OutputFile> plot_file_;
  std::optional<TableWriter> table_;
  Statistics statistics_;
  Word recorded_ = 0;
};

}  // namespace

ExitStatus run_experiment(const Plan& plan, const Ranks& ranks) { return Experiment(plan).run(ranks); }

}  // namespace devs
