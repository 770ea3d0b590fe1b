// A model's signature written by hand, with a port of every sort, for the tests and the fuzzer of the data readers.
#pragma once

#include "runtime/kernel/model.h"

namespace devs::sample {

template <class T, std::size_t N>
constexpr Span<T> all_of(const T (&items)[N]) {
  return {items, N};
}

constexpr TypeInfo type_of(Kind kind, const char* name, Span<FieldInfo> fields = {}) {
  return {.kind = kind, .name = name, .fields = fields};
}

constexpr TypeInfo container(const char* name, const TypeInfo* key, const TypeInfo& element) {
  return {.kind = key == nullptr ? Kind::List : Kind::Map, .name = name, .key = key, .element = &element, .fields = {}};
}

constexpr TypeInfo struct_of(StructForm form, const char* name, Span<FieldInfo> fields) {
  return {.kind = Kind::Struct, .name = name, .fields = fields, .form = form};
}

inline constexpr Int decimals = 9;
inline constexpr Word zero = 0;
inline constexpr Word one_as_real = std::bit_cast<Word>(1.0);

inline constexpr TypeInfo boolean = type_of(Kind::Bool, "bool");
inline constexpr TypeInfo integer = type_of(Kind::Int, "int");
inline constexpr TypeInfo real = type_of(Kind::Real, "real");
inline constexpr TypeInfo duration = type_of(Kind::Time, "time");
inline constexpr TypeInfo text = type_of(Kind::String, "string");
inline constexpr FieldInfo phases[] = {{"idle"}, {"busy"}};
inline constexpr TypeInfo phase = type_of(Kind::Enum, "Phase", all_of(phases));
inline constexpr TypeInfo times = container("list<time>", nullptr, duration);
inline constexpr TypeInfo reals = container("list<real>", nullptr, real);
inline constexpr TypeInfo grid = container("list<list<real>>", nullptr, reals);
inline constexpr FieldInfo job_fields[] = {{"id", &integer, 0, &zero},
                                           {"name", &text, 0, &zero},
                                           {"size", &real, 0, &one_as_real, 1},
                                           {"due", &times, 0, &zero, 1}};
inline constexpr TypeInfo job = type_of(Kind::Struct, "Job", all_of(job_fields));
inline constexpr TypeInfo jobs = container("list<Job>", nullptr, job);
inline constexpr TypeInfo phase_by_size = container("map<real, Phase>", &real, phase);
inline constexpr TypeInfo flag_by_job = container("map<Job, bool>", &job, boolean);

inline constexpr Word zeros[8] = {};
inline constexpr Word blank_job[] = {0, 0, one_as_real, 0};
template <const TypeInfo& Held>
inline constexpr FieldInfo optional_fields[] = {{"some", &boolean}, {"value", &Held}};
template <const TypeInfo& Held>
inline constexpr TypeInfo optional = struct_of(StructForm::Optional, "T?", all_of(optional_fields<Held>));

// enum Call { ask(round: int, wait: time?), give(job: Job), ping }
inline constexpr FieldInfo call_names[] = {{"ask"}, {"give"}, {"ping"}};
inline constexpr TypeInfo call_tag = type_of(Kind::Enum, "Call", all_of(call_names));
inline constexpr FieldInfo ask_fields[] = {{"round", &integer, 0, &zero}, {"wait", &optional<duration>, 0, zeros}};
inline constexpr FieldInfo give_fields[] = {{"job", &job, 0, blank_job}};
inline constexpr TypeInfo ask = type_of(Kind::Struct, "Call.ask", all_of(ask_fields));
inline constexpr TypeInfo give = type_of(Kind::Struct, "Call.give", all_of(give_fields));
inline constexpr TypeInfo ping = type_of(Kind::Struct, "Call.ping");
inline constexpr FieldInfo call_fields[] = {{"", &call_tag}, {"ask", &ask}, {"give", &give}, {"ping", &ping}};
inline constexpr TypeInfo call = struct_of(StructForm::Variant, "Call", all_of(call_fields));
inline constexpr TypeInfo calls = container("list<Call?>", nullptr, optional<call>);

// A row of a log, in which only `arrival_time` declares no default.
inline constexpr FieldInfo visit_fields[] = {{"arrival_time", &duration, 0, &zero},
                                             {"left", &optional<duration>, 0, zeros, 1},
                                             {"note", &optional<text>, 0, zeros, 1},
                                             {"work", &optional<job>, 0, zeros, 1},
                                             {"work_id", &integer, 0, &zero, 1}};
inline constexpr TypeInfo visit = type_of(Kind::Struct, "Visit", all_of(visit_fields));
inline constexpr TypeInfo visits = container("list<Visit>", nullptr, visit);

inline constexpr const char* epoch = "2024-02-28T00:00:00";

inline constexpr PortInfo inputs[] = {
    {"reset"},       {"lane", &integer, 3},   {"level", &real}, {"say", &text},
    {"order", &job}, {"flags", &flag_by_job}, {"hear", &call},  {"limit", &optional<integer>}};
inline constexpr PortInfo outputs[] = {{"done", &phase}};
inline constexpr ModelInfo model = {.name = "Sample",
                                    .decimals = decimals,
                                    .parameters = {},
                                    .inputs = all_of(inputs),
                                    .outputs = all_of(outputs),
                                    .reports = {},
                                    .source_files = {},
                                    .epoch = epoch};

}  // namespace devs::sample
