#include "compiler/monitor/monitors.h"

#include "compiler/ir/effects.h"

namespace devsc {
namespace {

class MonitorWriter {
 public:
  MonitorWriter(Program& program, Model& model, const Property& property)
      : program_(program), model_(model), property_(property) {}

  void write() {
    const bool is_reported = model_.id == program_.root && (!property_.trigger || property_.limit);
    std::vector<Node> looks{node(Op::Declare, nullptr, {call(property_.goal)}, 0)};
    if (property_.trigger) looks.push_back(node(Op::Declare, nullptr, {call(property_.trigger)}, 1));
    if (is_reported) {
      Node verdict = property_.trigger ? watch_deadline(looks) : watch_goal(looks);
      model_.reports.push_back({property_.name, bool_type, add_function({}, std::move(verdict))});
    }
    model_.invariants.push_back(add_function(std::move(looks), truth(true)));
  }

 private:
  Node node(Op op, Type type, std::vector<Node> operands = {}, std::uint32_t index = 0) const {
    return {op, type, property_.where, index, std::move(operands)};
  }
  Node truth(bool value) const { return {Op::Literal, bool_type, property_.where, 0, {}, {}, Value::of_bool(value)}; }
  Node call(FunctionId function) const { return node(Op::Call, program_[function].result, {}, function.index()); }
  Node goal() const { return node(Op::Local, bool_type, {}, 0); }
  Node trigger() const { return node(Op::Local, bool_type, {}, 1); }
  Node assign(Node place, Node value) const { return node(Op::Assign, nullptr, {std::move(place), std::move(value)}); }
  Node either(Node condition, Node yes, Node no) const {
    const Type type = yes.type;
    return node(Op::If, type, {std::move(condition), std::move(yes), std::move(no)});
  }
  Node only_if(Node condition, std::vector<Node> then, std::vector<Node> otherwise = {}) const {
    return either(std::move(condition), node(Op::Block, nullptr, std::move(then)),
                  node(Op::Block, nullptr, std::move(otherwise)));
  }

  FunctionId add_function(std::vector<Node> statements, Node result) {
    Function function{.name = "property", .where = property_.where, .owner = model_.id, .result = result.type};
    if (!statements.empty()) function.locals = {{"goal", bool_type}, {"trigger", bool_type}};
    statements.push_back(node(Op::Return, nullptr, {std::move(result)}));
    function.body = node(Op::Block, nullptr, std::move(statements));
    program_.functions.push_back(std::move(function));
    return FunctionId(program_.functions.size() - 1);
  }

  Node add_state(const std::string& name, Type type) {
    model_.fields.push_back({.name = "$" + property_.name + "_" + name,
                             .type = type,
                             .where = property_.where,
                             .initialiser = add_function({}, node(Op::Zero, type))});
    ++model_.monitor_fields;
    return node(Op::Field, type, {}, model_.fields.size() - 1);
  }

  // Both add to what is done after each step, and return the report's value.
  Node watch_goal(std::vector<Node>& looks) {
    Node reached = add_state("reached", bool_type);
    looks.push_back(only_if(goal(), {assign(reached, truth(true))}));
    return reached;
  }

  // Of all the triggers that wait for the goal, the oldest has the first deadline.
  Node watch_deadline(std::vector<Node>& looks) {
    const Node waiting = add_state("waiting", bool_type);
    const Node since = add_state("since", time_type);
    const Node late = add_state("late", bool_type);
    const Node now = node(Op::Now, time_type);
    const auto has_waited = [&](Comparison comparison) {
      Node waited = node(Op::Primitive, time_type, {now, since}, static_cast<std::uint32_t>(Primitive::SubtractTime));
      return node(Op::Compare, bool_type, {std::move(waited), call(property_.limit)},
                  static_cast<std::uint32_t>(comparison));
    };
    looks.push_back(only_if(waiting, {only_if(has_waited(Comparison::Greater), {assign(late, truth(true))})},
                            {only_if(trigger(), {assign(waiting, truth(true)), assign(since, now)})}));
    looks.push_back(only_if(goal(), {assign(waiting, truth(false))}));
    const Node is_over = node(Op::Service, bool_type, {}, static_cast<std::uint32_t>(Service::RunIsOver));
    return either(late, truth(false),
                  either(waiting, either(is_over, truth(false), has_waited(Comparison::Less)), truth(true)));
  }

  Program& program_;
  Model& model_;
  const Property& property_;
};

}  // namespace

void add_monitors(Program& program) {
  const std::size_t functions = program.functions.size();
  for (Model& model : program.models) {
    for (const Property& property : std::exchange(model.properties, {}))
      MonitorWriter(program, model, property).write();
  }
  if (program.functions.size() > functions) infer_effects(program);
}

}  // namespace devsc
