// The tables and entry points that the compiler generates for one model. Every member is a word or a pointer.
//
// Each component has a record in one arena. Records stand in tie order, parents first, so comparing two handles
// compares their rank, and all below a coupled component lie in one range. The elements of dynamic arrays lie further
// on, in no order (elements.h).
#pragma once

#include "runtime/kernel/incident.h"

namespace devs {

struct Run;

using Handle = std::uint32_t;  // a record's offset in the arena, in words
using Site = std::uint32_t;    // a source position: an offset into CompiledModel::sites

// How each entry of CompiledModel::sites starts. FILE:LINE:COLUMN and an excerpt follow, as two C strings.
struct SiteHeader {
  enum class Link : std::uint8_t {
    None,
    Fixed,  // the code was inlined at the site `caller`
    Noted,  // its function was last called from Run::callers[caller]
  };

  std::uint32_t caller = 0;
  Link link = Link::None;
  Place::Origin origin = Place::Origin::User;
  std::uint16_t unused = 0;
};
inline constexpr std::size_t max_noted_callers = 1024;

inline constexpr Word never = UINT64_MAX;  // as a due time, which may lie past the range of Time but never overflows

enum class Marks : std::uint8_t {
  None = 0,
  Listed = 1,   // in this step's list of those to settle
  WithBag = 3,  // and messages wait in its bag
};

// How every record starts. The compiler gives the bytes of members that the Plan does not use to the model's own data.
struct Record {
  Marks marks;
  bool flag;              // Lockstep: it goes in the next round. Otherwise: it is in a window of `between`.
  std::uint16_t model;    // in CompiledModel::types
  std::uint32_t stamp;    // of the last step that touched it
  Word due;               // of its next internal event
  std::uint32_t order;    // in declaration order
  std::int32_t watch;     // the tracer's id
  Handle guardian;        // the nearest ancestor with an invariant, or no_handle
  std::uint32_t traffic;  // the stamp of the last step in which it received a message
  Handle element;         // the innermost element of a dynamic array that it is or is in, or 0
  std::uint32_t place;    // in a heap of Ties, counting from 1; or 0
};

inline constexpr Handle no_handle = UINT32_MAX;

enum class Schedule : Word {
  Scan,      // few timed components: take the minimum of all
  Lockstep,  // one finite lifetime for all: whoever is scheduled goes in the next step
  Calendar,  // anything else
};

inline constexpr std::size_t max_scan_size = 64;

// What the step loop must do for this model. It is a constant, so the rest of the loop is compiled away.
struct Plan {
  Word parallel = 0;
  Schedule schedule = Schedule::Calendar;
  Word scan_size = 0;
  Word round = never;  // Lockstep's lifetime, if it is known at compile time
  Word handle_bits = 0;
  Word ring_pages = 0;  // the calendar's; a power of two
  Word some_timed_handle = 0;
  Word has_inputs = 0;
  Word orders_senders = 0;  // whether the order of one step's senders can be observed
  Word has_outbox = 0;      // Parallel DEVS: messages wait there for their handlers
  Word message_bytes = 0;   // of each entry in the outbox
  Word has_bags = 0;        // or deferred confluent transitions, which are settled with them
  Word has_windows = 0;
  Word has_invariants = 0;
  Word has_selectors = 0;
  Word tally_size = 0;   // of Run::tallies
  Word draws_ahead = 0;  // then the streams of atomic models in `ta` form are each the start of a Supply
  Word reorders = 0;     // whether tie order differs from declaration order
  Word traced = 0;
  Word outgrows_cache = 0;  // then records are prefetched
  Word addresses = 0;       // then each message's sender is noted
  Word changes = 0;         // whether there is a dynamic array; `handle_bits` and `ring_pages` then grow, in Run::plan
  Word prefetched_lines = 1;  // of each record

  bool reviews_steps() const { return has_invariants != 0 || traced != 0; }
};

struct ModelType;

struct Extent {
  Int lo;
  Int size;
};

// What one `component` declaration made, in its parent's record. An Extent for each dimension follows it.
struct Children {
  std::uint32_t first;  // in Run::children
  std::uint32_t count;

