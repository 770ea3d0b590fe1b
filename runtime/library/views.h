// Values in their C form: laid out as TypeInfo says, with each string, list and map as a pointer and a length.
#pragma once

#include "runtime/kernel/run.h"

namespace devs {

// Why the host's value is not one of this type; null if it is.
const char* find_flaw(const TypeInfo* type, const char* value);

// Appends a flawless value's wire form.
void encode_view(Run* run, const TypeInfo* type, const char* value, Bytes& out);

// The C form of a value in wire form. It and all that it points to are in `space`, which is overwritten.
const void* make_view(Run* run, const TypeInfo* type, const Word* words, Bytes& space);

}  // namespace devs
