// The steps of a network: who is imminent, whom Select picks level by level, and where messages go.
#include "compiler/interpret/interpret.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/interpret/total_states.h"
#include "compiler/ir/signature.h"
#include "compiler/ir/wire.h"

namespace devsc {
namespace {

using devs::Status;

// The bases of the Interpreter need these first.
struct Parts {
  Parts(const Network& network, const devs::RunSetup& setup) : population_(network), components_(population_, setup) {}

  Population population_;
  TotalStates components_;
};

class Interpreter : public devs::Simulation, private Parts, private Router {
 public:
  Interpreter(const Network& network, const devs::ModelInfo& info, const devs::RunSetup& setup)
      : Parts(network, setup),
        Router(population_.network(), components_.evaluator()),
        network_(population_.network()),
        program_(*network.program),
        info_(info),
        setup_(setup) {
    if (setup_.max_instant == 0) setup_.max_instant = devs::default_max_instant(network.atomic_count);
  }

  Status start() override {
    return guarded([&] {
      if (setup_.resumed != nullptr) return restore(*setup_.resumed);
      components_.start_all(root_instance);
      take_census();
      trace_beginning(all_);
      for (const InstanceId instance : guarded_) components_.check_invariants(instance);
      return Status::Ok;
    });
  }

  Status advance(Time limit, Word budget) override {
    return guarded([&] {
      for (const Word first = progress_.transitions; !components_.stopped();) {
        if (!inputs_.empty()) {
          if (components_.now() > limit) return Status::Ok;
        } else if (!pass_to_next_event(limit)) {
          components_.note_whether_ran_out(limit == time_inf);
          return Status::Ok;
        }
        step(program_.parallel ? imminent_atomics() : std::vector{next_alone()});
        if (progress_.transitions - first >= budget && !components_.stopped()) return Status::Paused;
      }
      return Status::Stopped;
    });
  }

  Status input(Time time, devs::Message message) override {
    return guarded([&] {
      if (components_.stopped()) return Status::Stopped;
      components_.pass_time_to(time);
      components_.note_whether_ran_out(false);
      const Endpoint port{root_instance, false, message.port, message.index};
      inputs_.push_back({port.port, port.index, decode(network_.port(port).type, message.value)});
      if (!program_.parallel) step({});
      return components_.stopped() ? Status::Stopped : Status::Ok;
    });
  }

  devs::Progress progress() const override { return {components_.now(), progress_.steps, progress_.transitions}; }

  Status report(Time end, bool all, devs::ReportSink sink) override {
    if (error_.empty() && !components_.stopped() && inputs_.empty() && scheduled_.empty()) {
      for (const InstanceId atomic : atomics_) components_.warn_of_deadlock(atomic);
    }
    components_.begin_reports(end);
    report_time_ = end;
    return guarded([&] {
      for (const InstanceId id : std::span(all_).first(all ? all_.size() : 1)) {
        const std::vector<Report>& reports = network_.model_of(id).reports;
        for (std::uint32_t index = 0; index < reports.size(); ++index) {
          const std::string name = (id == root_instance ? "" : network_.path(id) + ".") + reports[index].name;
          const Type type = reports[index].type;
          sink.report(sink.context, name.c_str(), type, encode(type, components_.report(id, index)).data());
        }
      }
      return Status::Ok;
    });
  }

  void peek(Word handle, Time at, devs::ReportSink sink) override {
    if (!error_.empty()) return;
    const InstanceId id(handle);
    components_.begin_reports(at);
    components_.is_silent = true;
    const std::vector<Report>& reports = network_.model_of(id).reports;
    for (std::uint32_t index = 0; index < reports.size(); ++index) {
      guarded([&] {
        const Type type = reports[index].type;
        sink.report(sink.context, reports[index].name.c_str(), type,
                    encode(type, components_.report(id, index)).data());
        return Status::Ok;
      });
      error_.clear();
    }
    components_.is_silent = false;
    components_.end_reports();
  }

