// One instance of a model behind the C API. The compiler renames these functions for the library's prefix, and writes
// thin typed wrappers around them in C (compiler/library/).
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

struct Instance;

// The values of devs_status.
enum class Outcome : int { Ok, ModelError, Refused, OutOfMemory };

// devs_options
struct Options {
  Word seed;
  Word replication;
  bool inputs_first;
  Word max_instant;
  std::size_t stack_bytes;
};

// Calls the host's `callback`, whose true type it knows, with a value in its C form.
using Relay = void (*)(void (*callback)(), void* user, Time time, std::size_t index, const void* value);

extern "C" {
// `parameters` points at each one's value in its C form; either may be null, and so may `options`.
Outcome devs_api_create(const void* const* parameters, const Options* options, Instance** made);
Instance* devs_api_clone(const Instance* instance);
void devs_api_destroy(Instance* instance);
void devs_api_listen(Instance* instance, std::size_t port, Relay relay, void (*callback)(), void* user);
Outcome devs_api_send(Instance* instance, std::size_t port, Time time, std::size_t index, const void* value);
Outcome devs_api_step(Instance* instance);
Outcome devs_api_run_until(Instance* instance, Time time);
Outcome devs_api_report(Instance* instance, std::size_t report, void* value);
Time devs_api_next(const Instance* instance);
Time devs_api_now(const Instance* instance);
bool devs_api_stopped(const Instance* instance);
const char* devs_api_error(const Instance* instance);
}

}  // namespace devs
