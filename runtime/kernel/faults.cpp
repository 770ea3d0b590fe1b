#include "runtime/kernel/faults.h"

#include <cstdio>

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
      const auto* text = reinterpret_cast<const char*>(operand);
      format_plain(sink, text, __builtin_strlen(text));
    } else {
      put_number(sink, *at == 'i' ? Kind::Int : *at == 'r' ? Kind::Real : Kind::Time, operand, decimals);
    }
    operand = second;
  }
}

void format_plain(TextSink sink, const char* text, std::size_t length) {
  std::size_t written = 0;
  for (std::size_t at = 0; at < length; ++at) {
    // In UTF-8 the controls from 0x80 to 0x9f come after a byte 0xc2.
    const bool wide = text[at] == '\xc2' && at + 1 < length && (text[at + 1] & 0xe0) == 0x80;
    const auto code = static_cast<unsigned char>(text[wide ? at + 1 : at]);
    if (!wide && code != 0x7f && (code >= ' ' || code == '\t' || code == '\n')) continue;
    sink.write(sink.context, text + written, at - written);
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04x", code);
    sink.put(escape);
    at += wide ? 1 : 0;
    written = at + 1;
  }
  sink.write(sink.context, text + written, length - written);
}

void format_print_prefix(TextSink sink, const char* path, Time time, Int decimals) {
  put_number(sink, Kind::Time, time, decimals);
  sink.put(" ");
  sink.put(path);
  sink.put(":");
}

}  // namespace devs
