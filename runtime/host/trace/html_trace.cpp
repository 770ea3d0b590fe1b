// A trace as a page of plots. It is held in memory until the end, within limits that keep a browser quick.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "runtime/data/messages.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/leaves.h"
#include "runtime/host/terminal.h"
#include "runtime/host/trace/event_log.h"
#include "runtime/host/trace/report_tracks.h"
#include "runtime/host/trace/trace.h"
#include "runtime/host/trace/wait_tracks.h"

namespace devs {
namespace {

constexpr std::size_t most_components = 70'000;
constexpr std::size_t most_variables = 200'000;
// A step with one message is four of these: two transitions, and both ends of the message.
constexpr std::size_t most_unthinned_events = 480'000;
constexpr std::size_t most_thinned_events = 40'000;
constexpr std::size_t longest_text = 240;
// After so many bytes of text, the later texts are cut shorter.
constexpr std::size_t bytes_of_long_texts = 16'000'000;
constexpr std::size_t longest_late_text = 60;

struct ComponentHistory {
  TracedComponent component;
  std::string model;
  bool is_root;
  StateVariables state;
  Word handle = 0;
  std::vector<std::size_t> digests = {};  // of each state variable as it last was
};

class HtmlTrace : public Trace {
 public:
  HtmlTrace(const RunOptions& options, const ModelInfo& model)
      : Trace(options, model),
        time_base_(time_base_of(options, model)),
        reports_(model, until_of(options, model), budget_),
        waits_(model.decimals, budget_) {}

  bool looks_inside() const override { return true; }

  void pass_time_to(Simulation& simulation, Time time) override {
    waits_.drop_unclaimed();
    reports_.pass_time_to(simulation, time);
  }

  void take_last_look(Simulation& simulation, Time end) override { reports_.finish(simulation, end); }

  void finish(Time end) override {
    PageData data = {{"model", model().name},
                     {"end", seconds(end)},
                     {"epoch", page_epoch(time_base_)},
                     {"notices", nullptr},
                     {"couplings", PageData::array()},
                     {"places", waits_.lines_data()},
                     {"waitsEnd", waits_.lanes_end() ? PageData(seconds(*waits_.lanes_end())) : PageData()},
                     {"components", PageData::array()},
                     {"events", nullptr}};
    for (const CouplingInfo& each : model().couplings)
      data["couplings"].push_back({each.owner, each.sender, each.output, each.receiver, each.input});
    for (std::size_t id = 0; id < histories_.size(); ++id) data["components"].push_back(component_data(id));
    data["events"] = events_data();
    data["notices"] = notices();
    for (const std::string& notice : notices()) tell("warning: --trace: " + notice + "\n");
    write_trace_page(file(), data);
  }

 private:
  void add(const ComponentInfo& component) override {
    if (watched_++ >= most_components || budget_.tracks >= most_variables) return;
    histories_.push_back({TracedComponent(component), component.model, component.root, {component.state, budget_}});
  }

  void meet(std::size_t id, const ComponentInfo& component) override {
    if (id >= histories_.size()) return;
    histories_[id].handle = component.handle;
    reports_.meet(id, component);
  }

  void wait(Word handle, const WaitInfo& wait) override { waits_.hold(handle, wait); }

  void message(std::size_t id, Time time, bool output, Message message) override {
    if (id >= histories_.size() || !events_.wants(time)) return;
    const PortInfo& port = histories_[id].component.port(output, message);
    const std::string value = value_text(port.type, message.value, Style::Str, model().decimals);
    log(id, time, output ? LoggedEvent::Kind::Output : LoggedEvent::Kind::Input,
        port_text(port, message.index) + (value.empty() ? "" : " " + value));
  }

  void transition(std::size_t id, Time time, Transition kind, const Word* state, Time next) override {
    if (id >= histories_.size()) return;
    ComponentHistory& history = histories_[id];
    const bool is_logged = (kind != Transition::Initial || time > 0) && events_.wants(time);
    std::string text = name_of(kind);
    reports_.note_transition(id, time, kind, next);
    waits_.claim(history.handle, id, time);
    if (kind == Transition::Deleted) {
      waits_.end_all(id, time);
      history.state.end(time);
      history.digests.clear();
    } else {
      history.state.add(time, state, model().decimals);
      note_changes(history, state, is_logged ? &text : nullptr);
    }
    if (is_logged) log(id, time, LoggedEvent::Kind::Transition, text);
  }

