// The processes that mpirun has started. A program built without --mpi is one rank by itself.
#pragma once

#include <chrono>
#include <set>

#include "runtime/host/experiment/outcome.h"

namespace devs {

// The first rank sends Work, Confine and Quit; the others begin with Hello, and answer each Work with one Result.
// Long logs go ahead of their Result as Rows, which only Ranks itself sees.
struct Letter {
  enum class Subject : Word { Hello, Work, Confine, Quit, Result, Rows };

  Subject subject = Subject::Quit;
  Batch batch;    // Work and Confine have only its range
  int rank = 0;   // of the other end
  Word math = 0;  // Hello has only this: the sender's math_fingerprint()

  // Rows have only these.
  std::size_t outcome = 0;
  std::size_t log = 0;
  std::string rows = {};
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
  struct EarlyLog {
    Spool rows;
    std::string error;
  };

  void hear_greetings();
  void keep_rows(const Letter& letter) const;
  void post(Letter& letter) const;
  void send_long_logs(Letter& result) const;

  int rank_ = 0;
  int count_ = 1;
  std::set<int> differing_;  // the ranks whose draws are not the first one's
  mutable std::map<std::tuple<int, std::size_t, std::size_t>, EarlyLog> early_logs_;  // by rank, outcome and log
};

}  // namespace devs
