#include "runtime/data/columns.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "runtime/data/forms.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

using Headings = std::vector<Heading>;

enum class Likeness { Exact, ButForCase, Loose };

bool is_like(std::string_view text, std::string_view name, Likeness likeness) {
  switch (likeness) {
    case Likeness::Exact: return text == name;
    case Likeness::ButForCase: return equal_but_for_case(text, name);
    case Likeness::Loose: break;
  }
  const std::string loose_name = loosened(name);
  return !loose_name.empty() && loosened(text) == loose_name;
}

bool has_parts(const FieldInfo& field) { return is_record(without_option(*field.type)); }

const FieldInfo* likest_field(const TypeInfo& record, std::string_view text, bool with_parts) {
  for (const Likeness likeness : {Likeness::Exact, Likeness::ButForCase, Likeness::Loose}) {
    for (const FieldInfo& field : record.fields) {
      if ((!with_parts || has_parts(field)) && is_like(text, field.name, likeness)) return &field;
    }
  }
  return nullptr;
}

// The field of `record` that a header such as `order.id` leads into, if what follows the dot names a part of it.
const FieldInfo* field_entered_by(const TypeInfo& record, std::string_view text) {
  const std::size_t dot = text.find('.');
  const FieldInfo* field = dot == std::string_view::npos ? nullptr : likest_field(record, text.substr(0, dot), true);
  if (field == nullptr) return nullptr;
  const TypeInfo& inner = without_option(*field->type);
  const std::string_view rest = text.substr(dot + 1);
  return field_entered_by(inner, rest) != nullptr || likest_field(inner, rest, false) != nullptr ? field : nullptr;
}

class Matcher {
 public:
  Matcher(const Headings& all, const std::map<std::string, std::string>& named) : all_(all), named_(named) {}

  std::vector<FieldColumns> match(const TypeInfo& record, const Headings& headings, const std::string& prefix) const {
    // Whatever fits a name in any way is loosened to the same text.
    std::unordered_map<std::string, Headings> by_loose_name;
    std::map<const FieldInfo*, Headings> dotted;
    for (const Heading& heading : headings) {
      if (const FieldInfo* field = field_entered_by(record, heading.text)) {
        dotted[field].push_back({heading.column, heading.text.substr(heading.text.find('.') + 1)});
      } else {
        by_loose_name[loosened(heading.text)].push_back(heading);
      }
    }
    std::vector<FieldColumns> fields;
    std::set<std::size_t> taken;
    for (const FieldInfo& field : record.fields) {
      FieldColumns& found = fields.emplace_back(FieldColumns{&field, prefix + field.name});
      if (const auto named = named_.find(found.path); named != named_.end()) {
        take_named(found, named->second);
        if (found.column) taken.insert(*found.column);
        continue;
      }
      // Of two fields that differ only in case, the one spelled like the column takes it.
      const auto is_anothers = [&](const Heading& heading) {
        return heading.text != field.name && std::ranges::count(record.fields, heading.text, &FieldInfo::name) > 0;
      };
      for (const Likeness likeness : {Likeness::Exact, Likeness::ButForCase})
        take(found, by_loose_name[loosened(field.name)], field.name, likeness, is_anothers);
      if (found.column) taken.insert(*found.column);
      if (!is_settled(found) && (dotted.contains(&field) || names_a_part_of(found))) {
        found.parts = match(without_option(*field.type), dotted[&field], found.path + ".");
      }
    }
    for (FieldColumns& found : fields) {
      if (named_.contains(found.path)) continue;
      take(found, by_loose_name[loosened(found.field->name)], found.field->name, Likeness::Loose,
           [&](const Heading& heading) { return taken.contains(heading.column); });
    }
    return fields;
  }

 private:
  static bool is_settled(const FieldColumns& found) { return found.is_filled() || !found.rivals.empty(); }

  static void take(FieldColumns& found, const Headings& headings, std::string_view name, Likeness likeness,
                   const auto& is_barred) {
    if (is_settled(found)) return;
    for (const Heading& heading : headings) {
      if (is_like(heading.text, name, likeness) && !is_barred(heading)) found.rivals.push_back(heading.column);
    }
    found.is_loose = likeness == Likeness::Loose && !found.rivals.empty();
    if (found.rivals.size() == 1) found.column = std::exchange(found.rivals, {}).front();
  }

  void take_named(FieldColumns& found, std::string_view header) const {
    for (const Likeness likeness : {Likeness::Exact, Likeness::ButForCase})
      take(found, all_, trimmed(header), likeness, [](const Heading&) { return false; });
  }

  bool names_a_part_of(const FieldColumns& found) const {
    const auto next = named_.lower_bound(found.path + ".");
    return next != named_.end() && next->first.starts_with(found.path + ".") && has_parts(*found.field);
  }

  const Headings& all_;
  const std::map<std::string, std::string>& named_;
};

}  // namespace

std::vector<FieldColumns> match_columns(const TypeInfo& record, const Headings& headings,
                                        const std::map<std::string, std::string>& named, const std::string& path) {
  return Matcher(headings, named).match(record, headings, path.empty() ? "" : path + ".");
}

Headings headings_of(const Cells& header) {
  Headings headings;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (const std::string_view text = trimmed(header[column]); !text.empty()) headings.push_back({column, text});
  }
  return headings;
}

std::string loosened(std::string_view name) {
  std::string loose;
  for (const char letter : name) {
    const char lower = lower_case(letter);
    if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9')) {
      loose += lower;
    } else if (!loose.empty() && loose.back() != '_') {
      loose += '_';
    }
  }
  if (loose.ends_with('_')) loose.pop_back();
  return loose;
}

}  // namespace devs
