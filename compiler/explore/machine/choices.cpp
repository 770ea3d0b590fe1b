// Runs a piece of a model's code again and again, until every sequence of choices has been tried.
#include <fmt/core.h>

#include <set>

#include "compiler/explore/machine/atoms.h"

namespace devsc::explore {
namespace {

constexpr int operation_bits = 28;  // for all the ways through one transition together
constexpr std::size_t most_ways = std::size_t{1} << 22;
constexpr std::size_t most_choices_in_a_row = 100'000;
constexpr std::size_t most_remembered = std::size_t{1} << 15;
constexpr std::size_t most_remembered_in_verify = std::size_t{1} << 19;  // `accept` must not grow with its input
constexpr std::size_t most_answers_remembered = 256;

// Outcomes with the same summary differ only in how they came about.
std::vector<std::uint32_t> summary(const Outcome& outcome) {
  if (outcome.halt) return {outcome.halt->kind};
  std::vector<std::uint32_t> words{outcome.state, outcome.restarted ? 1U : 0U, outcome.stops ? 1U : 0U,
                                   outcome.outputs};
  words.push_back(outcome.copies.size());
  for (const auto& [to, source] : outcome.copies) {
    const auto shift = static_cast<Word>(source.shift);
    words.insert(words.end(),
                 {to, source.from, static_cast<std::uint32_t>(shift), static_cast<std::uint32_t>(shift >> 32)});
  }
  words.push_back(outcome.timers_started.size());
  words.insert(words.end(), outcome.timers_started.begin(), outcome.timers_started.end());
  for (const auto& [receiver, bag] : outcome.deliveries) words.insert(words.end(), {receiver, bag});
  return words;
}

Halt too_many_choices(InstanceId instance, Location where) {
  return {Halt::Limit, "one step has too many choices to try; choose among fewer values, and not in an endless loop",
          where, instance};
}

}  // namespace

void Atoms::begin_evaluation() {
  evaluator_.limit_operations(std::uint64_t{1} << operation_bits);
  judged_ = {};
  answers_.clear();
}

std::optional<Time> Atoms::ask(const Question& question) {
  if (readings_ == nullptr) throw NeedsZone();
  const auto is_instant = [&](ClockId clock) { return clock == start_clock || instant_of(clock, count()); };
  has_free_clocks_ = has_free_clocks_ || is_instant(question.about.plus) || is_instant(question.about.minus);
  return answers_.emplace_back(question, readings_->answer(question)).second;
}

const Outcomes* Atoms::remembered(const Key& key, Readings& readings) {
  if (symbolic_ && std::exchange(refusals_heeded_, symbolic_->refusals()) != symbolic_->refusals()) {
    forget();
    for (auto& met : states_met_) met.clear();
  }
  const std::optional<std::uint32_t> known = keys_.find(key);
  if (!known) return nullptr;
  const Memory* memory = &memory_[*known];
  while (!memory->outcomes) {
    const std::optional<Time> answer = readings.answer(memory->question);
    const auto next = std::ranges::find(memory->by_answer, answer, &Memory::answer);
    if (next == memory->by_answer.end()) return nullptr;
    memory = &*next;
  }
  return &memory->outcomes;
}

void Atoms::forget() {
  keys_ = {};
  memory_.clear();
  outcomes_remembered_ = 0;
}

void Atoms::remember(const Key& key, const Outcomes& outcomes) {
  if (read_time_ || terms_.replay || answers_.size() > most_answers_remembered) return;
  if (++outcomes_remembered_ > (symbolic_ ? most_remembered_in_verify : most_remembered)) forget();
  const std::uint32_t number = keys_(key);
  Memory* memory = number < memory_.size() ? &memory_[number] : &memory_.emplace_back();
  for (const auto& [question, answer] : answers_) {
    memory->question = question;
    auto& known = memory->by_answer;
    const auto next = std::ranges::find(known, answer, &Memory::answer);
    memory = next != known.end() ? &*next : &known.emplace_back();
    memory->answer = answer;
  }
  memory->outcomes = outcomes;
}

Outcomes Atoms::enumerate(const Key& key, Readings& readings, const std::function<void()>& body) {
  begin_evaluation();
  readings_ = &readings;
  read_time_ = false;
  trail_.clear();
  std::vector<Outcome> outcomes;
  std::set<std::vector<std::uint32_t>> seen;
  for (std::size_t ways = 1;; ++ways) {
    outcome_ = {};
    choices_made_ = 0;
    moot_stream_ = {};
    root_outputs_.clear();
    deliveries_.clear();
    try {
      if (ways > most_ways) throw too_many_choices(instances_[atom_], model().where);
      body();
    } catch (const ModelError& error) {
      outcome_.halt = std::make_shared<Halt>(halt_for(error));
    } catch (const Halt& halt) {
      outcome_.halt = std::make_shared<Halt>(halt);
    }
    const bool gives_up = outcome_.halt && outcome_.halt->kind == Halt::Limit;
    if (!outcome_.is_too_early && (trail_.empty() || seen.insert(summary(outcome_)).second)) {
      for (const Choice& choice : trail_) outcome_.choices.push_back(choice.value);
      outcomes.push_back(std::move(outcome_));
    }
    if (gives_up || !next_choices()) break;
    budget_.watch_memory();
  }
  Outcomes shared = std::make_shared<std::vector<Outcome>>(std::move(outcomes));
  remember(key, shared);
  return shared;
}

bool Atoms::next_choices() {
  while (!trail_.empty() && trail_.back().value == trail_.back().last) trail_.pop_back();
  if (trail_.empty()) return false;
  ++trail_.back().value;
  return true;
}

// Running out of memory or operations here says nothing about the model.
Halt Atoms::halt_for(const ModelError& error) {
  const std::vector<Location> places = error.shown_places(*network_.program);
  Halt halt{Halt::Error, error.what(), places[0], error.instance, {places.begin() + 1, places.end()}};
  std::string out_of_memory;
  devs::format_fault(devs::sink_into(out_of_memory), devs::Fault::OutOfMemory, 0, 0, 0);
  if (halt.cause == out_of_memory) halt.kind = Halt::Limit;
  try {
    evaluator_.spend(1, Node());
  } catch (const ModelError&) {
    halt.kind = Halt::Limit;
    halt.cause = fmt::format("one step does not end within 2^{} operations; bound its loops", operation_bits);
  }
  return halt;
}

Int Atoms::choose(InstanceId instance, Int lo, Int hi, const Node& at) {
  if (is_moot(at) || lo == hi) return lo;
  if (terms_.replay) {
    if (script_.empty()) return lo;  // the step has halted in an earlier component
    const Int value = script_.front();
    script_ = script_.subspan(1);
    return value;
  }
  if (choices_made_ == most_choices_in_a_row) throw too_many_choices(instance, at.where);
  if (choices_made_ == trail_.size()) trail_.push_back({lo, hi});
  return trail_[choices_made_++].value;
}

Word Atoms::chance_bits(InstanceId instance, const Node& at) {
  if (is_moot(at) && !terms_.unsliced) return moot_stream_.chance_bits();
  if (!terms_.run) {
    throw Halt{Halt::Undecided,
               "behaviour depends on chance; write `choose` for a value, or `between` for a lifetime, and every case "
               "is explored",
               at.where, instance};
  }
  return draw_bits(network_.model_of(instance), stream_);
}

}  // namespace devsc::explore
