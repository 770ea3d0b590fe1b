// Numbers values, so that equal ones are stored once and compared as integers.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace devsc::explore {

// boost::hash_combine collides too often on runs of small numbers.
inline std::size_t mix(std::size_t seed, std::size_t word) {
  const auto product = static_cast<__uint128_t>(seed ^ word ^ 0x2545f4914f6cdd1dU) * 0x9e3779b97f4a7c15U;
  return static_cast<std::size_t>(product) ^ static_cast<std::size_t>(product >> 64);
}

struct WordsHash {
  std::size_t operator()(const auto& words) const {
    std::size_t seed = 0;
    for (const auto word : words) seed = mix(seed, word);
    return seed;
  }
};

template <class T, class Hash>
class Interner {
 public:
  Interner() = default;
  Interner(const Interner&) = delete;

  // Numbers count from 0, and references stay good.
  template <class Given>
  std::uint32_t operator()(Given&& item) {
    const auto [entry, is_new] = numbers_.try_emplace(std::forward<Given>(item), items_.size());
    if (is_new) items_.push_back(&entry->first);
    return entry->second;
  }
  const T& operator[](std::uint32_t number) const { return *items_[number]; }
  std::size_t size() const { return items_.size(); }

 private:
  std::unordered_map<T, std::uint32_t, Hash> numbers_;
  std::vector<const T*> items_;
};

}  // namespace devsc::explore
