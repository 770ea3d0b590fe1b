#include "runtime/kernel/faults.h"

namespace devs {
namespace {

constexpr const char* messages[] = {
#define DEVS_FAULT_MESSAGE(name, message) (message),
    DEVS_FAULTS(DEVS_FAULT_MESSAGE)
#undef DEVS_FAULT_MESSAGE
};

void put_number(TextSink sink, Kind kind, Word word, Int decimals) {
  TypeInfo type;
  type.kind = kind;
  format_value(sink, &type, &word, Style::Str, decimals);
}

}  // namespace

void format_fault(TextSink sink, Fault fault, Word first, Word second, Int decimals) {
  Word operand = first;
  for (const char* at = messages[static_cast<std::size_t>(fault)]; *at != 0; ++at) {
    if (*at != '%') {
      sink.write(sink.context, at, 1);
      continue;
    }
    if (*++at == 's') {
      sink.put(reinterpret_cast<const char*>(operand));
    } else {
      put_number(sink, *at == 'i' ? Kind::Int : *at == 'r' ? Kind::Real : Kind::Time, operand, decimals);
    }
    operand = second;
  }
}

void format_failure(TextSink sink, const Failure& failure, Int decimals) {
  sink.put(failure.position);
  sink.put(": error: ");
  sink.put(failure.cause);
  sink.put(" (in ");
  sink.put(failure.path);
  sink.put(" at ");
  put_number(sink, Kind::Time, failure.time, decimals);
  sink.put(")\n");
  sink.put(failure.excerpt);
}

void format_print_prefix(TextSink sink, const char* path, Time time, Int decimals) {
  put_number(sink, Kind::Time, time, decimals);
  sink.put(" ");
  sink.put(path);
  sink.put(":");
}

}  // namespace devs
