// Select in classic DEVS, where it is more than the order of the records: windows, rules and `select any`.
#include <algorithm>
#include <utility>

#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/schedule.h"
#include "runtime/kernel/streams.h"
#include "runtime/kernel/ties.h"

namespace devs {
namespace {

Handle first_declared_window(const Run* run) {
  Handle best = run->ready_windows.first();
  if (run->model->plan.reorders == 0) return best;
  for (Handle other = best; (other = run->ready_windows.next(other + 1)) != no_handle;) {
    if (run->record(other)->order < run->record(best)->order) best = other;
  }
  return best;
}

// The outermost selector that holds `handle` and starts at or after `from`.
const Selector* outermost_selector(const Span<Selector>& selectors, Word from, Handle handle) {
  const Selector* after = std::ranges::upper_bound(selectors, Word{handle}, {}, &Selector::handle);
  const Selector* found = nullptr;
  for (Word index = after - selectors.data - 1; index != never && selectors[index].handle >= from;
       index = selectors[index].parent) {
    if (handle < selectors[index].end) found = &selectors[index];
  }
  return found;
}

// Which of a selector's children are imminent, so that the nth of them is found without a list of all.
//
// Invariant: ready_below[c] counts the members of Run::ready in child c. `tree` is a Fenwick tree over those children
// for which that is not 0, from index 1, and tree[0] is their number.
class Tally {
 public:
  Tally(const Run* run, const Selector& selector)
      : size_(selector.child_count), ready_below_(run->tallies + selector.tally), tree_(ready_below_ + size_) {}

  Word imminent() const { return tree_[0]; }

  void count(Word child, std::int32_t change) const {
    ready_below_[child] += change;
    if (ready_below_[child] != (change > 0 ? 1 : 0)) return;
    tree_[0] += change;
    for (Word at = child + 1; at <= size_; at += at & (0 - at)) tree_[at] += change;
  }

  Word nth(Word skipped) const {
    Word child = 0;
    for (Word stride = std::bit_floor(size_); stride > 0; stride /= 2) {
      if (child + stride <= size_ && tree_[child + stride] <= skipped) skipped -= tree_[child += stride];
    }
    return child;
  }

