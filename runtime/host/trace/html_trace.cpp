// A trace as a page of plots. It is held in memory until the end, within limits that keep a browser quick.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "runtime/data/messages.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/value_text.h"
#include "runtime/host/drive.h"
#include "runtime/host/leaves.h"
#include "runtime/host/page/page.h"
#include "runtime/host/terminal.h"
#include "runtime/host/trace/trace.h"
#include "runtime/host/trace/tracks.h"

namespace devs {
namespace {

constexpr std::size_t most_components = 70'000;
constexpr std::size_t most_variables = 200'000;
constexpr std::size_t most_lanes = 2'048;
constexpr std::size_t changes_in_all = 1'000'000;
constexpr std::size_t changes_in_one_track = 20'000;
constexpr std::size_t events_in_all = 150'000;
constexpr std::size_t events_in_one_track = 5'000;
constexpr std::size_t longest_text = 240;

struct PlottedVariable {
  std::string name;
  const TypeInfo* type;
  ValueTrack track;
};

// The names along a chart's axis, if it has no numbers. Of an optional that has no chart of its own, it says whether
// there is a value.
std::vector<std::string> members_shown(const TypeInfo& leaf) {
  const TypeInfo& type = without_option(leaf);
  if (type.kind == Kind::Bool) return {"false", "true"};
  if (type.kind != Kind::Enum && !is_variant(type)) {
    const bool has_chart = type.kind != Kind::String && type.kind != Kind::Struct;
    return has_chart ? std::vector<std::string>() : std::vector<std::string>{"none", "some"};
  }
  std::vector<std::string> names;
  for (const FieldInfo& member : is_variant(type) ? members_of(type) : type.fields) names.emplace_back(member.name);
  return names;
}

// Nothing for a string or a task. `none` is NaN, which leaves a gap.
std::optional<double> plotted_value(const TypeInfo& leaf, const Word* words, Int decimals) {
  const TypeInfo& type = without_option(leaf);
  if (type.kind == Kind::String || (type.kind == Kind::Struct && !is_variant(type))) {
    return is_optional(leaf) ? std::optional<double>(*words) : std::nullopt;
  }
  const Word* held = held_value(leaf, words);
  return held == nullptr ? NAN : as_number(type.kind, *held, decimals);
}

struct Lane {
  TracedComponent component;
  EventTrack inputs;
  EventTrack transitions;
  EventTrack outputs;
};

struct ComponentHistory {
  std::string path;
  std::string model;
  std::vector<PlottedVariable> variables;
};

class HtmlTrace : public Trace {
 public:
  HtmlTrace(const RunOptions& options, const ModelInfo& model)
      : Trace(options, model), epoch_(time_base_of(options, model).epoch) {}

  void finish(Time end) override {
    PageData components = PageData::array();
    for (std::size_t id = 0; id < histories_.size(); ++id) components.push_back(component_data(id));
    const std::vector<std::string> all_notices = notices();
    for (const std::string& notice : all_notices) tell("warning: --trace: " + notice + "\n");
    PageData data = {{"model", model().name}, {"end", seconds(end)}, {"notices", all_notices}};
    if (epoch_)
      data["epoch"] = {{"seconds", epoch_->seconds + std::strtod(epoch_->fraction.c_str(), nullptr)},
                       {"offset", epoch_->offset_text()}};
    data["components"] = std::move(components);
    write_trace_page(file(), data);
  }

 private:
  void add(const ComponentInfo& component) override {
    if (watched_++ >= most_components || variable_count_ >= most_variables) return;
    ComponentHistory& history = histories_.emplace_back(ComponentHistory{component.path, component.model, {}});
    for (const FieldInfo& field : component.state) {
      for_each_leaf(field.name, *field.type, [&](const std::string& name, const TypeInfo& type) {
        history.variables.push_back({is_container(without_option(type).kind) ? name + ".len()" : name, &type, {}});
      });
    }
    variable_count_ += history.variables.size();
    if (lanes_.size() < most_lanes) lanes_.push_back({TracedComponent(component), {}, {}, {}});
  }

