#include "runtime/kernel/incident.h"

#include <initializer_list>

namespace devs {
namespace {

void put_note(TextSink sink, const Place& place, std::initializer_list<const char*> words) {
  sink.put(place.position);
  sink.put(": note: ");
  for (const char* piece : words) sink.put(piece);
  sink.put("\n");
  sink.put(place.excerpt);
}

bool shows_declaration(const Incident& incident) {
  return incident.calls[incident.count - 1].origin != Place::Origin::User && incident.made_name != nullptr;
}

}  // namespace

void format_incident(TextSink sink, const Incident& incident, const char* severity, const char* cause, Int decimals) {
  for (const char* piece : {incident.calls[0].position, ": ", severity, ": ", cause, " (in ", incident.path, " at "})
    sink.put(piece);
  char number[max_number_length];
  sink.write(sink.context, number, format_time(number, incident.time, decimals) - number);
  sink.put(incident.time == time_inf ? ")\n" : "s)\n");
  sink.put(incident.calls[0].excerpt);
  for (std::size_t call = 1; call < incident.count; ++call) put_note(sink, incident.calls[call], {"called from here"});
  if (incident.process != nullptr) put_note(sink, incident.started, {"in `", incident.process, "`, started here"});
  if (shows_declaration(incident)) put_note(sink, incident.made, {"`", incident.made_name, "` is made here"});
}

void format_identity(TextSink sink, const Incident& incident) {
  sink.put(incident.calls[0].position);
  if (incident.calls[0].origin == Place::Origin::User) return;
  sink.put(" ");
  sink.put(shows_declaration(incident) ? incident.made.position : incident.calls[incident.count - 1].position);
}

}  // namespace devs
