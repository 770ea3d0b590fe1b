#include "compiler/explore/verify/replay.h"

#include <fmt/format.h>

#include "compiler/explore/wording.h"

namespace devsc::explore {
namespace {

class Narrator : private Readings {
 public:
  Narrator(const Machine& searched, const TimedPath& path, bool unsliced, SearchBudget& budget)
      : searched_(searched),
        network_(searched.slice().network()),
        path_(path),
        unsliced_(unsliced),
        machine_(searched.slice(), {.run = RunKey(), .replay = true, .unsliced = unsliced}, budget) {
    for (const auto* steps : {&path.stem, &path.loop}) {
      for (const TimedStep& step : *steps) time_width_ = std::max(time_width_, time_text(network_, step.time).size());
    }
  }

  // None if the path does not go as it did in the search.
  std::optional<Story> tell() {
    const auto take = [&](const TimedStep& step) { return follow(step); };
    if (!std::ranges::all_of(path_.stem, take)) return std::nullopt;
    if (!path_.loop.empty()) {
      story_.text += path_.period == 0 ? "  then, for ever at this instant:\n"
                                       : fmt::format("  then, from {}, every {}:\n", time_text(network_, path_.start),
                                                     time_text(network_, path_.period));
    }
    if (!std::ranges::all_of(path_.loop, take)) return std::nullopt;
    story_.end = std::max(now_, path_.start + path_.period);
    if (!story_.error && config_) story_.error = machine_.acceptance(*config_).halt;
    return std::move(story_);
  }

 private:
  Time now(InstanceId /*reader*/, const Node& /*at*/) override { return now_; }
  Time elapsed(Atom atom, const Node& /*at*/) override { return now_ - restarted_at_[atom]; }
  bool has_reached(ClockId clock, Time lifetime) override { return now_ - restarted_at_[clock] == lifetime; }

  bool follow(const TimedStep& timed) {
    now_ = timed.time;
    Atoms& atoms = machine_.atoms();
    atoms.set_script({timed.step.choices.data(), timed.step.choices.size()});
    Move move = timed.step.move;
    move.inputs = atoms.add(searched_.atoms().messages(move.inputs));
    Step step;
    const auto keep = [&](const Step& taken) { step = taken; };
    config_ ? machine_.perform(*config_, move, *this, keep) : machine_.start(keep);
    if (!step.target && !step.halt) throw std::logic_error("a step that the search found cannot be taken");
    if (timed.step.halt && !step.halt) throw std::logic_error("an error that the search found does not recur");
    if (step.halt && (!timed.step.halt || step.halt->kind != Halt::Error)) return false;

    story_.text += fmt::format("  {:>{}}  {}\n", time_text(network_, now_), time_width_, headline(move));
    for (const PortValue& input : atoms.messages(move.inputs)) story_.events.push_back({now_, false, input});
    for (const PortValue& output : atoms.messages(step.outputs)) story_.events.push_back({now_, true, output});
    for (Atom atom = 0; step.target && atom < atoms.count(); ++atom) tell_changes(atom, machine_[*step.target]);
    const std::map<ClockId, Time> before = step.copies.empty() ? std::map<ClockId, Time>() : restarted_at_;
    for (const ClockId clock : step.restarted) restarted_at_[clock] = now_;
    for (const auto& [to, source] : step.copies) restarted_at_[to] = before.at(source.from);
    story_.error = step.halt;
    config_ = step.target;
    return true;
  }

  std::string headline(const Move& move) const {
    if (move.kind == Move::Start) return "start";
    const Atoms& atoms = machine_.atoms();
    std::vector<std::string> parts;
    for (const PortValue& input : atoms.messages(move.inputs)) {
      parts.push_back("input " + message_text(network_, root_instance, false, input));
    }
    for (std::size_t mover = 0; mover < move.movers.size(); ++mover) {
      const InstanceId instance = atoms.instance(move.movers[mover]);
      std::vector<std::string> sent;
      for (const PortValue& message :
           atoms.messages(mover < machine_.emitted().size() ? machine_.emitted()[mover] : 0)) {
        sent.push_back(message_text(network_, instance, true, message));
      }
      parts.push_back(network_.path(instance) +
                      (sent.empty() ? " steps" : fmt::format(" emits {}", fmt::join(sent, ", "))));
    }
    return fmt::to_string(fmt::join(parts, "; "));
  }

  void tell_changes(Atom atom, const Config& after) {
    const Atoms& atoms = machine_.atoms();
    if (config_ && machine_[*config_].states[atom] == after.states[atom]) return;
    const InstanceId instance = atoms.instance(atom);
    const Model& model = network_.model_of(instance);
    const std::vector<Value>& variables = atoms[after.states[atom]].variables;
    std::vector<std::string> changes;
    for (std::size_t variable = 0; variable < model.visible_fields() - model.first_state; ++variable) {
      if (config_ && atoms[machine_[*config_].states[atom]].variables[variable] == variables[variable]) continue;
      if (!unsliced_ && machine_.slice()[instance].state[variable].kept != Mask::All) continue;
      const Field& field = model.fields[model.first_state + variable];
      changes.push_back(field.name + " = " + value_text(network_, field.type, variables[variable]));
    }
    if (changes.empty()) return;
    story_.text +=
        fmt::format("  {:{}}    {}: {}\n", "", time_width_, network_.path(instance), fmt::join(changes, ", "));
  }

  const Machine& searched_;
  const Network& network_;
  const TimedPath& path_;
  bool unsliced_;
  Machine machine_;
  std::size_t time_width_ = 0;
  std::optional<ConfigId> config_;
  Time now_ = 0;
  std::map<ClockId, Time> restarted_at_;
  Story story_;
};

}  // namespace

void end_idly(const Network& network, Story& story) {
  story.text += "  then time passes for ever, and nothing happens\n";
  story.end += std::min(devs::ticks_per_second(network.program->decimals), time_inf - 1 - story.end);
}

Story replay(const Machine& searched, const TimedPath& path, SearchBudget& budget) {
  // What was left out of the search may overflow on the way. Then the path is told without it.
  for (const bool unsliced : {true, false}) {
    if (std::optional<Story> story = Narrator(searched, path, unsliced, budget).tell()) return std::move(*story);
  }
  throw std::logic_error("a path that the search found cannot be replayed");
}

}  // namespace devsc::explore
