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

}  // namespace

void write_step(TextSink sink, bool first, const ChildDeclaration& declared, const Children& children, Word position) {
  if (!first) sink.put(".");
  sink.put(declared.name);
  for (Word dimension = 0; dimension < declared.dimensions; ++dimension) {
    Word stride = 1;
    for (Word later = dimension + 1; later < declared.dimensions; ++later) stride *= children.extents()[later].size;
    const Extent& extent = children.extents()[dimension];
    char text[max_number_length];
    sink.put(dimension == 0 ? "[" : ",");
    sink.write(sink.context, text,
               format_int(text, extent.lo + static_cast<Int>(position / stride) % extent.size) - text);
  }
  if (declared.dimensions > 0) sink.put("]");
}

Step step_toward(const Run* run, Component parent, const Record* record) {
  const Handle* best = nullptr;
  Step step;
  for (const ChildDeclaration& declared : parent.type->children) {
    const Children& children = children_of(parent, declared);
    const Handle* found = nearest(run, children, run->handle(record));
    if (found == nullptr || (best != nullptr && *best > *found)) continue;
    best = found;
    step = {&declared, static_cast<Word>(best - run->children - children.first)};
  }
  return step;
}

}  // namespace devs
