// A C++ coroutine that starts when it is awaited, and gives its result or its exception to whoever awaits it.
#pragma once

#include <coroutine>
#include <exception>
#include <utility>

namespace devsc {

template <class Result>
class [[nodiscard]] Routine {
 public:
  struct Promise {
    struct Finish : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> done) const noexcept {
        return done.promise().awaiter;
      }
    };

    Routine get_return_object() { return Routine(std::coroutine_handle<Promise>::from_promise(*this)); }
    std::suspend_always initial_suspend() const { return {}; }
    Finish final_suspend() const noexcept { return {}; }
    void return_value(Result given) { result = std::move(given); }
    void unhandled_exception() { exception = std::current_exception(); }

    std::coroutine_handle<> awaiter = std::noop_coroutine();
    Result result = {};
    std::exception_ptr exception;
  };

  using promise_type = Promise;

  Routine() = default;
  Routine(Routine&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Routine& operator=(Routine other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Routine() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<> handle() const { return handle_; }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiter) const {
    handle_.promise().awaiter = awaiter;
    return handle_;
  }
  Result await_resume() const {
    if (handle_.promise().exception) std::rethrow_exception(handle_.promise().exception);
    return std::move(handle_.promise().result);
  }

 private:
  explicit Routine(std::coroutine_handle<Promise> handle) : handle_(handle) {}

  std::coroutine_handle<Promise> handle_;
};

}  // namespace devsc
