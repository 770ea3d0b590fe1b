// The compiler's view of the table in runtime/kernel/primitives.h.
#pragma once

#include <span>
#include <string_view>

#include "compiler/ir/types.h"
#include "runtime/kernel/primitives.h"

namespace devsc {

enum class Primitive : std::uint32_t {
#define DEVSC_PRIMITIVE_NAME(name, function, spelling, signature, source, domain) name,
  DEVS_PRIMITIVES(DEVSC_PRIMITIVE_NAME)
#undef DEVSC_PRIMITIVE_NAME
};

struct PrimitiveInfo {
  enum Source { Pure, Chance, Choice };
  enum Domain { Total, Partial };

  Primitive id;
  std::string_view name;
  std::string_view spelling;
  std::string_view signature;
  Source source;
  Domain domain;

  bool may_fail() const { return domain == Partial; }
  std::size_t arity() const { return signature.size() - 2; }
  Type result() const { return type_at(0); }
  Type parameter(std::size_t index) const { return type_at(index + 2); }

 private:
  Type type_at(std::size_t position) const {
    const char letter = signature[position];
    return letter == 'b' ? bool_type : letter == 'i' ? int_type : letter == 'r' ? real_type : time_type;
  }
};

inline constexpr PrimitiveInfo primitives[] = {
#define DEVSC_PRIMITIVE_INFO(name, function, spelling, signature, source, domain) \
  {Primitive::name, #name, spelling, signature, PrimitiveInfo::source, PrimitiveInfo::domain},
    DEVS_PRIMITIVES(DEVSC_PRIMITIVE_INFO)
#undef DEVSC_PRIMITIVE_INFO
};

inline const PrimitiveInfo& info(Primitive primitive) { return primitives[static_cast<std::size_t>(primitive)]; }

}  // namespace devsc
