#include "runtime/kernel/elements.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/kernel/streams.h"
#include "runtime/kernel/values.h"

namespace devs {
namespace {

using Entry = Elements::Entry;

constexpr Word least_capacity = 4;

Word prime_below(Word bound) {
  for (Word candidate = bound - 1;; candidate -= 2) {
    Word divisor = 3;
    while (divisor * divisor <= candidate && candidate % divisor != 0) divisor += 2;
    if (divisor * divisor > candidate) return candidate;
  }
}

void add_to_table(const Run* run, const Elements& array, Handle element) {
  header_of(run, element).next = std::exchange(array.bucket(header_of(run, element).index), element);
}

// Afterwards there are 2 to 4 buckets for each element.
void resize_table(Run* run, Elements& array) {
  const Elements old = array;
  const Word words = std::bit_ceil(std::max(array.count, least_capacity));
  array.table = {new_buffer({run}, words, sizeof(Word)), 0, static_cast<std::uint32_t>(prime_below(2 * words))};
  std::fill_n(array.buckets(), 2 * words, 0);
  old.for_each(run, [&](Handle element) { add_to_table(run, array, element); });
  if (old.table.buffer != nullptr) free_buffer(run, old.table.buffer);
}

Birth& find_birth(const Bytes& table, Word key, Word instant) {
  auto* births = reinterpret_cast<Birth*>(table.data);
  const Word mask = table.size / sizeof(Birth) - 1;
  Word at = key & mask;
  while (births[at].instant == instant && births[at].key != key) at = (at + 1) & mask;
  return births[at];
}

// The calendar may still hold events of a block's earlier elements. In one pool they name atomic records again.
Handle take_block(Run* run, const Pattern& pattern) {
  Flux& flux = run->flux;
  const Handle reused = flux.free_blocks[pattern.pool];
  if (reused == 0) {
    flux.arena_top += pattern.block_bytes;
    return static_cast<Handle>((flux.arena_top - pattern.block_bytes + sizeof(ElementHeader)) / sizeof(Word));
  }
  flux.free_blocks[pattern.pool] = header_of(run, reused).next_free;
  std::memset(run->record(reused), 0, pattern.record_bytes);
  return reused;
}

}  // namespace

Word& births_of(Run* run, Word key) {
  Flux& flux = run->flux;
  const Word instant = run->now + 1;
  if (std::exchange(flux.births_time, run->now) != run->now) flux.birth_count = 0;
  if (2 * ++flux.birth_count * sizeof(Birth) > flux.births.size) {
    const Bytes old = std::exchange(flux.births, {});
    const std::size_t size = std::max(2 * old.size, least_capacity * sizeof(Birth));
    flux.births = {static_cast<char*>(std::memset(allocate({run}, size), 0, size)), size, size};
    for (const Birth& birth : Span<Birth>{reinterpret_cast<const Birth*>(old.data), old.size / sizeof(Birth)}) {
      if (birth.instant == instant) find_birth(flux.births, birth.key, instant) = birth;
    }
    run->heap.release(old.data, 0);
  }
  Birth& birth = find_birth(flux.births, key, instant);
  if (birth.instant == instant) {
    --flux.birth_count;
  } else {
    birth = {key, instant, 0};
  }
  return birth.count;
}

void devs_shape_elements(Run* run, Elements* array, Word key, Record* guardian) {
  const Pattern& pattern = run->model->patterns[run->making.next_pattern];
  array->pattern = static_cast<std::uint32_t>(run->making.next_pattern);
  array->key = key;
  array->guardian = guardian == nullptr ? no_handle : run->handle(guardian);
  run->making.next_pattern = pattern.next;
  run->making.records_made = pattern.end_order;
}

Word devs_begin_element(Run* run, Record* owner, Elements* array, Int index, bool draws, Making* outer) {
  const Pattern& pattern = run->model->patterns[array->pattern];
  const Handle element = take_block(run, pattern);
  header_of(run, element) = {run->handle(owner),
                             run->handle(reinterpret_cast<Record*>(array)),
                             array->pattern,
                             ElementHeader::alive,
                             0,
                             index};
  if (3 * ++array->count > 2 * Word{array->table.length}) resize_table(run, *array);
  add_to_table(run, *array, element);
  array->ordered.length = 0;

  const auto* children =
      reinterpret_cast<Handle*>(reinterpret_cast<char*>(run->record(element)) + pattern.record_bytes);
  *outer = std::exchange(run->making, {.next_placement = run->model->placements + pattern.placements,
                                       .placement = {},
                                       .children_made = static_cast<Word>(children - run->children),
                                       .records_made = pattern.order,
                                       .next_pattern = array->pattern + Word{1},
                                       .element = element,
                                       .shift = static_cast<Handle>(element - pattern.handle)});
  if (!draws) return 0;
  const Word key = key_with_index(array->key, index);
  return key_with_birth(key, run->now, births_of(run, key)++);
}

void devs_order_elements(Run* run, Elements* array) {
  Buffer*& buffer = array->ordered.buffer;
  const Word room = std::bit_ceil(array->count);
  if (buffer != nullptr && Word{buffer->mask} + 1 != 2 * room) free_buffer(run, std::exchange(buffer, nullptr));
  if (buffer == nullptr) buffer = new_buffer({run}, 2 * room, sizeof(Word));
  auto* first = reinterpret_cast<Entry*>(buffer->slots());
  Entry* end = first;
  array->for_each(run, [&](Handle element) { *end++ = {header_of(run, element).index, element}; });
  std::ranges::sort(first, end, {}, &Entry::index);
  array->ordered.length = static_cast<std::uint32_t>(array->count);
}

void unlist_element(Run* run, Handle element) {
  const ElementHeader& header = header_of(run, element);
  Elements& array = array_at(run, header.array);
  Handle& first = array.bucket(header.index);
  if (first == element) {
    first = static_cast<Handle>(header.next);
  } else {
    Word before = first;
    while (header_of(run, before).next != element) before = header_of(run, before).next;
    header_of(run, before).next = header.next;
  }
  array.ordered.length = 0;
  if (16 * (--array.count + least_capacity) < array.table.length) resize_table(run, array);
}

void free_block(Run* run, Handle element) {
  header_of(run, element).next_free = std::exchange(run->flux.free_blocks[pattern_of(run, element).pool], element);
}

}  // namespace devs