  Time next_step() override {
    if (!error_.empty() || components_.stopped()) return time_inf;
    if (!inputs_.empty()) return components_.now();
    return scheduled_.empty() ? time_inf : static_cast<Time>(std::min<Word>(scheduled_.begin()->first, time_inf));
  }

  bool is_accepting() {
    bool holds = true;
    const Status status = guarded([&] {
      for (const InstanceId instance : all_) {
        for (const FunctionId clause : network_.model_of(instance).accepting)
          holds = holds && components_.evaluator().call(clause, instance).as_bool();
      }
      return Status::Ok;
    });
    return holds && status == Status::Ok;
  }

  std::string save(const devs::Occasion& occasion) override {
    std::string file;
    devs::Packer out(devs::sink_into(file));
    devs::pack_head(out, info_, setup_, occasion);
    pack_parameters(out);
    devs::pack_counters(out, {progress(), progress_.now == components_.now() ? at_this_instant_ : 0,
                              components_.turns(), components_.stopped()});
    out.text("inputs").array(inputs_.size());
    for (const PortValue& input : inputs_) {
      devs::pack_port(out, info_, {input.port, input.index});
      pack(out, info_.inputs[input.port].type, input.value);
    }
    components_.save(out);
    devs::pack_seal(out, {file.data(), file.size()});
    return file;
  }

  std::string error() const override { return error_; }

 private:
  void pack_parameters(devs::Packer& out) const {
    out.map(info_.parameters.size);
    for (const devs::ParameterInfo& parameter : info_.parameters)
      out.text(parameter.name).value(parameter.type, parameter.value);
  }

  Status refuse(const std::string& why) {
    error_ = "error: " + why + "\n";
    return Status::BadParameter;
  }

  Status restore(const devs::Checkpoint& saved) {
    std::string own, why;
    devs::Packer out(devs::sink_into(own));
    pack_parameters(out);
    if (devs::has_other_source(saved, info_, devs::sink_into(why)) ||
        devs::has_other_parameters(saved, {own.data(), own.size()}, devs::sink_into(why)))
      return refuse(why);
    devs::Unpacker in(saved.state);
    const devs::Counters counters = devs::unpack_counters(in, saved);
    progress_ = counters.progress;
    at_this_instant_ = counters.at_instant;
    for (Word left = in.text("inputs").array(); left > 0; --left) {
      const devs::Message message = devs::unpack_port(in, info_);
      if (!in.is_flawed())
        inputs_.push_back({message.port, message.index, unpack(in, info_.inputs[message.port].type)});
    }
    components_.restore(in, counters, {saved, setup_});
    if (in.is_flawed()) return refuse(devs::unfit_state);
    take_census();
    trace_beginning(all_);
    return Status::Ok;
  }

  template <class Work>
  Status guarded(const Work& work) {
    if (!error_.empty()) return Status::Failed;
    try {
      return work();
    } catch (const ModelError& error) {
      error_ = error.describe(network_, report_time_.value_or(components_.now()));
      return Status::Failed;
    }
  }

  void take_census() {
    all_ = population_.from(root_instance);
    atomics_.clear();
    guarded_.clear();
    scheduled_.clear();
    dues_.assign(all_.size(), UINT64_MAX);
    ranks_.resize(network_.instances.size());
    for (std::size_t rank = 0; rank < all_.size(); ++rank) {
      ranks_[all_[rank].index()] = rank;
      if (network_.model_of(all_[rank]).atomic) atomics_.push_back(all_[rank]);
      reschedule(rank);
      if (!network_.model_of(all_[rank]).invariants.empty()) guarded_.push_back(all_[rank]);
    }
  }

  void reschedule(std::size_t rank) {
    scheduled_.erase({dues_[rank], rank});
    dues_[rank] = components_[all_[rank]].due();
    if (dues_[rank] != UINT64_MAX) scheduled_.emplace(dues_[rank], rank);
  }

