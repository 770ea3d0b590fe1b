// The language's operations, as generated code calls them.
#include <algorithm>

#include "runtime/kernel/elements.h"
#include "runtime/kernel/map_nodes.h"
#include "runtime/kernel/primitive_calls.h"
#include "runtime/kernel/process_streams.h"
#include "runtime/kernel/supply.h"

namespace devs {

extern "C" const Plan devs_plan;

namespace {

template <bool ProcessForm>
struct Drawing : At {
  Streams* streams;

  static constexpr bool in_process_form() { return ProcessForm; }
  Supply& supply() const { return *reinterpret_cast<Supply*>(streams); }
  Word bits() const {
    if (ProcessForm) return process_streams::next_bits(streams->draws);
    return devs_plan.draws_ahead != 0 ? supply().bits[supply().take()] : streams->chance_bits();
  }
  double exponential() const {
    if (devs_plan.draws_ahead == 0) return primitive::exponential_of(bits());
    const Word at = supply().take();
    ++supply().exponentials_drawn;
    return supply().has_exponentials != 0 ? supply().exponentials[at] : devs_exponential_of(supply().bits[at]);
  }
  Int choose(Int lo, Int hi) const {
    return ProcessForm ? process_streams::choose_between(*streams, lo, hi) : choose_between(*streams, lo, hi);
  }
};

Int discrete(auto at, Buffer* weights, std::uint32_t head, Int count) {
  return primitive::discrete(at, count, [&](Int index) {
    // As bytes, which may alias what generated code has stored.
    double weight = 0;
    __builtin_memcpy(&weight, weights->slots() + ((head + index) & weights->mask) * sizeof weight, sizeof weight);
    return weight;
  });
}

}  // namespace

extern "C" {

// A row that draws is exported twice: as it is, and with `process_` in front for a model in process form.
#define DEVS_EXPORT_AS(name, function, process_form)                                     \
  [[gnu::flatten]] Word devs_##name(DEVS_AT, Streams* streams, Word a, Word b, Word c) { \
    Drawing<(process_form)> at{{run, self, site}, streams};                              \
    const Word operands[] = {a, b, c};                                                   \
    return primitive::apply(primitive::function<Drawing<(process_form)>>, at, operands); \
  }
#define DEVS_EXPORT_Pure(name, function)
#define DEVS_EXPORT_Chance(name, function) DEVS_EXPORT_AS(process_##name, function, true)
#define DEVS_EXPORT_Choice DEVS_EXPORT_Chance
#define DEVS_EXPORT(name, function, spelling, signature, source, domain) \
  DEVS_EXPORT_AS(name, function, false) DEVS_EXPORT_##source(name, function)
DEVS_PRIMITIVES(DEVS_EXPORT)

Int devs_discrete(DEVS_AT, Streams* streams, Buffer* weights, std::uint32_t head, Int count) {
  return discrete(Drawing<false>{{run, self, site}, streams}, weights, head, count);
}

Int devs_process_discrete(DEVS_AT, Streams* streams, Buffer* weights, std::uint32_t head, Int count) {
  return discrete(Drawing<true>{{run, self, site}, streams}, weights, head, count);
}

Time devs_between(DEVS_AT, Streams* streams, Time lo, Time hi) {
  if (lo < 0 || lo > hi) devs_fail(run, self, site, Fault::BadWindow, lo, hi);
  if (lo == hi) return lo;
  if (hi == time_inf) devs_fail(run, self, site, Fault::EndlessWindow, lo, 0);
  self->flag = true;
  return choose_between(*streams, lo, hi);
}

Time devs_process_between(DEVS_AT, Streams* streams, Time lo, Time hi) {
  if (lo < 0 || lo > hi) devs_fail(run, self, site, Fault::BadWindow, lo, hi);
  if (lo == hi) return lo;
  if (hi == time_inf) devs_fail(run, self, site, Fault::EndlessWindow, lo, 0);
  return process_streams::choose_between(*streams, lo, hi);
}

void devs_open_window(Record* self) { self->flag = true; }
void devs_close_window(Record* self) { self->flag = false; }

Time devs_now(Run* run) { return static_cast<Time>(run->now); }
bool devs_is_over(Run* run) { return run->status == Status::Stopped || run->ran_out != 0; }
Time devs_remaining(Run* run, Record* self) {
  return self->due == never ? time_inf : static_cast<Time>(self->due - run->now);
}
char* devs_arena(Run* run) { return run->arena; }
Word devs_hash_with(Word hash, Word scalar) { return hash_with(hash, scalar); }
Word devs_handle_of(Run* run, Record* self) { return run->handle(self); }
Word devs_model_of(Record* self) { return self->model; }
Word devs_report_epoch(Run* run) { return run->report_epoch; }
const Word* devs_root_argument(Run* run, Word index) {
  return run->setup.parameters == nullptr ? nullptr : run->setup.parameters[index];
}

// Around the body of a recursive function.
void devs_enter(DEVS_AT) {
  const auto used = static_cast<Word>(run->stack_top - static_cast<const char*>(__builtin_frame_address(0)));
  if (++run->call_depth > max_call_depth || used > run->setup.stack_bytes)
    devs_fail(run, self, site, Fault::CallDepth, 0, 0);
}

void devs_leave(Run* run) { --run->call_depth; }

// Around a message whose handler may run at once, and must not count on from the sender's depth.
Word devs_swap_call_depth(Run* run, Word depth) { return std::exchange(run->call_depth, depth); }

void devs_note_caller(Run* run, Word function, Site site) { run->callers[function] = site; }

bool devs_is_among(Run* run, Record* self, const Handle* sorted, Word count) {
  const Handle handle = run->handle(self);
  return std::binary_search(sorted, sorted + count, devs_plan.changes != 0 ? in_pattern(run, handle) : handle);
}

// Processes

void devs_turn(DEVS_AT, const char* process) {
  run->turns = std::exchange(run->turns_time, run->now) == run->now ? run->turns + 1 : 1;
  if (run->turns > run->setup.max_instant / 2) [[unlikely]]
    devs_watch_turns(run, self, site, process);
}

void devs_holding(Run* run, Int change) { run->holders += change; }
void devs_seed_process_form(Streams* streams) { process_streams::seed(*streams); }
Word devs_stream_family(Streams* streams, Word digest, Word purpose) {
  return process_streams::family(streams->key, digest, purpose);
}
Word devs_new_stream(Word family, Word serial) { return process_streams::first_state(family, serial); }
Word devs_get_stream(Streams* streams, Word purpose) { return process_streams::state(*streams, purpose); }
void devs_set_stream(Streams* streams, Word purpose, Word state) { process_streams::state(*streams, purpose) = state; }

Word devs_child_count(const Children* children) { return children->count; }
Record* devs_child(Run* run, const Children* children, Word position) {
  return run->record(run->children[children->first + position]);
}

// Addresses and dynamic arrays

// In a Switchboard's table (compiler/codegen/plan/routing.h): where the key's list is, or -1.
Int devs_list_of_key(const std::uint32_t* board, Int key) {
  struct Entry {
    std::uint32_t low, high, list;

    Int key() const { return static_cast<Int>(Word{high} << 32 | low); }
  };
  const Span<Entry> entries{reinterpret_cast<const Entry*>(board + 1), *board};
  // The keys are mostly a range.
  const Word guess = static_cast<Word>(key) - static_cast<Word>(entries[0].key());
  const Entry* found = guess < entries.size && entries[guess].key() == key
                           ? &entries[guess]
                           : std::ranges::lower_bound(entries, key, {}, &Entry::key);
  return found != entries.end() && found->key() == key ? Int{found->list} : -1;
}

void devs_note_sender(Run* run, Record* self) { run->sender = run->handle(self); }
bool devs_sent_from(Run* run, Record* top, Word span) { return lies_within(run, devs_plan, run->sender, top, span); }

Word devs_element_count(const Elements* array) { return array->count; }
// Null if there is none.
Record* devs_element(Run* run, const Elements* array, Int index) {
  const Handle handle = array->handle_of(run, index);
  return handle == 0 ? nullptr : run->record(handle);
}
Record* devs_element_at(Run* run, Elements* array, Word position) {
  return run->record(static_cast<Handle>(array->in_order(run, position).handle));
}
Int devs_index_at(Run* run, Elements* array, Word position) { return array->in_order(run, position).index; }
Int devs_sender_index(const Elements* array) { return array->sender; }

// A message leaves this element. Returns the owner.
Record* devs_leave_element(Run* run, Record* self) {
  const ElementHeader& header = header_of(run, run->handle(self));
  array_at(run, header.array).sender = header.index;
  return run->record(header.owner);
}

Record* devs_guardian_of(Run* run, const Elements* array) {
  return array->guardian == no_handle ? nullptr : run->record(array->guardian);
}
void devs_end_element(Run* run, const Making* outer) { run->making = *outer; }

// Making components

// Whether an error from now on is the parameters' fault.
void devs_check_parameters(Run* run, bool checking) {
  run->checks_parameters = checking && (devs_plan.changes == 0 || run->flux.under_way == 0) ? 1 : 0;
}

bool devs_is_restoring(Run* run) { return run->restoring != 0; }

void devs_shape(Run* run, Children* children, Word count) {
  children->first = static_cast<std::uint32_t>(run->making.children_made);
  run->making.children_made += count;
}

// The record of the next component in declaration order. `siblings` is null for the root and for an element.
Record* devs_place(Run* run, Children* siblings, Word model, bool tagged, bool ordered, Record* guardian) {
  Placement& placement = run->making.placement;
  if (placement.count == 0) placement = *run->making.next_placement++;
  const Handle handle = placement.first + (devs_plan.changes != 0 ? run->making.shift : 0);
  --placement.count;
  placement.first += placement.stride;
  if (siblings != nullptr) run->children[siblings->first + siblings->count++] = handle;
  Record* self = run->record(handle);
  if (tagged) self->model = static_cast<std::uint16_t>(model);
  if (ordered) self->order = static_cast<std::uint32_t>(run->making.records_made++);
  if (devs_plan.changes != 0) self->element = run->making.element;
  if (devs_plan.has_invariants != 0) self->guardian = guardian == nullptr ? no_handle : run->handle(guardian);
  return self;
}

// Of the component that was placed last.
Word devs_placed_routes(Run* run) { return run->making.placement.routes; }

void devs_seed(Streams* streams, Word key) { streams->key = key; }
Word devs_run_key(Run* run) { return run_key(run->setup.seed, run->setup.replication); }
Word devs_key_with_name(Word key, Word digest) { return key_with_name(key, digest); }
Word devs_key_with_index(Word key, Int index) { return key_with_index(key, index); }

// Keeps the declarations of the services in the bitcode, so that the compiler knows their types.
#define DEVS_MENTION(service) reinterpret_cast<const void*>(&(service)),
extern const void* const devs_services[];
const void* const devs_services[] = {DEVS_SERVICES(DEVS_MENTION)};
#undef DEVS_MENTION
}

}  // namespace devs
