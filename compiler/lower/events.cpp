// The outputs of an own event and the state after it come from one run of its processes. So that run is `output`,
// which here alone changes state, and there is no `internal`.
#include "compiler/lower/events.h"

#include "compiler/lower/binding.h"
#include "compiler/lower/defers.h"
#include "compiler/lower/turns.h"

namespace devsc::lowering {
namespace {

class EventWriter {
 public:
  EventWriter(Program& program, ModelId model) : story_(program, model), program_(program), binder_(story_) {}

  void write(Diagnostics& diagnostics) {
    plan_processes(diagnostics);
    const Conditions conditions(story_, tests_, plans_);
    for (const ProcessPlan& plan : plans_)
      binder_.set_starter(plan.graph.process, story_.add_function(write_starter(story_, plan)));
    const FunctionId settle = write_settle(conditions);
    bind_members(conditions, settle);
    // Last, since all else asks what the processes as written may do.
    std::vector<Function> turns;
    turns.reserve(plans_.size());
    for (const ProcessPlan& plan : plans_) binder_.bind(turns.emplace_back(write_turn(story_, plan, conditions)));
    for (std::size_t at = 0; at < turns.size(); ++at) program_[plans_[at].graph.process] = std::move(turns[at]);
    story_.model().output = write_output(settle);
    story_.model().ta = write_lifetime();
    story_.model().lowered->reseed = write_reseed();
    story_.model().lowered->deadlock_check = write_deadlock_check();
  }

 private:
  bool has_processes() const { return !plans_.empty(); }
  bool has_afters() const { return story_.reach.has(Op::After); }
  bool has_windows() const { return has_processes() && story_.reach.has(Op::Between); }

  void plan_processes(Diagnostics& diagnostics) {
    StepId steps = 0;
    for (const FunctionId process : story_.model().processes) {
      FlowGraph graph = build_flow_graph(story_, process, steps, tests_, diagnostics);
      steps += graph.steps.size();
      Liveness liveness = find_liveness(graph, tests_);
      plans_.push_back({std::move(graph), std::move(liveness)});
    }
    for (std::size_t index = 0; index < program_.functions.size(); ++index) {
      const Function& function = program_.functions[index];
      if (function.owner == story_.id) note_starts(function.body, FunctionId(index) == story_.model().init);
    }
    if (has_processes()) plan_frames(story_, tests_, plans_);
  }

  void note_starts(const Node& node, bool runs_once) {
    for (const Node& operand : node.operands) note_starts(operand, runs_once && !has_trait(node.op, trait::Loop));
    if (node.op != Op::Start) return;
    std::vector<Location>& starts = story_.model().lowered->starts;
    ProcessPlan& plan =
        *std::ranges::find(plans_, node.callee(), [](const ProcessPlan& each) { return each.graph.process; });
    plan.started_once = runs_once && plan.origins.empty();
    plan.origins.push_back(std::ranges::find(starts, node.where) - starts.begin());
    if (plan.origins.back() == starts.size()) starts.push_back(node.where);
  }

  // Whether there is a process to go on, in the order of docs/semantics.md.
  Node next_process(const Conditions& conditions) {
    Node found = has_afters() ? story_.schedule("next_due_arm") : truth(false);
    if (conditions.any()) {
      Function search = conditions.search();
      binder_.bind(search);
      found = either(story_.call(story_.add_function(std::move(search))), truth(true), std::move(found));
    }
    return either(story_.schedule("next_ready"), truth(true), std::move(found));
  }

  Node run_processes(Function& function, const Conditions& conditions) {
    const Node slot = add_local(function, "slot", int_type);
    const Node step = add_local(function, "step", int_type);
    std::vector<Node> arms;
    for (const ProcessPlan& plan : plans_) {
      if (&plan != &plans_.back())
        arms.push_back(compare(step, Comparison::Less, number(plan.graph.first_number + plan.graph.steps.size())));
      arms.push_back(story_.call(plan.graph.process, {slot, step}));
    }
    std::vector<Node> body{loop_while(next_process(conditions), {declare(slot, story_.scheduler_field("current")),
                                                                 declare(step, story_.slot_field(slot, "step")),
                                                                 node_of(Op::Match, nullptr, 0, std::move(arms))}),
                           assign(story_.running, blank_of(story_.running.type)), story_.schedule("end_event")};
    if (has_afters()) body.push_back(story_.schedule("weigh_afters"));
    if (has_windows()) body.push_back(story_.schedule("weigh_windows"));
    // The processes draw where the component keeps its own streams.
    for (const Word purpose : {0, 1}) {
      if (std::ranges::none_of(plans_, [&](const ProcessPlan& plan) { return plan.streams[purpose].has_value(); }))
        continue;
      const Node own = add_local(function, "stream", int_type);
      body.insert(body.begin(), declare(own, service(Service::GetStream, int_type, {number(purpose)})));
      body.push_back(service(Service::SetStream, nullptr, {number(purpose), own}));
    }
    return block(std::move(body));
  }