 private:
  Word size_;
  std::uint32_t* ready_below_;
  std::uint32_t* tree_;
};

Word choose_child(const Selector& selector, Record* record, Word count) {
  if (selector.streams == never || count == 1) return 0;
  return choose_between(*reinterpret_cast<Streams*>(reinterpret_cast<char*>(record) + selector.streams), 0,
                        static_cast<Int>(count) - 1);
}

// Which of the selector's imminent children goes. Their handles are in tie order, and as in their patterns.
Word decide(const Run* run, const Selector& selector, Record* record, const Handle* imminent, Word count) {
  const Word* rule = run->model->selector_words + selector.words + selector.child_count;
  for (Word left = selector.rule_count; left > 0; --left, rule += 2 + rule[1]) {
    if (std::equal(imminent, imminent + count, rule + 2, rule + 2 + rule[1]))
      return std::find(imminent, imminent + count, rule[0]) - imminent;
  }
  return choose_child(selector, record, count);
}

// The handle of the child that goes, of a selector that has a ready component below it.
Handle pick_child(Run* run, const Selector& selector, Handle first_ready) {
  const Word* children = run->model->selector_words + selector.words;
  const Word* rules = children + selector.child_count;
  if (selector.tally != never && Tally(run, selector).imminent() > selector.largest_rule) {
    const Tally tally(run, selector);
    return static_cast<Handle>(
        children[tally.nth(choose_child(selector, run->record(selector.handle), tally.imminent()))]);
  }
  Handle* imminent = run->imminent;
  Word count = 0;
  for (Handle ready = first_ready;
       ready < selector.end && (selector.streams != never || count <= selector.largest_rule);) {
    const Word* next_child = std::upper_bound(children, rules, Word{ready});
    imminent[count++] = static_cast<Handle>(next_child[-1]);
    ready = next_child == rules ? no_handle : run->ready.next(static_cast<Handle>(*next_child));
  }
  return imminent[decide(run, selector, run->record(selector.handle), imminent, count)];
}

// Takes as many out of the ties, into Run::imminent, as the outermost selector around the first of them must see.
std::size_t take_contenders(Run* run, const Selector& selector, Component chooser) {
  std::size_t count = 0;
  const Record* latest = nullptr;
  for (Word children = 0;
       run->flux.ties.size > 0 && (selector.streams != never || children <= selector.largest_rule);) {
    const Handle next = first_tied(run->flux.ties);
    if (!lies_within(run, run->plan, next, chooser.record, selector.end - selector.handle)) break;
    const Record* child = step_toward(run, chooser, run->record(next)).child.record;
    children += std::exchange(latest, child) != child ? 1 : 0;
    devs_leave_ties(run, run->imminent[count++] = next);
  }
  return count;
}

// Level by level from `chooser` down, among contenders that are in tie order.
Handle pick_among(Run* run, Component chooser, const Handle* first, const Handle* end) {
  const Span<Selector>& selectors = run->model->selectors;
  while (end - first > 1) {
    const auto child_of = [&](Handle contender) { return step_toward(run, chooser, run->record(contender)).child; };
    const auto next_child = [&](const Handle* from) {
      const Record* child = child_of(*from).record;
      return std::partition_point(from, end, [&](Handle other) { return child_of(other).record == child; });
    };
    const Handle place = in_pattern(run, run->handle(chooser.record));
    const Selector* selector = std::ranges::lower_bound(selectors, Word{place}, {}, &Selector::handle);
    if (selector != selectors.end() && selector->handle == place) {
      Word count = 0;
      for (const Handle* each = first; each != end; each = next_child(each))
        run->touched[count++] = in_pattern(run, run->handle(child_of(*each).record));
      for (Word skipped = decide(run, *selector, chooser.record, run->touched, count); skipped > 0; --skipped)
        first = next_child(first);
    }
    end = next_child(first);
    chooser = child_of(*first);
  }
  return *first;
}

Handle select_in_changing_network(Run* run) {
  const Flux& flux = run->flux;
  const bool window_goes = flux.window_ties.size > 0 && run->holders == 0;
  const Handle first = first_tied(window_goes ? flux.window_ties : flux.ties);
  const Selector* selector = window_goes || run->plan.has_selectors == 0
                                 ? nullptr
                                 : outermost_selector(run->model->selectors, 0, in_pattern(run, first));
  if (selector == nullptr) {
    devs_leave_ties(run, first);
    return first;
  }
  Component chooser = root_of(run);
  while (in_pattern(run, run->handle(chooser.record)) != selector->handle)
    chooser = step_toward(run, chooser, run->record(first)).child;
  const Span<Handle> contenders{run->imminent, take_contenders(run, *selector, chooser)};
  const Handle chosen = pick_among(run, chooser, contenders.begin(), contenders.end());
  for (const Handle other : contenders) {
    if (other != chosen) devs_enter_ties(run, other);
  }
  return chosen;
}

}  // namespace

void devs_count_ready(Run* run, Handle handle, std::int32_t change) {
  const Span<Selector>& selectors = run->model->selectors;
  const Selector* after = std::ranges::upper_bound(selectors, Word{handle}, {}, &Selector::handle);
  for (Word index = after - selectors.data - 1; index != never; index = selectors[index].parent) {
    const Selector& selector = selectors[index];
    if (selector.tally == never || handle >= selector.end) continue;
    const Word* children = run->model->selector_words + selector.words;
    Tally(run, selector)
        .count(std::upper_bound(children, children + selector.child_count, Word{handle}) - children - 1, change);
  }
}

// Takes the one that goes out of those that are ready.
Handle devs_select(Run* run) {
  if (run->plan.changes != 0) return select_in_changing_network(run);
  if (run->model->plan.has_windows != 0 && !run->ready_windows.empty() && run->holders == 0) {
    const Handle window = first_declared_window(run);
    run->ready_windows.remove(window);
    return window;
  }
  Handle chosen = run->ready.first();
  for (Handle from = 0; const Selector* selector = outermost_selector(run->model->selectors, from, chosen);) {
    from = pick_child(run, *selector, chosen);
    chosen = run->ready.next(from);
  }
  make_unready(run, run->plan, chosen);
  return chosen;
}

}  // namespace devs
