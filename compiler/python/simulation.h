// One run of a compiled model, as Python steps it.
#pragma once

#include <memory>
#include <string>

#include "compiler/python/values.h"
#include "runtime/kernel/checkpoint/format.h"
#include "runtime/kernel/control.h"

namespace devsc::python {

// Its functions throw Raised, or devs::InputError for a call that was wrong and changed nothing.
class Simulation {
 public:
  using Model = std::shared_ptr<const devs::CompiledModel>;

  // `parameters` is a dict.
  Simulation(Model model, devs::RunSetup setup, PyObject* parameters);
  Simulation(Simulation& original);

  void send(std::string_view port, PyObject* value, PyObject* at);
  // Each gives the outputs since the last of them. None for the model's own end.
  Object run_until(PyObject* time);
  Object step();
  Object take_events();
  Object reports(bool all);
  Object save();

  double now() const { return seconds_of(now_, info_.decimals); }
  double next();
  const devs::Run* run() const { return run_.get(); }

 private:
  class Call;

  devs::Observer observer();
  devs::Time time_from(PyObject* value, const char* role) const;
  void advance(devs::Time limit);
  void settle();

  Model model_;
  const devs::ModelInfo& info_ = model_->info;
  devs::TimeBase base_{info_.decimals, info_.epoch};
  std::unique_ptr<devs::Run, decltype(&devs::destroy_run)> run_{nullptr, devs::destroy_run};
  devs::Time now_ = 0;
  devs::InputMark input_;           // as a checkpoint had it
  std::vector<devs::Word> events_;  // the time, port, lane and value of each
  std::vector<devs::Word> given_;
  std::string printed_;
  std::vector<Object> port_names_;
  bool is_busy_ = false;
  bool has_lost_events_ = false;
};

}  // namespace devsc::python
