// The kinds of error and warning that compiling can give. Their tables are in diagnostics/, one for each area.
#pragma once

namespace devsc {

enum class Severity { Error, Warning, Usage };  // `Usage` is an error of the command line

struct DiagnosticKind {
  const char* name;
  Severity severity;
  const char* message;
};

}  // namespace devsc

// A row of a table, known as `Diag::name`. A message ends with its name in brackets, and tests/diagnostics must
// trigger each.
#define DEVSC_DIAGNOSTIC(name, severity, message)                           \
  namespace devsc::Diag {                                                   \
  /* NOLINTNEXTLINE(readability-identifier-naming) */                       \
  inline constexpr DiagnosticKind name{#name, Severity::severity, message}; \
  }
