#include "compiler/explore/zones/cases.h"

namespace devsc::explore {
namespace {

// A loop that moves an instant on until it is past `now` can go round any number of times.
constexpr std::size_t most_tests = 2'000;

}  // namespace

bool Cases::next() {
  while (!answers_.empty() && !answers_.back()) answers_.pop_back();
  if (answers_.empty()) return false;
  answers_.back() = false;
  part_.reset();
  tests_.clear();
  return true;
}

bool Cases::decide(const Difference& difference) {
  const auto in_grain = [&](Difference test) {
    if (grain_ == Grain::WholeTicks && std::exchange(test.strict, false)) --test.bound;
    return test;
  };
  const Difference yes = in_grain(difference);
  const Difference no = in_grain(difference.negated());
  if (!zone().allows(yes) || !zone().allows(no)) return zone().allows(yes);
  if (tests_.size() == most_tests)
    throw LimitReached("one step compares too many times that come from the clock; bound its loops");
  if (tests_.size() == answers_.size()) answers_.push_back(true);
  const bool holds = answers_[tests_.size()];
  tests_.push_back(holds ? difference : difference.negated());
  if (!part_) part_ = whole_;
  part_->require(holds ? yes : no);
  return holds;
}

std::optional<Time> Cases::answer(const Question& question) {
  const Difference& about = question.about;
  if (question.kind == Question::Holds) bounds_.note_test(config_, about);
  if (!zone().keeps(about.plus) || !zone().keeps(about.minus))
    throw std::logic_error("a clock that was dropped is read");
  switch (question.kind) {
    case Question::Holds: return decide(about) ? 1 : 0;
    case Question::Miss: bounds_.note_miss(config_, zone(), about); return std::nullopt;
    case Question::Value: break;
  }
  const Wide most = constant_of(zone().bound(about.plus, about.minus));
  const Wide least = -constant_of(zone().bound(about.minus, about.plus));
  if (most != least || most >= time_inf || most <= -time_inf) return std::nullopt;
  bounds_.note_test(config_, {about.plus, about.minus, static_cast<Time>(most)});
  return static_cast<Time>(most);
}

}  // namespace devsc::explore
