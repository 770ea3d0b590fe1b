#include "runtime/kernel/running_sum.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/kernel/services.h"

namespace devs {
namespace {

// A search for one changed element costs about as much as this many terms.
constexpr Word terms_per_search = 4;

// Returns false if it is too large to keep.
bool keep_term(Summing& summing, Int total) {
  Int term = 0;
  if (__builtin_sub_overflow(total, summing.total_before, &term) || term > summing.largest_term ||
      term < -summing.largest_term)
    return false;
  Int& kept = reinterpret_cast<Int*>(summing.sum->terms.buffer->slots())[summing.at];
  if (!summing.takes_all) summing.sum->total += term - kept;
  kept = term;
  return true;
}

// All below an element lies after it in the arena. One that is past the array only makes its last term be taken again.
bool find_changed(const Run* run, Summing& summing) {
  const Handle* elements = run->children + summing.array->first;
  while (summing.changed != summing.end_of_changed) {
    const Int position = std::upper_bound(elements, elements + summing.array->count, *summing.changed++) - elements - 1;
    const __int128 at = static_cast<__int128>(summing.first) + position - summing.lo;
    if (position < 0 || at < 0 || at >= summing.count) continue;
    summing.at = static_cast<Int>(at);
    return true;
  }
  return false;
}

// The terms of a `min` or a `max`, and above them a tree in which each node has the place of the best term below it.
class Tournament {
 public:
  static constexpr Int words_for_each_term = 3;
  static constexpr Int absent = -1;

  Tournament(const Summing& summing, const TypeInfo* type, int wanted)
      : count_(summing.count),
        terms_(reinterpret_cast<Int*>(summing.sum->tournament.buffer->slots())),
        nodes_(terms_ + count_),
        type_(type),
        wanted_(wanted) {}

  void clear() const { std::fill_n(nodes_, 2 * count_, absent); }

  // With null if a filter has left it out.
  void enter(Int place, const char* term) const {
    if (term != nullptr) std::memcpy(terms_ + place, term, sizeof(Int));
    nodes_[count_ + place] = term != nullptr ? place : absent;
    for (Int node = (count_ + place) / 2; node > 0; node /= 2)
      nodes_[node] = better(nodes_[2 * node], nodes_[2 * node + 1]);
  }

  const Int* winner() const { return nodes_[1] == absent ? nullptr : terms_ + nodes_[1]; }

 private:
  // As in the whole loop, the first of equal terms counts, and a NaN gets through to fail.
  Int better(Int left, Int right) const {
    if (left == absent || right == absent) return std::max(left, right);
    const int order = devs_compare(type_, terms_ + left, terms_ + right);
    if (order == 0) return std::min(left, right);
    return order == wanted_ || devs_compare(type_, terms_ + left, terms_ + left) != 0 ? left : right;
  }

  Int count_;
  Int* terms_;
  Int* nodes_;
  const TypeInfo* type_;
  int wanted_;
};

}  // namespace

void devs_begin_sum(DEVS_AT, Summing* summing, RunningSum* sum, const TypeInfo* list_type, const Children* array,
                    Int first, Int lo, Int hi) {
  Int count = 0;
  if (hi > lo && __builtin_sub_overflow(hi, lo, &count)) count = INT64_MAX;
  const Span<Handle> changed = sum->reviews_missed == 0 ? Span<Handle>() : run->reviewed;
  const bool knows_changes = sum->reviews_missed == 0 || (sum->reviews_missed == 1 && changed.data != nullptr);
  const bool has_terms = count > 0 && sum->terms.length == count && sum->lo == lo;
  const bool takes_all = !knows_changes || !has_terms || changed.size * terms_per_search > static_cast<Word>(count);
  const bool keeps_terms = count > 0 && count <= array->count;
  *summing = {sum, array, lo, count, first, -1, 0, 0, changed.begin(), changed.end(), takes_all, keeps_terms};
  if (!keeps_terms) return;
  summing->largest_term = INT64_MAX / (count + 2);
  // A clone shares the buffer.
  if (!has_terms) sum->terms.length = 0;
  devs_reserve(run, self, site, &sum->terms, list_type, count - sum->terms.length);
  sum->terms.length = static_cast<std::uint32_t>(count);
  sum->lo = lo;
}

bool devs_next_term(Run* run, Summing* summing, Int* variable, Int* total) {
  if (summing->at >= 0 && summing->keeps_terms && !keep_term(*summing, *total)) {
    summing->keeps_terms = false;
    if (!summing->takes_all) {
      summing->takes_all = true;
      summing->at = -1;
      *total = 0;
    }
  }
  if (summing->takes_all ? ++summing->at < summing->count : find_changed(run, *summing)) {
    *variable = summing->lo + summing->at;
    summing->total_before = *total = summing->takes_all ? *total : 0;
    return true;
  }
  RunningSum& sum = *summing->sum;
  sum.total = *total = summing->takes_all ? *total : sum.total;
  sum.reviews_missed = 0;
  if (!summing->keeps_terms) sum.terms.length = 0;
  return false;
}

bool devs_next_entrant(DEVS_AT, Summing* summing, Int* variable, Ref* list, const TypeInfo* list_type, bool greatest) {
  Int zero = 0;
  if (!summing->keeps_terms) return devs_next_term(run, summing, variable, &zero);
  if (Ref& words = summing->sum->tournament; summing->at < 0) {
    const Int needed = Tournament::words_for_each_term * summing->count;
    if (summing->takes_all) words.length = 0;
    devs_reserve(run, self, site, &words, list_type, needed - words.length);
    words.length = static_cast<std::uint32_t>(needed);
  }
  const Tournament tournament(*summing, list_type->element, greatest ? 1 : -1);
  if (summing->at >= 0) {
    tournament.enter(summing->at, std::exchange(list->length, 0) == 0 ? nullptr : list->buffer->slots());
  } else if (summing->takes_all) {
    tournament.clear();
  }
  if (devs_next_term(run, summing, variable, &zero)) return true;
  if (const Int* winner = tournament.winner()) {
    devs_reserve(run, self, site, list, list_type, 1);
    std::memcpy(list->buffer->slots(), winner, sizeof *winner);
    list->length = 1;
  }
  return false;
}

}  // namespace devs
