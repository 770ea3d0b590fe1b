// Carries out the `delete`s and `new`s of a step, once its transitions are over.
#include <algorithm>
#include <utility>

#include "runtime/kernel/arena.h"
#include "runtime/kernel/hierarchy.h"
#include "runtime/kernel/observe.h"
#include "runtime/kernel/schedule.h"

namespace devs {
namespace {

// The arguments of a `new` follow it.
struct Request {
  ElementMaker maker;  // null for a `delete`, or once it is dropped
  const TypeInfo* type;
  const char* name;
  Int index;
  Handle owner;
  Handle array;
  Site site;

  char* arguments() { return reinterpret_cast<char*>(this + 1); }
  std::size_t size() const { return sizeof(Request) + (type == nullptr ? 0 : align_up(type->size, sizeof(Word))); }
};

template <class Visit>
void for_each_request(const Run* run, const Visit& visit) {
  const Bytes& changes = run->flux.changes;
  for (std::size_t at = 0; at < changes.size;) {
    auto& request = *reinterpret_cast<Request*>(changes.data + at);
    at += request.size();
    visit(request);
  }
}

Component as_component(const Run* run, Handle element) {
  return {run->record(element), &run->model->types[pattern_of(run, element).model]};
}

void unschedule(Run* run, Component atomic) {
  Record* record = atomic.record;
  if (record->place != 0) devs_leave_ties(run, run->handle(record));
  if (std::exchange(record->due, never) + 1 > run->now + 1 && ++run->calendar.stale > run->calendar.tolerance)
    run->calendar.safe_below = 0;
  const Word holding = atomic.type->holding_offset;
  if (run->plan.has_windows != 0 && holding != never && reinterpret_cast<const bool*>(record)[holding]) --run->holders;
}

void delete_element(Run* run, Handle element) {
  if (run->plan.traced != 0) trace_deletion(run, as_component(run, element));
  unlist_element(run, element);
  for_each_record(run, as_component(run, element), [run](Component component) {
    if (component.type->atomic != 0) unschedule(run, component);
    for (const FieldInfo& field : component.type->managed)
      release(run, field.type, reinterpret_cast<char*>(component.record) + field.offset);
    if (component.record->element == run->handle(component.record)) free_block(run, component.record->element);
  });
}

void review_later(Run* run, Handle handle) { append(run, run->flux.to_review, &handle, sizeof handle); }

void make_element(Run* run, Request& request) {
  const Elements& array = array_at(run, request.array);
  Record* owner = run->record(request.owner);
  if (array.handle_of(run, request.index) != 0)
    At{run, owner, request.site}.fail(Fault::IndexInUse, text_operand(request.name), request.index);
  request.maker(run, owner, request.index, request.arguments());
  if (request.type != nullptr) release(run, request.type, request.arguments());
  if (!run->plan.reviews_steps()) return;
  const Component made = as_component(run, array.handle_of(run, request.index));
  if (run->plan.traced != 0) trace_beginning(run, made);
  for_each_record(run, made, [run](Component component) {
    if (component.type->check_invariants != nullptr) review_later(run, run->handle(component.record));
  });
}

// Before any block is used again: those that the step has touched or changed, and that are still there.
void list_survivors(Run* run, Span<Handle> touched) {
  for (const Handle handle : touched) {
    if (exists(run, handle)) review_later(run, handle);
  }
  const auto stamp = static_cast<std::uint32_t>(run->stamp);
  for_each_request(run, [&](const Request& request) {
    if (exists(run, request.owner) && std::exchange(run->record(request.owner)->stamp, stamp) != stamp)
      review_later(run, request.owner);
  });
}

}  // namespace

void* devs_ask_for_change(DEVS_AT, Elements* array, Int index, const char* name, ElementMaker maker,
                          const TypeInfo* type) {
  const Request request{maker, type, name, index, run->handle(self), run->handle(reinterpret_cast<Record*>(array)),
                        site};
  Bytes& changes = run->flux.changes;
  reserve(run, changes, request.size());
  auto& stored = *reinterpret_cast<Request*>(changes.data + changes.size) = request;
  changes.size += request.size();
  return stored.arguments();
}

void devs_change_structure(Run* run) {
  Flux& flux = run->flux;
  const std::size_t touched = std::exchange(run->touched_count, 0);
  if (run->plan.traced != 0) trace_step(run, touched);
  for_each_request(run, [run](const Request& request) {
    if (request.maker != nullptr || !exists(run, request.owner)) return;
    if (const Handle element = array_at(run, request.array).handle_of(run, request.index)) delete_element(run, element);
  });
  if (run->plan.has_invariants != 0) list_survivors(run, {run->touched, touched});

  Word needed = 0;
  for_each_request(run, [&](Request& request) {
    if (request.maker == nullptr) return;
    if (exists(run, request.owner)) {
      needed += std::min(run->model->patterns[array_at(run, request.array).pattern].whole_bytes, never - needed);
      return;
    }
    if (request.type != nullptr) release(run, request.type, request.arguments());
    request.maker = nullptr;
  });
  // The arena moves only here, where no code holds a record's address.
  const bool grows = needed > flux.arena_room - flux.arena_top;
  if (grows) grow_arena(run, needed);
  flux.under_way = 1;
  for_each_request(run, [run](Request& request) {
    if (request.maker != nullptr) make_element(run, request);
  });
  flux.under_way = flux.changes.size = 0;
  if (grows) fill_calendar(run);
  check_invariants(run, {reinterpret_cast<const Handle*>(flux.to_review.data),
                         std::exchange(flux.to_review.size, 0) / sizeof(Handle)});
}

}  // namespace devs
