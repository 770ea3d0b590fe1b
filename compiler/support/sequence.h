// A contiguous sequence that is O(1) at both ends. std::deque takes 512 bytes even for one element, and the evaluator
// makes millions of small structs.
#pragma once

#include <utility>
#include <vector>

namespace devsc {

template <class T>
class Sequence {
 public:
  Sequence() = default;
  explicit Sequence(std::vector<T> items) : slots_(std::move(items)) {}

  std::size_t size() const { return slots_.size() - head_; }
  bool empty() const { return slots_.size() == head_; }
  T* begin() { return slots_.data() + head_; }
  T* end() { return slots_.data() + slots_.size(); }
  const T* begin() const { return slots_.data() + head_; }
  const T* end() const { return slots_.data() + slots_.size(); }
  T& operator[](std::size_t index) { return slots_[head_ + index]; }
  const T& operator[](std::size_t index) const { return slots_[head_ + index]; }

  void reserve(std::size_t count) { slots_.reserve(head_ + count); }
  void push_back(T item) { slots_.push_back(std::move(item)); }

  void insert(std::size_t index, T item) {
    if (index > 0 || empty()) {
      slots_.insert(slots_.begin() + head_ + index, std::move(item));
      return;
    }
    if (head_ == 0) {
      head_ = slots_.size();
      slots_.insert(slots_.begin(), head_, T());
    }
    slots_[--head_] = std::move(item);
  }

  T remove(std::size_t index) {
    T item = std::move((*this)[index]);
    if (index > 0) {
      slots_.erase(slots_.begin() + head_ + index);
    } else if (++head_ > 2 * size()) {
      slots_.erase(slots_.begin(), slots_.begin() + std::exchange(head_, 0));
    }
    return item;
  }

 private:
  std::vector<T> slots_;
  std::size_t head_ = 0;
};

}  // namespace devsc
