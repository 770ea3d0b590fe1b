#include "compiler/library/c_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "runtime/data/forms.h"
#include "runtime/data/input_error.h"

namespace devsc {
namespace {

constexpr const char* keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using "
    "virtual void volatile wchar_t while xor xor_eq BUFSIZ EOF I INFINITY NAN NULL complex errno imaginary linux "
    "noreturn stderr stdin stdout unix devs_options devs_status devs_string devs_time";

// As a type's name, a header's name, or before `_create` and its kin, these clash with the C library.
constexpr const char* library_names =
    "abort abs accept access aio alarm alloca assert bind clock clone close cnd connect cos ctype devs div dup endian "
    "epoll err error exit exp features floor fork free gai gamma index kill limits link listen locale log main malloc "
    "math memfd mtx nan nice open pause pipe poll pow pthread raise rand random read recv remainder remove rename "
    "rewind round sched select sem send signal sin sleep socket stat std stdbool stddef stdint stdio stdlib string "
    "strings sync system tan thrd time timer times truncate tss unistd wait wchar write";

bool among(const char* words, const std::string& name) {
  return (" " + std::string(words) + " ").find(" " + name + " ") != std::string::npos;
}

// `Pair<int, list<real?>>` becomes `Pair_int_list_real_optional`.
std::string identifier(const std::string& name) {
  const std::string spelled = std::regex_replace(name, std::regex("[?]"), " optional");
  return std::regex_replace(std::regex_replace(spelled, std::regex("[^A-Za-z0-9_]+$"), ""),
                            std::regex("[^A-Za-z0-9_]+"), "_");
}

// Every doubtful byte is in octal, so that no text can end the literal or form a trigraph.
std::string string_literal(const std::string& text) {
  std::string literal = "\"";
  for (const unsigned char byte : text)
    literal += std::isalnum(byte) != 0 || byte == ' ' ? std::string(1, static_cast<char>(byte))
                                                      : fmt::format("\\{:03o}", byte);
  return literal + "\"";
}

std::vector<std::pair<std::string, Type>> fields_of(Type type) {
  std::vector<std::pair<std::string, Type>> fields;
  for (const devs::FieldInfo& field : type->fields) fields.emplace_back(field.name, field.type);
  if (is(type, StructForm::Optional)) fields[0].first = "has_value";
  if (is(type, StructForm::Variant)) {
    std::string tag = "tag";
    while (std::ranges::count(type->fields, tag, &devs::FieldInfo::name) > 0) tag += "_";
    fields[0].first = tag;
  }
  return fields;
}

}  // namespace

bool is_reserved_in_c(const std::string& name) {
  static const std::regex standard(
      "(U?INT|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC|RAND).*_(MIN|MAX|WIDTH)|DEVS_.*[^_]|M_(PI|E)|"
      "(u?int(_least|_fast)?(8|16|32|64|ptr|max)|size|ptrdiff|max_align|nullptr)_t");
  return among(keywords, name) || std::regex_match(name, standard);
}

void check_prefix(const std::string& prefix) {
  const char* problem = !std::regex_match(prefix, std::regex("[A-Za-z][A-Za-z0-9_]*"))
                            ? "must be a letter and then letters, digits or `_`"
                        : is_reserved_in_c(prefix)     ? "is a reserved word of C or C++"
                        : among(library_names, prefix) ? "would clash with a name of the C library"
                                                       : nullptr;
  if (problem != nullptr)
    throw devs::InputError(fmt::format("the library's prefix `{}` {}; choose another with --prefix", prefix, problem));
}

std::string CTypes::claim(const std::string& name) {
  std::string claimed = prefix_ + "_" + name;
  while (is_reserved_in_c(claimed) || !claimed_.insert(claimed).second) claimed += "_";
  return claimed;
}

std::string CTypes::name(Type type) {
  switch (type->kind) {
    case Kind::Bool: return "bool";
    case Kind::Int: return "int64_t";
    case Kind::Real: return "double";
    case Kind::Time: return "devs_time";
    case Kind::String: return "devs_string";
    case Kind::Enum:
    case Kind::List:
    case Kind::Map:
    case Kind::Struct: break;
  }
  if (!names_.contains(type)) names_.emplace(type, declare(type, identifier(type->name)));
  return names_.at(type);
}

std::string CTypes::enumerators(Type type, const std::string& stem) {
  std::string body;
  for (const devs::FieldInfo& member : type->fields)
    body += fmt::format("{}  {}", body.empty() ? "" : ",\n", claim(stem + "_" + member.name));
  return body;
}

void CTypes::declare_enum(const std::string& declared, const std::string& body) {
  declarations_ += fmt::format("typedef enum {0} {{\n{1}\n}} {0};\n\n", declared, body);
}

// The members keep the names that they would have without data: `Message_vote`, whose data is `Message_vote_data`.
void CTypes::declare_parts(Type variant, const std::string& stem) {
  const Type tag = variant->fields[0].type;
  const std::string body = enumerators(tag, stem);
  declare_enum(names_[tag] = claim(stem + "_tag"), body);
  for (const devs::FieldInfo& member : devs::members_of(*variant)) {
    if (!names_.contains(member.type))
      names_.emplace(member.type, declare(member.type, stem + "_" + member.name + "_data"));
  }
}

std::string CTypes::declare(Type type, const std::string& stem) {
  std::string declared = claim(stem);
  if (is(type, StructForm::Variant)) declare_parts(type, stem);
  if (type->kind == Kind::Enum) {
    declare_enum(declared, enumerators(type, stem));
    return declared;
  }
  if (type->kind == Kind::Map) {
    const std::string entry = entry_names_[type] = claim(stem + "_entry");
    const std::string inside = members({{"key", type->key}, {"value", type->element}});
    declarations_ += fmt::format("typedef struct {0} {{\n{1}}} {0};\n\n", entry, inside);
  }
  if (type->kind == Kind::List) entry_names_.emplace(type, name(type->element));
  const std::string body = type->kind == Kind::Struct
                               ? members(fields_of(type))
                               : fmt::format("  const {}* data;\n  size_t len;\n", entry_names_.at(type));
  declarations_ += fmt::format("typedef struct {0} {{\n{1}}} {0};\n\n", declared, body);
  return declared;
}

std::vector<std::string> CTypes::member_names(const std::vector<std::pair<std::string, Type>>& fields) const {
  std::set<std::string> taken;
  for (const auto& [field, type] : fields) taken.insert(field);
  std::string macros = prefix_ + "_";
  std::ranges::transform(macros, macros.begin(), [](unsigned char letter) { return std::toupper(letter); });
  std::vector<std::string> names;
  for (const auto& [field, type] : fields) {
    const bool implementations = field.starts_with("__") || (field.starts_with('_') && std::isupper(field[1]) != 0);
    std::string name =
        implementations || field.starts_with(prefix_ + "_") || field.starts_with(macros) ? "f_" + field : field;
    while (is_reserved_in_c(name) || (name != field && !taken.insert(name).second)) name += "_";
    names.push_back(name);
  }
  return names;
}

std::string CTypes::members(const std::vector<std::pair<std::string, Type>>& fields) {
  const std::vector<std::string> names = member_names(fields);
  std::string text = fields.empty() ? "  char unused; /* C has no empty struct */\n" : "";
  for (std::size_t at = 0; at < fields.size(); ++at)
    text += fmt::format("  {} {};\n", name(fields[at].second), names[at]);
  return text;
}

std::string CTypes::initialiser(Type type, const Value& value) {
  std::vector<std::string> parts;
  switch (type->kind) {
    case Kind::Real:
      if (std::isfinite(value.as_real())) return fmt::format("{:a}", value.as_real());
      return std::isnan(value.as_real()) ? "__builtin_nan(\"\")"
             : value.as_real() > 0       ? "__builtin_inf()"
                                         : "-__builtin_inf()";
    case Kind::String: return fmt::format("{{{}, {}}}", string_literal(value.text()), value.text().size());
    case Kind::Struct:
      for (const devs::FieldInfo& field : type->fields)
        parts.push_back(initialiser(field.type, value.items()[parts.size()]));
      return parts.empty() ? "{0}" : fmt::format("{{{}}}", fmt::join(parts, ", "));
    case Kind::List:
      for (const Value& element : value.items()) parts.push_back(initialiser(type->element, element));
      break;
    case Kind::Map:
      for (const auto& [key, element] : value.entries())
        parts.push_back(fmt::format("{{{}, {}}}", initialiser(type->key, key), initialiser(type->element, element)));
      break;
    case Kind::Bool:
    case Kind::Int:
    case Kind::Time:
    case Kind::Enum: return value.as_int() == INT64_MIN ? "INT64_MIN" : std::to_string(value.as_int());
  }
  return parts.empty()
             ? "{0, 0}"
             : fmt::format("{{(const {}[]){{{}}}, {}}}", entry_names_.at(type), fmt::join(parts, ", "), parts.size());
}

}  // namespace devsc
