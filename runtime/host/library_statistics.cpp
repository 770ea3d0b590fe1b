// Each function here follows the methods of its struct in stdlib/stats.devs; tests/host/parts.test compares the two.
#include "runtime/host/library_statistics.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "runtime/data/forms.h"

namespace devs {
namespace {

// Bins and periods that hold nothing are shown too, unless there are absurdly many.
constexpr Int most_empty_parts = 1'000'000;

template <std::size_t Count>
constexpr TypeInfo struct_of(const FieldInfo (&fields)[Count], StructForm form = StructForm::Record) {
  return {.kind = Kind::Struct, .fields = {fields, Count}, .form = form};
}

constexpr TypeInfo flag = {.kind = Kind::Bool, .fields = {}};
constexpr TypeInfo whole = {.kind = Kind::Int, .fields = {}};
constexpr TypeInfo real = {.kind = Kind::Real, .fields = {}};
constexpr TypeInfo wholes = {.kind = Kind::List, .element = &whole, .fields = {}};
constexpr FieldInfo maybe_fields[] = {{"some", &flag}, {"value", &real}};
constexpr TypeInfo maybe = struct_of(maybe_fields, StructForm::Optional);

constexpr FieldInfo tally_fields[] = {
    {"count", &whole}, {"mean", &maybe}, {"sd", &maybe}, {"min", &maybe}, {"max", &maybe}};
constexpr FieldInfo average_fields[] = {{"mean", &maybe}};
constexpr FieldInfo quantiles_fields[] = {{"count", &whole}, {"min", &maybe}, {"p50", &maybe}, {"p90", &maybe},
                                          {"p95", &maybe},   {"p99", &maybe}, {"max", &maybe}};
constexpr FieldInfo histogram_fields[] = {{"count", &whole}, {"below", &whole}, {"counts", &wholes}, {"above", &whole}};
constexpr TypeInfo tally_type = struct_of(tally_fields);
constexpr TypeInfo average_type = struct_of(average_fields);
constexpr TypeInfo quantiles_type = struct_of(quantiles_fields);
constexpr TypeInfo histogram_type = struct_of(histogram_fields);
constexpr TypeInfo periods_type = {.kind = Kind::List, .element = &tally_type, .fields = {}};

struct FieldReader {
  const Word* next;

  Int whole() { return static_cast<Int>(*next++); }
  double real() { return std::bit_cast<double>(*next++); }
  std::span<const Word> wholes() {
    const std::span<const Word> list(next + 1, *next);
    next += 1 + list.size();
    return list;
  }
};

void add_if(bool known, double value, std::vector<Word>& out) {
  out.insert(out.end(), {known ? Word{1} : 0, known ? std::bit_cast<Word>(value) : 0});
}

void show_tally(FieldReader& in, Time, std::vector<Word>& out) {
  const Int count = in.whole();
  out.push_back(count);
  add_if(count > 0, in.real(), out);
  add_if(count > 1, std::sqrt(in.real() / static_cast<double>(count - 1)), out);
  add_if(count > 0, in.real(), out);
  add_if(count > 0, in.real(), out);
}

void show_average(FieldReader& in, Time now, std::vector<Word>& out) {
  const Time warmup = in.whole();
  const double level = in.real();
  const Time changed = in.whole();
  const double area = in.real();
  if (now <= warmup) return add_if(false, 0, out);
  const auto since = [now](Time start) { return static_cast<double>(static_cast<Word>(now) - start); };
  add_if(true, (area + level * since(std::max(changed, warmup))) / since(warmup), out);
}

struct Buckets {
  explicit Buckets(FieldReader& in) : counts(in.wholes()), first(in.whole()), total(in.whole()) {}

  double ranked(Int rank) const {
    constexpr double growth = 1.02;
    Int index = 0;
    for (Int seen = static_cast<Int>(counts[0]); seen < rank;) seen += static_cast<Int>(counts[++index]);
    return std::exp(static_cast<double>(first + index) / (1 / std::log(growth))) * (2 * growth / (1 + growth));
  }

