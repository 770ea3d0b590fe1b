// What evaluated code sees around it, and what it throws.
#pragma once

#include <span>
#include <stdexcept>

#include "compiler/ir/network.h"
#include "runtime/kernel/faults.h"

namespace devsc {

// Where an error or a warning came about.
struct Trace {
  Location where;
  InstanceId instance;                 // none outside any component
  std::vector<Location> callers = {};  // that led into the library, the innermost first
  std::string process = {};            // if one ran
  Location started = {};

  // The whole message, just as a compiled model words it.
  std::string describe(const Network& network, const char* severity, const std::string& cause, Time now) const;
  // `where` and its callers, as a message shows them.
  std::vector<Location> shown_places(const Program& program) const;
  // What tells one `warn` from another.
  std::string identity(const Network& network) const;
};

// The model's code went wrong. what() is the cause alone.
class ModelError : public std::runtime_error, public Trace {
 public:
  ModelError(const std::string& cause, Trace trace) : runtime_error(cause), Trace(std::move(trace)) {}

  std::string describe(const Network& network, Time now) const {
    return Trace::describe(network, "error", what(), now);
  }
};

// Code has read a field that is left to the run, or would call C that is not loaded.
struct NotYetKnown {};

// The checker has made sure that code asks only for what its place allows, so a world overrides only that; the rest
// is a compiler bug. Any of these may throw to abandon the evaluation.
class World {
 public:
  virtual ~World() = default;

  // The state variables: field `first_state` of the instance's model, and those after it.
  virtual Value* state(InstanceId instance);
  virtual Time now(const Node& at);
  virtual Time elapsed(InstanceId instance, const Node& at);
  virtual Time remaining(InstanceId instance, const Node& at);
  // The list of what arrived on an input in this step. A signal's holds blank values.
  virtual Value bag(const Endpoint& input);
  virtual void emit(const Endpoint& output, Value value);
  virtual void keep();
  virtual void stop();
  // In process form, use draw_bits() and choose_from() below.
  virtual Word chance_bits(InstanceId instance, const Node& at);
  // lo <= hi, both included.
  virtual Int choose(InstanceId instance, Int lo, Int hi, const Node& at);
  // 0 <= lo < hi. What it returns is the result of `ta` or, if the node is flagged, the time of a wait.
  virtual Time between(InstanceId instance, Time lo, Time hi, const Node& at);
  // `text` is what follows devs::format_print_prefix.
  virtual void print(InstanceId instance, const std::string& text);
  virtual void warn(const Trace& trace, const std::string& text);
  virtual Value report(InstanceId instance, std::uint32_t report);

  // Start, ThisTask, Done, Wake, Cancel and Hold, with their operands evaluated. By default there is only the zero
  // task.
  virtual Value act_on_tasks(InstanceId instance, const Node& node, std::span<Value> operands);
  // Names the process that runs, if one does.
  virtual void add_process(Trace& trace);
  // A lowered model's Service. By default those on streams use streams(), and the others do nothing.
  virtual Value serve(InstanceId instance, const Node& node, std::span<Value> operands);
  virtual devs::Streams& streams(InstanceId instance);

  // Only elaboration overrides these; and the interpreter `build`, for the elements of dynamic arrays.
  virtual const Value& constant(const Program& program, std::uint32_t index, const Node& at);
  virtual Value struct_zero(const Program& program, Type type, const Node& at);
  // Before a value of this type is read from text, where fields may be left out.
  virtual void prepare_defaults(Type type, const Node& at);
  virtual Value load(const Node& at);
  virtual const Value* root_argument(std::uint32_t parameter);
  // Shape, Make, Couple, Refuse and Select, with their operands evaluated. A Selected is the list of the instances it
  // names.
  virtual void build(InstanceId instance, const Node& statement, std::span<Value> operands);
  // Before NotYetKnown is thrown for the call of C that is written here.
  virtual void put_off_c(Location where);
  // An argument of a Make has read a field that is left to the run.
  virtual void leave_argument_to_run(InstanceId instance, const Node& statement, std::size_t argument);
};

// What a component of this model draws from its streams.
Word draw_bits(const Model& model, devs::Streams& streams);
Int choose_from(const Model& model, devs::Streams& streams, Int lo, Int hi);

}  // namespace devsc
