#include "compiler/eval/externs.h"

#include <ffi.h>

#include "compiler/ir/wire.h"
#include "runtime/kernel/views.h"

namespace devsc {
namespace {

ffi_type* c_type(Type type, ffi_type& view) {
  if (type == nullptr) return &ffi_type_void;
  switch (type->kind) {
    case Kind::Bool: return &ffi_type_uint8;
    case Kind::Enum: return &ffi_type_sint32;
    case Kind::Real: return &ffi_type_double;
    case Kind::Struct: return &ffi_type_pointer;
    case Kind::Int:
    case Kind::Time: return &ffi_type_sint64;
    case Kind::String:
    case Kind::List:
    case Kind::Map: break;
  }
  return &view;
}

std::vector<Word> c_form(Type type, const Value& value) {
  const std::vector<Word> wire = encode(type, value);
  std::vector<Word> space(devs::words_for_bytes(devs::build_view(type, wire.data(), nullptr)) + 1);
  devs::build_view(type, wire.data(), reinterpret_cast<char*>(space.data()));
  return space;
}

}  // namespace

Value call_c(const Extern& function, std::span<const Value> arguments) {
  ffi_type* view_members[] = {&ffi_type_pointer, &ffi_type_uint64, nullptr};
  ffi_type view{0, 0, FFI_TYPE_STRUCT, view_members};
  const std::size_t count = arguments.size();
  std::vector<std::vector<Word>> forms(count);
  std::vector<ffi_type*> types(count);
  std::vector<void*> addresses(count), places(count);
  for (std::size_t at = 0; at < count; ++at) {
    const Type type = function.parameters[at].second;
    forms[at] = c_form(type, arguments[at]);
    types[at] = c_type(type, view);
    addresses[at] = forms[at].data();
    places[at] = is(type, Kind::Struct) ? static_cast<void*>(&addresses[at]) : addresses[at];
  }
  ffi_cif call;
  if (ffi_prep_cif(&call, FFI_DEFAULT_ABI, count, c_type(function.result, view), types.data()) != FFI_OK)
    throw std::logic_error("libffi cannot call " + function.name);
  Word result = 0;
  ffi_call(&call, reinterpret_cast<void (*)()>(function.address), &result, places.data());
  if (function.result == nullptr) return {};
  if (function.result == bool_type) return Value::of_bool(result != 0);
  return Value::of_word(is(function.result, Kind::Enum) ? int_type : function.result, result);
}

}  // namespace devsc
