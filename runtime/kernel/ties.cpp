// An element stands where its pattern does, and among its like by its index. Two components are compared in the
// innermost element that holds both, or else in the root.
//
// Invariant: each heap of ties is a binary heap in that order, and Record::place says where each of its members is.
#include "runtime/kernel/ties.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "runtime/kernel/values.h"

namespace devs {
namespace {

// Where a component stands within the element `scope`, or within the root if that is 0.
struct Standing {
  Word rank;
  Int index;
  Handle scope;
  Handle handle;
};

class Ordering {
 public:
  Ordering(const Run* run, Order order)
      : run_(run), by_declaration_(order == Order::Declaration && run->plan.reorders != 0) {}

  // This settles most comparisons, without a look at the records.
  Standing in_root(Handle handle) const {
    Standing standing = own(handle);
    while (standing.scope != 0) standing = lifted(standing);
    return standing;
  }

  bool operator()(Standing left, Standing right) const {
    if (left.rank == right.rank && left.index == right.index) {
      left = own(left.handle);
      right = own(right.handle);
      while (left.scope != right.scope) {
        Standing& deeper = depth(left) > depth(right) ? left : right;
        deeper = lifted(deeper);
      }
    }
    return std::tie(left.rank, left.index) < std::tie(right.rank, right.index);
  }

 private:
  Standing own(Handle handle) const {
    const Record* record = run_->record(handle);
    return {by_declaration_ ? record->order : in_pattern(run_, handle), 0, record->element, handle};
  }

  Standing lifted(const Standing& inner) const {
    const ElementHeader& header = header_of(run_, inner.scope);
    const Pattern& pattern = pattern_of(run_, inner.scope);
    return {by_declaration_ ? pattern.order : pattern.handle, header.index, run_->record(header.owner)->element,
            inner.handle};
  }

  Word depth(const Standing& standing) const {
    return standing.scope == 0 ? 0 : pattern_of(run_, standing.scope).depth;
  }

  const Run* run_;
  bool by_declaration_;
};

class TieHeap {
 public:
  TieHeap(Run* run, bool windows)
      : run_(run),
        bytes_(windows ? run->flux.window_ties : run->flux.ties),
        before_(run, windows ? Order::Declaration : Order::Ties) {}

  bool holds(Handle handle) const {
    const std::size_t place = run_->record(handle)->place;
    return place <= size() && at(place).handle == handle;
  }

  void add(Handle handle) {
    reserve(run_, bytes_, sizeof(Standing));
    bytes_.size += sizeof(Standing);
    settle(size(), before_.in_root(handle));
  }

  void remove(Handle handle) {
    const std::size_t place = std::exchange(run_->record(handle)->place, 0);
    const Standing last = at(size());
    bytes_.size -= sizeof(Standing);
    if (place <= size()) settle(place, last);
  }

 private:
  std::size_t size() const { return bytes_.size / sizeof(Standing); }
  Standing& at(std::size_t place) const { return reinterpret_cast<Standing*>(bytes_.data)[place - 1]; }

  void put(std::size_t place, const Standing& standing) const {
    at(place) = standing;
    run_->record(standing.handle)->place = static_cast<std::uint32_t>(place);
  }

  void settle(std::size_t gap, const Standing& standing) const {
    for (; gap > 1 && before_(standing, at(gap / 2)); gap /= 2) put(gap, at(gap / 2));
    for (std::size_t child = 0; (child = 2 * gap) <= size(); gap = child) {
      if (child < size() && before_(at(child + 1), at(child))) ++child;
      if (!before_(at(child), standing)) break;
      put(gap, at(child));
    }
    put(gap, standing);
  }

  Run* run_;
  Bytes& bytes_;
  Ordering before_;
};

}  // namespace

void sort_components(Run* run, Handle* handles, std::size_t count, Order order) {
  const Ordering before(run, order);
  Bytes& scratch = run->flux.scratch;
  scratch.size = 0;
  reserve(run, scratch, count * sizeof(Standing));
  auto* standings = reinterpret_cast<Standing*>(scratch.data);
  std::transform(handles, handles + count, standings, [&](Handle handle) { return before.in_root(handle); });
  if (std::is_sorted(standings, standings + count, before)) return;
  std::sort(standings, standings + count, before);
  std::ranges::transform(standings, standings + count, handles, &Standing::handle);
}

Handle first_tied(const Bytes& ties) { return reinterpret_cast<const Standing*>(ties.data)->handle; }

void devs_sort_imminent(Run* run, std::size_t count) { sort_components(run, run->imminent, count, Order::Ties); }

void devs_enter_ties(Run* run, Handle handle) {
  const Record* record = run->record(handle);
  if (record->place == 0) TieHeap(run, run->plan.has_windows != 0 && record->flag).add(handle);
}

void devs_leave_ties(Run* run, Handle handle) { TieHeap(run, !TieHeap(run, false).holds(handle)).remove(handle); }

}  // namespace devs