  // Appends `name=value` for each variable that has changed and is not private, unless `text` is null.
  void note_changes(ComponentHistory& history, const Word* state, std::string* text) const {
    const std::vector<FieldInfo>& fields = history.component.state;
    history.digests.resize(fields.size());
    for (std::size_t index = 0; index < fields.size(); ++index) {
      const FieldInfo& field = fields[index];
      const Word* value = std::exchange(state, skip_value(field.type, state));
      if (field.name[0] == '_') continue;
      const std::size_t digest =
          std::hash<std::string_view>()({reinterpret_cast<const char*>(value), reinterpret_cast<const char*>(state)});
      if (std::exchange(history.digests[index], digest) == digest || text == nullptr) continue;
      format_value(sink_into(text->append(" ").append(field.name) += '='), field.type, value, Style::Str,
                   model().decimals);
    }
  }

  void log(std::size_t id, Time time, LoggedEvent::Kind kind, const std::string& text) {
    const bool has_room = text_bytes_ < bytes_of_long_texts || events_.is_thinned();
    std::string shown = printable(text, has_room ? longest_text : longest_late_text);
    text_bytes_ += shown.size();
    events_.add({time, static_cast<std::uint32_t>(id), kind, std::move(shown)});
  }

  double seconds(Time time) const { return as_number(Kind::Time, time, model().decimals); }

  PageData events_data() const {
    std::vector<double> times;
    std::vector<std::uint32_t> components;
    std::vector<int> kinds;
    PageData texts = PageData::array(), gaps = PageData::array();
    for (const EventLog::Stretch& stretch : events_.stretches()) {
      if (!stretch.kept) gaps.push_back({seconds(stretch.from), seconds(stretch.to)});
      for (const LoggedEvent& event : stretch.events) {
        times.push_back(seconds(event.time));
        components.push_back(event.component);
        kinds.push_back(static_cast<int>(event.kind));
        texts.push_back(event.text);
      }
    }
    return {
        {"gaps", gaps}, {"times", times}, {"components", components}, {"kinds", kinds}, {"texts", std::move(texts)}};
  }

  PageData component_data(std::size_t id) {
    ComponentHistory& history = histories_[id];
    std::vector<PlottedVariable> all = reports_.take(id);
    const std::size_t reports = all.size();
    for (PlottedVariable& variable : history.state.variables) {
      if (std::ranges::count(all.begin(), all.begin() + reports, variable.name, &PlottedVariable::name) == 0)
        all.push_back(std::move(variable));
    }
    std::ranges::move(waits_.take_counts(id), std::back_inserter(all));
    PageData variables = PageData::array();
    for (PlottedVariable& variable : all) {
      if (variable.track.changes().empty()) continue;
      variables.push_back(variable.data(model().decimals));
      has_thinned_variables_ |= variable.track.span() != 0;
    }
    PageData data = {{"path", history.component.path}, {"model", history.model}};
    if (history.is_root) data["root"] = true;
    if (PageData processes = waits_.processes_data(id); !processes.empty()) data["processes"] = std::move(processes);
    data["variables"] = std::move(variables);
    return data;
  }

  std::vector<std::string> notices() const {
    std::vector<std::string> notices;
    if (histories_.size() < watched_) {
      notices.push_back("the page has only the first " + grouped(histories_.size()) + " of " +
                        counted(watched_, "component") + "; choose others with --watch");
    }
    if (events_.is_thinned() || has_thinned_variables_ || waits_.lanes_end()) {
      notices.emplace_back(
          "the page is thinned, and hatched where it lacks events or changes; for all of them, watch less, run for "
          "less time, or trace to .csv");
    }
    return notices;
  }

  TimeBase time_base_;
  TrackBudget budget_;
  ReportTracks reports_;
  WaitTracks waits_;
  EventLog events_{most_unthinned_events, most_thinned_events};
  std::vector<ComponentHistory> histories_;
  std::size_t watched_ = 0;
  std::size_t text_bytes_ = 0;
  bool has_thinned_variables_ = false;
};

}  // namespace

std::unique_ptr<Trace> open_html_trace(const RunOptions& options, const ModelInfo& model) {
  return std::make_unique<HtmlTrace>(options, model);
}

}  // namespace devs
