#include "compiler/explore/machine/open_times.h"

namespace devsc::explore {
namespace {

// No instant is taken to lie in the last 0.2% of the range of time.
constexpr Wide end_of_time = time_inf - time_inf / 512;
// Beyond this, a sum might overflow in a run well before that.
constexpr Wide longest_shift = time_inf / 2;

Time checked(Wide time) {
  if (time > longest_shift || time < -longest_shift) throw Inexpressible();
  return static_cast<Time>(time);
}

bool is_inf(const Value& time) { return time == Value::of_int(time_inf); }

}  // namespace

void OpenTimes::Sum::add(Term term) {
  const auto place = std::ranges::lower_bound(terms, term.clock, {}, &Term::clock);
  if (place == terms.end() || place->clock != term.clock) {
    terms.insert(place, term);
    return;
  }
  place->factor += term.factor;
  if (place->factor == 0) terms.erase(place);
}

int OpenTimes::Sum::size() const {
  int size = 0;
  for (const Term& term : terms) size += std::abs(term.factor);
  return size;
}

int OpenTimes::Sum::weight() const {
  int weight = 0;
  for (const Term& term : terms) weight += term.factor;
  return weight;
}

std::size_t OpenTimes::Hash::operator()(const Sum& sum) const {
  std::size_t seed = mix(0, static_cast<std::size_t>(sum.constant));
  for (const Term& term : sum.terms) seed = mix(mix(seed, term.clock), term.factor);
  return seed;
}

Value OpenTimes::value_of(Sum sum) {
  constexpr int most_terms = 1'000;
  if (sum.size() > most_terms) shorten(sum, 2);
  // What is left of the range of time is only ever compared.
  const bool is_time_left = sum.size() == 1 && sum.weight() == -1 && sum.constant > 0 && sum.constant < time_inf;
  if (!is_time_left) checked(sum.constant);
  if (sum.terms.empty()) return Value::of_int(static_cast<Time>(sum.constant));
  const bool is_moment = sum.size() == 1 && sum.weight() == 1 && !sum.terms[0].may_be_early && sum.constant >= 0;
  const bool is_span = sum.size() == 2 && sum.weight() == 0;
  return make_symbol(is_moment ? SymbolKind::Moment : is_span ? SymbolKind::Span : SymbolKind::OtherTime, sums_(sum));
}

Value OpenTimes::instant(ClockSource clock) {
  return value_of({{{clock.from, 1, clock.from < now_clock}}, -Wide{clock.shift}});
}

OpenTimes::Sum OpenTimes::combined(const Value& left, const Value& right, int sign) const {
  Sum sum = sum_of(left);
  const Sum other = sum_of(right);
  for (const Term& term : other.terms) sum.add({term.clock, sign * term.factor, term.may_be_early});
  sum.constant += sign * other.constant;
  return sum;
}

Value OpenTimes::sum(const Value& left, const Value& right, int sign) { return value_of(combined(left, right, sign)); }

// The time since the start is never asked for: it could be known only in a search without end.
bool OpenTimes::cancel_a_pair(Sum& sum, Question::Kind kind) {
  for (const Term later : sum.terms) {
    for (const Term earlier : sum.terms) {
      if (later.factor < 0 || earlier.factor > 0 || later.clock == start_clock || earlier.clock == start_clock)
        continue;
      const std::optional<Time> apart = ask_({kind, {earlier.clock, later.clock}});
      if (!apart) continue;
      sum.add({later.clock, -1, false});
      sum.add({earlier.clock, 1, false});
      sum.constant += *apart;
      return true;
    }
  }
  return false;
}

void OpenTimes::shorten(Sum& sum, int size) {
  if (std::abs(sum.weight()) > size) throw Inexpressible();
  while (sum.size() > size) {
    if (cancel_a_pair(sum, Question::Value)) continue;
    cancel_a_pair(sum, Question::Miss);
    throw Inexpressible();
  }
}

bool OpenTimes::is_below(const Value& left, const Value& right, bool strictly) {
  if (is_inf(left) || is_inf(right)) return !is_inf(left) || (is_inf(right) && !strictly);
  Sum sum = combined(left, right, -1);
  if (sum.weight() == -1) return !is_below(right, left, !strictly);
  if (sum.weight() == 1) {
    shorten(sum, 1);
    if (-sum.constant >= end_of_time) return true;
    if (!sum.terms[0].may_be_early && sum.constant >= (strictly ? 0 : 1)) return false;
    sum.add({start_clock, -1, false});
  }
  if (sum.weight() != 0) throw Inexpressible();
  shorten(sum, 2);
  if (sum.terms.empty()) return strictly ? sum.constant < 0 : sum.constant <= 0;
  if (sum.constant >= end_of_time || sum.constant <= -end_of_time) return sum.constant < 0;
  // The later an instant, the less its clock.
  const std::size_t added = sum.terms[0].factor > 0 ? 0 : 1;
  const Difference difference{sum.terms[1 - added].clock, sum.terms[added].clock, checked(-sum.constant), strictly};
  return ask_({Question::Holds, difference}) == 1;
}

Time OpenTimes::number(const Value& time) {
  Sum sum = sum_of(time);
  shorten(sum, 0);
  return checked(sum.constant);
}

Wait OpenTimes::wait_for(const Value& time) {
  if (!time.is_symbol()) return {{time.as_int(), time.as_int()}};
  Sum due = combined(time, now(), 1);
  if (due.weight() == 0) due.add({start_clock, 1, false});
  if (due.weight() != 1) throw Inexpressible();
  shorten(due, 1);
  if (due.terms[0].clock == now_clock) return {{checked(due.constant), checked(due.constant)}};
  if (is_below(time, {}, false)) return {{0, 0}};
  const ClockSource source{due.terms[0].clock, checked(Anchor::end - due.constant)};
  return {{Anchor::end, Anchor::end}, {.is_set = true, .source = source}};
}

// The number goes into an instant, so that a deadline which moves on and on is always the same symbol.
std::vector<ClockSource> OpenTimes::rename(std::span<Value* const> times, Atom atom, std::size_t atom_count) {
  std::vector<ClockSource> sources;
  std::vector<bool> early;
  for (Value* time : times) {
    Sum sum = sum_of(*time);
    shorten(sum, sum.weight() == 0 ? 2 : 1);
    Sum renamed{{}, sum.terms.empty() ? sum.constant : 0};
    std::ranges::sort(sum.terms, std::greater(), &Term::factor);
    for (const Term& term : sum.terms) {
      const ClockSource source{term.clock, checked(-term.factor * std::exchange(sum.constant, 0))};
      const std::size_t place = std::ranges::find(sources, source) - sources.begin();
      if (place == sources.size()) {
        sources.push_back(source);
        early.push_back(term.may_be_early || source.shift > 0);
      }
      renamed.add({clock_for(ClockKind::Instant, place, atom, atom_count), term.factor, early[place]});
    }
    *time = value_of(std::move(renamed));
  }
  return sources;
}

}  // namespace devsc::explore
