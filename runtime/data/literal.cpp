#include "runtime/data/literal.h"

#include <cmath>

#include "runtime/data/cell.h"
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

std::vector<Word> read_literal(const TypeInfo& type, std::string text, Int decimals) {
  if (type.kind == Kind::Struct || type.kind == Kind::Map || (type.kind == Kind::List && !is_spelled_as_json(type))) {
    throw BadValue("give a " + backticked(type.name) + " in a file: @FILE.json or @FILE.csv");
  }
  if (type.kind == Kind::Enum && text.starts_with(type.name + std::string("."))) text.erase(0, text.find('.'));
  if (type.kind == Kind::Enum && text.starts_with('.')) text.erase(0, 1);
  if (type.kind != Kind::Enum && type.kind != Kind::String) std::erase(text, '_');
  CellReader reader(decimals);
  std::vector<Word> words;
  reader.read(&type, text, words);
  if (!reader.take_warning()) return words;
  throw BadValue(backticked(text) + " is no whole number of ticks of " + time_text(1, decimals) + "s");
}

std::string respelled_as_source(const TypeInfo& type, const std::string& text, Int decimals) try {
  if (type.kind != Kind::Bool && type.kind != Kind::Int && type.kind != Kind::Real && type.kind != Kind::Time)
    return text;
  const std::vector<Word> words = read_literal(type, text, decimals);
  std::string spelled = value_text(&type, words.data(), Style::Str, decimals);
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
