#include "compiler/eval/evaluator.h"

namespace devsc {
namespace {

[[noreturn]] void unavailable(const std::string& what) {
  throw std::logic_error("code asked for " + what + " where the checker should have refused it");
}

}  // namespace

std::string ModelError::describe(const Network& network, Time now) const {
  const Sources& sources = *network.program->sources;
  std::string text;
  devs::format_failure(devs::sink_into(text),
                       {sources.position(where).c_str(), what(),
                        network.path(instance ? instance : root_instance).c_str(), now, sources.excerpt(where).c_str()},
                       network.program->decimals);
  return text;
}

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
Value World::report(InstanceId, std::uint32_t) { unavailable("a report"); }
Value World::load(const Node&) { unavailable("load"); }
const Value* World::root_argument(std::uint32_t) { return nullptr; }
void World::build(InstanceId, const Node&, std::span<Value>) { unavailable("structure"); }

const Value& World::constant(const Program& program, std::uint32_t index, const Node&) {
  return program.constants[index].value;
}

const Value& World::struct_zero(const Program& program, Type type, const Node&) {
  return program.structs[program.struct_index.at(type)].zero;
}

}  // namespace devsc
