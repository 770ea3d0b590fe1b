#include "runtime/host/experiment/experiment.h"

#include <algorithm>

#include "runtime/data/signals.h"
#include "runtime/host/experiment/caveats.h"
#include "runtime/host/experiment/dispatcher.h"
#include "runtime/host/experiment/plot.h"
#include "runtime/host/experiment/replay.h"
#include "runtime/host/experiment/series_table.h"
#include "runtime/host/experiment/summary.h"
#include "runtime/host/experiment/table.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

class Experiment {
 public:
  explicit Experiment(const ExperimentDesign& design)
      : design_(design),
        options_(design.options()),
        analyst_(design, [this](PointSummary& summary) { take_curves(summary); }),
        table_file_(open_if_named(options_.table)),
        report_file_(open_if_named(options_.report)),
        plot_file_(open_if_named(options_.plot)),
        series_file_(open_if_named(options_.series)),
        plot_(design) {
    if (table_file_) table_.emplace(*table_file_, design);
    if (series_file_) write_series_header(*series_file_, design);
    std::vector<std::string> leading;
    for (const Axis& axis : design.axes()) leading.push_back(axis.name);
    leading.emplace_back("replication");
    for (std::size_t index = 0; index < design.logs().size(); ++index)
      log_files_.emplace_back(open_if_named(options_.logs[index].text))->write(design.logs()[index].header(leading));
  }

  ExitStatus run(const Ranks& ranks) {
    const GentleInterrupt gentle;
    const bool gave_up = !make_runs(ranks);
    progress_line_.clear();
    const Findings findings = analyst_.finish();
    tell(warnings_.text(design_));
    for (const FailedPoint& failure : findings.failures) tell(failure.error + replay_note(failure.run));
    write_files(findings, gave_up);
    if (!gave_up) tell(caveats(design_, findings));
    if (!gave_up && !options_.quiet)
      tell(estimates_table(design_, findings) + verdict(design_, findings) + closing_line(findings));
    if (!gave_up && !findings.is_complete) return ExitStatus::Interrupted;
    return findings.failures.empty() ? ExitStatus::Done : findings.failures[0].status;
  }

 private:
  // False if a failure has ended the experiment.
  bool make_runs(const Ranks& ranks) {
    RunDispatcher dispatcher(design_, ranks);
    while (dispatcher.advance()) {
      while (std::optional<FinishedRun> finished = dispatcher.next()) {
        auto& [run, outcome] = *finished;
        warnings_.add(run, outcome);
        if (outcome.status == ExitStatus::Done) record(run, outcome);
        const bool ends_point = analyst_.add(run, outcome);
        if (outcome.status != ExitStatus::Done && !options_.keep_going) return false;
        if (ends_point) dispatcher.skip_to((design_.point_of(run) + 1) * design_.replications());
      }
      for (OutputFile* file : streamed_files()) {
        if (file != nullptr) file->flush();
      }
      if (progress_line_.is_due()) show_progress(dispatcher);
    }
    return true;
  }

  void record(Word run, RunOutcome& outcome) {
    if (is_standard_output(options_.table) || std::ranges::any_of(options_.logs, is_standard_output, &Setting::text))
      progress_line_.clear();
    if (table_) table_->add(run, outcome.measures);
    for (std::size_t index = 0; index < log_files_.size(); ++index)
      outcome.logs[index].drain([&](std::string_view rows) { log_files_[index]->write(rows); });
    ++recorded_;
  }

  void take_curves(PointSummary& summary) {
    if (series_file_) write_series_rows(*series_file_, design_, summary);
    if (plot_file_) plot_.add_curves(summary);
    summary.curves.clear();
  }

  std::vector<OutputFile*> streamed_files() const {
    std::vector<OutputFile*> files = {table_file_.get()};
    for (const std::unique_ptr<OutputFile>& file : log_files_) files.push_back(file.get());
    return files;
  }

  void write_files(const Findings& findings, bool gave_up) {
    // With no run to show, the files that were there are worth more.
    if (recorded_ == 0) return;
    std::vector<OutputFile*> files = streamed_files();
    if (!gave_up) {
      if (report_file_) report_file_->write(experiment_report_file(design_, findings));
      if (plot_file_) plot_.write(*plot_file_, findings);
      files.insert(files.end(), {report_file_.get(), plot_file_.get(), series_file_.get()});
    }
    commit_all(files);
  }

  void show_progress(const RunDispatcher& dispatcher) {
    if (options_.precisions.empty())
      return progress_line_.show(share_of_runs(dispatcher.finished()),
                                 static_cast<double>(dispatcher.finished()) / design_.runs());
    const Word done = design_.point_of(dispatcher.delivered());
    progress_line_.show(
        counted(recorded_, "run") + ", " + grouped(done) + " of " + counted(design_.points(), "combination"),
        static_cast<double>(done) / design_.points());
  }

  std::string share_of_runs(Word count) const {
    return options_.precisions.empty() ? grouped(count) + " of " + counted(design_.runs(), "run")
                                       : counted(count, "run");
  }

  std::string closing_line(const Findings& findings) const {
    std::string line = design_.model().name;
    line += findings.is_complete ? " made " + counted(recorded_, "run")
                                 : " was interrupted after " + share_of_runs(recorded_);
    if (!findings.failures.empty())
      line += "; " + grouped(findings.failures.size()) + " of " + counted(design_.points(), "combination") + " failed";
    return line + "\n";
  }

  std::string replay_note(Word run) const {
    const std::string which =
        options_.keep_going && !design_.axes().empty() ? design_.label_of(design_.point_of(run)) + " is left out"
        : options_.precisions.empty() ? "this was run " + grouped(run + 1) + " of " + grouped(design_.runs())
                                      : "this was run " + grouped(recorded_ + 1);
    return "note: " + which + "; to replay it:\n  " + replay_of(design_, run) + "\n";
  }

  const ExperimentDesign& design_;
  const RunOptions& options_;
  Analyst analyst_;
  std::unique_ptr<OutputFile> table_file_;
  std::unique_ptr<OutputFile> report_file_;
  std::unique_ptr<OutputFile> plot_file_;
  std::unique_ptr<OutputFile> series_file_;
  std::vector<std::unique_ptr<OutputFile>> log_files_;
  std::optional<TableWriter> table_;
  ExperimentPlot plot_;
  WarningCounter warnings_;
  ProgressLine progress_line_{options_.quiet};
  Word recorded_ = 0;
};

}  // namespace

ExitStatus run_experiment(const ExperimentDesign& design, const Ranks& ranks) { return Experiment(design).run(ranks); }

}  // namespace devs
