// One instance of a model behind the C API. The compiler renames these functions for the library's prefix, and writes
// thin typed wrappers around them in C (compiler/library/).
#pragma once

#include "runtime/kernel/type_info.h"

namespace devs {

struct LibraryInstance;

// The values of devs_status.
enum class CallStatus : int { Ok, ModelError, Refused, OutOfMemory };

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
CallStatus devs_api_create(const void* const* parameters, const Options* options, LibraryInstance** made);
LibraryInstance* devs_api_clone(const LibraryInstance* instance);
CallStatus devs_api_save(LibraryInstance* instance, Span<char>* checkpoint);
CallStatus devs_api_load(const char* data, std::size_t size, const Options* options, LibraryInstance** made);
CallStatus devs_api_reseed(LibraryInstance* instance, Word seed, Word replication);
void devs_api_destroy(LibraryInstance* instance);
void devs_api_listen(LibraryInstance* instance, std::size_t port, Relay relay, void (*callback)(), void* user);
CallStatus devs_api_send(LibraryInstance* instance, std::size_t port, Time time, std::size_t index, const void* value);
CallStatus devs_api_step(LibraryInstance* instance);
CallStatus devs_api_run_until(LibraryInstance* instance, Time time);
CallStatus devs_api_report(LibraryInstance* instance, std::size_t report, void* value);
Time devs_api_next(const LibraryInstance* instance);
Time devs_api_now(const LibraryInstance* instance);
bool devs_api_stopped(const LibraryInstance* instance);
const char* devs_api_error(const LibraryInstance* instance);
}

}  // namespace devs
