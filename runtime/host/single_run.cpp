#include "runtime/host/single_run.h"

#include <unistd.h>

#include "runtime/data/cell.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/signals.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/experiment/plot.h"
#include "runtime/host/port_log.h"
#include "runtime/host/reports.h"
#include "runtime/host/saved_run.h"
#include "runtime/host/terminal.h"
#include "runtime/host/trace/trace.h"

namespace devs {
namespace {

// Empty if the root's outputs are to be written nowhere.
std::string output_path(const RunOptions& options, const ModelInfo& model) {
  const bool is_taken = is_standard_output(options.segment) || is_standard_output(options.series) ||
                        is_standard_output(options.plot) || is_standard_output(options.save) ||
                        std::ranges::any_of(options.logs, is_standard_output, &Setting::text);
  if (options.output.empty() && is_taken) return "";
  const std::string path = options.output.empty() ? "-" : options.output;
  return path == "-" && model.outputs.size == 0 ? "" : path;
}

std::optional<Clock::duration> save_period(const RunOptions& options) {
  if (options.save_every.empty()) return {};
  const Time period = parse_time_option("--save-every", options.save_every, 9);
  if (period == 0 || period == time_inf) throw InputError("--save-every: the period must be finite and above 0");
  return std::chrono::nanoseconds(period);
}

struct OpenLog {
  PortLog log;
  std::unique_ptr<OutputFile> file;
};

class SingleRun {
 public:
  SingleRun(const RunOptions& options, const Engine& engine, const ParameterValues& arguments)
      : options_(options),
        model_(engine.info()),
        until_(until_of(options, model_)),
        every_(every_of(options, model_)),
        inputs_(options.inputs, model_, output_rows_of(options), until_),
        output_file_(open_if_named(output_path(options, model_))),
        segment_file_(open_if_named(options.segment)),
        report_file_(open_if_named(options.report)),
        series_file_(open_if_named(options.series)),
        plot_file_(open_if_named(options.plot)),
        checkpoint_file_(open_if_named(options.save)),
        trace_(open_trace(options, model_)),
        setup_(setup_of(options)),
        progress_line_(options.quiet) {
    for (const Setting& log : options.logs) logs_.push_back({PortLog(model_, log.name), open_if_named(log.text)});
    setup_.parameters = arguments.pointers().data();
    setup_.observer = {this, on_output, on_print,
                       [](void* self, const char*, const char* text) { on_print(self, text); }};
    inputs_.count_from(time_base_of(options, model_));
    if (trace_) setup_.tracer = trace_->tracer();
    simulation_ = engine.create(setup_);
  }

  ExitStatus run() {
    const Status started = simulation_->start();
    if (started == Status::BadParameter && options_.resumed && simulation_->error().starts_with("error:"))
      tell(options_.resumed->name + ": ");
    if (started == Status::BadParameter) return fail(started);
    if (trace_ && started == Status::Ok) trace_->check_watches();
    if (output_file_) output_.emplace(*output_file_, model_);
    if (segment_file_) segment_.emplace(*segment_file_, model_);
    for (const OpenLog& open : logs_) open.file->write(open.log.header());

    const GentleInterrupt gentle;
    if (checkpoint_file_) interrupt_on_termination();
    const Ending ending = started == Status::Ok ? drive(*simulation_, course()) : Ending{started, 0};
    progress_line_.clear();
    // Before the reports, which may fail, and which warn of what a later end may not see.
    if (!options_.save.empty() && !ending.failed()) save(ending.time);
    if (segment_ && !ending.failed()) segment_->null_event(ending.time);
    if (trace_ && !ending.failed()) trace_->warn_of_idle_watches();
    if (trace_ && !ending.failed()) trace_->take_last_look(*simulation_, ending.time);
    if (trace_) trace_->finish(ending.time);
    flush();
    std::vector<ReportValue> reports;
    const bool failed =
        ending.failed() || collect_reports(*simulation_, ending.time, options_.report_all, reports) == Status::Failed;
    if (failed) report_file_.reset();
    if (report_file_) report_file_->write(report_file(model_, setup_, ending.time, simulation_->progress(), reports));
    write_series_files();
    commit();
    if (failed) return fail(Status::Failed);
    if (!options_.quiet) tell(reports_table(reports, ending.time, model_.decimals) + summary(ending));
    return exit_status_of(ending.status);
  }

 private:
  static void on_output(void* self, Time time, Message message) {
    auto& run = *static_cast<SingleRun*>(self);
    if (run.shares_terminal_) run.progress_line_.clear();
    if (run.output_) run.output_->output(time, message);
    if (run.segment_) run.segment_->output(time, message);
    for (const OpenLog& open : run.logs_) {
      if (!open.log.takes(message)) continue;
      run.row_.clear();
      open.log.append_row(run.row_, time, message);
      open.file->write(run.row_);
    }
  }

  static void on_print(void* self, const char* line) {
    static_cast<SingleRun*>(self)->progress_line_.clear();
    tell(line);
  }