  std::size_t rank(InstanceId instance) const { return ranks_[instance.index()]; }

  [[noreturn]] void fail_at_lifetime(InstanceId atomic, devs::Fault fault, Word first = 0, Word second = 0) {
    const Model& model = network_.model_of(atomic);
    components_.evaluator().fail(model.ta ? program_[model.ta].where : model.where, atomic, fault, first, second);
  }

  bool pass_to_next_event(Time limit) {
    if (scheduled_.empty()) return false;
    const InstanceId soonest = all_[scheduled_.begin()->second];
    const Time wait = components_.remaining(soonest);
    if (wait >= time_inf - components_.now() && limit == time_inf)
      fail_at_lifetime(soonest, devs::Fault::PastEndOfTime);
    if (wait > limit - components_.now()) return false;
    components_.pass_time_to(components_.now() + wait);
    return true;
  }

  std::vector<InstanceId> imminent_atomics() const {
    std::vector<InstanceId> imminent;
    for (const auto& [due, rank] : scheduled_) {
      if (due != static_cast<Word>(components_.now())) break;
      imminent.push_back(all_[rank]);
    }
    return imminent;
  }

  InstanceId next_alone() {
    if (network_.selections.empty() && !opens_windows_) return all_[scheduled_.begin()->second];
    std::vector<InstanceId> imminent = imminent_atomics();
    const auto in_window = [&](InstanceId atomic) { return components_[atomic].in_window; };
    if (std::ranges::any_of(imminent, in_window) && components_.any_holds_outputs()) std::erase_if(imminent, in_window);
    const auto window = std::ranges::find_if(imminent, in_window);
    if (window != imminent.end()) return *window;
    InstanceId chosen = root_instance;
    while (!network_.model_of(chosen).atomic) chosen = select(chosen, imminent);
    return chosen;
  }

  InstanceId select(InstanceId coupled, const std::vector<InstanceId>& imminent_atomics) {
    std::vector<InstanceId> imminent;
    for (InstanceId child : imminent_atomics) {
      while (child && network_[child].parent != coupled) child = network_[child].parent;
      if (child && (imminent.empty() || imminent.back() != child)) imminent.push_back(child);
    }
    const auto selection = network_.selections.find(network_.original(coupled));
    if (imminent.size() == 1 || selection == network_.selections.end()) return imminent[0];
    const auto original = [&](InstanceId child) { return network_.original(child); };
    for (const SelectRule& rule : selection->second.rules) {
      if (std::ranges::equal(rule.imminent, imminent, {}, {}, original))
        return *std::ranges::find(imminent, rule.winner, original);
    }
    if (selection->second.any) return imminent[components_.choose(coupled, 0, static_cast<Int>(imminent.size()) - 1)];
    std::map<InstanceId, InstanceId> first_like;
    for (const InstanceId child : imminent) first_like.try_emplace(original(child), child);
    for (const InstanceId listed : selection->second.listed) {
      if (const auto found = first_like.find(listed); found != first_like.end()) return found->second;
    }
    return imminent[0];
  }

  void ask_for(const Change& change) override { changes_.push_back(change); }

  void pass(const Endpoint& port, const Value& value) override {
    const Type type = network_.port(port).type;
    const bool is_root_output = port.output && port.instance == root_instance;
    if (is_root_output || watched(port.instance)) {
      std::vector<Word> words;
      encode(type, value, words, is_root_output ? UINT64_MAX : setup_.tracer.most_items);
      const devs::Message message{port.port, port.index, words.data()};
      if (watched(port.instance))
        setup_.tracer.message(setup_.tracer.context, watch_ids_[port.instance.index()], components_.now(), port.output,
                              message);
      if (is_root_output && setup_.observer.output != nullptr)
        setup_.observer.output(setup_.observer.context, components_.now(), message);
    }
    if (!port.output && network_.model_of(port.instance).atomic)
      bags_[rank(port.instance)].push_back({port.port, port.index, value});
  }

