#include "runtime/host/trace/trace.h"

#include <fnmatch.h>

#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"
#include "runtime/data/value_text.h"
#include "runtime/host/terminal.h"

namespace devs {

Glob::Glob(const std::string& text) {
  for (const char letter : text) {
    if (letter == '[' || letter == '\\') pattern_ += '\\';
    if (letter != ' ') pattern_ += letter;
  }
}

bool Glob::matches(const char* path) const { return fnmatch(pattern_.c_str(), path, 0) == 0; }

Trace::Trace(const RunOptions& options, const ModelInfo& model) : model_(model), file_(options.trace) {
  for (const std::string& text : options.watches) watches_.push_back({text, Glob(text)});
}

Tracer Trace::tracer() {
  Tracer tracer = {
      this, [](void* self, const ComponentInfo& component) { return static_cast<Trace*>(self)->watch(component); },
      [](void* self, std::int32_t id, Time time, bool output, Message message) {
        static_cast<Trace*>(self)->message(id, time, output, message);
      },
      [](void* self, std::int32_t id, Time time, Transition kind, const Word* state, Time next) {
        static_cast<Trace*>(self)->transition(id, time, kind, state, next);
      }};
  // Enough to fill the longest text that a page shows.
  if (!shows_all_items()) tracer.most_items = 128;
  if (looks_inside())
    tracer.wait = [](void* self, Word handle, const WaitInfo& wait) { static_cast<Trace*>(self)->wait(handle, wait); };
  return tracer;
}

std::int32_t Trace::watch(const ComponentInfo& component) {
  bool watched = watches_.empty();
  for (Watch& watch : watches_) {
    if (watch.glob.matches(component.path)) watched = watch.matched = true;
  }
  if (!watched) return -1;
  const std::int32_t id = model_.changes != 0 ? numbers_.try_emplace(component.path, count_).first->second : count_;
  if (id == count_) {
    add(component);
    ++count_;
  }
  meet(id, component);
  return id;
}

std::string Trace::Watch::complaint() const {
  return "--watch " + backticked(text) +
         " matches no component; a path leaves out the root's name, as in `desk[2]`, `desk[*]` or `plant.*`";
}

void Trace::check_watches() const {
  for (const Watch& watch : watches_) {
    if (!watch.matched && model_.changes == 0) throw InputError(watch.complaint());
  }
}

void Trace::warn_of_idle_watches() const {
  for (const Watch& watch : watches_) {
    if (!watch.matched) tell("warning: " + watch.complaint() + "\n");
  }
}

std::unique_ptr<Trace> open_trace(const RunOptions& options, const ModelInfo& model) {
  if (options.trace.empty()) return nullptr;
  if (has_extension(options.trace, ".csv")) return open_csv_trace(options, model);
  if (has_extension(options.trace, ".vcd")) return open_vcd_trace(options, model);
  if (has_extension(options.trace, ".html")) return open_html_trace(options, model);
  throw InputError("--trace: the name " + backticked(options.trace) + " must end in .csv, .vcd or .html");
}

TracedComponent::TracedComponent(const ComponentInfo& info)
    : path(info.path),
      state(info.state.begin(), info.state.end()),
      inputs(info.inputs.begin(), info.inputs.end()),
      outputs(info.outputs.begin(), info.outputs.end()) {}

std::string TracedComponent::state_json(const Word* words, Int decimals) const {
  const TypeInfo record = {.kind = Kind::Struct, .fields = {state.data(), state.size()}};
  return value_text(&record, words, Style::Json, decimals);
}

const char* name_of(Transition kind) {
  switch (kind) {
    case Transition::Initial: return "initial";
    case Transition::Internal: return "internal";
    case Transition::External: return "external";
    case Transition::Confluent: return "confluent";
    case Transition::Deleted: return "deleted";
  }
  __builtin_unreachable();
}

}  // namespace devs
