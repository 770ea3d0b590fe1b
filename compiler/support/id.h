// Typed indices into flat arrays.
#pragma once

#include <compare>
#include <cstdint>

namespace devsc {

template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}

  constexpr std::uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != none; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  std::uint32_t index_ = none;
};

}  // namespace devsc
