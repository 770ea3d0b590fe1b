#include "compiler/lower/story.h"

namespace devsc::lowering {

void Reach::add(const Reach& other) {
  operations.insert(other.operations.begin(), other.operations.end());
  fields_read.insert(other.fields_read.begin(), other.fields_read.end());
  fields_written.insert(other.fields_written.begin(), other.fields_written.end());
  takes_chance = takes_chance || other.takes_chance;
  takes_choice = takes_choice || other.takes_choice;
}

Story::Story(Program& whole, ModelId lowered) : program(whole), id(lowered) {
  for (const std::vector<FunctionId>& functions :
       {model().making_functions(), model().running_functions(), model().processes}) {
    for (const FunctionId function : functions) reach.add(reach_of(function));
  }
  const auto first_field = static_cast<std::uint32_t>(model().fields.size());
  running = add_state("running", blank_of(program.types->task()));
  origin = add_state("origin", number(0));
  holding = add_state("holding", truth(false));
  stopping = add_state("stopping", truth(false));
  model().lowered = {first_field, running.index, origin.index, holding.index};
  if (model().processes.empty()) return;
  scheduler =
      add_state("scheduler", node_of(Op::Zero, program[program.scheduler.at("Scheduler.add")].locals[0].type, 0));
  units = add_state("units", number(0));
  in_own_event = add_state("in_own_event", truth(false));
}

void Story::note(const Node& code, Reach& found, std::vector<FunctionId>& callees) const {
  walk(code, [&](const Node& node) {
    const PrimitiveInfo::Source source = node.op == Op::Primitive ? info(node.primitive()).source : PrimitiveInfo::Pure;
    found.operations.insert(node.op);
    found.takes_chance = found.takes_chance || source == PrimitiveInfo::Chance || node.op == Op::Discrete;
    found.takes_choice =
        found.takes_choice || source == PrimitiveInfo::Choice || node.op == Op::ChooseFrom || node.op == Op::Between;
    if (node.op == Op::Call) callees.push_back(node.callee());
    if (node.op == Op::Field) found.fields_read.insert(node.index);
    if (program.changes_place(node) && root_of(node[0]).op == Op::Field)
      found.fields_written.insert(root_of(node[0]).index);
  });
}

const Reach& Story::reach_of(FunctionId function) {
  const auto [entry, fresh] = reaches_.try_emplace(function);
  std::set<FunctionId> seen;
  for (std::vector<FunctionId> open{function}; fresh && !open.empty();) {
    const FunctionId next = open.back();
    open.pop_back();
    if (seen.insert(next).second) note(program[next].body, entry->second, open);
  }
  return entry->second;
}

Reach Story::reach_of(const Node& code) {
  Reach found;
  std::vector<FunctionId> callees;
  note(code, found, callees);
  for (const FunctionId callee : callees) found.add(reach_of(callee));
  return found;
}

// No name in a source file has a `$`.
Node Story::add_state(const std::string& name, Node initial) {
  const Type type = initial.type;
  Function initialiser = new_function(name, type);
  initialiser.body = give_back({std::move(initial)});
  const FunctionId made = add_function(std::move(initialiser));
  model().fields.push_back({.name = "$" + name, .type = type, .where = model().where, .initialiser = made});
  return node_of(Op::Field, type, model().fields.size() - 1);
}

Function Story::new_function(const std::string& name, Type result) const {
  return {.name = "$" + name, .where = model().where, .owner = id, .result = result};
}

FunctionId Story::add_function(Function function) const {
  program.functions.push_back(std::move(function));
  return FunctionId(program.functions.size() - 1);
}

Node Story::call(FunctionId function, std::vector<Node> arguments, Location where) const {
  return node_of(Op::Call, program[function].result, function.index(), std::move(arguments), where);
}

Node Story::schedule(const std::string& method, std::vector<Node> arguments) const {
  arguments.insert(arguments.begin(), scheduler);
  return call(program.scheduler.at("Scheduler." + method), std::move(arguments));
}

Node Story::slot_field(Node slot, std::string_view name) const {
  return member_named(element(scheduler_field("slots"), std::move(slot)), name);
}

Node Story::task_in(const Node& slot) const {
  return node_of(Op::MakeStruct, running.type, 0, {slot_field(slot, "age"), slot_field(slot, "place")});
}

}  // namespace devsc::lowering
