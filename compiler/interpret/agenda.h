// The processes of one component, and the order in which they go, just as docs/semantics.md reads.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "compiler/eval/transitions.h"
#include "compiler/interpret/process.h"

namespace devsc {

class Agenda {
 public:
  // Something that a process waits for. They are ordered by time, then by the process's age, then as they were made.
  struct Entry {
    enum Kind { Wait, Window, After, Condition };

    Kind kind = Wait;
    Time due = 0;
    Int age = 0;
    Word order = 0;

    auto operator<=>(const Entry&) const = default;
  };

  Agenda(const Network& network, Evaluator& running_on, InstanceId component, const Time& now, Word key,
         std::function<void(const Process&)> on_turn);

  Value act_on_tasks(const Node& node, std::span<Value> operands);
  // After `init` or a handler.
  void settle() { run(0); }
  // Once the held outputs have gone out, if it `held` any.
  void own_event(bool held);
  Time next_end() const;
  bool window_is_next() const;
  Process* running() const { return running_; }
  std::vector<Location> queueing() const;

  // For its processes.
  Entry set_wait(Process& process, Time time, bool window);
  Entry set_arm(Process& process, const Node& arm, Time time);
  // `node` is a When or a WaitUntil.
  Entry open_condition(Process& process, const Node& node, Process::Frame& frame);
  void remove(const Entry& entry) { entries_[entry.kind].erase(entry); }

  const Program& program;
  Evaluator& evaluator;
  const InstanceId instance;
  const std::function<void(const Process&)> count_turn;
  std::function<void(const Process&, bool has_ended)> after_turn;  // may be empty
  Bag held;
  bool holds_stop = false;

 private:
  struct Waiter {
    Process* process;
    const Node* node = nullptr;
    Process::Frame* frame = nullptr;
  };

  Value start(const Node& node, std::span<Value> arguments);
  Entry set_time(Entry::Kind kind, Time time, Waiter waiter);
  Time first_due(Entry::Kind kind) const;
  void make_ready(Process& process);
  // `after` arms are taken only if they were set before entry number `arms_before`.
  void run(Word arms_before);
  Process* next_process(Word arms_before);

  const Time& now_;
  Word key_;
  std::map<Int, Process> processes_;  // by the first word of their tasks
  std::map<const Function*, Word> started_;
  std::deque<Process*> ready_;
  std::map<Entry, Waiter> entries_[4];
  Process* running_ = nullptr;
  Int births_ = 0;
  Word entries_made_ = 0;
};

}  // namespace devsc
