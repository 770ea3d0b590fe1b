#include "runtime/kernel/heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/kernel/buffer.h"

namespace devs {
namespace {

constexpr std::size_t granule = 16;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t cache_line = 64;

}  // namespace

std::uint32_t Heap::class_of(std::size_t bytes) {
  // The sanitizer sees a use after free only if each block is the C library's own.
  return checks_memory || bytes > small_classes * granule ? 0 : (bytes + granule - 1) / granule;
}

void* Heap::adopt(void* memory, std::size_t mapped) {
  if (memory == nullptr) return nullptr;
  auto* block = static_cast<Block*>(memory);
  *block = {nullptr, blocks_, mapped};
  if (blocks_ != nullptr) blocks_->previous = block;
  blocks_ = block;
  return block + 1;
}

void* Heap::allocate(std::size_t bytes, std::uint32_t size_class) {
  if (size_class == 0) return adopt(std::malloc(sizeof(Block) + bytes), 0);
  if (void* recycled = free_[size_class]) {
    free_[size_class] = *static_cast<void**>(recycled);
    return recycled;
  }
  const std::size_t rounded = size_class * granule;
  if (spare_bytes_ < rounded) {
    const std::size_t pool = std::clamp<std::size_t>(pooled_bytes_ / 2, 4096, 4 * huge_page);
    spare_ = static_cast<char*>(allocate_zeroed(pool, true));
    spare_bytes_ = spare_ == nullptr ? 0 : pool;
    pooled_bytes_ += pool;
    if (spare_ == nullptr) return nullptr;
  }
  spare_bytes_ -= rounded;
  return (spare_ += rounded) - rounded;
}

void* Heap::allocate_zeroed(std::size_t bytes, bool densely_used) {
  if (bytes < huge_page / 2 || checks_memory) return adopt(std::calloc(1, sizeof(Block) + bytes), 0);
  // Huge pages save most page faults and TLB misses, and need an aligned start.
  const std::size_t size = align_up(bytes + cache_line, densely_used ? huge_page : 4096);
  const std::size_t slack = densely_used ? huge_page : 0;
  void* mapped = mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  char* start = static_cast<char*>(mapped);
  if (densely_used) {
    const std::size_t skipped = align_up(reinterpret_cast<Word>(start), huge_page) - reinterpret_cast<Word>(start);
    if (skipped > 0) munmap(start, skipped);
    start += skipped;
    munmap(start + size, slack - skipped);
    madvise(start, size, MADV_HUGEPAGE);
  }
  return adopt(start + cache_line - sizeof(Block), size);
}

void Heap::release(void* memory, std::uint32_t size_class) {
  if (size_class != 0) {
    *static_cast<void**>(memory) = free_[size_class];
    free_[size_class] = memory;
    return;
  }
  if (memory == nullptr) return;
  Block* block = static_cast<Block*>(memory) - 1;
  (block->previous != nullptr ? block->previous->next : blocks_) = block->next;
  if (block->next != nullptr) block->next->previous = block->previous;
  if (block->mapped != 0) {
    munmap(static_cast<char*>(memory) - cache_line, block->mapped);
  } else {
    std::free(block);
  }
}

void Heap::release_all() {
  while (blocks_ != nullptr) release(blocks_ + 1, 0);
}

}  // namespace devs
