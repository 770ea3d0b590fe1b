// The list operations that are too long or too rare to be inlined.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/values.h"

namespace devs {
namespace {

// So that a short list does not grow several times.
constexpr std::size_t least_bytes = 32;

// Each moves `count` elements, of which `first` is the lowest, by one place: a stretch at a time that does not wrap
// round the ring, as it is read or as it is written.
void move_down(Ref& list, const TypeInfo* type, Word first, Word count) {
  const Word mask = list.buffer->mask;
  while (count > 0) {
    const Word from = (list.head + first) & mask;
    const Word stretch = from == 0 ? 1 : std::min(count, mask + 1 - from);
    std::memmove(slot(list, type, first - 1), slot(list, type, first), stretch * type->element->size);
    first += stretch;
    count -= stretch;
  }
}

void move_up(Ref& list, const TypeInfo* type, Word first, Word count) {
  const Word mask = list.buffer->mask;
  while (count > 0) {
    const Word last = (list.head + first + count - 1) & mask;
    const Word stretch = last == mask ? 1 : std::min(count, last + 1);
    count -= stretch;
    std::memmove(slot(list, type, first + count + 1), slot(list, type, first + count), stretch * type->element->size);
  }
}

}  // namespace

void devs_reserve(DEVS_AT, Ref* ref, const TypeInfo* type, Int more) {
  const At at{run, self, site};
  if (more > max_length - ref->length) at.fail(Fault::TooLong);
  if (type->kind == Kind::Map) return reserve_map(at, *ref, type, more);
  const Word needed = ref->length + more;
  Buffer* old = ref->buffer;
  if (old == nullptr ? needed == 0 : old->owners == 1 && needed <= Word{old->mask} + 1) return;

  const std::size_t size = slot_size(type);
  Word slots = std::bit_ceil(needed);
  while (slots * size < least_bytes) slots *= 2;
  Ref moved{new_buffer(at, slots, size), 0, ref->length};
  if (old != nullptr) {
    const Word first = ref->head & old->mask;
    const Word unwrapped = std::min<Word>(ref->length, Word{old->mask} + 1 - first);
    std::memcpy(moved.buffer->slots(), old->slots() + first * size, unwrapped * size);
    std::memcpy(moved.buffer->slots() + unwrapped * size, old->slots(), (ref->length - unwrapped) * size);
    leave_buffer(run, old, moved, type);
  }
  *ref = moved;
}

// Both move the shorter side of the ring.
void* devs_list_insert(DEVS_AT, Ref* list, const TypeInfo* type, Int index) {
  const auto gap = static_cast<Word>(index);
  if (gap > list->length) At{run, self, site}.fail(Fault::ListIndex, gap, list->length);
  devs_reserve(run, self, site, list, type, 1);
  if (gap < list->length / 2) {
    --list->head;
    move_down(*list, type, 1, gap);
  } else {
    move_up(*list, type, gap, list->length - gap);
  }
  ++list->length;
  return slot(*list, type, gap);
}

void devs_list_remove(DEVS_AT, Ref* list, const TypeInfo* type, Int index, void* removed) {
  const auto gap = static_cast<Word>(index);
  if (gap >= list->length) At{run, self, site}.fail(Fault::ListIndex, gap, list->length);
  devs_reserve(run, self, site, list, type, 0);
  std::memcpy(removed, slot(*list, type, gap), type->element->size);
  --list->length;
  if (gap < list->length / 2) {
    move_up(*list, type, 0, gap);
    ++list->head;
  } else {
    move_down(*list, type, gap + 1, list->length - gap);
  }
}

void devs_list_fill(DEVS_AT, Ref* list, const TypeInfo* type, const void* element, Int count) {
  if (count < 0) At{run, self, site}.fail(Fault::NegativeLength, count);
  *list = {};
  devs_reserve(run, self, site, list, type, count);
  if (count == 0) return;
  list->length = static_cast<std::uint32_t>(count);
  char* slots = list->buffer->slots();
  const std::size_t total = count * type->element->size;
  std::memcpy(slots, element, type->element->size);
  for (std::size_t done = type->element->size; done < total; done *= 2)
    std::memcpy(slots + done, slots, std::min(done, total - done));
  for_each_ref(type->element, slots, [count](const TypeInfo*, const Ref& ref) {
    if (ref.buffer != nullptr) ref.buffer->owners += count;
  });
}

void devs_list_sort(DEVS_AT, Ref* list, const TypeInfo* type) {
  const At at{run, self, site};
  if (list->length == 0) return;
  devs_reserve(run, self, site, list, type, 0);
  const TypeInfo* element = type->element;
  Ref sorted{new_buffer(at, Word{list->buffer->mask} + 1, element->size), 0, list->length};
  if (element->kind == Kind::Int || element->kind == Kind::Time) {
    auto* numbers = reinterpret_cast<Int*>(sorted.buffer->slots());
    for (Word index = 0; index < list->length; ++index)
      numbers[index] = *reinterpret_cast<Int*>(slot(*list, type, index));
    std::sort(numbers, numbers + list->length);
  } else {
    // Stable by the tie on the index: std::stable_sort would need the C++ library's allocator.
    auto* order = static_cast<std::uint32_t*>(allocate(at, list->length * sizeof(std::uint32_t)));
    for (std::uint32_t index = 0; index < list->length; ++index) {
      if (devs_compare(element, slot(*list, type, index), slot(*list, type, index)) != 0) at.fail(Fault::NanOrder);
      order[index] = index;
    }
    std::sort(order, order + list->length, [&](std::uint32_t left, std::uint32_t right) {
      const int found = devs_compare(element, slot(*list, type, left), slot(*list, type, right));
      return found != 0 ? found < 0 : left < right;
    });
    for (Word index = 0; index < list->length; ++index)
      std::memcpy(slot(sorted, type, index), slot(*list, type, order[index]), element->size);
    run->heap.release(order, 0);
  }
  free_buffer(run, list->buffer);
  *list = sorted;
}

void devs_list_clear(Run* run, Ref* list, const TypeInfo* type) {
  if (list->buffer == nullptr) return;
  if (list->buffer->owners > 1) {
    --list->buffer->owners;
    list->buffer = nullptr;
  } else {
    for_each_managed(*list, type, [run](const TypeInfo* inner, char* place) { release(run, inner, place); });
  }
  list->head = list->length = 0;
}

}  // namespace devs
