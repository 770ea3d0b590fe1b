// The processes that mpirun has started. A program built without --mpi is one rank by itself.
#pragma once

#include <chrono>
#include <set>

#include "runtime/host/experiment/outcome.h"

namespace devs {

// The first rank sends Work, Cancel and Quit; the others begin with Hello, and answer each Work with one Result.
struct Letter {
  enum class Subject : Word { Hello, Work, Cancel, Quit, Result };

  Subject subject = Subject::Quit;
  Batch batch;    // Work has only its range, and Cancel only the first run
  int rank = 0;   // of the other end
  Word math = 0;  // Hello has only this: the sender's math_fingerprint()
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

  // On the first rank: throws InputError if another would draw other numbers.
  void require_same_draws() const;

  void send(Letter letter) const;
  std::optional<Letter> receive() const;

 private:
  void hear_greetings();

  int rank_ = 0;
  int count_ = 1;
  std::set<int> differing_;  // the ranks whose draws are not the first one's
};

}  // namespace devs
