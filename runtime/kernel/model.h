// What a model offers to whoever drives it: its signature, and the terms of one run.
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

struct PortInfo {
  const char* name = nullptr;
  const TypeInfo* type = nullptr;  // null for a signal
  Int length = -1;                 // of a port array; -1 for a plain port
};

struct ParameterInfo {
  const char* name = nullptr;
  const TypeInfo* type = nullptr;
  Word settable = 0;            // zero if its value was compiled in
  const Word* value = nullptr;  // the value it had when the model was compiled
};

struct ReportInfo {
  const char* name = nullptr;
  const TypeInfo* type = nullptr;
};

// A coupling as it is written, in all the elements of an array at once. Paths and names have `[*]` for any index.
struct CouplingInfo {
  const char* owner = nullptr;   // the path of the coupled model; empty for the root
  const char* sender = nullptr;  // empty for the owner itself, as `receiver` is
  const char* output = nullptr;
  const char* receiver = nullptr;
  const char* input = nullptr;  // or `new` or `delete`
};

struct ModelInfo {
  const char* name = nullptr;
  Int decimals = 9;       // one tick is 10^-decimals seconds
  Time until = time_inf;  // the model file's own
  Word parallel = 0;
  Word atomic_count = 0;
  Span<ParameterInfo> parameters;
  Span<PortInfo> inputs;
  Span<PortInfo> outputs;
  Span<ReportInfo> reports;
  Span<const char*> source_files;     // every file that the model was compiled from
  const char* epoch = nullptr;        // the moment that time 0 is, as it was written; null or empty if none is given
  Word changes = 0;                   // whether it has a dynamic array
  Span<CouplingInfo> couplings = {};  // only if it can be traced
  Word is_impure = 0;                 // whether it calls an `impure` function of C
  Span<char> source = {};             // all that it was compiled from, packed; only if its runs can be saved
};

// A message on a port. `value` is in wire form; it is valid only during the call that passes it.
struct Message {
  std::uint32_t port = 0;
  std::uint32_t index = 0;  // within a port array
  const Word* value = nullptr;
};

// One component as a tracer sees it. Its pointers are valid only during Tracer::watch, but for the types and names
// inside `state`, `inputs` and `outputs`.
struct ComponentInfo {
  const char* path;  // the root's is its model's name
  const char* model;
  bool atomic;
  bool root;
  Span<FieldInfo> state;  // names and types of the state variables
  Span<PortInfo> inputs;
  Span<PortInfo> outputs;
  Word handle = 0;        // names it for as long as it exists
  bool can_peek = false;  // it has reports, and the tracer will hear if it is deleted
};

inline constexpr Word root_handle = 0;

// A process begins to wait, or ends.
struct WaitInfo {
  const char* process;   // `patient#3`
  const char* position;  // FILE:LINE:COLUMN, in the user's own code; null if it has ended
  const char* excerpt;
};

enum class Transition : std::uint32_t { Initial, Internal, External, Confluent, Deleted };

// Within a step all messages come first, then one transition for each atomic component touched, and then those of the
// components that are deleted and made.
struct Tracer {
  void* context = nullptr;
  // Called for each component that is made, in declaration order. Returns an id for the calls below, or -1 to leave it
  // out.
  std::int32_t (*watch)(void* context, const ComponentInfo& component) = nullptr;
  void (*message)(void* context, std::int32_t id, Time time, bool output, Message message) = nullptr;
  // `state` holds the new state variables one after another; `next` is when the next internal event is due.
  void (*transition)(void* context, std::int32_t id, Time time, Transition kind, const Word* state,
                     Time next) = nullptr;
  // May be null. For any component, watched or not, before the transition in which it happens.
  void (*wait)(void* context, Word handle, const WaitInfo& wait) = nullptr;
  Word most_items = UINT64_MAX;  // a longer list or map is abridged
};

// Callbacks must not throw, nor call the run that calls them.
struct Observer {
  void* context = nullptr;
  void (*output)(void* context, Time time, Message message) = nullptr;
  void (*print)(void* context, const char* line) = nullptr;  // with its line break; null means standard error
  // Once in a run for each `warn`. `place` is the same whenever that one is met; `text` is the whole message.
  void (*warn)(void* context, const char* place, const char* text) = nullptr;  // null means to treat it as `print`
};

// Reads `text` as a cell of this type. Gives its wire form, valid until this thread's next call, or null if it is none.
using CellParser = const Word* (*)(const TypeInfo* type, const char* text, std::size_t length, Int decimals,
                                   const char* epoch);

struct Checkpoint;

struct RunSetup {
  Word seed = 0;
  Word replication = 0;
  Word max_instant = 0;                     // 0 for default_max_instant
  Word stack_bytes = Word{4} << 20;         // how much of the caller's stack recursive functions may use
  const Word* const* parameters = nullptr;  // one for each of the model's; null keeps a default
  Observer observer;
  Tracer tracer;                        // only for a model that was compiled for tracing
  CellParser read_cell = nullptr;       // only for a model that calls `parse` while it runs
  const Checkpoint* resumed = nullptr;  // what the run starts from, in place of time 0
};

inline constexpr Word default_max_instant(Word atomic_count) { return 10'000'000 + 10'000 * atomic_count; }

enum class Status : std::int32_t {
  Ok,
  Paused,        // advance() used up its budget
  Stopped,       // `stop` has run
  Failed,        // the model has failed
  BadParameter,  // a component's argument, `let` or `assert` failed while it was made; or a checkpoint was refused
};

struct Progress {
  Time now = 0;  // of the last step or input
  Word steps = 0;
  Word transitions = 0;
};

struct ReportSink {
  void* context = nullptr;
  // `name` is `path.name` for any component but the root. `value` is in wire form.
  void (*report)(void* context, const char* name, const TypeInfo* type, const Word* value) = nullptr;
};

}  // namespace devs
