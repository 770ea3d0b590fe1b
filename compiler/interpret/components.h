// The total states (s, ts, te) of all atomic components, and their events.
#pragma once

#include "compiler/eval/transitions.h"

namespace devsc {

class Components : public Transitions {
 public:
  struct TotalState {
    std::vector<Value> variables;
    Time lifetime = time_inf;
    Time elapsed = 0;
    bool in_window = false;

    Time remaining() const { return lifetime == time_inf ? time_inf : lifetime - elapsed; }
  };

  Components(const Network& network, const devs::RunSetup& setup);

  const TotalState& operator[](InstanceId instance) const { return states_[instance.index()]; }
  Time now() const { return now_; }
  bool stopped() const { return stopped_; }
  Int choose(InstanceId instance, Int lo, Int hi) { return devs::choose_between(streams_[instance.index()], lo, hi); }

  void start(InstanceId instance);
  void pass_time_to(Time time);
  void check_invariants(InstanceId instance);

  // Reports see `end` as the time until this is called again.
  void begin_reports(Time end);
  Value report(InstanceId instance, std::uint32_t report) override;

 private:
  void end_lifetime(InstanceId instance) override { states_[instance.index()].in_window = false; }
  void begin_lifetime(InstanceId instance, Time lifetime) override;

  Value* state(InstanceId instance) override { return states_[instance.index()].variables.data(); }
  Time now(const Node&) override { return report_time_.value_or(now_); }
  Time elapsed(InstanceId instance, const Node&) override { return (*this)[instance].elapsed; }
  Time remaining(InstanceId instance, const Node&) override { return (*this)[instance].remaining(); }
  void stop() override { stopped_ = true; }
  Word chance_bits(InstanceId instance, const Node&) override { return streams_[instance.index()].chance_bits(); }
  Int choose(InstanceId instance, Int lo, Int hi, const Node&) override { return choose(instance, lo, hi); }
  Time between(InstanceId instance, Time lo, Time hi, const Node& at) override;
  void print(InstanceId instance, const std::string& text) override;

  devs::Observer observer_;
  std::vector<TotalState> states_;
  std::vector<devs::Streams> streams_;
  Time now_ = 0;
  bool stopped_ = false;
  std::optional<Time> report_time_;
  std::map<std::pair<InstanceId, std::uint32_t>, Value> reports_;
};

}  // namespace devsc
