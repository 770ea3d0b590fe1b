#include "runtime/library/instance.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/kernel/checkpoint/format.h"
#include "runtime/kernel/control.h"
#include "runtime/kernel/guarded.h"
#include "runtime/kernel/text.h"
#include "runtime/kernel/values.h"
#include "runtime/kernel/views.h"

extern "C" const devs::CompiledModel devs_model;

namespace devs {

struct Listener {
  Relay relay;
  void (*callback)();
  void* user;
};

// A Listener for each output port follows it.
struct LibraryInstance {
  Run* run;
  Time now;
  InputMark input;  // as the checkpoint had it, if it was loaded from one
  bool inputs_first;
  bool in_callback;
  bool never_started;
  char refusal[256];  // why the last call was refused; otherwise empty
  Bytes views;
  Bytes given;

  Listener* listeners() { return reinterpret_cast<Listener*>(this + 1); }
};

namespace {

const ModelInfo& info() { return devs_model.info; }
std::size_t instance_bytes() { return sizeof(LibraryInstance) + info().outputs.size * sizeof(Listener); }

void relay_output(void* context, Time time, Message message) {
  auto* instance = static_cast<LibraryInstance*>(context);
  const Listener listener = instance->listeners()[message.port];
  if (listener.callback == nullptr) return;
  const void* value = make_view(instance->run, info().outputs[message.port].type, message.value, instance->views);
  instance->in_callback = true;
  listener.relay(listener.callback, listener.user, time, message.index, value);
  instance->in_callback = false;
  instance->refusal[0] = 0;
}

// The call, port, parameter or report that a refusal is about.
struct Subject {
  const char* kind;
  const char* name = "";
};

CallStatus refuse(LibraryInstance* instance, Subject subject, const char* why) {
  std::snprintf(instance->refusal, sizeof instance->refusal, "%s%.100s: %s", subject.kind, subject.name, why);
  return CallStatus::Refused;
}

CallStatus refuse_past(LibraryInstance* instance, Subject subject, Time time) {
  char given[max_number_length + 1] = {}, now[max_number_length + 1] = {}, why[128];
  format_time(given, time, info().decimals);
  format_time(now, instance->now, info().decimals);
  std::snprintf(why, sizeof why, "%ss is in the past: the time is %ss", given, now);
  return refuse(instance, subject, why);
}

bool has_failed(const LibraryInstance* instance) {
  switch (run_status(instance->run)) {
    case Status::Ok:
    case Status::Paused:
    case Status::Stopped: return false;
    case Status::Failed:
    case Status::BadParameter: break;
  }
  return true;
}

CallStatus status_of(LibraryInstance* instance) {
  instance->now = std::max(instance->now, run_progress(instance->run).now);
  if (!has_failed(instance)) return CallStatus::Ok;
  return instance->run->fault == Fault::OutOfMemory ? CallStatus::OutOfMemory : CallStatus::ModelError;
}

// Ok if the instance can take a call.
CallStatus admit(LibraryInstance* instance, Subject subject) {
  if (instance == nullptr || instance->never_started) return CallStatus::Refused;
  if (instance->in_callback) return refuse(instance, subject, "a callback may not call its own instance");
  instance->refusal[0] = 0;
  return status_of(instance);
}

CallStatus start(LibraryInstance* instance, const void* const* parameters) {
  Run* run = instance->run;
  const std::size_t count = parameters == nullptr ? 0 : info().parameters.size;
  for (std::size_t index = 0; index < count; ++index) {
    const char* flaw = parameters[index] == nullptr
                           ? nullptr
                           : find_flaw(info().parameters[index].type, static_cast<const char*>(parameters[index]));
    instance->never_started = flaw != nullptr;
    if (flaw != nullptr) return refuse(instance, {"the parameter ", info().parameters[index].name}, flaw);
  }
  guarded(run, [&] {
    auto* table = static_cast<const Word**>(allocate({run}, count * sizeof(Word*)));
    for (std::size_t index = 0; index < count; ++index) {
      Bytes words{};
      reserve(run, words, 1);  // so that even an empty struct is not taken for a default
      if (parameters[index] != nullptr)
        encode_view(run, info().parameters[index].type, static_cast<const char*>(parameters[index]), words);
      table[index] = parameters[index] == nullptr ? nullptr : words.words();
    }
    run->setup.parameters = count == 0 ? nullptr : table;
    return Status::Ok;
  });
  start_run(run);
  return status_of(instance);
}

// With a run that has not started. Null if memory runs out.
LibraryInstance* new_instance(const Options* options) {
  auto* instance = static_cast<LibraryInstance*>(std::calloc(1, instance_bytes()));
  if (instance == nullptr) return nullptr;
  const Options chosen = options == nullptr ? Options{} : *options;
  RunSetup setup;
  setup.seed = chosen.seed;
  setup.replication = chosen.replication;
  setup.max_instant = chosen.max_instant;
  if (chosen.stack_bytes != 0) setup.stack_bytes = chosen.stack_bytes;
  setup.observer = {instance, relay_output, nullptr};
  instance->inputs_first = chosen.inputs_first;
  instance->run = create_run(devs_model, setup);
  if (instance->run != nullptr) return instance;
  std::free(instance);
  return nullptr;
}

Status start_from(Run* run, const Checkpoint& saved) {
  run->setup.resumed = &saved;
  const Status status = start_run(run);
  run->setup.resumed = nullptr;
  return status;
}

}  // namespace

CallStatus devs_api_create(const void* const* parameters, const Options* options, LibraryInstance** made) {
  if (made == nullptr) return CallStatus::Refused;
  *made = new_instance(options);
  return *made == nullptr ? CallStatus::OutOfMemory : start(*made, parameters);
}

CallStatus devs_api_save(LibraryInstance* instance, Span<char>* checkpoint) {
  if (const CallStatus admitted = admit(instance, {"save"}); admitted != CallStatus::Ok) return admitted;
  if (checkpoint == nullptr) return refuse(instance, {"save"}, "the place for the checkpoint is NULL");
  *checkpoint = save_run(instance->run, {instance->now, instance->input});
  return status_of(instance);
}

CallStatus devs_api_load(const char* data, std::size_t size, const Options* options, LibraryInstance** made) {
  if (made == nullptr) return CallStatus::Refused;
  LibraryInstance* instance = *made = new_instance(options);
  if (instance == nullptr) return CallStatus::OutOfMemory;
  Checkpoint saved;
  const char* flaw = open_checkpoint({data, data == nullptr ? 0 : size}, saved);
  instance->never_started = flaw != nullptr;
  if (flaw != nullptr) return refuse(instance, {"load"}, flaw);
  instance->run->setup.seed = saved.seed;
  instance->run->setup.replication = saved.replication;
  instance->now = saved.occasion.time;
  instance->input = saved.occasion.input;
  instance->never_started = start_from(instance->run, saved) == Status::BadParameter;
  return instance->never_started ? CallStatus::Refused : status_of(instance);
}

CallStatus devs_api_reseed(LibraryInstance* instance, Word seed, Word replication) {
  if (const CallStatus admitted = admit(instance, {"reseed"}); admitted != CallStatus::Ok) return admitted;
  Checkpoint saved;
  if (open_checkpoint(save_run(instance->run, {instance->now, {}}), saved) != nullptr) return status_of(instance);
  RunSetup setup = instance->run->setup;
  setup.seed = seed;
  setup.replication = replication;
  setup.parameters = nullptr;
  Run* run = create_run(devs_model, setup);
  if (run == nullptr) return CallStatus::OutOfMemory;
  start_from(run, saved);
  destroy_run(std::exchange(instance->run, run));
  instance->views = instance->given = {};
  return status_of(instance);
}

LibraryInstance* devs_api_clone(const LibraryInstance* instance) {
  if (instance == nullptr || instance->in_callback || instance->never_started) return nullptr;
  auto* copy = static_cast<LibraryInstance*>(std::malloc(instance_bytes()));
  if (copy == nullptr) return nullptr;
  std::memcpy(copy, instance, instance_bytes());
  copy->views = copy->given = {};
  copy->run = clone_run(instance->run, {copy, relay_output, nullptr});
  if (copy->run != nullptr) return copy;
  std::free(copy);
  return nullptr;
}

void devs_api_destroy(LibraryInstance* instance) {
  if (instance == nullptr || instance->in_callback) return;
  destroy_run(instance->run);
  std::free(instance);
}

void devs_api_listen(LibraryInstance* instance, std::size_t port, Relay relay, void (*callback)(), void* user) {
  if (instance != nullptr) instance->listeners()[port] = {relay, callback, user};
}

CallStatus devs_api_send(LibraryInstance* instance, std::size_t port, Time time, std::size_t index, const void* value) {
  const PortInfo& input = info().inputs[port];
  const Subject subject{"send_", input.name};
  if (const CallStatus admitted = admit(instance, subject); admitted != CallStatus::Ok) return admitted;
  if (time < instance->now) return refuse_past(instance, subject, time);
  if (time == time_inf) return refuse(instance, subject, "an input needs a finite time");
  if (input.length >= 0 && index >= static_cast<std::size_t>(input.length))
    return refuse(instance, subject, "the port array has no such index");
  if (const char* flaw = find_flaw(input.type, static_cast<const char*>(value))) return refuse(instance, subject, flaw);

  // Copied first: it may be a view that the steps before it overwrite.
  Run* run = instance->run;
  guarded(run, [&] {
    instance->given.size = 0;
    encode_view(run, input.type, static_cast<const char*>(value), instance->given);
    return Status::Ok;
  });
  advance_run(run, info().parallel != 0 || instance->inputs_first ? time - 1 : time, never);
  send_input(run, time, {static_cast<std::uint32_t>(port), static_cast<std::uint32_t>(index), instance->given.words()});
  return status_of(instance);
}

CallStatus devs_api_step(LibraryInstance* instance) {
  if (const CallStatus admitted = admit(instance, {"step"}); admitted != CallStatus::Ok) return admitted;
  advance_run(instance->run, next_step_time(instance->run), 1);
  return status_of(instance);
}

CallStatus devs_api_run_until(LibraryInstance* instance, Time time) {
  if (const CallStatus admitted = admit(instance, {"run_until"}); admitted != CallStatus::Ok) return admitted;
  if (time < instance->now) return refuse_past(instance, {"run_until"}, time);
  if (advance_run(instance->run, time, never) == Status::Ok && time != time_inf) instance->now = time;
  return status_of(instance);
}

CallStatus devs_api_report(LibraryInstance* instance, std::size_t report, void* value) {
  const Subject subject{"report_", info().reports[report].name};
  if (const CallStatus admitted = admit(instance, subject); admitted != CallStatus::Ok) return admitted;
  if (value == nullptr) return refuse(instance, subject, "the place for the value is NULL");
  struct ReportRequest {
    LibraryInstance* instance;
    void* value;
  } request{instance, value};
  compute_report(instance->run, instance->now, report,
                 {&request, [](void* context, const char*, const TypeInfo* type, const Word* words) {
                    const auto [asker, place] = *static_cast<ReportRequest*>(context);
                    std::memcpy(place, make_view(asker->run, type, words, asker->views), type->size);
                  }});
  return status_of(instance);
}

Time devs_api_next(const LibraryInstance* instance) {
  return instance == nullptr || instance->in_callback || instance->never_started ? time_inf
                                                                                 : next_step_time(instance->run);
}

Time devs_api_now(const LibraryInstance* instance) {
  return instance == nullptr ? 0 : std::max(instance->now, run_progress(instance->run).now);
}

bool devs_api_stopped(const LibraryInstance* instance) {
  return instance != nullptr && run_status(instance->run) == Status::Stopped;
}

const char* devs_api_error(const LibraryInstance* instance) {
  if (instance == nullptr) return "there is no instance: memory ran out, or NULL was passed";
  return has_failed(instance) ? run_error(instance->run) : instance->refusal;
}

}  // namespace devs
