// Where an error or a warning came about, and how every engine words that.
#pragma once

#include "runtime/kernel/model.h"
#include "runtime/kernel/text.h"

namespace devs {

struct Place {
  enum class Origin : std::uint8_t {
    User,
    Library,
    BuiltIn,  // library code that stands for a part of the language, and is not shown
  };

  const char* position = nullptr;  // FILE:LINE:COLUMN
  const char* excerpt = nullptr;   // shows that line
  Origin origin = Origin::User;
};

struct Incident {
  static constexpr std::size_t most_calls = 12;

  // Add the place itself, and then for as long as this holds the call that led there, if there is one.
  bool wants_caller() const { return added < most_calls && calls[count - 1].origin != Place::Origin::User; }
  void add_call(const Place& place) {
    if (count > 0 && calls[count - 1].origin == Place::Origin::BuiltIn) --count;
    calls[count++] = place;
    ++added;
  }

  Place calls[most_calls];
  std::size_t count = 0;
  std::size_t added = 0;
  const char* path = nullptr;
  Time time = 0;
  Place made;  // the innermost `component` declaration of the user's that leads there, if any
  const char* made_name = nullptr;
  const char* process = nullptr;  // if one runs
  Place started;
};

void format_incident(TextSink sink, const Incident& incident, const char* severity, const char* cause, Int decimals);

// What tells one `warn` from another: its place and, if that is in the library, the user's line that led there.
void format_identity(TextSink sink, const Incident& incident);

void show_warning(const Observer& observer, const char* place, const char* text);

}  // namespace devs