  void message(std::size_t id, Time time, bool output, Message message) override {
    if (id >= lanes_.size()) return;
    EventTrack& track = output ? lanes_[id].outputs : lanes_[id].inputs;
    if (!track.wants(time)) return;
    const PortInfo& port = lanes_[id].component.port(output, message);
    add_event(track, time, port_text(port, message.index),
              value_text(port.type, message.value, Style::Str, model().decimals));
  }

  void transition(std::size_t id, Time time, Transition kind, const Word* state, Time) override {
    if (id >= histories_.size()) return;
    if (id < lanes_.size() && lanes_[id].transitions.wants(time)) {
      add_event(lanes_[id].transitions, time, name_of(kind), lanes_[id].component.state_json(state, model().decimals));
    }
    for (PlottedVariable& variable : histories_[id].variables) {
      const std::size_t quota =
          std::clamp(changes_in_all / variable_count_, ValueTrack::least_quota, changes_in_one_track);
      if (const auto value = plotted_value(*variable.type, state, model().decimals))
        variable.track.add(time, *value, quota);
      state = skip_value(variable.type, state);
    }
  }

  void add_event(EventTrack& track, Time time, const std::string& name, const std::string& value) const {
    const std::size_t quota = std::min(events_in_all / (3 * lanes_.size()), events_in_one_track);
    track.add(time, value.empty() ? name : name + " " + printable(value, longest_text), quota);
  }

  double seconds(Time time) const { return as_number(Kind::Time, time, model().decimals); }

  PageData variable_data(PlottedVariable& variable) {
    variable.track.finish();
    thinned_ |= variable.track.is_thinned();
    const TypeInfo& type = *variable.type;
    PageData data = {{"name", variable.name}, {"times", PageData::array()}, {"values", PageData::array()}};
    if (without_option(type).kind == Kind::Time) data["unit"] = "s";
    for (const std::string& member : members_shown(type)) data["members"].push_back(member);
    for (const ValueTrack::Change& change : variable.track.changes()) {
      data["times"].push_back(seconds(change.time));
      data["values"].push_back(is_optional(type) && std::isnan(change.value) ? "none" : page_number(change.value));
    }
    return data;
  }

  PageData events_data(const EventTrack& track) {
    thinned_ |= track.is_thinned();
    PageData data = {{"times", PageData::array()}, {"texts", PageData::array()}};
    for (const EventTrack::LabelledEvent& event : track.events()) {
      data["times"].push_back(seconds(event.time));
      data["texts"].push_back(event.text);
    }
    return data;
  }

  PageData component_data(std::size_t id) {
    ComponentHistory& history = histories_[id];
    PageData data = {{"path", history.path}, {"model", history.model}, {"variables", PageData::array()}};
    for (PlottedVariable& variable : history.variables) {
      if (!variable.track.changes().empty()) data["variables"].push_back(variable_data(variable));
    }
    if (id >= lanes_.size()) return data;
    data["lane"] = {{"input", events_data(lanes_[id].inputs)},
                    {"transition", events_data(lanes_[id].transitions)},
                    {"output", events_data(lanes_[id].outputs)}};
    return data;
  }

  std::vector<std::string> notices() const {
    std::vector<std::string> notices;
    const auto only_first = [&](std::size_t kept, const char* what) {
      notices.push_back("the page has " + std::string(what) + " only the first " + grouped(kept) + " of " +
                        counted(watched_, "component") + "; choose others with --watch");
    };
    if (histories_.size() < watched_) only_first(histories_.size(), "the state of");
    if (lanes_.size() < watched_) only_first(lanes_.size(), "the events of");
    if (thinned_) {
      notices.emplace_back(
          "the page is thinned: it keeps the peaks, but not every change or event; for all of them, watch less, run "
          "for less time, or trace to .csv");
    }
    return notices;
  }

  std::optional<Moment> epoch_;
  std::vector<ComponentHistory> histories_;
  std::vector<Lane> lanes_;
  std::size_t watched_ = 0;
  std::size_t variable_count_ = 0;
  bool thinned_ = false;
};

}  // namespace

std::unique_ptr<Trace> open_html_trace(const RunOptions& options, const ModelInfo& model) {
  return std::make_unique<HtmlTrace>(options, model);
}

}  // namespace devs
