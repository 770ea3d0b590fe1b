// The total states (s, ts, te) of all atomic components, and their events.
#pragma once

#include <deque>
#include <set>

#include "compiler/interpret/agenda.h"
#include "compiler/interpret/population.h"
#include "runtime/kernel/checkpoint/format.h"

namespace devsc {

class TotalStates : public Transitions {
 public:
  struct TotalState {
    std::vector<Value> variables;
    Time lifetime = time_inf;
    Time restarted = 0;
    bool in_window = false;
    std::unique_ptr<Agenda> agenda;  // in process form, unless that is lowered

    // It may lie past the range of time.
    Word due() const { return lifetime == time_inf ? UINT64_MAX : static_cast<Word>(restarted) + lifetime; }
  };

  TotalStates(Population& population, const devs::RunSetup& setup);

  const TotalState& operator[](InstanceId instance) const { return states_[instance.index()]; }
  Time now() const { return now_; }
  Time remaining(InstanceId atomic) const {
    return (*this)[atomic].lifetime == time_inf ? time_inf : static_cast<Time>((*this)[atomic].due() - now_);
  }
  bool stopped() const { return stopped_; }
  bool any_holds_outputs() const;
  Int choose(InstanceId instance, Int lo, Int hi);
  void note_input() { turns_ = 0; }
  void note_whether_ran_out(bool ran_out) { ran_out_ = ran_out; }
  void warn_of_deadlock(InstanceId atomic);

  // Starts a component of the compiled network and all below it, with the first elements of their dynamic arrays.
  void start_all(InstanceId top);
  // Returns the element.
  InstanceId make(const Change& change);
  void remove(InstanceId element);
  void pass_time_to(Time time);
  void check_invariants(InstanceId instance);

  // Reports see `end` as the time until this is called again.
  void begin_reports(Time end);
  Value report(InstanceId instance, std::uint32_t report) override;
  // While this is set, nothing is printed or warned of.
  bool is_silent = false;
  void end_reports() { report_time_.reset(); }

  // saved_states.cpp. The rest of a checkpoint's state, from its components on.
  Word turns() const { return turns_; }
  void save(devs::Packer& out) const;
  // In place of start_all().
  void restore(devs::Unpacker& in, const devs::Counters& counters, const devs::Reseeding& reseeding);

 private:
  void save(devs::Packer& out, InstanceId instance) const;
  void restore(devs::Unpacker& in, InstanceId instance, const devs::Reseeding& reseeding);
  void restore_elements(devs::Unpacker& in, InstanceId owner, std::uint32_t declaration,
                        const devs::Reseeding& reseeding);

  Word array_key(InstanceId owner, std::uint32_t declaration) const;
  const Value& variable(InstanceId instance, std::uint32_t field) const {
    return (*this)[instance].variables[field - network_.model_of(instance).first_state];
  }
  void start(InstanceId atomic);
  void make_first_elements(InstanceId owner, std::uint32_t declaration);
  void build(InstanceId instance, const Node& statement, std::span<Value> operands) override;
  void seed(InstanceId made);
  void end_lifetime(InstanceId instance) override { states_[instance.index()].in_window = false; }
  void begin_lifetime(InstanceId instance, Time lifetime) override;
  void run_output(InstanceId instance) override;
  Time next_lifetime(InstanceId instance) override;
  Agenda* agenda(InstanceId instance) const { return instance ? (*this)[instance].agenda.get() : nullptr; }
  Process* running(InstanceId instance) const { return agenda(instance) ? agenda(instance)->running() : nullptr; }
  void count_turn(InstanceId instance, const std::string& process, Location where);
  // Without a place, the task has ended.
  void trace_wait(InstanceId instance, const Value& task, std::optional<Location> where) const;

  void emit(const Endpoint& output, Value value) override;
  devs::Streams& streams(InstanceId instance) override;
  Value act_on_tasks(InstanceId instance, const Node& node, std::span<Value> operands) override;
  Value serve(InstanceId instance, const Node& node, std::span<Value> operands) override;
  void add_process(Trace& trace) override;
  void warn(const Trace& trace, const std::string& text) override;
  Value* state(InstanceId instance) override { return states_[instance.index()].variables.data(); }
  Time now(const Node&) override { return report_time_.value_or(now_); }
  Time elapsed(InstanceId instance, const Node&) override { return now_ - (*this)[instance].restarted; }
  Time remaining(InstanceId instance, const Node&) override { return remaining(instance); }
  void stop() override;
  Word chance_bits(InstanceId instance, const Node&) override;
  Int choose(InstanceId instance, Int lo, Int hi, const Node&) override { return choose(instance, lo, hi); }
  Time between(InstanceId instance, Time lo, Time hi, const Node& at) override;
  void print(InstanceId instance, const std::string& text) override;

  devs::Observer observer_;
  devs::Tracer tracer_;
  Population& population_;
  std::deque<TotalState> states_;
  std::vector<devs::Streams> streams_;
  std::map<Word, Word> births_;                                      // at this instant, by the key of the path
  std::map<std::pair<InstanceId, std::uint32_t>, Word> array_keys_;  // of the dynamic arrays that a checkpoint had
  bool is_restoring_ = false;
  Time now_ = 0;
  bool stopped_ = false;
  bool ran_out_ = false;  // with no limit on time, there was nothing left to do
  bool in_own_event_ = false;
  Word max_instant_;
  Word turns_ = 0;                    // of processes, at this instant
  std::vector<std::string> turning_;  // the names of those in the second half of an overlong one
  std::set<std::string> warned_;
  std::optional<Time> report_time_;
  std::map<std::pair<InstanceId, std::uint32_t>, Value> reports_;
};

}  // namespace devsc
