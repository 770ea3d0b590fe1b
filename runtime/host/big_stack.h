// Threads with room for deep recursion. Pages of a stack that are never touched cost nothing.
#pragma once

#include <pthread.h>

#include <exception>
#include <functional>

namespace devs {

inline constexpr std::size_t big_stack_bytes = std::size_t{256} << 20;

// What a model's recursion may use of it. The rest is for the frames around the model's own.
inline constexpr std::size_t model_stack_bytes = big_stack_bytes - (std::size_t{16} << 20);

// Calls `work` on a big stack, which is this thread's if it has one, and rethrows what it throws.
void on_big_stack(const std::function<void()>& work);

class BigStackThread {
 public:
  // Throws InputError if the system refuses another thread.
  explicit BigStackThread(std::function<void()> work);
  BigStackThread(const BigStackThread&) = delete;
  ~BigStackThread();

  // Rethrows what the work threw.
  void join();

 private:
  static void* enter(void* self);

  std::function<void()> work_;
  std::exception_ptr thrown_;
  pthread_t thread_ = {};
  bool joined_ = false;
};

}  // namespace devs
