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
inline constexpr FieldInfo job_fields[] = {
    {"id", &integer, 0, &zero}, {"name", &text, 0, &zero}, {"size", &real, 0, &one_as_real}, {"due", &times, 0, &zero}};
inline constexpr TypeInfo job = type_of(Kind::Struct, "Job", all_of(job_fields));
inline constexpr TypeInfo jobs = container("list<Job>", nullptr, job);
inline constexpr TypeInfo phase_by_size = container("map<real, Phase>", &real, phase);
inline constexpr TypeInfo flag_by_job = container("map<Job, bool>", &job, boolean);

inline constexpr PortInfo inputs[] = {{"reset"},      {"lane", &integer, 3}, {"level", &real},
                                      {"say", &text}, {"order", &job},       {"flags", &flag_by_job}};
inline constexpr PortInfo outputs[] = {{"done", &phase}};
inline constexpr ModelInfo model = {.name = "Sample",
                                    .decimals = decimals,
                                    .parameters = {},
                                    .inputs = all_of(inputs),
                                    .outputs = all_of(outputs),
                                    .reports = {},
                                    .source_files = {}};

}  // namespace devs::sample
