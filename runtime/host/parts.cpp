#include "runtime/host/parts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/leaves.h"
#include "runtime/host/library_statistics.h"

namespace devs {
namespace {

bool is_number(Kind kind) { return is_quantity(kind) || kind == Kind::Bool; }

void append_rank(std::string& rank, Word word) {
  for (int shift = 56; shift >= 0; shift -= 8) rank += static_cast<char>(word >> shift);
}

void append_key_rank(std::string& rank, const TypeInfo& key, const Word* words, const std::string& text) {
  constexpr Word sign = Word{1} << 63;
  if (!is_scalar(key.kind)) {
    rank.append(text) += '\0';
  } else {
    append_rank(rank, key.kind == Kind::Real && (*words & sign) != 0 ? ~*words : *words ^ sign);
  }
}

const TypeInfo& as_shown(const TypeInfo& declared) {
  const TypeInfo* statistics = statistics_type(without_option(declared));
  return statistics != nullptr ? *statistics : without_option(declared);
}

}  // namespace

bool PartName::is_meant_by(const std::string& name) const {
  return family == name || (text.starts_with(name) && (text.size() == name.size() || text[name.size()] == '['));
}

double Part::number(Int decimals) const { return word ? as_number(name.kind, *word, decimals) : NAN; }

ReportSink PartSplitter::sink() {
  return {this, [](void* self, const char* name, const TypeInfo* type, const Word* words) {
            static_cast<PartSplitter*>(self)->split(name, *type, words);
          }};
}

void PartSplitter::split(const char* report, const TypeInfo& type, const Word* words) {
  PartName& name = part_.name;
  name.text = name.family = report;
  name.report_length = name.text.size();
  name.rank.clear();
  // Those of the root come in order, but one that fails is left out.
  while (reports_ < roots_.size && name.text != roots_[reports_].name) ++reports_;
  append_rank(name.rank, reports_++);
  visit(type, words);
}

// `words` is null inside a `none`, whose numbers are still parts.
void PartSplitter::visit(const TypeInfo& type, const Word* words) {
  PartName& name = part_.name;
  if (is_number(type.kind)) {
    name.kind = type.kind;
    part_.word = words != nullptr ? std::optional(*words) : std::nullopt;
    take_(part_);
  } else if (is_optional(type)) {
    visit(without_option(type), words != nullptr ? held_value(type, words) : nullptr);
  } else if (is_container(type.kind)) {
    if (words != nullptr) visit_elements(type, words);
  } else if (const TypeInfo* shown = statistics_type(type)) {
    visit(*shown, words != nullptr ? statistics_of(type, words, now_).data() : nullptr);
  } else if (is_record(type)) {
    const std::size_t text = name.text.size(), family = name.family.size(), rank = name.rank.size();
    for (const FieldInfo& field : type.fields) {
      name.text.append(".").append(field.name);
      name.family.append(".").append(field.name);
      append_rank(name.rank, &field - type.fields.data);
      visit(*field.type, words);
      if (words != nullptr) words = skip_value(field.type, words);
      name.text.resize(text);
      name.family.resize(family);
      name.rank.resize(rank);
    }
  }
}

void PartSplitter::visit_elements(const TypeInfo& type, const Word* words) {
  PartName& name = part_.name;
  const std::size_t text = name.text.size(), rank = name.rank.size();
  const std::pair outer_index(name.index_start, name.index_length);
  const Word length = *words++;
  for (Word place = 0; place < length; ++place) {
    const std::string index =
        type.key == nullptr ? std::to_string(place) : value_text(type.key, words, Style::Str, decimals_);
    type.key == nullptr ? append_rank(name.rank, place) : append_key_rank(name.rank, *type.key, words, index);
    words = skip_value(type.key, words);
    name.text.append("[").append(index).append("]");
    name.index_start = text + 1;
    name.index_length = index.size();
    visit(*type.element, words);
    words = skip_value(type.element, words);
    name.text.resize(text);
    name.rank.resize(rank);
  }
  std::tie(name.index_start, name.index_length) = outer_index;
}

std::size_t PartNumbers::number_of(const PartName& name) {
  // Parts mostly come in the same order each time.
  std::size_t number = expected_ < names_.size() ? expected_ : 0;
  if (names_.empty() || names_[number].text != name.text) {
    const auto [known, is_new] = numbers_.try_emplace(name.text, names_.size());
    if (is_new) names_.push_back(name);
    number = known->second;
  }
  expected_ = number + 1;
  return number;
}

std::vector<std::size_t> PartNumbers::in_report_order() const {
  std::vector<std::size_t> order(names_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [this](std::size_t number) -> const std::string& { return names_[number].rank; });
  return order;
}

NamedParts find_parts(const ModelInfo& model, const std::string& option, const std::string& name) {
  std::size_t at = 0;
  const auto take_word = [&] {
    const std::size_t start = std::exchange(at, std::min(name.find_first_of(".[", at), name.size()));
    return name.substr(start, at - start);
  };
  const auto refusal = [&](const std::string& cause) { return InputError(option + ": " + cause); };
  const std::string root = take_word();
  const ReportInfo* report = std::ranges::find(model.reports, root, &ReportInfo::name);
  if (report == model.reports.end()) {
    throw refusal(backticked(model.name) + " has no report " + backticked(root) + "; it has " +
                  names_of(model.reports));
  }
  bool many = false;
  for (const TypeInfo* type = &as_shown(*report->type);;) {
    const std::string so_far = backticked(name.substr(0, at));
    if (is_container(type->kind)) {
      const std::size_t close = at < name.size() && name[at] == '[' ? name.find(']', at) : std::string::npos;
      close == std::string::npos ? void(many = true) : void(at = close + 1);
      type = &as_shown(*type->element);
    } else if (is_record(*type)) {
      const bool has_field = at < name.size() && name[at] == '.';
      at += has_field ? 1 : 0;
      const FieldInfo* field = std::ranges::find(type->fields, has_field ? take_word() : "", &FieldInfo::name);
      if (field == type->fields.end())
        throw refusal("after " + so_far + " must come a dot and one of its parts: " + names_of(type->fields));
      type = &as_shown(*field->type);
    } else if (!is_number(type->kind)) {
      throw refusal(so_far + " is no number, time or bool");
    } else if (at < name.size()) {
      throw refusal(so_far + " has no parts");
    } else {
      return {type->kind, many};
    }
  }
}

}  // namespace devs
