// What the host program drives: compiled code, or the reference interpreter.
#pragma once

#include <memory>
#include <string>

#include "runtime/kernel/model.h"

namespace devs {

struct Occasion;

// One run of a model. After Stopped nothing more happens; after Failed or BadParameter only error() is of use.
class Simulation {
 public:
  virtual ~Simulation() = default;

  // Makes the components, afresh or as RunSetup::resumed has them. Called once, first.
  virtual Status start() = 0;

  // Takes the steps due at or before `limit`; time_inf takes all. Returns Paused, between two steps, once it has made
  // `budget` transitions. After Ok with a finite limit, no input may come before that limit.
  virtual Status advance(Time limit, Word budget) = 0;

  // In classic DEVS, one step at `time`; every step due before it must have been taken, and those due at it may have.
  // In Parallel DEVS, the message joins the next step at `time`, which the next advance() that reaches it takes; the
  // steps due before it must have been taken.
  virtual Status input(Time time, Message message) = 0;

  virtual Progress progress() const = 0;

  // Computes the root's reports in order, as of `end`; with `all`, then those of every other component.
  virtual Status report(Time end, bool all, ReportSink sink) = 0;

  // Between steps: passes on one component's reports as of `at`, and leaves the run as it was. A report that fails is
  // left out, and what a report prints or warns of is dropped.
  virtual void peek(Word handle, Time at, ReportSink sink) = 0;

  // When the next step is due, or time_inf.
  virtual Time next_step() = 0;

  // Between steps: the bytes of a checkpoint. Only a model with a ModelInfo::source can be saved.
  virtual std::string save(const Occasion& occasion) = 0;

  // The whole message, ending in a line break.
  virtual std::string error() const = 0;
};

// A compiled model. Runs of it are independent, and may be made and driven on several threads at once.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual const ModelInfo& info() const = 0;

  // What `setup` points to must outlive the run.
  virtual std::unique_ptr<Simulation> create(const RunSetup& setup) const = 0;
};

}  // namespace devs
