// Words a run's errors and warnings, with the way back to the user's own line.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "runtime/kernel/hierarchy.h"

namespace devs {
namespace {

// Text that is cut short rather than allocated, since what failed may be an allocation.
class ClippedText {
 public:
  template <std::size_t Size>
  explicit ClippedText(char (&text)[Size]) : next_(text), last_(text + Size - 1) {
    *next_ = 0;
  }

  void append(const char* text, std::size_t length) {
    next_ = std::copy_n(text, std::min<std::size_t>(length, last_ - next_), next_);
    *next_ = 0;
  }

 private:
  char* next_;
  char* last_;
};

SiteHeader site_header(const Run* run, Site site) {
  SiteHeader header;
  std::memcpy(&header, run->model->sites + site, sizeof header);
  return header;
}

// Its pointers lead into the model's tables, and into `text`.
struct Located {
  Located(const Run* run, const Record* self, Site site) {
    for (incident.add_call(place_of(run, site)); incident.wants_caller(); incident.add_call(place_of(run, site))) {
      const SiteHeader header = site_header(run, site);
      if (header.link == SiteHeader::Link::None) break;
      site = header.link == SiteHeader::Link::Fixed ? header.caller : run->callers[header.caller];
    }
    ClippedText path_text(path);
    const ModelType& type = *write_path(run, self, sink_into(path_text), [&](const ChildDeclaration& declared) {
                               const Place place = place_of(run, declared.site);
                               if (place.origin != Place::Origin::User) return;
                               incident.made = place;
                               incident.made_name = declared.name;
                             }).type;
    incident.path = path;
    incident.time = static_cast<Time>(run->now);
    if (self == nullptr || type.running.type == nullptr) return;
    const auto* record = reinterpret_cast<const char*>(self);
    const auto* task = reinterpret_cast<const Word*>(record + type.running.offset);
    if (task[0] == 0) return;
    ClippedText process_text(process);
    format_value(sink_into(process_text), type.running.type, task, Style::Str, 0);
    incident.process = process;
    incident.started = place_of(run, type.starts[*reinterpret_cast<const Word*>(record + type.origin_offset)]);
  }
  Located(const Located&) = delete;

  Incident incident;
  char path[768];
  char process[256];
};

// Adds `text` to a list of C strings. Returns false if it is there already.
bool add_new(Run* run, Bytes& known, const char* text) {
  for (std::size_t at = 0; at < known.size; at += std::strlen(known.data + at) + 1) {
    if (std::strcmp(known.data + at, text) == 0) return false;
  }
  append(run, known, text, std::strlen(text) + 1);
  return true;
}

}  // namespace

Place place_of(const Run* run, Site site) {
  const char* position = run->model->sites + site + sizeof(SiteHeader);
  return {position, position + std::strlen(position) + 1, site_header(run, site).origin};
}

void devs_fail(Run* run, Record* self, Site site, Fault fault, Word first, Word second) {
  const Int decimals = run->model->info.decimals;
  char cause[1536];
  ClippedText cause_text(cause);
  format_fault(sink_into(cause_text), fault, first, second, decimals);
  ClippedText message(run->error);
  format_incident(sink_into(message), Located(run, self, site).incident, "error", cause, decimals);
  run->status = run->checks_parameters != 0 ? Status::BadParameter : Status::Failed;
  run->fault = fault;
  std::longjmp(run->on_failure, 1);
}

void devs_misaddress(DEVS_AT, Fault fault, Word first, Word second) {
  char sender[768];
  ClippedText sender_text(sender);
  write_path(run, run->record(run->sender), sink_into(sender_text));
  char cause[512];
  ClippedText cause_text(cause);
  format_fault(sink_into(cause_text), fault, first, second, 0);
  devs_fail(run, self, site, Fault::Misaddressed, text_operand(sender), text_operand(cause));
}

void devs_warn(DEVS_AT, const Ref* text) {
  // A loop that warns should not pay for finding the component each time.
  const bool is_users = site_header(run, site).origin == Place::Origin::User;
  if (is_users && !add_new(run, run->warned, place_of(run, site).position)) return;
  const Located located(run, self, site);
  TextBuilder place(run, run->path);
  format_identity(sink_into(place), located.incident);
  if (!is_users && !add_new(run, run->warned, place.c_str())) return;

  TextBuilder cause(run, run->words);
  format_plain(sink_into(cause), string_bytes(*text), text->length);
  TextBuilder message(run, run->text);
  format_incident(sink_into(message), located.incident, "warning", cause.c_str(), run->model->info.decimals);
  show_warning(run->setup.observer, place.c_str(), message.c_str());
}

void show_warning(const Observer& observer, const char* place, const char* text) {
  if (observer.warn != nullptr) return observer.warn(observer.context, place, text);
  if (observer.print != nullptr) return observer.print(observer.context, text);
  std::fputs(text, stderr);
}

// Those who go in the second half of an overlong instant are taken to be the loop.
void devs_watch_turns(DEVS_AT, const char* process) {
  if (run->turns == run->setup.max_instant / 2 + 1) run->turning.size = 0;
  add_new(run, run->turning, process);
  if (run->turns <= run->setup.max_instant) return;
  TextBuilder names(run, run->text);
  for (std::size_t at = 0; at < run->turning.size; at += std::strlen(run->turning.data + at) + 1) {
    if (at > 0) names.append(", ");
    names.append(run->turning.data + at);
  }
  devs_fail(run, self, site, Fault::TurnLoop, run->setup.max_instant, text_operand(names.c_str()));
}

}  // namespace devs