  Course course() {
    // A program at the other end of two pipes may wait for the outputs before it sends more.
    inputs_.before_reading([this] { flush(); });
    Course course = course_of(options_, model_, until_);
    course.inputs = &inputs_;
    course.may_go_on = [this] { return may_go_on(); };
    start_time_ = course.start.time;
    if (checkpoint_file_) course.taken = &taken_;
    if (options_.realtime > 0) {
      course.pace = &pace_.emplace(wall_clock_, options_.realtime, model_.decimals, start_time_);
      course.after_instant = [this] { flush(); };
    }
    course.every = every_;
    course.on_moment = [this](Time now) { recorder_.record(*simulation_, now); };
    if (trace_ && trace_->looks_inside())
      course.on_instant = [this](Time time) { trace_->pass_time_to(*simulation_, time); };
    if (segment_)
      course.on_input = [&segment = *segment_](Time time, Message message) { segment.input(time, message); };
    return course;
  }

  bool may_go_on() {
    constexpr std::chrono::milliseconds flush_period{50};
    if (Clock::now() - flushed_ >= flush_period) {
      flush();
      if (progress_line_.is_due()) show_progress();
    }
    if (save_period_ && Clock::now() - saved_ >= *save_period_) {
      flush();
      save(std::max(start_time_, simulation_->progress().now));
    }
    return !interrupted();
  }

  void save(Time time) {
    const std::unique_ptr<OutputFile> file =
        checkpoint_file_ ? std::move(checkpoint_file_) : open_if_named(options_.save);
    file->write(simulation_->save({time, taken_}));
    file->commit();
    saved_ = Clock::now();
  }

  void flush() {
    if (output_file_) output_file_->flush();
    if (segment_file_) segment_file_->flush();
    if (trace_) trace_->file().flush();
    for (const OpenLog& open : logs_) open.file->flush();
    flushed_ = Clock::now();
  }

  void write_series_files() {
    const Series series = recorder_.finish();
    if (series_file_) write_series(*series_file_, series, first_moment_of(options_, every_), every_, model_.decimals);
    if (plot_file_) write_run_plot(*plot_file_, options_, model_, series);
  }

  void commit() {
    std::vector<OutputFile*> files = {output_file_.get(), segment_file_.get(), trace_ ? &trace_->file() : nullptr,
                                      report_file_.get(), series_file_.get(),  plot_file_.get()};
    for (const OpenLog& open : logs_) files.push_back(open.file.get());
    commit_all(files);
  }

  void show_progress() {
    const Progress progress = simulation_->progress();
    const bool has_end = until_ != time_inf && until_ > 0;
    progress_line_.show(counted(progress.steps, "step") + ", at " + time_text(progress.now, model_.decimals) + "s",
                        has_end ? std::optional(static_cast<double>(progress.now) / until_) : std::nullopt);
  }

  std::string summary(const Ending& ending) const {
    const Progress progress = simulation_->progress();
    const char* verb = ending.status == Status::Paused    ? " was interrupted at "
                       : ending.status == Status::Stopped ? " stopped at "
                                                          : " ran until ";
    return model_.name + (verb + time_text(ending.time, model_.decimals)) + "s: " + counted(progress.steps, "step") +
           ", " + counted(progress.transitions, "transition") + lag_text() + "\n";
  }

  std::string lag_text() const {
    if (!pace_) return "";
    const auto microseconds = std::chrono::ceil<std::chrono::microseconds>(pace_->worst_lag());
    return "; the worst lag was " + time_text(microseconds.count(), 3) + "ms";
  }

  ExitStatus fail(Status status) const {
    tell(simulation_->error());
    return exit_status_of(status);
  }

  const RunOptions& options_;
  const ModelInfo& model_;
  const Time until_;
  const Time every_;
  const bool shares_terminal_ = isatty(STDOUT_FILENO) != 0;
  SegmentReader inputs_;
  std::unique_ptr<OutputFile> output_file_;
  std::unique_ptr<OutputFile> segment_file_;
  std::unique_ptr<OutputFile> report_file_;
  std::unique_ptr<OutputFile> series_file_;
  std::unique_ptr<OutputFile> plot_file_;
  std::unique_ptr<OutputFile> checkpoint_file_;
  std::unique_ptr<Trace> trace_;
  std::vector<OpenLog> logs_;
  std::string row_;
  SeriesRecorder recorder_{model_, first_moment_of(options_, every_)};
  std::optional<SegmentWriter> output_;
  std::optional<SegmentWriter> segment_;
  RunSetup setup_;
  ProgressLine progress_line_;
  Clock::time_point flushed_ = Clock::now();
  const std::optional<Clock::duration> save_period_ = save_period(options_);
  Clock::time_point saved_ = Clock::now();
  InputMark taken_;
  Time start_time_ = 0;
  WallClock wall_clock_;
  std::optional<Pace> pace_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace

ExitStatus run_once(const RunOptions& options, EngineProvider& provider, const ParameterValues& arguments) {
  const std::shared_ptr<const Engine> engine = provider.engine({}, !options.trace.empty());
  return SingleRun(options, *engine, arguments).run();
}

}  // namespace devs
