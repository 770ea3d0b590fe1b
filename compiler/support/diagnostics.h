// Collects a compilation's errors and warnings, and shows them.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <exception>
#include <functional>
#include <set>

#include "compiler/support/diagnostics/general.h"
#include "compiler/support/sources.h"

namespace devsc {

// Compiling cannot go on. The reasons are in the Diagnostics.
struct CompileFailure : std::exception {};

// `1 index`, `2 indices`. The plural is the singular with an s, unless it is given.
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});

// UnknownName is known to users as unknown-name.
std::string tag_of(const DiagnosticKind& kind);

struct Diagnostic {
  struct Note {
    Location where;  // no file for advice
    std::string text;
  };

  const DiagnosticKind* kind;
  Location where;  // no file for an error about the compilation as a whole
  std::string message;
  std::vector<Note> notes = {};

  Diagnostic& help(std::string text) { return note({}, std::move(text)); }
  Diagnostic& note(Location at, std::string text) {
    notes.push_back({at, std::move(text)});
    return *this;
  }
};

class Diagnostics {
 public:
  explicit Diagnostics(Sources& sources) : sources_(sources) {}

  // A place gets each kind of diagnostic once, however many copies of a generic hold it.
  template <class... Arguments>
  Diagnostic& report(Location where, const DiagnosticKind& kind, const Arguments&... arguments) {
    return add(where, kind, fmt::make_format_args(arguments...));
  }

  template <class... Arguments>
  [[noreturn]] void fatal(Location where, const DiagnosticKind& kind, const Arguments&... arguments) {
    report(where, kind, arguments...);
    throw CompileFailure();
  }

  // One that was first reported elsewhere.
  Diagnostic& repeat(const Diagnostic& diagnostic);

  const std::deque<Diagnostic>& all() const { return all_; }
  Sources& sources() const { return sources_; }
  std::size_t error_count() const { return error_count_; }
  void stop_if_errors() const {
    if (error_count_ > 0) throw CompileFailure();
  }
  // Whether the errors are the command line's fault, and not the model's.
  bool blames_command_line() const;

  // All of them, in the order of the source.
  std::string render(bool colour) const;
  // What goes wrong inside the standard library is shown at the user's line that led there.
  Diagnostic as_shown(Diagnostic diagnostic) const;

  // Those for which this holds are dropped. It is set only once there is an error.
  std::function<bool(const Diagnostic&)> is_echo;

 private:
  Diagnostic& add(Location where, const DiagnosticKind& kind, fmt::format_args arguments) {
    return repeat({&kind, where, fmt::vformat(kind.message, arguments)});
  }
  std::string render(const Diagnostic& diagnostic, bool colour) const;
  bool comes_from(Location where, Origin origin) const { return where.file && sources_[where.file].origin == origin; }

  Sources& sources_;
  std::deque<Diagnostic> all_;
  std::set<std::pair<Location, const DiagnosticKind*>> seen_;
  Diagnostic repeated_{};
  std::size_t error_count_ = 0;
};

}  // namespace devsc
