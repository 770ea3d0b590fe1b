// A sum over an array of components in an invariant, of which a step adds up again only the terms that it has touched.
//
// Invariant: when `reviews_missed` is 0, `terms` has each element's present term and `total` their sum, and they are so
// small that no order of adding them could overflow. So the result is that of the whole loop.
//
// A `min` or a `max` is a sum of zeros that holds a tournament on the side.
#pragma once

#include "runtime/kernel/buffer.h"
#include "runtime/kernel/compiled_model.h"

namespace devs {

// In the record of the model that has the invariant. It starts as all zeros.
struct RunningSum {
  Ref terms;       // a list of ints
  Ref tournament;  // likewise
  Int total;
  Int lo;
  Word reviews_missed;  // of that component, the present one included
};

// One evaluation of the loop.
struct Summing {
  RunningSum* sum;
  const Children* array;
  Int lo, count;
  Int first;  // what the loop's variable is for the array's first element
  Int at;     // counting from `lo`; -1 before the first term
  Int total_before;
  Int largest_term;
  const Handle *changed, *end_of_changed;
  bool takes_all, keeps_terms;
};

}  // namespace devs
