// The whole state of one run of a compiled model. Nothing in the kernel is global.
#pragma once

#include <csetjmp>

#include "runtime/kernel/buffer.h"
#include "runtime/kernel/calendar.h"
#include "runtime/kernel/faults.h"
#include "runtime/kernel/heap.h"
#include "runtime/kernel/ready_set.h"
#include "runtime/kernel/scan.h"

namespace devs {

// Growable scratch space in a run's heap.
struct Bytes {
  char* data;
  std::size_t size;
  std::size_t capacity;

  const Word* words() const { return reinterpret_cast<const Word*>(data); }
};

// How far the making of components has come.
struct Making {
  const Placement* next_placement;
  Placement placement;
  Word children_made;
  Word records_made;
  Word next_pattern;
  Handle element;  // that is being made, or 0
  Handle shift;    // from its pattern's records to its own
};

// The part of a run that only a network with dynamic arrays uses.
struct Flux {
  Word arena_top, arena_room;  // in bytes
  Handle* free_blocks;         // by pool
  Bytes changes;               // that this step has asked for
  Bytes ties, window_ties;     // classic DEVS: in place of Run::ready and Run::ready_windows
  Bytes births;                // how often each path was made at the instant `births_time`
  Word births_time, birth_count;
  Bytes scratch, to_review;
  Word under_way;  // whether the structure is changing
};

inline constexpr std::size_t spare_handles = 25;

// It starts as all zeros.
struct Run {
  char* arena;
  Word now;
  Word steps;
  Word transitions;
  Word alarm;          // the step loop returns once `transitions` reaches it
  Word instant_start;  // `transitions` when time last advanced, or an input came
  Word stamp;          // of the step in progress; never 0

  // Each has room for every atomic component, and spare_handles more.
  Handle* imminent;
  Handle* listed;   // those with a bag or a deferred transition; in Lockstep, the imminent and then all others touched
  Handle* touched;  // only if steps are reviewed
  std::size_t imminent_count, listed_count, touched_count;
  Span<Handle> reviewed;  // while the invariants are checked after a step: those that it has changed
  char *outbox, *outbox_end, *outbox_limit;

  Scan scan;
  std::size_t armed_count;  // Lockstep: how many at the start of `listed` go in the next round
  Word round;               // Lockstep's lifetime
  ReadySet ready;           // classic DEVS on a calendar: those due now. Parallel DEVS: scratch for sorting.
  ReadySet ready_windows;
  std::uint32_t* tallies;  // select.cpp
  Handle* due_now;         // Parallel DEVS on a calendar: those given a lifetime of 0 in this step, perhaps twice
  std::size_t due_now_count, due_now_capacity;
  Calendar calendar;

  const CompiledModel* model;
  RunSetup setup;
  Heap heap;
  Word buffer_count;
  Handle* children;
  Word call_depth;
  const char* stack_top;
  Word report_epoch;  // a coupled model's reports are remembered for as long as it stays the same
  Word turns;         // of processes, at the instant `turns_time` and since the last input
  Word turns_time;
  Int holders;  // of outputs; while there is one, no window ends

  Making making;
  Word checks_parameters;
  Word restoring;   // then a component is made with no state, no lifetime and no elements
  Bytes arguments;  // the root's settable ones in wire form, if the run can be saved
  Bytes saved;
  Handle sender;  // of the message that is on its way
  Plan plan;      // the model's, with the sizes that this run has grown to
  Flux flux;

  Word ran_out;  // with no limit on time, there was nothing left to do
  Status status;
  Fault fault;      // if it has failed
  Word has_leaked;  // a report failed during a peek, and left its buffers to the end of the run
  Bytes inputs;     // for the next step: port, index, length and value of each
  Bytes words, text, path;
  Word loop_start;  // the instant_start to which `looping` belongs
  Handle looping[max_named_in_loop + 1];
  std::size_t looping_count;
  Bytes turning, warned;  // lists of C strings: the processes in a loop, and the warnings that were shown
  Site callers[max_noted_callers];
  char error[8192];  // fixed, so that there is room to report that memory has run out
  std::jmp_buf on_failure;

  Record* record(Handle handle) const { return reinterpret_cast<Record*>(arena + Word{handle} * sizeof(Word)); }
  Handle handle(const Record* record) const {
    return static_cast<Handle>(reinterpret_cast<const Word*>(record) - reinterpret_cast<const Word*>(arena));
  }
};

// Where the model's code is when it calls the kernel. Without a record it stands for the root.
struct At {
  Run* run;
  Record* self = nullptr;
  Site site = 0;

  [[noreturn, gnu::always_inline]] void fail(Fault fault, Word first = 0, Word second = 0) const;
};

// Ends the run, by a long jump to the function of control.h that is running it.
extern "C" [[noreturn, gnu::cold]] void devs_fail(Run* run, Record* self, Site site, Fault fault, Word first,
                                                  Word second);

inline void At::fail(Fault fault, Word first, Word second) const { devs_fail(run, self, site, fault, first, second); }

}  // namespace devs
