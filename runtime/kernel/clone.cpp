// Copies a run. Buffers that are shared in the original are shared in the copy, but none between the two.
#include <algorithm>
#include <cstring>

#include "runtime/kernel/arena.h"
#include "runtime/kernel/control.h"
#include "runtime/kernel/guarded.h"
#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/schedule.h"
#include "runtime/kernel/streams.h"

namespace devs {
namespace {

class BufferCopier {
 public:
  struct Entry {
    const Buffer* original;
    Buffer* copy;
  };

  BufferCopier(Run* run, Entry* table, std::size_t size) : run_(run), table_(table), mask_(size - 1) {}

  // Turns a bitwise copy of a value into a true one.
  void operator()(const TypeInfo* type, char* value) const {
    for_each_ref(type, value, [this](const TypeInfo* inner, Ref& ref) {
      if (ref.buffer == nullptr) return;
      Entry& entry = find(ref.buffer);
      if (entry.original != nullptr) {
        ref.buffer = entry.copy;
        return;
      }
      const Word slots = Word{ref.buffer->mask} + 1;
      entry = {ref.buffer, new_buffer({run_}, slots, slot_size(inner))};
      entry.copy->owners = ref.buffer->owners;
      std::memcpy(entry.copy->slots(), ref.buffer->slots(), slots * slot_size(inner));
      ref.buffer = entry.copy;
      for_each_managed(ref, inner, *this);
    });
  }

 private:
  Entry& find(const Buffer* buffer) const {
    std::size_t index = philox(0, reinterpret_cast<Word>(buffer), 0) & mask_;
    while (table_[index].original != nullptr && table_[index].original != buffer) index = (index + 1) & mask_;
    return table_[index];
  }

  Run* run_;
  Entry* table_;
  std::size_t mask_;
};

void copy_flux(const Flux& original, Run* run) {
  Flux& flux = run->flux;
  for (Word Flux::* counter : {&Flux::arena_top, &Flux::births_time, &Flux::birth_count})
    flux.*counter = original.*counter;
  for (Bytes Flux::* bytes : {&Flux::ties, &Flux::window_ties, &Flux::births})
    append(run, flux.*bytes, (original.*bytes).data, (original.*bytes).size);
  std::copy_n(original.free_blocks, run->model->patterns.size, flux.free_blocks);
}

void copy_state(const Run* original, Run* run) {
  make_room(run, original->flux.arena_room - fixed_bytes(*run->model));
  std::memcpy(run->arena, original->arena, original->flux.arena_top);
  copy_flux(original->flux, run);
  const std::size_t size = std::bit_ceil(2 * original->buffer_count + 1);
  void* table = run->heap.allocate_zeroed(size * sizeof(BufferCopier::Entry), false);
  if (table == nullptr) At{run}.fail(Fault::OutOfMemory);
  for_each_managed_value(run, BufferCopier(run, static_cast<BufferCopier::Entry*>(table), size));
  run->heap.release(table, 0);
  append(run, run->inputs, original->inputs.data, original->inputs.size);
  append(run, run->arguments, original->arguments.data, original->arguments.size);
  append(run, run->turning, original->turning.data, original->turning.size);
  append(run, run->warned, original->warned.data, original->warned.size);
  run->round = original->round;
  run->holders = original->holders;
  rebuild_schedule(run);
}

}  // namespace

Run* clone_run(const Run* original, const Observer& observer) {
  Run* run = create_run(*original->model, original->setup);
  if (run == nullptr) return nullptr;
  run->setup.observer = observer;
  // These are the original's, and only starting reads them.
  run->setup.parameters = nullptr;
  run->setup.resumed = nullptr;
  for (Word Run::* counter : {&Run::now, &Run::steps, &Run::transitions, &Run::instant_start, &Run::stamp,
                              &Run::report_epoch, &Run::loop_start, &Run::turns, &Run::turns_time}) {
    run->*counter = original->*counter;
  }
  std::memcpy(run->looping, original->looping, sizeof run->looping);
  run->looping_count = original->looping_count;
  std::memcpy(run->error, original->error, sizeof run->error);
  run->status = original->status;
  run->fault = original->fault;
  // A run that has failed may be half-way through anything, and has only its message to give.
  guarded(run, [&] {
    copy_state(original, run);
    return run->status;
  });
  if (run->status == original->status) return run;
  destroy_run(run);
  return nullptr;
}

}  // namespace devs
