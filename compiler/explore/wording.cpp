#include "compiler/explore/wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

constexpr Int most_parts_shown = 2'000;

// Counts the value's parts off `room`, and gives up when there is none left.
bool fits(Type type, const Value& value, Int& room) {
  room -= type == string_type ? static_cast<Int>(value.text().size()) : 1;
  if (is(type, Kind::Map)) {
    return std::ranges::all_of(value.entries(), [&](const auto& entry) {
      return fits(type->key, entry.first, room) && fits(type->element, entry.second, room);
    });
  }
  for (std::size_t at = 0; (is(type, Kind::List) || is(type, Kind::Struct)) && at < value.items().size(); ++at) {
    if (!fits(is(type, Kind::List) ? type->element : type->fields[at].type, value.items()[at], room)) return false;
  }
  return room >= 0;
}

}  // namespace

std::string time_text(const Network& network, Time time) { return value_text(network, time_type, Value::of_int(time)); }

std::string value_text(const Network& network, Type type, const Value& value) {
  if (Int room = most_parts_shown; !fits(type, value, room)) return "(too long to show)";
  return to_text(type, value, type == string_type ? devs::Style::Json : devs::Style::Str, network.program->decimals);
}

std::string message_text(const Network& network, InstanceId instance, bool output, const PortValue& message) {
  const Endpoint port{instance, output, message.port, message.index};
  const Type type = network.port(port).type;
  return network.port_name(port) + (type != nullptr ? "(" + value_text(network, type, message.value) + ")" : "");
}

std::string halt_text(const Network& network, const Halt& halt) {
  if (!halt.where.file) return halt.cause + "\n";
  const Sources& sources = *network.program->sources;
  std::string text =
      fmt::format("{}: {}{}{}\n{}", sources.position(halt.where), halt.kind == Halt::Error ? "error: " : "", halt.cause,
                  halt.instance ? " (in " + network.path(halt.instance) + ")" : "", sources.excerpt(halt.where));
  for (const Location caller : halt.callers) {
    text += fmt::format("{}: note: called from here\n{}", sources.position(caller), sources.excerpt(caller));
  }
  return text;
}

HaltPtr needs_part_of_a_tick(const Network& network, const std::string& finding) {
  return std::make_shared<Halt>(
      Halt{Halt::Undecided,
           fmt::format("{} only if a step comes between two ticks of {}; write a finer `resolution`", finding,
                       time_text(network, 1)),
           network.model_of(root_instance).where});
}

}  // namespace devsc::explore
