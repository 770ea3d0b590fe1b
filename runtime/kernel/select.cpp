// Select in classic DEVS, where it is more than the order of the records: windows, rules and `select any`.
#include <algorithm>

#include "runtime/kernel/services.h"
#include "runtime/kernel/streams.h"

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

// The handle of the child that goes, of a selector that has a ready component below it.
Handle pick_child(Run* run, const Selector& selector, Handle first_ready) {
  const Word* children = run->model->selector_words + selector.words;
  const Word* rules = children + selector.child_count;
  Handle* imminent = run->imminent;
  Word count = 0;
  for (Handle ready = first_ready;
       ready < selector.end && (selector.streams != never || count <= selector.largest_rule);) {
    const Word* next_child = std::upper_bound(children, rules, Word{ready});
    imminent[count++] = static_cast<Handle>(next_child[-1]);
    ready = next_child == rules ? no_handle : run->ready.next(static_cast<Handle>(*next_child));
  }
  const Word* rule = rules;
  for (Word left = selector.rule_count; left > 0; --left, rule += 2 + rule[1]) {
    if (std::equal(imminent, imminent + count, rule + 2, rule + 2 + rule[1])) return static_cast<Handle>(rule[0]);
  }
  if (selector.streams == never || count == 1) return imminent[0];
  auto* streams = reinterpret_cast<Streams*>(reinterpret_cast<char*>(run->record(selector.handle)) + selector.streams);
  return imminent[choose_between(*streams, 0, static_cast<Int>(count) - 1)];
}

}  // namespace

// Takes the one that goes out of those that are ready.
Handle devs_select(Run* run) {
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
  run->ready.remove(chosen);
  return chosen;
}

}  // namespace devs
