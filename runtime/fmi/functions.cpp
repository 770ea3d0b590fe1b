// The functions that FMI 3.0 asks of a unit, in the plain C types that its own stand for.
#include <deque>
#include <utility>

#include "runtime/fmi/unit.h"

extern "C" const devs::CompiledModel devs_model;

namespace devs::fmi {
namespace {

enum class Outcome : int { Ok = 0, Error = 3 };
using Logger = void (*)(void* environment, Outcome outcome, const char* category, const char* message);
using Reference = std::uint32_t;
using Size = std::size_t;

struct Log {
  void operator()(Outcome outcome, std::string message) const {
    if (message.ends_with('\n')) message.pop_back();
    if (logger != nullptr)
      logger(environment, outcome, outcome == Outcome::Ok ? "logEvents" : "logStatusError", message.c_str());
  }

  Logger logger;
  void* environment;
};

struct Instance {
  Instance(Log given, bool may_return_early)
      : log(given), unit(devs_model, may_return_early, [given](const char* line) { given(Outcome::Ok, line); }) {}

  Log log;
  Unit unit;
  std::deque<std::string> texts;  // that the last call gave out
};

template <class Work>
Outcome attempt(Instance* instance, const Work& work) {
  if (instance == nullptr) return Outcome::Error;
  try {
    work(instance->unit);
    return Outcome::Ok;
  } catch (const std::exception& error) {
    instance->log(Outcome::Error, error.what());
    return Outcome::Error;
  }
}

template <class Work>
Outcome for_each_variable(Instance* instance, Form form, Span<Reference> references, Size value_count,
                          const Work& work) {
  return attempt(instance, [&](Unit& unit) {
    if (value_count != references.size) throw std::runtime_error("each variable has one value");
    for (Size at = 0; at < references.size; ++at) work(unit, unit.variable(references[at], form), references[at], at);
  });
}

template <class Value>
Outcome get(Instance* instance, Form form, Span<Reference> references, Value* values, Size count) {
  if (instance != nullptr && form == Form::String) instance->texts.clear();
  return for_each_variable(
      instance, form, references, count, [&](Unit& unit, const Variable& variable, Reference reference, Size at) {
        const std::vector<Word>& value = unit.get(reference);
        if constexpr (std::is_pointer_v<Value>) {
          values[at] = instance->texts.emplace_back(text_of(variable, value, unit.decimals())).c_str();
        } else if constexpr (std::is_floating_point_v<Value>) {
          values[at] = number_of(variable, value[0], unit.decimals());
        } else {
          values[at] = static_cast<Value>(value[0]);
        }
      });
}

template <class Value>
Outcome set(Instance* instance, Form form, Span<Reference> references, const Value* values, Size count) {
  return for_each_variable(instance, form, references, count,
                           [&](Unit& unit, const Variable& variable, Reference reference, Size at) {
                             if constexpr (std::is_pointer_v<Value>) {
                               unit.set(reference, unit.from_text(variable, values[at] == nullptr ? "" : values[at]));
                             } else if constexpr (std::is_floating_point_v<Value>) {
                               unit.set(reference, unit.from_number(variable, values[at]));
                             } else {
                               unit.set(reference, {static_cast<Word>(values[at])});
                             }
                           });
}

Outcome refuse(Instance* instance, const std::string& function) {
  return attempt(instance, [&](Unit&) { throw std::runtime_error("this unit has no use for " + function); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): the standard names them
extern "C" {

const char* fmi3GetVersion() { return "3.0"; }
Outcome fmi3SetDebugLogging(Instance*, bool, Size, const char* const*) { return Outcome::Ok; }

Instance* fmi3InstantiateCoSimulation(const char* /*name*/, const char* token, const char* /*resources*/,
                                      bool /*visible*/, bool /*logging*/, bool uses_event_mode, bool may_return_early,
                                      const Reference*, Size, void* environment, Logger logger, void (*)()) {
  const Log log{logger, environment};
  try {
    if (token == nullptr || token != token_of(devs_model.info))
      throw std::runtime_error("the instantiation token is that of another unit");
    if (uses_event_mode) throw std::runtime_error("this unit has no event mode");
    return new Instance(log, may_return_early);
  } catch (const std::exception& error) {
    log(Outcome::Error, error.what());
    return nullptr;
  }
}

Instance* fmi3InstantiateModelExchange() { return nullptr; }
Instance* fmi3InstantiateScheduledExecution() { return nullptr; }
void fmi3FreeInstance(Instance* instance) { delete instance; }

Outcome fmi3EnterInitializationMode(Instance* instance, bool, double /*tolerance*/, double start_time, bool, double) {
  return attempt(instance, [&](Unit& unit) { unit.begin(start_time); });
}

Outcome fmi3ExitInitializationMode(Instance* instance) { return attempt(instance, std::mem_fn(&Unit::initialise)); }
Outcome fmi3Terminate(Instance*) { return Outcome::Ok; }
Outcome fmi3Reset(Instance* instance) { return attempt(instance, std::mem_fn(&Unit::reset)); }

Outcome fmi3DoStep(Instance* instance, double from, double length, bool /*keeps_no_earlier_state*/,
                   bool* needs_event_mode, bool* terminates, bool* returns_early, double* reached) {
  return attempt(instance, [&](Unit& unit) {
    const Unit::Step step = unit.step(from, length);
    *needs_event_mode = false;
    *terminates = step.has_stopped;
    *returns_early = step.returns_early;
    *reached = step.time;
  });
}

Outcome fmi3GetFMUState(Instance* instance, Unit::State** state) {
  return attempt(instance, [&](Unit& unit) {
    Unit::State copy = unit.copy(unit.state);
    if (*state == nullptr) *state = new Unit::State();
    **state = std::move(copy);
  });
}

Outcome fmi3SetFMUState(Instance* instance, const Unit::State* state) {
  return attempt(instance, [&](Unit& unit) {
    if (state == nullptr) throw std::runtime_error("the state is NULL");
    unit.state = unit.copy(*state);
  });
}

Outcome fmi3FreeFMUState(Instance*, Unit::State** state) {
  if (state != nullptr) delete std::exchange(*state, nullptr);
  return Outcome::Ok;
}

#define DEVS_FMI_TYPE(name, Value)                                                                                     \
  Outcome fmi3Get##name(Instance* instance, const Reference* references, Size count, Value* values, Size size) {       \
    return get(instance, Form::name, {references, count}, values, size);                                               \
  }                                                                                                                    \
  Outcome fmi3Set##name(Instance* instance, const Reference* references, Size count, Value const* values, Size size) { \
    return set(instance, Form::name, {references, count}, values, size);                                               \
  }
DEVS_FMI_TYPE(Boolean, bool)
DEVS_FMI_TYPE(Int64, std::int64_t)
DEVS_FMI_TYPE(UInt64, std::uint64_t)
DEVS_FMI_TYPE(Float64, double)
DEVS_FMI_TYPE(String, const char*)

// An importer may ask for no variables of a type that the unit lacks.
#define DEVS_FMI_NO_TYPE(name)                                              \
  Outcome fmi3Get##name(Instance* instance, const Reference*, Size count) { \
    return count == 0 ? Outcome::Ok : refuse(instance, "fmi3Get" #name);    \
  }                                                                         \
  Outcome fmi3Set##name(Instance* instance, const Reference*, Size count) { \
    return count == 0 ? Outcome::Ok : refuse(instance, "fmi3Set" #name);    \
  }
// The standard has every unit export these, whatever its description says that it can do.
#define DEVS_FMI_UNUSED(name) \
  Outcome fmi3##name(Instance* instance) { return refuse(instance, "fmi3" #name); }
// clang-format off
DEVS_FMI_NO_TYPE(Float32) DEVS_FMI_NO_TYPE(Int8) DEVS_FMI_NO_TYPE(UInt8) DEVS_FMI_NO_TYPE(Int16) DEVS_FMI_NO_TYPE(UInt16)
DEVS_FMI_NO_TYPE(Int32) DEVS_FMI_NO_TYPE(UInt32) DEVS_FMI_NO_TYPE(Binary) DEVS_FMI_NO_TYPE(Clock)
DEVS_FMI_UNUSED(EnterEventMode) DEVS_FMI_UNUSED(GetNumberOfVariableDependencies) DEVS_FMI_UNUSED(GetVariableDependencies)
DEVS_FMI_UNUSED(SerializedFMUStateSize) DEVS_FMI_UNUSED(SerializeFMUState) DEVS_FMI_UNUSED(DeserializeFMUState)
DEVS_FMI_UNUSED(GetDirectionalDerivative) DEVS_FMI_UNUSED(GetAdjointDerivative) DEVS_FMI_UNUSED(EnterConfigurationMode)
DEVS_FMI_UNUSED(ExitConfigurationMode) DEVS_FMI_UNUSED(GetIntervalDecimal) DEVS_FMI_UNUSED(GetIntervalFraction)
DEVS_FMI_UNUSED(GetShiftDecimal) DEVS_FMI_UNUSED(GetShiftFraction) DEVS_FMI_UNUSED(SetIntervalDecimal)
DEVS_FMI_UNUSED(SetIntervalFraction) DEVS_FMI_UNUSED(SetShiftDecimal) DEVS_FMI_UNUSED(SetShiftFraction)
DEVS_FMI_UNUSED(EvaluateDiscreteStates) DEVS_FMI_UNUSED(UpdateDiscreteStates) DEVS_FMI_UNUSED(EnterContinuousTimeMode)
DEVS_FMI_UNUSED(CompletedIntegratorStep) DEVS_FMI_UNUSED(SetTime) DEVS_FMI_UNUSED(SetContinuousStates)
DEVS_FMI_UNUSED(GetContinuousStateDerivatives) DEVS_FMI_UNUSED(GetEventIndicators) DEVS_FMI_UNUSED(GetContinuousStates)
DEVS_FMI_UNUSED(GetNominalsOfContinuousStates) DEVS_FMI_UNUSED(GetNumberOfEventIndicators)
DEVS_FMI_UNUSED(GetNumberOfContinuousStates) DEVS_FMI_UNUSED(EnterStepMode) DEVS_FMI_UNUSED(GetOutputDerivatives)
DEVS_FMI_UNUSED(ActivateModelPartition)
// clang-format on
}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace devs::fmi
