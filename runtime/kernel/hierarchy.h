// Finds components in the arena by following the coupled models' records down from the root.
#pragma once

#include "runtime/kernel/elements.h"
#include "runtime/kernel/values.h"

namespace devs {

struct Component {
  Record* record;
  const ModelType* type;
};

inline Component root_of(const Run* run) { return {run->record(0), run->model->types.data}; }

// The Children or the Elements.
template <class Made>
Made& made_by(Component parent, const ChildDeclaration& declared) {
  return *reinterpret_cast<Made*>(reinterpret_cast<char*>(parent.record) + declared.offset);
}

inline Component child_at(const Run* run, const ChildDeclaration& declared, Word handle) {
  Record* record = run->record(static_cast<Handle>(handle));
  return {record, &run->model->types[declared.model != never ? declared.model : record->model]};
}

// From a component to one of its children.
struct Step {
  const ChildDeclaration* declared = nullptr;
  Word position = 0;  // in an array that is not dynamic
  Component child = {};
};

// `name` or `name[i,j]`, after a dot unless it is the first of a path.
void write_step(const Run* run, TextSink sink, Component parent, const Step& step);

// To the child of `parent` that is `record`, or has it below. Its declaration is null if there is none.
Step step_toward(const Run* run, Component parent, const Record* record);

// The component that has this record. Writes its path, which for the root or a null record is the model's name, and
// visits the declarations on the way.
template <class Visit>
Component write_path(const Run* run, const Record* record, TextSink sink, const Visit& visit) {
  Component component = root_of(run);
  if (record == nullptr || record == component.record) sink.put(run->model->info.name);
  while (record != nullptr && component.record != record) {
    const Step step = step_toward(run, component, record);
    if (step.declared == nullptr) break;
    write_step(run, sink, component, step);
    visit(*step.declared);
    component = step.child;
  }
  return component;
}

inline Component write_path(const Run* run, const Record* record, TextSink sink) {
  return write_path(run, record, sink, [](const ChildDeclaration&) {});
}

Place place_of(const Run* run, Site site);

// Visits a component and all below it in declaration order. If there is a `path`, it holds each one's meanwhile; the
// root's is empty.
template <class Visit>
void for_each_component(Run* run, Component component, TextBuilder* path, const Visit& visit) {
  visit(component);
  const std::size_t length = path == nullptr ? 0 : path->size();
  for (const ChildDeclaration& declared : component.type->children) {
    const bool dynamic = declared.dynamic != 0;
    const Word count =
        dynamic ? made_by<Elements>(component, declared).count : made_by<Children>(component, declared).count;
    for (Word position = 0; position < count; ++position) {
      const Word handle = dynamic ? made_by<Elements>(component, declared).in_order(run, position).handle
                                  : run->children[made_by<Children>(component, declared).first + position];
      const Step step{&declared, position, child_at(run, declared, handle)};
      if (path != nullptr) {
        path->truncate(length);
        write_step(run, sink_into(*path), component, step);
      }
      for_each_component(run, step.child, path, visit);
    }
  }
}

// Likewise, but children first, and the elements of a dynamic array in no order.
template <class Visit>
void for_each_record(const Run* run, Component component, const Visit& visit) {
  for (const ChildDeclaration& declared : component.type->children) {
    if (declared.dynamic != 0) {
      made_by<Elements>(component, declared).for_each(run, [&](Handle element) {
        for_each_record(run, child_at(run, declared, element), visit);
      });
      continue;
    }
    const Children& children = made_by<Children>(component, declared);
    for (const Handle child : Span<Handle>{run->children + children.first, children.count})
      for_each_record(run, child_at(run, declared, child), visit);
  }
  visit(component);
}

// Calls visit(type, place) for every value in the arena that holds a buffer.
template <class Visit>
void for_each_managed_value(const Run* run, const Visit& visit) {
  for (const ConstantBlock& block : run->model->constants) {
    for (Word index = 0; block.type->managed != 0 && index < block.count; ++index) {
      visit(block.type, run->arena + block.offset + index * block.type->size);
    }
  }
  for_each_record(run, root_of(run), [&](Component component) {
    for (const FieldInfo& field : component.type->managed)
      visit(field.type, reinterpret_cast<char*>(component.record) + field.offset);
  });
}

}  // namespace devs
