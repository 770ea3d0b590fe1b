#include "runtime/kernel/observe.h"

#include <algorithm>

#include "runtime/kernel/ties.h"

namespace devs {
namespace {

void trace_transition(Run* run, Component component, Transition kind) {
  const Record* record = component.record;
  if (record->watch < 0) return;
  run->words.size = 0;
  for (const FieldInfo& field : component.type->state) {
    encode(run, field.type, reinterpret_cast<const char*>(record) + field.offset, run->words,
           run->setup.tracer.most_items);
  }
  const Tracer& tracer = run->setup.tracer;
  tracer.transition(tracer.context, record->watch, static_cast<Time>(run->now), kind, run->words.words(),
                    kind == Transition::Deleted ? time_inf : static_cast<Time>(std::min<Word>(record->due, time_inf)));
}

std::int32_t offer_to_tracer(Run* run, Component component, const char* path) {
  const ModelType& type = *component.type;
  run->words.size = 0;
  for (const Span<PortInfo> ports : {type.inputs, type.outputs}) {
    for (PortInfo port : ports) {
      if (port.length >= 0)
        port.length = *reinterpret_cast<const Int*>(reinterpret_cast<char*>(component.record) + port.length);
      append(run, run->words, &port, sizeof port);
    }
  }
  const auto* ports = reinterpret_cast<const PortInfo*>(run->words.data);
  const bool root = *path == 0;
  const bool may_be_deleted = run->plan.changes != 0 && component.record->element != 0;
  const Tracer& tracer = run->setup.tracer;
  return tracer.watch(tracer.context, {root ? type.name : path,
                                       type.name,
                                       type.atomic != 0,
                                       root,
                                       type.state,
                                       {ports, type.inputs.size},
                                       {ports + type.inputs.size, type.outputs.size},
                                       run->handle(component.record),
                                       type.reports.size > 0 && (type.atomic != 0 || !may_be_deleted)});
}

void trace_all(Run* run, Component top, Transition kind) {
  for_each_component(run, top, nullptr, [&](Component component) {
    if (component.type->atomic != 0) trace_transition(run, component, kind);
  });
}

}  // namespace

// Tracing never uses Lockstep, so the order of both lists is free.
void trace_step(Run* run, std::size_t count) {
  if (run->plan.changes != 0) {
    sort_components(run, run->touched, count, Order::Declaration);
    std::sort(run->imminent, run->imminent + run->imminent_count);
  } else {
    std::sort(run->touched, run->touched + count,
              [run](Handle left, Handle right) { return run->record(left)->order < run->record(right)->order; });
  }
  for (const Handle handle : Span<Handle>{run->touched, count}) {
    Record* record = run->record(handle);
    const bool received = record->traffic == static_cast<std::uint32_t>(run->stamp);
    const bool was_imminent = std::binary_search(run->imminent, run->imminent + run->imminent_count, handle);
    trace_transition(run, {record, &run->model->types[record->model]},
                     !was_imminent ? Transition::External
                     : received    ? Transition::Confluent
                                   : Transition::Internal);
  }
}

void trace_beginning(Run* run, Component top) {
  TextBuilder path(run, run->path);
  if (top.record != run->record(0)) write_path(run, top.record, sink_into(path));
  for_each_component(run, top, &path, [&](Component component) {
    component.record->watch = run->setup.tracer.watch == nullptr ? -1 : offer_to_tracer(run, component, path.c_str());
  });
  trace_all(run, top, Transition::Initial);
}

void trace_deletion(Run* run, Component top) { trace_all(run, top, Transition::Deleted); }

void review_start(Run* run) {
  if (run->model->plan.traced != 0) trace_beginning(run, root_of(run));
  if (run->model->plan.has_invariants == 0) return;
  for_each_component(run, root_of(run), nullptr, [&](Component component) {
    if (component.type->check_invariants != nullptr) component.type->check_invariants(run, component.record);
  });
}

void devs_output(Run* run, std::uint32_t port, std::uint32_t index, const TypeInfo* type, const void* value) {
  const Observer& observer = run->setup.observer;
  if (observer.output != nullptr)
    observer.output(observer.context, static_cast<Time>(run->now), {port, index, encode(run, type, value)});
}

void devs_trace_message(Run* run, Record* self, bool output, std::uint32_t port, std::uint32_t index,
                        const TypeInfo* type, const void* value) {
  if (self->watch < 0) return;
  if (!output) self->traffic = static_cast<std::uint32_t>(run->stamp);
  const Tracer& tracer = run->setup.tracer;
  tracer.message(tracer.context, self->watch, static_cast<Time>(run->now), output,
                 {port, index, encode(run, type, value, tracer.most_items)});
}

void devs_trace_wait(DEVS_AT, bool has_ended) {
  const Tracer& tracer = run->setup.tracer;
  if (tracer.wait == nullptr) return;
  const FieldInfo& running = run->model->types[self->model].running;
  TextBuilder process(run, run->text);
  const auto* task = reinterpret_cast<const Word*>(reinterpret_cast<const char*>(self) + running.offset);
  format_value(sink_into(process), running.type, task, Style::Str, 0);
  const Place place = has_ended ? Place() : place_of(run, site);
  tracer.wait(tracer.context, run->handle(self), {process.c_str(), place.position, place.excerpt});
}

void devs_review_step(Run* run, const Handle* touched, std::size_t count) {
  if (run->model->plan.traced != 0) trace_step(run, count);
  if (run->model->plan.has_invariants != 0) check_invariants(run, {touched, count});
}

void check_invariants(Run* run, Span<Handle> changed) {
  const auto stamp = static_cast<std::uint32_t>(run->stamp);
  run->reviewed = changed;
  for (const Handle handle : changed) {
    for (Record* record = run->record(handle);;) {
      if (const auto check = run->model->types[record->model].check_invariants) check(run, record);
      if (record->guardian == no_handle) break;
      record = run->record(record->guardian);
      if (record->stamp == stamp) break;
      record->stamp = stamp;
    }
  }
  run->reviewed = {};
}

}  // namespace devs
