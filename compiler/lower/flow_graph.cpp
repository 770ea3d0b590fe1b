#include "compiler/lower/flow_graph.h"

#include "compiler/lower/flow_builder.h"

namespace devsc::lowering {

Node turn_of(const Function& process) {
  Node turn = service(Service::Turn, nullptr);
  turn.where = process.where;
  turn.value = Value::of_string(process.name);
  return turn;
}

FlowGraph build_flow_graph(Story& story, FunctionId process, StepId first_number, std::vector<Test>& tests,
                           Diagnostics& diagnostics) {
  return FlowBuilder(story, process, first_number, tests, diagnostics).run();
}

}  // namespace devsc::lowering
