// One run's memory. It knows every block, so that a run which fails half-way through anything still leaks nothing.
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

#if defined(__SANITIZE_ADDRESS__)
inline constexpr bool checks_memory = true;
#elif defined(__has_feature)
inline constexpr bool checks_memory = __has_feature(address_sanitizer);
#else
inline constexpr bool checks_memory = false;
#endif

// All zeros is an empty heap. Its functions return null when memory runs out.
class Heap {
 public:
  static constexpr std::uint32_t small_classes = 64;

  // Up to 1 KiB, one class for each multiple of 16 bytes; 0 for anything larger.
  static std::uint32_t class_of(std::size_t bytes);

  void* allocate(std::size_t bytes, std::uint32_t size_class);
  void release(void* memory, std::uint32_t size_class);
  // Of class 0. Pages that are never touched cost nothing.
  void* allocate_zeroed(std::size_t bytes, bool densely_used);
  void release_all();

 private:
  struct alignas(16) Block {
    Block* previous;
    Block* next;
    std::size_t mapped;  // bytes, if it came from mmap
  };

  void* adopt(void* memory, std::size_t mapped);

  Block* blocks_;
  void* free_[small_classes + 1];
  char* spare_;
  std::size_t spare_bytes_;
  std::size_t pooled_bytes_;
};

}  // namespace devs