  void step(const std::vector<InstanceId>& senders) {
    const Bag inputs = std::exchange(inputs_, {});
    if (!inputs.empty()) components_.note_input();
    for (const PortValue& input : inputs) send({root_instance, false, input.port, input.index}, input.value);
    for (const InstanceId sender : senders) {
      for (const PortValue& sent : components_.output(sender)) send({sender, true, sent.port, sent.index}, sent.value);
      bags_.try_emplace(rank(sender));
    }
    const std::map<std::size_t, Bag> bags = std::exchange(bags_, {});
    for (const auto& [place, bag] : bags) {
      const InstanceId instance = all_[place];
      if (!std::ranges::binary_search(senders, place, {}, [&](InstanceId sender) { return rank(sender); })) {
        components_.external(instance, bag);
        trace_transition(instance, devs::Transition::External);
      } else if (bag.empty()) {
        components_.internal(instance);
        trace_transition(instance, devs::Transition::Internal);
      } else {
        components_.confluent(instance, bag);
        trace_transition(instance, devs::Transition::Confluent);
      }
      reschedule(place);
    }
    const bool restructures = !changes_.empty();
    if (restructures) change_structure();
    for (const InstanceId instance : restructures ? guarded_ : guarded_above(bags))
      components_.check_invariants(instance);
    ++progress_.steps;
    progress_.transitions += bags.size();
    watch_for_loop(senders, bags.size(), !inputs.empty());
  }

  // An invariant sees only its own component, and those below.
  std::vector<InstanceId> guarded_above(const std::map<std::size_t, Bag>& changed) const {
    if (guarded_.size() <= 1) return guarded_;
    std::set<std::size_t> ranks{0};
    for (const auto& [place, bag] : changed) {
      for (InstanceId each = all_[place]; ranks.insert(rank(each)).second;) each = network_[each].parent;
    }
    std::vector<InstanceId> instances;
    instances.reserve(ranks.size());
    for (const std::size_t each : ranks) instances.push_back(all_[each]);
    return instances;
  }

  void change_structure() {
    std::vector<Change> changes = std::exchange(changes_, {});
    for (const Change& change : changes) {
      if (change.coupling->action != Coupling::Delete || !population_.exists(change.owner)) continue;
      const InstanceId element = network_.element(change.owner, *change.coupling->target.component, change.index);
      if (!element) continue;
      for (const InstanceId each : population_.from(element)) trace_transition(each, devs::Transition::Deleted);
      components_.remove(element);
    }
    std::erase_if(changes, [&](const Change& change) {
      return change.coupling->action != Coupling::New || !population_.exists(change.owner);
    });
    for (const Change& change : changes) trace_beginning(population_.from(components_.make(change)));
    take_census();
  }

  // Those who go in the second half of an overlong instant are taken to be the loop.
  void watch_for_loop(const std::vector<InstanceId>& senders, std::size_t transitions, bool had_input) {
    if (had_input || std::exchange(progress_.now, components_.now()) != components_.now()) {
      progress_.now = components_.now();
      at_this_instant_ = 0;
      looping_.clear();
    }
    if (!had_input) at_this_instant_ += transitions;
    if (at_this_instant_ <= setup_.max_instant / 2) return;
    for (const InstanceId sender : senders) {
      if (looping_.size() <= devs::max_named_in_loop && std::ranges::count(looping_, sender) == 0)
        looping_.push_back(sender);
    }
    if (at_this_instant_ <= setup_.max_instant) return;
    std::vector<std::string> names;
    names.reserve(looping_.size());
    for (const InstanceId each : looping_)
      names.push_back(names.size() < devs::max_named_in_loop ? network_.path(each) : "...");
    fail_at_lifetime(looping_[0], devs::Fault::InstantLoop, setup_.max_instant,
                     devs::text_operand(fmt::to_string(fmt::join(names, ", ")).c_str()));
  }

