#include "runtime/data/signals.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <stdexcept>

namespace devs {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int interrupted_status = 128 + SIGINT;
// `timeout` and its like signal both the process and its group: that is one interrupt, not two.
constexpr std::chrono::milliseconds echo_time{100};

std::atomic<const char*> temporaries[32];
std::atomic<int> gentle_scopes;
std::atomic<bool> is_interrupted;
std::atomic<Clock::time_point> first_interrupt;

void remove_temporaries() {
  for (const auto& slot : temporaries) {
    if (const char* path = slot) unlink(path);
  }
}

void on_interrupt(int) {
  if (!is_interrupted) first_interrupt = Clock::now();
  const bool first = Clock::now() - first_interrupt.load() < echo_time;
  if (first && (gentle_scopes > 0 || is_interrupted)) {
    is_interrupted = true;
    return;
  }
  remove_temporaries();
  _exit(interrupted_status);
}

void on_fatal_signal(int number) {
  remove_temporaries();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Without SA_RESTART, so that a signal ends a wait for input.
void set_handler(int number, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  sigaction(number, &action, nullptr);
}

bool has_default_action(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  return action.sa_handler == SIG_DFL;
}

}  // namespace

void handle_signals() {
  static std::atomic<bool> done;
  if (done.exchange(true)) return;
  set_handler(SIGINT, on_interrupt);
  for (const int number : {SIGHUP, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGUSR1, SIGSEGV, SIGUSR2,
                           SIGALRM, SIGTERM, SIGXCPU, SIGVTALRM, SIGPROF, SIGIO, SIGPWR, SIGSYS}) {
    if (has_default_action(number)) set_handler(number, on_fatal_signal);
  }
  // A handler that does nothing, because a child process would inherit SIG_IGN.
  for (const int number : {SIGPIPE, SIGXFSZ}) set_handler(number, [](int) {});
}

GentleInterrupt::GentleInterrupt() {
  handle_signals();
  ++gentle_scopes;
}

GentleInterrupt::~GentleInterrupt() { --gentle_scopes; }

bool interrupted() { return is_interrupted.load(std::memory_order_relaxed); }

void interrupt_on_termination() {
  handle_signals();
  set_handler(SIGTERM, on_interrupt);
}

void remove_on_signal(const char* path) {
  for (auto& slot : temporaries) {
    const char* vacant = nullptr;
    if (slot.compare_exchange_strong(vacant, path)) return;
  }
  throw std::logic_error("too many temporary files");
}

void forget_on_signal(const char* path) {
  for (auto& slot : temporaries) {
    if (slot == path) slot = nullptr;
  }
}

}  // namespace devs
