// The processes that mpirun has started. A program built without --mpi is one rank by itself.
#pragma once

#include <chrono>

#include "runtime/host/experiment/outcome.h"

namespace devs {

// The first rank sends Work, Cancel and Quit; the others answer each Work with one Result.
struct Letter {
  enum class Subject : Word { Work, Cancel, Quit, Result };

  Subject subject = Subject::Quit;
  Batch batch;   // Work has only its range, and Cancel only the first run
  int rank = 0;  // of the other end
};

// Only the thread that made it may use it.
class Ranks {
 public:
  // Waiting for a letter inside MPI would spin on a core that a run needs, so ranks look for them this often.
  static constexpr std::chrono::microseconds polling_period{500};

  Ranks();
  Ranks(const Ranks&) = delete;
  // The first rank dismisses the others.
  ~Ranks();

  bool is_first() const { return rank_ == 0; }
  int count() const { return count_; }

  void send(Letter letter) const;
  std::optional<Letter> receive() const;

 private:
  int rank_ = 0;
  int count_ = 1;
};

}  // namespace devs
