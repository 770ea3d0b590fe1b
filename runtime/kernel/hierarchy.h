// Finds components in the arena by following the coupled models' records down from the root.
#pragma once

#include "runtime/kernel/values.h"

namespace devs {

struct Component {
  Record* record;
  const ModelType* type;
};

inline Component root_of(const Run* run) { return {run->record(0), run->model->types.data}; }

inline const Children& children_of(Component parent, const ChildDeclaration& declared) {
  return *reinterpret_cast<const Children*>(reinterpret_cast<const char*>(parent.record) + declared.offset);
}

// One step of a path: `name` or `name[i,j]`, after a dot unless it is the first.
void write_step(TextSink sink, bool first, const ChildDeclaration& declared, const Children& children, Word position);

// The child of `parent` that is `record`, or has it below. Its declaration is null if there is none.
struct Step {
  const ChildDeclaration* declared = nullptr;
  Word position = 0;
};
Step step_toward(const Run* run, Component parent, const Record* record);

// The component that has this record. Writes its path, which for the root or a null record is the model's name, and
// visits the declarations on the way.
template <class Visit>
Component write_path(const Run* run, const Record* record, TextSink sink, const Visit& visit) {
  Component component = root_of(run);
  if (record == nullptr || record == component.record) sink.put(run->model->info.name);
  for (bool first = true; record != nullptr && component.record != record; first = false) {
    const auto [declared, position] = step_toward(run, component, record);
    if (declared == nullptr) break;
    const Children& children = children_of(component, *declared);
    write_step(sink, first, *declared, children, position);
    visit(*declared);
    component = {run->record(run->children[children.first + position]), &run->model->types[declared->model]};
  }
  return component;
}

inline Component write_path(const Run* run, const Record* record, TextSink sink) {
  return write_path(run, record, sink, [](const ChildDeclaration&) {});
}

// Visits a component and all below it in declaration order. If there is a `path`, it holds each one's meanwhile; the
// root's is empty.
template <class Visit>
void for_each_component(const Run* run, Component component, TextBuilder* path, const Visit& visit) {
  visit(component);
  const std::size_t length = path == nullptr ? 0 : path->size();
  for (const ChildDeclaration& declared : component.type->children) {
    const Children& children = children_of(component, declared);
    for (Word position = 0; position < children.count; ++position) {
      if (path != nullptr) {
        path->truncate(length);
        write_step(sink_into(*path), length == 0, declared, children, position);
      }
      for_each_component(run,
                         {run->record(run->children[children.first + position]), &run->model->types[declared.model]},
                         path, visit);
    }
  }
}

// Calls visit(type, place) for every value in the arena that holds a buffer.
template <class Visit>
void for_each_managed_value(const Run* run, const Visit& visit) {
  for (const ConstantBlock& block : run->model->constants) {
    for (Word index = 0; block.type->managed != 0 && index < block.count; ++index) {
      visit(block.type, run->arena + block.offset + index * block.type->size);
    }
  }
  for_each_component(run, root_of(run), nullptr, [&](Component component) {
    for (const FieldInfo& field : component.type->managed)
      visit(field.type, reinterpret_cast<char*>(component.record) + field.offset);
  });
}

}  // namespace devs
