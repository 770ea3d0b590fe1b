// The language's values as Python's, by their types.
#pragma once

#include <vector>

#include "compiler/python/objects.h"
#include "runtime/data/dates.h"

namespace devsc::python {

double seconds_of(devs::Time time, devs::Int decimals);

// Moves `words` past the value. A map's key is made of tuples, which can be hashed.
Object to_python(const devs::TypeInfo* type, const devs::Word*& words, devs::Int decimals, bool is_key = false);

// Appends the wire form. Throws devs::BadValue.
void from_python(const devs::TypeInfo* type, PyObject* value, const devs::TimeBase& base, std::vector<devs::Word>& out);

}  // namespace devsc::python
