#include "compiler/support/diagnostics.h"

#include <algorithm>
#include <cctype>

#include "compiler/support/limits.h"

namespace devsc {

std::string tag_of(const DiagnosticKind& kind) {
  std::string text;
  for (const char* at = kind.name; *at != 0; ++at) {
    if (std::isupper(*at) != 0 && !text.empty()) text += '-';
    text += static_cast<char>(std::tolower(*at));
  }
  return text;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular) : fmt::format("{} {}", count, plural);
}

Diagnostic& Diagnostics::repeat(const Diagnostic& diagnostic) {
  if ((is_echo && is_echo(diagnostic)) || !seen_.emplace(diagnostic.where, diagnostic.kind).second)
    return repeated_ = {};
  if (diagnostic.kind->severity != Severity::Warning && ++error_count_ > limits::errors_shown) throw CompileFailure();
  return all_.emplace_back(diagnostic);
}

bool Diagnostics::blames_command_line() const {
  return std::ranges::all_of(all_, [&](const Diagnostic& diagnostic) {
    return diagnostic.kind->severity != Severity::Error || comes_from(diagnostic.where, Origin::CommandLine);
  });
}

std::string Diagnostics::render(bool colour) const {
  std::vector<Diagnostic> sorted(all_.begin(), all_.end());
  std::ranges::stable_sort(sorted, {}, &Diagnostic::where);
  std::string text;
  // The library may find one mistake of the user's in several places. The first line has the place and the message.
  std::set<std::string> shown;
  for (Diagnostic& diagnostic : sorted) {
    const std::string lines = render(as_shown(std::move(diagnostic)), colour);
    if (shown.insert(lines.substr(0, lines.find('\n'))).second) text += lines;
  }
  if (error_count_ > limits::errors_shown) text += fmt::format("stopped after {} errors\n", limits::errors_shown);
  return text;
}

Diagnostic Diagnostics::as_shown(Diagnostic diagnostic) const {
  const auto users = std::ranges::find_if(diagnostic.notes, [&](const Diagnostic::Note& note) {
    return note.where.file && !comes_from(note.where, Origin::StandardLibrary);
  });
  if (comes_from(diagnostic.where, Origin::StandardLibrary) && users != diagnostic.notes.end()) {
    std::swap(diagnostic.where, users->where);
    users->text = "the standard library finds it here";
  }
  return diagnostic;
}

std::string Diagnostics::render(const Diagnostic& diagnostic, bool colour) const {
  const auto line = [&](Location where, const char* label, const char* tint, const std::string& message) {
    const std::string position = where.file ? sources_.position(where) + ": " : "";
    return (colour ? fmt::format("\033[1m{}\033[{}m{}:\033[0m {}\n", position, tint, label, message)
                   : fmt::format("{}{}: {}\n", position, label, message)) +
           (where.length > 0 ? sources_.excerpt(where, colour) : "");
  };
  const bool warning = diagnostic.kind->severity == Severity::Warning;
  std::string text = line(diagnostic.where, warning ? "warning" : "error", warning ? "35" : "31",
                          fmt::format("{} [{}]", diagnostic.message, tag_of(*diagnostic.kind)));
  for (const Diagnostic::Note& note : diagnostic.notes) {
    text += line(note.where, note.where.file ? "note" : "      = help", "36", note.text);
  }
  return text;
}

}  // namespace devsc
