// Words a Trace through the kernel's own formatter.
#include <deque>

#include "compiler/eval/world.h"

namespace devsc {
namespace {

class WordedTrace {
 public:
  WordedTrace(const Trace& trace, const Network& network) : program_(*network.program) {
    incident.add_call(place(trace.where));
    for (const Location caller : trace.callers) {
      if (incident.wants_caller()) incident.add_call(place(caller));
    }
    incident.path = keep(network.path(trace.instance ? trace.instance : root_instance));
    for (InstanceId id = trace.instance; id && id != root_instance && incident.made_name == nullptr;
         id = network[id].parent) {
      const Component& declared = network.declaration_of(id);
      if (program_.in_library(declared.where)) continue;
      incident.made = place(declared.where);
      incident.made_name = declared.name.c_str();
    }
    if (trace.process.empty()) return;
    incident.process = trace.process.c_str();
    incident.started = place(trace.started);
  }

  devs::Incident incident;

 private:
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }
  devs::Place place(Location where) {
    if (!where.file) where = program_[program_.root].where;
    return {keep(program_.sources->position(where)), keep(program_.sources->excerpt(where)), program_.origin(where)};
  }

  const Program& program_;
  std::deque<std::string> texts_;
};

}  // namespace

std::string Trace::describe(const Network& network, const char* severity, const std::string& cause, Time now) const {
  WordedTrace worded(*this, network);
  worded.incident.time = now;
  std::string text;
  devs::format_incident(devs::sink_into(text), worded.incident, severity, cause.c_str(), network.program->decimals);
  return text;
}

std::vector<Location> Trace::shown_places(const Program& program) const {
  std::vector<Location> shown{where};
  for (const Location caller : callers) {
    if (!program.in_library(shown.back()) || shown.size() == devs::Incident::most_calls) break;
    if (program.origin(shown.back()) == devs::Place::Origin::BuiltIn) shown.pop_back();
    shown.push_back(caller);
  }
  return shown;
}

std::string Trace::identity(const Network& network) const {
  std::string text;
  devs::format_identity(devs::sink_into(text), WordedTrace(*this, network).incident);
  return text;
}

}  // namespace devsc
