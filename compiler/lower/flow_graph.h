// A process as a graph of steps, in none of which anything waits. All that it calls which may wait is inlined.
#pragma once

#include "compiler/lower/story.h"
#include "compiler/support/diagnostics.h"

namespace devsc::lowering {

using StepId = std::uint32_t;

// Code, and the inlined call that it belongs to.
struct Piece {
  Node code;
  std::uint32_t inlined_call = 0;
};

struct Step {
  enum class Exit {
    End,      // of the process
    Jump,     // to `next`
    Branch,   // to `next` if the condition holds, else to `other`
    Suspend,  // it goes on at `next` in a later turn
  };

  std::vector<Piece> statements;
  Exit exit = Exit::End;
  Piece condition;
  StepId next = 0;
  StepId other = 0;
  bool resumes = false;                   // a turn may begin here
  std::vector<std::uint32_t> open_tests;  // the conditions that are open when it begins
  std::optional<Location> queues_at;      // if it resumes a wait for a Pool
};

// The condition of a `when` or a `wait until`.
struct Test {
  FunctionId process;
  Piece condition;
};

// The scheduler has a bit for each line of waiters, so in a model with more tests than this some share a line.
inline constexpr std::uint32_t most_lines = 62;

// What a process is told when an arm is taken. A condition's tells the scheduler's caller which one to test.
inline Int outcome_of_test(std::size_t test) { return first_arm + 2 * static_cast<Int>(test); }
inline Int outcome_of_after(std::size_t after) { return outcome_of_test(after) + 1; }

struct FlowGraph {
  FunctionId process;
  Function code;                     // its name and locals, with those of all that is inlined
  std::set<std::uint32_t> spanning;  // the locals that steps share. Any other is declared inside one statement.
  std::vector<Step> steps;           // it begins at the first
  StepId first_number = 0;           // the scheduler knows a step by its place among those of all the model's processes
};

// Counts one turn of the process toward --max-instant.
Node turn_of(const Function& process);

// Adds to `tests`, which are the whole model's.
FlowGraph build_flow_graph(Story& story, FunctionId process, StepId first_number, std::vector<Test>& tests,
                           Diagnostics& diagnostics);

}  // namespace devsc::lowering
