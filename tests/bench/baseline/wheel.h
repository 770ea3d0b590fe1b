#pragma once
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "arguments.h"

// A timing wheel for very many events. A day is 2^DayBits ticks; its events are appended unsorted, and sorted by
// two radix passes when it begins. An event is one word: the time of day, and above that its payload.
template <unsigned DayBits, unsigned Days>
class Calendar {
 public:
  void add(uint64_t time, uint64_t payload) {
    uint64_t day = time >> DayBits, event = payload << DayBits | (time & time_of_day);
    if (__builtin_expect(day - day_ - 1 >= Days - 1, 0)) return add_outside_wheel(time, event);
    Day& d = wheel_[day % Days];
    if (d.count % chunk_size == 0) extend(d);
    d.last->events[d.count++ % chunk_size] = event;
  }

  // Calls handle(time, payload) for each event up to `until`, in order of time.
  template <class Handle>
  void run(uint64_t until, Handle handle) {
    for (;; begin_day()) {
      while (next_ < end_) {
        uint64_t event = today_[next_++], time = day_ << DayBits | (event & time_of_day);
        if (time > until) return;
        handle(time, event >> DayBits);
      }
      if (day_ >= until >> DayBits) return;
    }
  }

  // Of an event that is coming up, for prefetching.
  uint64_t payload_ahead(unsigned n) const { return today_[next_ + n] >> DayBits; }

 private:
  static constexpr uint64_t time_of_day = (uint64_t{1} << DayBits) - 1;
  static constexpr uint32_t chunk_size = 32, radix_bits = DayBits / 2, radix = 1 << radix_bits, most = 1 << 18;
  static_assert(DayBits % 2 == 0);

  struct Chunk {
    uint64_t events[chunk_size];
    Chunk* before;
  };
  struct Day {
    Chunk* last = nullptr;
    uint32_t count = 0;
  };

  void extend(Day& d) {
    Chunk* chunk = spare_ ? std::exchange(spare_, spare_->before) : new Chunk;
    chunk->before = std::exchange(d.last, chunk);
  }

  [[gnu::noinline]] void add_outside_wheel(uint64_t time, uint64_t event) {
    if (time >> DayBits != day_) return far_.emplace_back(time, event >> DayBits), void();
    require(end_ < most, "a day is full");
    uint64_t* place = std::partition_point(&today_[next_], &today_[end_],
                                           [&](uint64_t e) { return (e & time_of_day) <= (time & time_of_day); });
    std::copy_backward(place, &today_[end_], &today_[end_ + 1]);
    *place = event;
    ++end_;
  }

  [[gnu::noinline]] void begin_day() {
    if (day_ % (Days / 2) == 0) {
      for (auto [time, payload] : std::exchange(far_, {})) add(time, payload);
    }
    Day d = std::exchange(wheel_[++day_ % Days], Day{});
    require(d.count < most, "a day is full");
    uint32_t low[radix] = {}, high[radix] = {};
    uint64_t* out = today_;
    for (uint32_t n = (d.count - 1) % chunk_size + 1; d.last; n = chunk_size) {
      Chunk* chunk = std::exchange(d.last, d.last->before);
      for (uint32_t i = 0; i < n; ++i) {
        uint64_t event = *out++ = chunk->events[i];
        ++low[event % radix], ++high[(event >> radix_bits) % radix];
      }
      chunk->before = std::exchange(spare_, chunk);
    }
    for (uint32_t i = 0, a = 0, b = 0; i < radix; ++i) a += std::exchange(low[i], a), b += std::exchange(high[i], b);
    for (uint32_t i = 0; i < d.count; ++i) scratch_[low[today_[i] % radix]++] = today_[i];
    for (uint32_t i = 0; i < d.count; ++i) today_[high[(scratch_[i] >> radix_bits) % radix]++] = scratch_[i];
    next_ = 0, end_ = d.count;
  }

  uint64_t day_ = 0;
  uint32_t next_ = 0, end_ = 0;
  Chunk* spare_ = nullptr;
  std::vector<std::pair<uint64_t, uint64_t>> far_;
  Day wheel_[Days];
  uint64_t today_[most + 64], scratch_[most];
};
