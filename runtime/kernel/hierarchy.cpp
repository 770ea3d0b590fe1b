#include "runtime/kernel/hierarchy.h"

#include <algorithm>

namespace devs {
namespace {

// The element with the greatest handle that is not above `wanted`; null if there is none.
const Handle* nearest(const Run* run, const Children& children, Handle wanted) {
  const Handle* begin = run->children + children.first;
  const Handle* end = begin + children.count;
  if (run->model->arrays_in_order != 0) {
    const Handle* after = std::upper_bound(begin, end, wanted);
    return after == begin ? nullptr : after - 1;
  }
  const Handle* best = nullptr;
  for (const Handle* element = begin; element != end; ++element) {
    if (*element <= wanted && (best == nullptr || *element > *best)) best = element;
  }
  return best;
}

Int index_along(const Children& children, Word dimensions, Word dimension, Word position) {
  Word stride = 1;
  for (Word later = dimension + 1; later < dimensions; ++later) stride *= children.extents()[later].size;
  const Extent& extent = children.extents()[dimension];
  return extent.lo + static_cast<Int>(position / stride) % extent.size;
}

Step step_to_element(const Run* run, Component parent, Handle element) {
  for (const ChildDeclaration& declared : parent.type->children) {
    if (declared.dynamic != 0 && &made_by<Elements>(parent, declared) == &array_at(run, header_of(run, element).array))
      return {&declared, 0, child_at(run, declared, element)};
  }
  return {};
}

}  // namespace

void write_step(const Run* run, TextSink sink, Component parent, const Step& step) {
  const ChildDeclaration& declared = *step.declared;
  if (parent.record != run->record(0)) sink.put(".");
  sink.put(declared.name);
  for (Word dimension = 0; dimension < declared.dimensions; ++dimension) {
    const Int index = declared.dynamic != 0 ? header_of(run, run->handle(step.child.record)).index
                                            : index_along(made_by<Children>(parent, declared), declared.dimensions,
                                                          dimension, step.position);
    char text[max_number_length];
    sink.put(dimension == 0 ? "[" : ",");
    sink.write(sink.context, text, format_int(text, index) - text);
  }
  if (declared.dimensions > 0) sink.put("]");
}

Step step_toward(const Run* run, Component parent, const Record* record) {
  while (run->plan.changes != 0 && record->element != parent.record->element) {
    const Handle element = record->element;
    if (element == 0) return {};
    record = run->record(header_of(run, element).owner);
    if (record == parent.record) return step_to_element(run, parent, element);
  }
  const Handle* best = nullptr;
  Step step;
  for (const ChildDeclaration& declared : parent.type->children) {
    if (declared.dynamic != 0) continue;
    const Children& children = made_by<Children>(parent, declared);
    const Handle* found = nearest(run, children, run->handle(record));
    if (found == nullptr || (best != nullptr && *best > *found)) continue;
    best = found;
    step = {&declared, static_cast<Word>(best - run->children - children.first), child_at(run, declared, *best)};
  }
  return step;
}

}  // namespace devs
