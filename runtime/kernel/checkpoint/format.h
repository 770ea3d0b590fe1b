// The parts of a checkpoint that every engine writes and reads alike. docs/checkpoints.md describes the whole.
// Every byte that comes out of this folder is a promise to users.
#pragma once

#include "runtime/kernel/checkpoint/packer.h"
#include "runtime/kernel/checkpoint/unpacker.h"
#include "runtime/kernel/model.h"
#include "runtime/kernel/streams.h"

namespace devs {

// The rows of input that a run has taken.
struct InputMark {
  Word rows = 0;
  Time time = 0;  // of the last
  Word rows_at_time = 0;
};

// What only the host knows of a run that it saves.
struct Occasion {
  Time time = 0;  // that the run has reached, which may be past its last step
  InputMark input;
};

// A checkpoint that has been opened. Its spans are packed, and lie in the file's bytes.
struct Checkpoint {
  Span<char> source;  // as ModelInfo::source
  Word seed = 0;
  Word replication = 0;
  Occasion occasion;
  Span<char> parameters;
  Span<char> state;
};

// The one module of the library that goes with the compiler, which calls it, and not with a checkpoint. Every version
// of it has the same variables.
inline constexpr char scheduler_module[] = "std._scheduler";

Word digest_of(Span<char> bytes);

// Gives null, or why the file is refused.
const char* open_checkpoint(Span<char> file, Checkpoint& opened);
inline constexpr const char* unfit_state = "the checkpoint is damaged: its state does not fit its model";
// What differs stands between these.
inline constexpr const char* other_model_opening = "the checkpoint is of another model: ";
inline constexpr const char* other_model_ending =
    " is not as it was; `devsc run --resume FILE`, with no model, resumes the one that it holds";

// A checkpoint is its head, a map of the root's parameters, the state's name, the state, and the seal over all that.
void pack_head(Packer& out, const ModelInfo& model, const RunSetup& setup, const Occasion& occasion);
void pack_seal(Packer& out, Span<char> all_before);

// Each says whether the checkpoint is of another model, and if so writes why. `own` is a packed map of parameters.
bool has_other_source(const Checkpoint& saved, const ModelInfo& model, TextSink why);
bool has_other_parameters(const Checkpoint& saved, Span<char> own, TextSink why);

struct Counters {
  Progress progress;
  Word at_instant = 0;  // transitions, and then turns of processes, since time last advanced or an input came
  Word turns = 0;
  bool stopped = false;
};

// The state begins with these. Then come "inputs", "components", "births" and "warned".
void pack_counters(Packer& out, const Counters& counters);
Counters unpack_counters(Unpacker& in, const Checkpoint& saved);

// A waiting input, up to its value.
void pack_port(Packer& out, const ModelInfo& model, Message message);
Message unpack_port(Unpacker& in, const ModelInfo& model);

// What a component has besides its variables.
struct Vitals {
  Word due = UINT64_MAX;
  Time restarted = 0;
  bool in_window = false;
  bool has_streams = false;
  Streams streams;
};

// A component begins with these. Then come a map of its variables, and an array with an item for each declaration.
void pack_vitals(Packer& out, const char* model, const Vitals& vitals);
Vitals unpack_vitals(Unpacker& in, const char* model, Time now);

// Turns a saved run's streams into those of another seed or replication. It changes nothing for the run's own.
class Reseeding {
 public:
  Reseeding(const Checkpoint& saved, const RunSetup& setup)
      : is_needed_(saved.seed != setup.seed || saved.replication != setup.replication),
        salt_(run_key(setup.seed, setup.replication)) {}

  bool is_needed() const { return is_needed_; }
  Word salt() const { return salt_; }
  Word of(Word key) const { return is_needed_ ? philox(key, salt_, Streams::Reseed) : key; }
  // In process form the two counters are themselves the states of the streams.
  Streams of(Streams streams, bool process_form) const {
    if (!process_form) return {of(streams.key), streams.draws, streams.choices};
    return {of(streams.key), of(streams.draws), of(streams.choices)};
  }

 private:
  bool is_needed_;
  Word salt_;
};

}  // namespace devs
