#include "compiler/lower/turns.h"

#include "runtime/kernel/streams.h"

namespace devsc::lowering {
namespace {

// A turn is a run of `if step == n { ... }`, in the order of Liveness, each of which returns or sets `step`. So most
// jumps fall through to their target, where LLVM sees through the test, and only a loop that does not wait goes round.
class TurnWriter {
 public:
  TurnWriter(Story& story, const ProcessPlan& plan, const Conditions& conditions)
      : story_(story), plan_(plan), graph_(plan.graph), conditions_(conditions), function_(graph_.code) {
    // The two parameters go in front, so every other local moves up.
    function_.locals.insert(function_.locals.begin(), {{"slot", int_type}, {"resumed_at", int_type}});
    function_.parameter_count = parameters;
    slot_ = local(function_, 0);
    step_ = add_local(function_, "step", int_type);
  }

  Function write() {
    std::vector<Node> body{make_current(story_, plan_, slot_), turn_of(function_), declare(step_, local(function_, 1))};
    for (const std::uint32_t index : graph_.spanning)
      body.push_back(declare(variable(index), blank_of(variable(index).type)));
    for (const Word purpose : {0, 1}) {
      if (const std::optional<Cell>& stream = plan_.streams[purpose])
        body.push_back(service(Service::SetStream, nullptr, {number(purpose), plan_.place(*stream, slot_)}));
    }
    if (plan_.units) body.push_back(assign(story_.units, plan_.place(*plan_.units, slot_)));
    std::vector<Node> steps;
    for (const StepId id : plan_.liveness.order) {
      written_.insert(id);
      steps.push_back(only_if(equals(step_, graph_.first_number + id), write_step(id)));
    }
    body.push_back(goes_round_ ? loop_while(truth(true), std::move(steps)) : block(std::move(steps)));
    function_.body = block(std::move(body));
    return std::move(function_);
  }

 private:
  static constexpr std::uint32_t parameters = 2;

  Node variable(std::uint32_t index) const { return local(function_, index + parameters); }

  static Node code_of(const Piece& piece) {
    Node code = piece.code;
    walk(code, [](Node& node) { node.index += info(node.op).index == IndexMeaning::Local ? parameters : 0; });
    return within(piece.inlined_call, std::move(code));
  }

  Node go_to(StepId id) {
    goes_round_ = goes_round_ || written_.contains(id);
    return assign(step_, number(graph_.first_number + id));
  }

  std::vector<Node> write_step(StepId id) {
    const Step& step = graph_.steps[id];
    std::vector<Node> code;
    if (step.resumes) take_back(id, code);
    code.push_back(conditions_.after(graph_, step));
    for (const Piece& statement : step.statements) code.push_back(code_of(statement));
    switch (step.exit) {
      case Step::Exit::Jump: code.push_back(go_to(step.next)); break;
      case Step::Exit::Branch:
        code.push_back(only_if(code_of(step.condition), {go_to(step.next)}, {go_to(step.other)}));
        break;
      case Step::Exit::Suspend: save(step.next, code); break;
      case Step::Exit::End: end(code); break;
    }
    std::erase_if(code, [](const Node& node) { return node.op == Op::Block && node.operands.empty(); });
    return code;
  }

  void take_back(StepId id, std::vector<Node>& code) const {
    for (const auto& [index, cell] : plan_.saved.at(id)) {
      code.push_back(assign(variable(index), plan_.place(cell, slot_)));
      // The frame must not keep a list shared, nor alive once the process has ended.
      // And a search would tell states apart by what is dead.
      if (is_managed(cell.type) || story_.program.is_explored)
        code.push_back(assign(plan_.place(cell, slot_), blank_of(cell.type)));
    }
  }

  void save(StepId resumption, std::vector<Node>& code) const {
    for (const auto& [index, cell] : plan_.saved.at(resumption))
      code.push_back(assign(plan_.place(cell, slot_), variable(index)));
    for (const Word purpose : {0, 1}) {
      if (const std::optional<Cell>& stream = plan_.streams[purpose])
        code.push_back(assign(plan_.place(*stream, slot_), service(Service::GetStream, int_type, {number(purpose)})));
    }
    if (plan_.units) code.push_back(assign(plan_.place(*plan_.units, slot_), story_.units));
    code.push_back(give_back());
  }

  void end(std::vector<Node>& code) const {
    if (plan_.units) {
      code.push_back(only_if(compare(story_.units, Comparison::Greater, number(0)),
                             {failure(devs::Fault::EndsHolding, function_.where, {story_.units})}));
    }
    code.insert(code.end(),
                {service(Service::Ends, nullptr), story_.schedule("finish"), conditions_.after_end(), give_back()});
  }

  Story& story_;
  const ProcessPlan& plan_;
  const FlowGraph& graph_;
  const Conditions& conditions_;
  Function function_;
  Node slot_, step_;
  std::set<StepId> written_;
  bool goes_round_ = false;
};

}  // namespace

Function write_starter(Story& story, const ProcessPlan& plan) {
  const Function& process = plan.graph.code;
  Function function = story.new_function("start_" + process.name, story.running.type);
  function.locals.assign(process.locals.begin(), process.locals.begin() + process.parameter_count);
  const Node origin = add_local(function, "origin", int_type);
  function.parameter_count = function.locals.size();
  const Node slot = add_local(function, "slot", int_type);
  const Node serial = story.add_state("count_of_" + process.name, number(0));

  std::vector<Node> body{declare(slot, story.schedule("add", {number(story.program.types->process_name(process.name)),
                                                              serial, number(plan.graph.first_number)}))};
  if (!plan.started_once) {
    body.push_back(loop_while(compare(length(plan.frames), Comparison::LessOrEqual, slot),
                              {push(plan.frames, blank_of(plan.frames.type->element))}));
  }
  for (const auto& [index, cell] : plan.saved.at(0)) {
    if (index < process.parameter_count) body.push_back(assign(plan.place(cell, slot), local(function, index)));
  }
  for (const Word purpose : {0, 1}) {
    const std::optional<Cell>& stream = plan.streams[purpose];
    if (!stream) continue;
    const Node family = story.add_state(
        (purpose == 0 ? "chance_of_" : "choice_of_") + process.name,
        service(Service::StreamFamily, int_type, {number(devs::name_digest(process.name.c_str())), number(purpose)}));
    body.push_back(assign(plan.place(*stream, slot), service(Service::NewStream, int_type, {family, serial})));
  }
  if (plan.units) body.push_back(assign(plan.place(*plan.units, slot), number(0)));
  if (plan.origin) body.push_back(assign(plan.place(*plan.origin, slot), origin));
  body.insert(body.end(), {update(serial, Primitive::AddInt, number(1)), give_back({story.task_in(slot)})});
  function.body = block(std::move(body));
  return function;
}

Function write_turn(Story& story, const ProcessPlan& plan, const Conditions& conditions) {
  return TurnWriter(story, plan, conditions).write();
}

}  // namespace devsc::lowering