  // The end of every event.
  FunctionId write_settle(const Conditions& conditions) {
    Function function = story_.new_function("settle");
    std::vector<Node> body;
    if (has_processes())
      body.push_back(only_if(either(story_.in_own_event, truth(true), story_.schedule("is_stirred")),
                             {run_processes(function, conditions)}));
    if (story_.reach.has(Op::Stop))
      body.push_back(only_if(either(story_.holding, truth(false), story_.stopping), {node_of(Op::Stop, nullptr, 0)}));
    function.body = block(std::move(body));
    return story_.add_function(std::move(function));
  }

  void bind_members(const Conditions& conditions, FunctionId settle) {
    const Model& model = story_.model();
    std::set<FunctionId> events{model.init, model.external};
    for (const Port& input : model.inputs) events.insert(input.handler);
    const std::vector<FunctionId> running = model.running_functions();
    std::set<FunctionId> members(running.begin(), running.end());
    if (model.init) members.insert(model.init);
    for (const FunctionId id : members) {
      Function member = program_[id];
      const Node changes = conditions.after(member.body);
      binder_.bind(member);
      if (events.contains(id)) {
        member.body = block({node_of(Op::Defer, nullptr, 0, {block({changes, story_.call(settle)})}), member.body});
        lower_defers(member, member.body);
      }
      program_[id] = std::move(member);
    }
  }

  FunctionId write_output(FunctionId settle) {
    Function function = story_.new_function("own_event");
    std::vector<Node> body{binder_.release_outputs(function), story_.call(settle)};
    if (has_processes()) {
      const Node windows_may_end = has_windows() ? negated(story_.holding) : truth(false);
      body.insert(body.begin(), {story_.schedule("begin_own_event", {windows_may_end, truth(has_afters())}),
                                 assign(story_.in_own_event, truth(true))});
      body.push_back(assign(story_.in_own_event, truth(false)));
    }
    function.body = block(std::move(body));
    return story_.add_function(std::move(function));
  }

  FunctionId write_lifetime() {
    Function function = story_.new_function("ta", time_type);
    Node waited = literal(time_type, Value::of_int(time_inf));
    if (has_processes())
      waited = primitive(Primitive::SubtractTime, {story_.scheduler_field("next_end"), node_of(Op::Now, time_type, 0)});
    if (has_windows()) {
      waited = block({only_if(story_.scheduler_field("window_is_next"), {service(Service::Window, nullptr)}), waited},
                     time_type);
    }
    function.body = give_back({either(story_.holding, blank_of(time_type), std::move(waited))});
    return story_.add_function(std::move(function));
  }

  // It runs when nothing is scheduled, so every process that has not ended waits.
  FunctionId write_deadlock_check() {
    Function function = story_.new_function("warn_of_deadlock");
    const Node slot = add_local(function, "slot", int_type);
    std::vector<Node> checks;
    for (const ProcessPlan& plan : plans_) {
      for (const StepId id : plan.liveness.order) {
        const std::optional<Location>& where = plan.graph.steps[id].queues_at;
        if (!where) continue;
        const Node text = literal(string_type, Value::of_string(devs::deadlock_warning));
        checks.push_back(only_if(equals(story_.slot_field(slot, "step"), plan.graph.first_number + id),
                                 {node_of(Op::Warn, nullptr, 0, {text}, *where)}));
      }
    }
    if (checks.empty()) return {};
    function.body = for_living(slot, std::move(checks));
    return story_.add_function(std::move(function));
  }

  FunctionId write_reseed() {
    Function function = story_.new_function("reseed");
    const Node salt = add_local(function, "salt", int_type);
    function.parameter_count = 1;
    const Node slot = add_local(function, "slot", int_type);
    const auto mix = [&](const Node& place) {
      return assign(place, service(Service::NewStream, int_type, {place, salt}));
    };
    std::vector<Node> body, for_each_process;
    const std::vector<Field>& fields = story_.model().fields;
    for (std::uint32_t field = 0; field < fields.size(); ++field) {
      if (fields[field].name.starts_with("$chance_of_") || fields[field].name.starts_with("$choice_of_"))
        body.push_back(mix(node_of(Op::Field, int_type, field)));
    }
    if (body.empty()) return {};
    const Node step = story_.slot_field(slot, "step");
    for (const ProcessPlan& plan : plans_) {
      const Node is_its_own =
          either(compare(step, Comparison::Less, number(plan.graph.first_number)), truth(false),
                 compare(step, Comparison::Less, number(plan.graph.first_number + plan.graph.steps.size())));
      for (const std::optional<Cell>& stream : plan.streams) {
        if (stream) for_each_process.push_back(only_if(is_its_own, {mix(plan.place(*stream, slot))}));
      }
    }
    body.push_back(for_living(slot, std::move(for_each_process)));
    function.body = block(std::move(body));
    return story_.add_function(std::move(function));
  }

  Node for_living(const Node& slot, std::vector<Node> body) const {
    return node_of(Op::ForRange, nullptr, slot.index,
                   {number(0), length(story_.scheduler_field("slots")),
                    only_if(negated(equals(story_.slot_field(slot, "age"), 0)), std::move(body))});
  }

  Story story_;
  Program& program_;
  Binder binder_;
  std::vector<Test> tests_;
  std::vector<ProcessPlan> plans_;
};

}  // namespace

void lower_model(Program& program, ModelId model, Diagnostics& diagnostics) {
  EventWriter(program, model).write(diagnostics);
}

}  // namespace devsc::lowering
