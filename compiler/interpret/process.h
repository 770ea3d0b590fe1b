// One process of the reference simulator. It runs the code as it was written: a coroutine walks the nodes that may
// wait, and hands all others to the evaluator.
#pragma once

#include "compiler/eval/evaluator.h"
#include "compiler/interpret/routine.h"

namespace devsc {

class Agenda;

class Process {
 public:
  enum class State { Ready, Running, Waiting, Sleeping };

  // The locals of one call that may wait.
  class Frame : public Locals {
   public:
    Frame(Process& process, const Function& code, Frame* caller, const Node* call);

    Value& operator[](std::uint32_t local) override;
    void add_callers(std::vector<Location>& callers) const override;
    // Fails if the place of any method that is under way is gone.
    void find_receivers();
    // `where`, or if that is in the library the user's call that led there.
    Location users_line(Location where) const;

    std::vector<Value> values;
    std::optional<Node> receiver;  // a place of the caller's, with its indices fixed

   private:
    Process& process_;
    const Function& code_;
    Frame* caller_;
    const Node* call_;
  };

  Process(Agenda& agenda, const Function& process, std::span<Value> arguments);

  // Runs until it waits or ends, and returns whether it has ended.
  bool go_on();
  bool holds(const Node& condition, Frame& frame) { return piece(condition, frame).value.as_bool(); }

  const Function& code;
  Value task;
  Location started;
  devs::Streams streams;
  State state = State::Ready;
  bool cancelled = false;
  bool woken = false;
  bool drew_window = false;
  const Node* arm = nullptr;  // the one that it is to take
  Int units = 0;
  Location waits_at;
  std::optional<Location> queues_at;  // while it waits for a Pool

 private:
  struct Outcome {
    Evaluator::Flow flow = Evaluator::Flow::Next;
    Value value = {};
  };
  // Thrown from a wait, to the `try` that has the arm, or with none to the end of the process.
  struct Leave {
    const Node* arm;
  };

  Outcome piece(const Node& node, Frame& frame);
  [[noreturn]] void fail(const Node& at, Frame& frame, devs::Fault fault, Time operand);
  Routine<Outcome> live();
  Routine<Outcome> run(const Node& node, Frame& frame);
  Routine<Outcome> run_block(const Node& block, Frame& frame);
  Routine<Outcome> run_loop(const Node& loop, Frame& frame);
  Routine<Outcome> run_call(const Node& call, Frame& frame);
  Routine<Outcome> run_try(const Node& node, Frame& frame);
  Routine<Outcome> run_wait(const Node& node, Frame& frame);
  Routine<Outcome> run_operation(const Node& node, Frame& frame);
  Routine<Time> duration(const Node& node, Frame& frame);
  Routine<Node> fix_indices(const Node& place, Frame& frame);

  Agenda& agenda_;
  Frame frame_;
  Routine<Outcome> life_;
  std::coroutine_handle<> waiting_;
};

}  // namespace devsc
