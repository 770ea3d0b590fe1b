// Values in their C form: laid out as TypeInfo says, with each string, list and map as a pointer and a length.
#pragma once

#include "runtime/kernel/run.h"

namespace devs {

// Why the host's value is not one of this type; null if it is.
const char* find_flaw(const TypeInfo* type, const char* value);

// Appends a flawless value's wire form.
void encode_view(Run* run, const TypeInfo* type, const char* value, Bytes& out);

// Writes the C form of a value in wire form, and then all that it points to. Returns the bytes that this takes; with a
// null `space` it only measures.
std::size_t build_view(const TypeInfo* type, const Word* words, char* space);

// The C form of a value in wire form. It and all that it points to are in `space`, which is overwritten.
const void* make_view(Run* run, const TypeInfo* type, const Word* words, Bytes& space);

}  // namespace devs
