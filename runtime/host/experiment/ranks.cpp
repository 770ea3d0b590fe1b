#include "runtime/host/experiment/ranks.h"

#include <algorithm>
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
  int (*is_sending)();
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

  void copy(void* value, std::size_t size) {
    std::copy_n(std::exchange(next, next + size), size, static_cast<char*>(value));
  }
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
  const auto name = [&](PartName& part) {
    for (std::string* each : {&part.text, &part.family, &part.rank}) text(*each);
    for (std::size_t* each : {&part.report_length, &part.index_start, &part.index_length}) plain(*each);
    plain(part.kind);
  };
  plain(letter.subject);
  plain(letter.outcome);
  plain(letter.log);
  text(letter.rows);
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
    }
    length(outcome.parts);
    for (Part& part : outcome.parts) {
      name(part.name);
      plain(part.word);
    }
    plain(outcome.series.moments);
    length(outcome.series.columns);
    for (SeriesColumn& column : outcome.series.columns) {
      name(column.name);
      length(column.values);
      stream.copy(column.values.data(), column.values.size() * sizeof column.values[0]);
    }
    length(outcome.logs);
    for (Spool& log : outcome.logs) text(log.tail);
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

void Ranks::post(Letter& letter) const {
  LetterPacker packer;
  transfer(packer, letter);
  devs_mpi.post(letter.rank, packer.bytes.data(), packer.bytes.size());
}

// Each piece is gone before the next is read, so that memory stays bounded.
void Ranks::send_long_logs(Letter& result) const {
  for (std::size_t outcome = 0; outcome < result.batch.outcomes.size(); ++outcome) {
    std::vector<Spool>& logs = result.batch.outcomes[outcome].logs;
    for (std::size_t log = 0; log < logs.size(); ++log) {
      if (!logs[log].has_spilled()) continue;
      logs[log].drain([&](std::string_view rows) {
        Letter piece{Letter::Subject::Rows, {}, result.rank, 0, outcome, log, std::string(rows)};
        post(piece);
        while (devs_mpi.is_sending() != 0) std::this_thread::sleep_for(polling_period / 10);
      });
    }
  }
}

void Ranks::send(Letter letter) const {
  send_long_logs(letter);
  post(letter);
}

// Every letter must still be received after a failure, so that becomes the run's own.
void Ranks::keep_rows(const Letter& letter) const {
  EarlyLog& log = early_logs_[{letter.rank, letter.outcome, letter.log}];
  if (!log.error.empty()) return;
  try {
    log.rows.tail += letter.rows;
    log.rows.settle();
  } catch (const InputError& error) {
    log.error = error.what() + std::string("\n");
  }
}

std::optional<Letter> Ranks::receive() const {
  Letter letter;
  for (std::size_t length = 0; count_ > 1 && devs_mpi.peek(&letter.rank, &length) != 0;) {
    std::string bytes(length, '\0');
    devs_mpi.take(letter.rank, bytes.data(), length);
    LetterUnpacker unpacker{bytes.data()};
    transfer(unpacker, letter);
    if (letter.subject == Letter::Subject::Rows) {
      keep_rows(letter);
      continue;
    }
    auto early = early_logs_.lower_bound({letter.rank, 0, 0});
    for (; early != early_logs_.end() && std::get<0>(early->first) == letter.rank; early = early_logs_.erase(early)) {
      RunOutcome& outcome = letter.batch.outcomes[std::get<1>(early->first)];
      outcome.logs[std::get<2>(early->first)] = std::move(early->second.rows);
      if (early->second.error.empty()) continue;
      outcome.status = ExitStatus::BadInput;
      outcome.error = early->second.error;
    }
    return letter;
  }
  return std::nullopt;
}

}  // namespace devs
