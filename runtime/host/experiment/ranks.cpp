#include "runtime/host/experiment/ranks.h"

#include <cstring>
#include <exception>
#include <thread>
#include <utility>

#include "runtime/data/input_error.h"
#include "runtime/data/signals.h"
#include "runtime/host/experiment/math_fingerprint.h"

// Defined by runtime/host/mpi/ranks.c, if that is linked.
extern "C" [[gnu::weak]] const struct MpiCalls {
  void (*join)(int* rank, int* size);
  void (*post)(int rank, const char* bytes, std::size_t length);
  int (*peek)(int* rank, std::size_t* length);
  void (*take)(int rank, char* bytes, std::size_t length);
  void (*leave)();
  void (*fail)(const char* cause);
} devs_mpi;

namespace devs {
namespace {

// All ranks run the same executable, so plain values cross as their bytes.
struct LetterPacker {
  std::string bytes;

  void copy(void* value, std::size_t size) { bytes.append(static_cast<const char*>(value), size); }
};

struct LetterUnpacker {
  const char* next;

  void copy(void* value, std::size_t size) { std::memcpy(value, std::exchange(next, next + size), size); }
};

// Packs or unpacks, so that the layout is written once.
void transfer(auto& stream, Letter& letter) {
  const auto plain = [&](auto& value) { stream.copy(&value, sizeof value); };
  const auto length = [&](auto& sequence) {
    std::size_t size = sequence.size();
    plain(size);
    sequence.resize(size);
  };
  const auto text = [&](std::string& value) {
    length(value);
    stream.copy(value.data(), value.size());
  };
  plain(letter.subject);
  plain(letter.math);
  plain(letter.batch.range);
  plain(letter.batch.interrupted);
  length(letter.batch.outcomes);
  for (RunOutcome& outcome : letter.batch.outcomes) {
    plain(outcome.status);
    text(outcome.error);
    length(outcome.measures);
    for (Measure& measure : outcome.measures) {
      text(measure.name);
      text(measure.cell);
      plain(measure.kind);
      plain(measure.number);
    }
    length(outcome.warnings);
    for (RunWarning& warning : outcome.warnings) {
      text(warning.place);
      text(warning.text);
    }
  }
}

}  // namespace

Ranks::Ranks() {
  if (&devs_mpi == nullptr) return;
  devs_mpi.join(&rank_, &count_);
  interrupt_on_termination();
  if (count_ > 1) is_first() ? hear_greetings() : send({Letter::Subject::Hello, {}, 0, math_fingerprint()});
}

void Ranks::hear_greetings() {
  const Word own = math_fingerprint();
  for (int heard = 1; heard < count_;) {
    if (const std::optional<Letter> hello = receive()) {
      if (hello->math != own) differing_.insert(hello->rank);
      ++heard;
    } else {
      std::this_thread::sleep_for(polling_period);
    }
  }
}

void Ranks::require_same_draws() const {
  if (differing_.empty()) return;
  throw InputError("rank " + std::to_string(*differing_.begin()) +
                   " would draw other numbers than rank 0, because `log`, `exp` and their kin round otherwise there; "
                   "use machines with the same C library and the same kind of CPU");
}

Ranks::~Ranks() {
  if (&devs_mpi == nullptr) return;
  // The first rank would wait for this one's runs without end.
  if (!is_first() && std::uncaught_exceptions() > 0) devs_mpi.fail("a rank ran out of memory or threads");
  for (int rank = 1; is_first() && rank < count_; ++rank) send({Letter::Subject::Quit, {}, rank});
  devs_mpi.leave();
}

void Ranks::send(Letter letter) const {
  LetterPacker packer;
  transfer(packer, letter);
  devs_mpi.post(letter.rank, packer.bytes.data(), packer.bytes.size());
}

std::optional<Letter> Ranks::receive() const {
  Letter letter;
  std::size_t length = 0;
  if (count_ == 1 || devs_mpi.peek(&letter.rank, &length) == 0) return std::nullopt;
  std::string bytes(length, '\0');
  devs_mpi.take(letter.rank, bytes.data(), length);
  LetterUnpacker unpacker{bytes.data()};
  transfer(unpacker, letter);
  return letter;
}

}  // namespace devs