  const Extent* extents() const { return reinterpret_cast<const Extent*>(this + 1); }
};

// Makes an element of a dynamic array, with arguments that it borrows.
using ElementMaker = void (*)(Run* run, Record* owner, Int index, const char* arguments);

struct ChildDeclaration {
  const char* name;
  Word model;   // `never` if each record says
  Word offset;  // of its Children, or if it is dynamic its Elements
  Word dimensions;
  Word dynamic;
  Word site;
  ElementMaker remake;  // for a checkpoint: takes all the model's arguments, each in whole words
};

struct ReportCode {
  const char* name;
  const TypeInfo* type;
  void (*compute)(Run* run, Record* self, void* result);
};

struct ModelType {
  const char* name;
  Word atomic;
  Word lifetime_site;
  Span<FieldInfo> managed;  // everything in the record that holds a buffer
  Span<ChildDeclaration> children;
  Span<ReportCode> reports;
  void (*check_invariants)(Run* run, Record* self);
  Word holding_offset;  // of the bool that says whether it holds outputs, or `never`
  // Only if it has processes.
  FieldInfo running;   // a task
  Word origin_offset;  // of the number in `starts` of the site that started it
  const Site* starts;
  void (*check_deadlock)(Run* run, Record* self);
  // Only when traced. The length of a port array is the offset in the record of its real length.
  Span<FieldInfo> state;
  Span<PortInfo> inputs;
  Span<PortInfo> outputs;
  // Only if its runs can be saved. An offset is `never` for what the record does not hold.
  Span<FieldInfo> variables;  // all its state
  Span<FieldInfo> arguments;  // of an element of a dynamic array; `initial` has those that are constant
  Word streams_offset;
  Word restarted_offset;
  Word timed;  // whether it can have a finite lifetime
  void (*reseed)(Run* run, Record* self, Word salt);
};

// Values that are decoded into the arena, one after another, when a run starts.
struct ConstantBlock {
  const TypeInfo* type;
  Word offset;
  Word count;
  const Word* words;
};

// Where the next `count` components in declaration order go, and where their routes are.
struct Placement {
  std::uint32_t count;
  Handle first;
  std::uint32_t stride;
  std::uint32_t routes;
};

// A coupled component whose Select is more than a list. They are sorted by handle.
struct Selector {
  Word handle;
  Word end;      // of the records below it
  Word parent;   // the nearest selector around it, or `never`
  Word streams;  // their offset in its record if it has `select any`, else `never`
  Word child_count;
  Word rule_count;
  Word largest_rule;
  // In CompiledModel::selector_words: its children's handles, then each rule as the winner, a count and that many
  // handles in order.
  Word words;
  Word tally = never;  // where its part of Run::tallies starts, if it has `select any` among many
};

// What all the elements of one dynamic array share. The arena keeps unused room for one element's records where the
// array stands in tie order, and each element is laid out as that room is.
struct Pattern {
  Word handle;  // of that room
  Word record_bytes;
  Word block_bytes;  // with the header before the records, and the table of children after them
  Word whole_bytes;  // with the first elements of all the dynamic arrays inside
  Word placements;   // where its own start
  Word order;        // as Record::order counts
  Word end_order;
  Word next;   // the first pattern after it that is not inside it
  Word depth;  // 1 unless it is inside another
  Word pool;   // patterns whose records are of the same models in the same places share their free blocks
  Word model;
};

struct CompiledModel {
  ModelInfo info;
  Plan plan;
  Word arena_bytes;
  Word instance_count;
  Word arrays_in_order;   // whether the handles of every array's elements rise
  Span<ModelType> types;  // the root's first, as its record is
  Span<ConstantBlock> constants;
  const Placement* placements;
  const Handle* scanned;  // Scan's components, in rising order
  Span<Selector> selectors;
  const Word* selector_words;
  const char* sites;
  Span<Pattern> patterns;      // in declaration order
  Word first_element_bytes;    // for the elements that a run starts with
  Word bytes_for_each_atomic;  // the least that an element takes

  void (*construct)(Run* run);
  void (*deliver_input)(Run* run, std::uint32_t port, std::uint32_t index, const Word* value);
  // Takes steps due up to `limit`. Returns true after a step that reached Run::alarm, false if no step is due.
  // With `fed`, the first step is at the present time and has inputs, which have been delivered.
  bool (*take_steps)(Run* run, Word limit, bool fed);
};

}  // namespace devs
