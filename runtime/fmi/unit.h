// One instance of a model as an FMI unit for co-simulation. functions.cpp gives it the standard's interface.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "runtime/fmi/variables.h"
#include "runtime/kernel/control.h"

namespace devs::fmi {

// Its functions throw std::runtime_error, whose what() is for the importer's log.
class Unit {
 public:
  // All that changes. A copy goes on as the original would.
  struct State {
    std::unique_ptr<Run, decltype(&destroy_run)> run{nullptr, destroy_run};
    struct Plain {
      std::vector<std::vector<Word>> values;  // by value reference
      std::vector<std::vector<Word>> sent;    // of an input, as of the last step
      double start_time = 0;
      Time now = 0;
      bool is_initialised = false;
      bool has_reports = false;  // of the present state
    } plain;
  };

  struct Step {
    bool returns_early;
    bool has_stopped;
    double time;
  };

  Unit(const CompiledModel& model, bool may_return_early, std::function<void(const char*)> print);
  Unit(const Unit&) = delete;

  const Variable& variable(std::size_t reference, Form form) const;
  const std::vector<Word>& get(std::size_t reference);
  void set(std::size_t reference, std::vector<Word> value);
  std::vector<Word> from_number(const Variable& variable, double number) const;
  std::vector<Word> from_text(const Variable& variable, std::string_view text) const;
  Int decimals() const { return model_.info.decimals; }

  void begin(double start_time);
  void initialise();
  Step step(double from, double length);
  void reset();

  State copy(const State& original);
  State state;

 private:
  static void on_output(void* self, Time time, Message message);
  Observer observer();
  Run* started_run();
  void check(Status status) const;
  std::vector<Word> whole_value(const Group& group) const;
  bool has_changed(const Group& group) const;
  void spread(const Group& group, const Word* value);
  void send_inputs();
  void refresh_reports();
  Time tick_at(double time) const;

  const CompiledModel& model_;
  const Interface interface_;
  bool may_return_early_;
  std::function<void(const char*)> print_;
  bool has_output_ = false;
};

}  // namespace devs::fmi
