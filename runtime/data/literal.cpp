#include "runtime/data/literal.h"

#include <cmath>

#include "runtime/data/cell.h"
#include "runtime/data/forms.h"
#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"

namespace devs {
namespace {

// Whether JSON and .devs spell its values alike, so that one command line serves devsc and a built program.
bool is_spelled_as_json(const TypeInfo& type) {
  if (type.kind == Kind::List) return is_spelled_as_json(*type.element);
  return type.kind == Kind::Bool || type.kind == Kind::Int || type.kind == Kind::Real;
}

}  // namespace

std::vector<Word> read_literal(const TypeInfo& declared, std::string text, const TimeBase& base) {
  std::vector<Word> words;
  if (is_optional(declared) && text == "none") {
    append_blank(declared, words);
    return words;
  }
  if (is_optional(declared)) words.push_back(1);
  const TypeInfo& type = without_option(declared);
  const bool has_members = type.kind == Kind::Enum || is_variant(type);
  if (!has_members &&
      (type.kind == Kind::Struct || type.kind == Kind::Map || (type.kind == Kind::List && !is_spelled_as_json(type)))) {
    throw BadValue("give a " + backticked(type.name) + " in a file: @FILE.json or @FILE.csv");
  }
  if (is_variant(type) && text.find_first_of("({") != std::string::npos)
    throw BadValue("give a member with data in a file: @FILE.json");
  if (has_members && text.starts_with(type.name + std::string("."))) text.erase(0, text.find('.'));
  if (has_members && text.starts_with('.')) text.erase(0, 1);
  if (!has_members && type.kind != Kind::String) std::erase(text, '_');
  CellReader reader(base);
  reader.read(&type, text, words);
  if (!reader.has_rounded()) return words;
  throw BadValue(backticked(text) + " is no whole number of ticks of " + time_text(1, base.decimals) + "s");
}

std::string respelled_as_source(const TypeInfo& declared, const std::string& text, const TimeBase& base) try {
  const TypeInfo& type = without_option(declared);
  if (!is_scalar(type.kind) || type.kind == Kind::Enum) return text;
  const std::vector<Word> words = read_literal(type, text, base);
  std::string spelled = value_text(&type, words.data(), Style::Str, base.decimals);
  if (type.kind != Kind::Real) return spelled;
  if (!std::isfinite(std::bit_cast<double>(words[0]))) return text;
  // Digits alone would be an int, which has no -0 and ends sooner.
  return spelled.find_first_of(".e") == std::string::npos ? spelled + ".0" : spelled;
} catch (const BadValue&) {
  return text;
}

std::optional<std::string> unquoted(const std::string& text) try {
  static constexpr TypeInfo string_type = {.kind = Kind::String, .name = "string", .fields = {}};
  if (!text.starts_with('"')) return std::nullopt;
  return value_text(&string_type, read_literal(string_type, text, 0).data(), Style::Str, 0);
} catch (const BadValue&) {
  return std::nullopt;
}

}  // namespace devs
