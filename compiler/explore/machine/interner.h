// Numbers values, so that equal ones are stored once and compared as integers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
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

// Open addressing: a search spends most of its time here, where a table of nodes would miss the cache more.
template <class T, class Hash>
class Interner {
 public:
  // Numbers count from 0, and references stay good.
  template <class Given>
  std::uint32_t operator()(Given&& item) {
    if (2 * items_.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(Hash()(item));
    Slot& slot = slot_for(item, hash);
    if (slot.number == unused) {
      items_.push_back(std::forward<Given>(item));
      slot = {hash, static_cast<std::uint32_t>(items_.size() - 1)};
    }
    return slot.number;
  }
  std::optional<std::uint32_t> find(const T& item) {
    if (slots_.empty()) return std::nullopt;
    const Slot& slot = slot_for(item, static_cast<std::uint32_t>(Hash()(item)));
    return slot.number == unused ? std::nullopt : std::optional(slot.number);
  }
  const T& operator[](std::uint32_t number) const { return items_[number]; }
  std::size_t size() const { return items_.size(); }

 private:
  static constexpr std::uint32_t unused = UINT32_MAX;
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = unused;
  };

  Slot& slot_for(const T& item, std::uint32_t hash) {
    return probe(hash, [&](const Slot& used) { return used.hash == hash && items_[used.number] == item; });
  }

  Slot& probe(std::size_t place, const auto& matches) {
    for (;; ++place) {
      Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.number == unused || matches(slot)) return slot;
    }
  }

  void grow() {
    const std::size_t size = std::max<std::size_t>(16, 2 * slots_.size());
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.number != unused) probe(slot.hash, [](const Slot& /*used*/) { return false; }) = slot;
    }
  }

  std::deque<T> items_;
  std::vector<Slot> slots_;
};

}  // namespace devsc::explore