  bool watched(InstanceId instance) const { return !watch_ids_.empty() && watch_ids_[instance.index()] >= 0; }

  void trace_beginning(const std::vector<InstanceId>& instances) {
    if (setup_.tracer.watch == nullptr) return;
    watch_ids_.resize(network_.instances.size());
    for (const InstanceId instance : instances) offer_to_tracer(instance);
    for (const InstanceId instance : instances) trace_transition(instance, devs::Transition::Initial);
  }

  void offer_to_tracer(InstanceId instance) {
    const Model& model = network_.model_of(instance);
    std::vector<devs::FieldInfo> state;
    for (std::uint32_t field = model.first_state; field < model.visible_fields(); ++field) {
      state.push_back({model.fields[field].name.c_str(), model.fields[field].type});
    }
    watch_ids_[instance.index()] = setup_.tracer.watch(
        setup_.tracer.context,
        {network_.path(instance).c_str(), model.name.c_str(), model.atomic, instance == root_instance, span_of(state),
         span_of(describe_ports(network_, instance, model.inputs)),
         span_of(describe_ports(network_, instance, model.outputs)), instance.index(),
         !model.reports.empty() && (model.atomic || !network_.is_made(instance))});
  }

  void trace_transition(InstanceId instance, devs::Transition kind) {
    const Model& model = network_.model_of(instance);
    if (!watched(instance) || !model.atomic) return;
    const TotalStates::TotalState& total = components_[instance];
    std::vector<Word> words;
    for (std::size_t at = 0; at < model.visible_fields() - model.first_state; ++at)
      encode(model.fields[model.first_state + at].type, total.variables[at], words, setup_.tracer.most_items);
    const Time left = kind == devs::Transition::Deleted ? time_inf : components_.remaining(instance);
    const Time next = components_.now() + std::min(left, time_inf - components_.now());
    setup_.tracer.transition(setup_.tracer.context, watch_ids_[instance.index()], components_.now(), kind, words.data(),
                             next);
  }

  const Network& network_;
  const Program& program_;
  const devs::ModelInfo& info_;
  devs::RunSetup setup_;
  std::vector<InstanceId> all_, atomics_, guarded_;   // in declaration order
  std::vector<std::size_t> ranks_;                    // by instance: its place in `all_`
  std::vector<Word> dues_;                            // by rank
  std::set<std::pair<Word, std::size_t>> scheduled_;  // the finite ones of those, with their ranks
  const bool opens_windows_ =
      std::ranges::any_of(program_.functions, [](const Function& function) { return function.has(OpensWindow); });
  std::vector<InstanceId> looping_;
  std::map<std::size_t, Bag> bags_;  // by rank
  std::vector<Change> changes_;
  std::vector<std::int32_t> watch_ids_;
  Bag inputs_;
  devs::Progress progress_;
  Word at_this_instant_ = 0;
  std::optional<Time> report_time_;
  std::string error_;
};

class ReferenceEngine : public devs::Engine {
 public:
  explicit ReferenceEngine(std::shared_ptr<const Network> network)
      : network_(std::move(network)), signature_(*network_, true) {}

  const devs::ModelInfo& info() const override { return signature_.info(); }
  std::unique_ptr<devs::Simulation> create(const devs::RunSetup& setup) const override {
    return std::make_unique<Interpreter>(*network_, info(), setup);
  }

 private:
  std::shared_ptr<const Network> network_;
  Signature signature_;
};

}  // namespace

bool is_accepting(devs::Simulation& run) { return dynamic_cast<Interpreter&>(run).is_accepting(); }

std::shared_ptr<const devs::Engine> reference_engine(std::shared_ptr<const Network> network) {
  return std::make_shared<ReferenceEngine>(std::move(network));
}

}  // namespace devsc