  std::span<const Word> counts;
  Int first;
  Int total;
};

void show_quantiles(FieldReader& in, Time, std::vector<Word>& out) {
  const Buckets positive(in);
  const Buckets negative(in);
  const Int count = in.whole();
  const double least = in.real();
  const double greatest = in.real();
  const auto at = [&](double share) {
    const auto rank = static_cast<Int>(std::ceil(share * static_cast<double>(count) * (1 - 1e-15)));
    if (rank <= 1 || rank >= count) return rank <= 1 ? least : greatest;
    const Int not_positive = count - positive.total;
    const double middle = rank <= negative.total ? -negative.ranked(negative.total + 1 - rank)
                          : rank <= not_positive ? 0
                                                 : positive.ranked(rank - not_positive);
    return std::clamp(middle, least, greatest);
  };
  out.push_back(count);
  for (const double share : {0.0, 0.5, 0.9, 0.95, 0.99}) add_if(count > 0, at(share), out);
  add_if(count > 0, greatest, out);
}

void show_histogram(FieldReader& in, Time, std::vector<Word>& out) {
  in.next += 2;
  const Int bins = in.whole();
  const std::span<const Word> counts = in.wholes();
  const Word below = in.whole();
  const Word above = in.whole();
  const std::size_t shown = counts.empty() ? std::clamp<Int>(bins, 0, most_empty_parts) : counts.size();
  out = {below + above, below, shown};
  for (std::size_t bin = 0; bin < shown; ++bin) {
    out.push_back(counts.empty() ? 0 : counts[bin]);
    out[0] += out.back();
  }
  out.push_back(above);
}

void show_periods(FieldReader& in, Time now, std::vector<Word>& out) {
  const Time period = in.whole();
  const Time repeat = in.whole();
  ++in.next;
  const Int kept = in.whole();
  const Int periods =
      std::max(kept, repeat == time_inf || period <= 0 ? 0 : std::min(repeat / period, most_empty_parts));
  out.push_back(periods);
  for (Int index = 0; index < kept; ++index) show_tally(in, now, out);
  out.resize(1 + periods * blank_words(tally_type));
}

struct LibraryStruct {
  std::string_view name;
  std::string_view fields;
  const TypeInfo* shown;
  void (*show)(FieldReader& in, Time now, std::vector<Word>& out);
};

constexpr LibraryStruct library_structs[] = {
    {"Tally", "_count:int _mean:real _squares:real _min:real _max:real ", &tally_type, show_tally},
    {"TimeAverage", "warmup:time _level:real _changed:time _area:real ", &average_type, show_average},
    {"Quantiles", "_positive:_Buckets _negative:_Buckets _count:int _min:real _max:real ", &quantiles_type,
     show_quantiles},
    {"Histogram", "lo:real hi:real bins:int _counts:list<int> _below:int _above:int ", &histogram_type, show_histogram},
    {"ByPeriod", "period:time repeat:time warmup:time _tallies:list<Tally> ", &periods_type, show_periods},
};

// A model may have a struct of its own by one of these names, so the fields must agree too.
const LibraryStruct* find_library_struct(const TypeInfo& type) {
  if (!is_record(type) || type.name == nullptr) return nullptr;
  const LibraryStruct* found = std::ranges::find(library_structs, type.name, &LibraryStruct::name);
  if (found == std::end(library_structs)) return nullptr;
  std::string fields;
  for (const FieldInfo& field : type.fields) fields.append(field.name).append(":").append(field.type->name).append(" ");
  if (fields != found->fields) return nullptr;
  const bool has_other_tallies =
      found->shown == &periods_type && find_library_struct(*type.fields[3].type->element) == nullptr;
  return has_other_tallies ? nullptr : found;
}

}  // namespace

const TypeInfo* statistics_type(const TypeInfo& type) {
  const LibraryStruct* found = find_library_struct(type);
  return found == nullptr ? nullptr : found->shown;
}

std::vector<Word> statistics_of(const TypeInfo& type, const Word* words, Time now) {
  FieldReader in{words};
  std::vector<Word> out;
  find_library_struct(type)->show(in, now, out);
  return out;
}

}  // namespace devs
