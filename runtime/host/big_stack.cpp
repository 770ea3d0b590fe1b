#include "runtime/host/big_stack.h"

#include <csignal>

#include "runtime/data/messages.h"

namespace devs {
namespace {

thread_local bool has_big_stack = false;

}  // namespace

BigStackThread::BigStackThread(std::function<void()> work) : work_(std::move(work)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, big_stack_bytes);
  // One page would let a large frame step over the guard.
  pthread_attr_setguardsize(&attributes, std::size_t{1} << 20);
  const int code = pthread_create(&thread_, &attributes, enter, this);
  pthread_attr_destroy(&attributes);
  if (code != 0)
    throw cannot("start", "a thread with a stack of " + std::to_string(big_stack_bytes >> 20) + " MiB", code);
}

BigStackThread::~BigStackThread() {
  if (!joined_) pthread_join(thread_, nullptr);
}

void BigStackThread::join() {
  // Ctrl-C has to reach the thread that works, so that it ends a wait for input there.
  sigset_t interrupt, before;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &before);
  pthread_join(thread_, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  joined_ = true;
  if (thrown_) std::rethrow_exception(thrown_);
}

void* BigStackThread::enter(void* self) {
  auto& thread = *static_cast<BigStackThread*>(self);
  has_big_stack = true;
  try {
    thread.work_();
  } catch (...) {
    thread.thrown_ = std::current_exception();
  }
  return nullptr;
}

void on_big_stack(const std::function<void()>& work) { has_big_stack ? work() : BigStackThread(work).join(); }

}  // namespace devs
