#include "compiler/eval/world.h"

#include "compiler/ir/wire.h"
#include "runtime/kernel/process_streams.h"

namespace devsc {
namespace {

[[noreturn]] void unavailable(const std::string& what) {
  throw std::logic_error("code asked for " + what + " where the checker should have refused it");
}

}  // namespace

Value* World::state(InstanceId) { unavailable("state"); }
Time World::now(const Node&) { unavailable("now"); }
Time World::elapsed(InstanceId, const Node&) { unavailable("elapsed"); }
Time World::remaining(InstanceId, const Node&) { unavailable("remaining"); }
Value World::bag(const Endpoint&) { unavailable("a bag"); }
void World::emit(const Endpoint&, Value) { unavailable("emit"); }  // NOLINT(performance-unnecessary-value-param)
void World::keep() { unavailable("keep"); }
void World::stop() { unavailable("stop"); }
Word World::chance_bits(InstanceId, const Node&) { unavailable("chance"); }
Int World::choose(InstanceId, Int, Int, const Node&) { unavailable("choose"); }
Time World::between(InstanceId, Time, Time, const Node&) { unavailable("between"); }
void World::print(InstanceId, const std::string&) {}
void World::warn(const Trace&, const std::string&) {}
void World::add_process(Trace&) {}
devs::Streams& World::streams(InstanceId) { unavailable("streams"); }
void World::put_off_c(Location) {}
void World::prepare_defaults(Type, const Node&) {}
void World::leave_argument_to_run(InstanceId, const Node&, std::size_t) { unavailable("structure"); }
Value World::report(InstanceId, std::uint32_t) { unavailable("a report"); }
Value World::load(const Node&) { unavailable("load"); }
const Value* World::root_argument(std::uint32_t) { return nullptr; }
void World::build(InstanceId, const Node&, std::span<Value>) { unavailable("structure"); }

const Value& World::constant(const Program& program, std::uint32_t index, const Node&) {
  return program.constants[index].value;
}

Value World::struct_zero(const Program& program, Type type, const Node&) { return program.zero(type); }

Value World::act_on_tasks(InstanceId, const Node& node, std::span<Value>) {
  if (node.op == Op::Start) unavailable("start");
  return node.op == Op::Done ? Value::of_bool(true) : blank(node.type);
}

Value World::serve(InstanceId instance, const Node& node, std::span<Value> operands) {
  namespace process = devs::process_streams;
  const auto word = [&](std::size_t operand) { return operands[operand].as_word(); };
  switch (node.service()) {
    case Service::Turn:
    case Service::Waits:
    case Service::Ends:
    case Service::Holding:
    case Service::Window:
    case Service::RunIsOver: break;
    case Service::StreamFamily:
      return Value::of_word(int_type, process::family(streams(instance).key, word(0), word(1)));
    case Service::NewStream: return Value::of_word(int_type, process::first_state(word(0), word(1)));
    case Service::GetStream: return Value::of_word(int_type, process::state(streams(instance), word(0)));
    case Service::SetStream: process::state(streams(instance), word(0)) = word(1); break;
  }
  return {};
}

Word draw_bits(const Model& model, devs::Streams& streams) {
  return model.process_form ? devs::process_streams::next_bits(streams.draws) : streams.chance_bits();
}

Int choose_from(const Model& model, devs::Streams& streams, Int lo, Int hi) {
  return model.process_form ? devs::process_streams::choose_between(streams, lo, hi)
                            : devs::choose_between(streams, lo, hi);
}

}  // namespace devsc
