#include "runtime/kernel/arena.h"

#include <algorithm>
#include <cstring>

#include "runtime/kernel/schedule.h"

namespace devs {
namespace {

// A route holds a signed distance between two records.
constexpr Word largest_arena = Word{INT32_MAX} * sizeof(Word);

void allocate_arena(Run* run, Word element_bytes) {
  const CompiledModel& model = *run->model;
  if (element_bytes > largest_arena - std::min(fixed_bytes(model), largest_arena)) At{run}.fail(Fault::OutOfMemory);
  const Word room = fixed_bytes(model) + element_bytes;
  auto* arena = static_cast<char*>(run->heap.allocate_zeroed(room, true));
  if (arena == nullptr) At{run}.fail(Fault::OutOfMemory);
  if (run->arena != nullptr) std::memcpy(arena, run->arena, run->flux.arena_top);
  run->heap.release(run->arena, 0);
  run->arena = arena;
  run->flux.arena_room = room;
  run->children = reinterpret_cast<Handle*>(arena + model.arena_bytes);
  if (model.plan.changes == 0) return;
  run->plan.handle_bits = std::bit_width(room / sizeof(Word));
  run->plan.ring_pages =
      std::max(model.plan.ring_pages, std::bit_ceil(element_bytes / model.bytes_for_each_atomic / 4));
}

}  // namespace

Word fixed_bytes(const CompiledModel& model) {
  constexpr Word cache_line = 64;
  return align_up(model.arena_bytes + model.instance_count * sizeof(Handle), cache_line);
}

void make_room(Run* run, Word element_bytes) {
  allocate_arena(run, element_bytes);
  run->flux.arena_top = fixed_bytes(*run->model);
  if (run->plan.changes != 0) run->flux.free_blocks = zeroed<Handle>(run, run->model->patterns.size);
  make_schedule(run);
}

void grow_arena(Run* run, Word needed) {
  const Word fixed = fixed_bytes(*run->model);
  const Word least = run->flux.arena_top - fixed + std::min(needed, largest_arena);
  drop_ring(run);
  allocate_arena(run, std::max(least, std::min(2 * least, largest_arena - fixed)));
  grow_schedule(run);
}

}  // namespace devs
