// How verdicts name times, messages and causes.
#pragma once

#include "compiler/explore/machine/step.h"

namespace devsc::explore {

// `2.5s`
std::string time_text(const Network& network, Time time);
std::string value_text(const Network& network, Type type, const Value& value);
// `lane[1](7)`, or just the port of a signal.
std::string message_text(const Network& network, InstanceId instance, bool output, const PortValue& message);
// The position, the cause and the source line, as far as it has them; ends in a line break.
std::string halt_text(const Network& network, const Halt& halt);

// Real time gives one answer and whole ticks another. `finding` is what only real time allows.
HaltPtr needs_part_of_a_tick(const Network& network, const std::string& finding);

}  // namespace devsc::explore
