// The world of compile time: constants, struct defaults and loaded files, each evaluated when it is first needed.
#pragma once

#include <set>

#include "compiler/eval/evaluator.h"
#include "compiler/support/diagnostics.h"

namespace devsc {

class Constants : public World {
 public:
  Constants(Program& program, const Network& network, Diagnostics& diagnostics);

  // Reports the error of each one that fails.
  void evaluate_all();

  const Value& constant(const Program& program, std::uint32_t index, const Node& at) override;
  Value struct_zero(const Program& program, Type type, const Node& at) override;
  Value load(const Node& at) override;
  void print(InstanceId instance, const std::string& text) override;
  void warn(const Trace& trace, const std::string& text) override;
  void prepare_defaults(Type type, const Node& at) override;
  void put_off_c(Location where) override { call_of_c_ = where; }
  // For the latest call that was put off.
  void refuse_c();

 protected:
  Program& program() const { return program_; }
  Diagnostics& diagnostics() const { return diagnostics_; }
  // Reports it with the calls that led there. `context` ends the message.
  Diagnostic& report_error(const ModelError& error, const std::string& context);
  Evaluator& evaluator() { return evaluator_; }

 private:
  enum class State { Waiting, Running, Done, Failed };
  struct AlreadyReported {};

  template <class Work>
  void once(State& state, const std::string& name, Location declared, const Node& at, const Work& work);
  void prepare_defaults(Type type, const Node& at, std::set<Type>& seen);

  Program& program_;
  Diagnostics& diagnostics_;
  Evaluator evaluator_;
  std::vector<State> constants_, structs_;
  Location call_of_c_;
};

}  // namespace devsc
