// Says what a symbol is, in the words of its declaration.
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "compiler/lsp/requests.h"
#include "compiler/syntax/lexemes.h"

namespace devsc::lsp {
namespace {

constexpr std::size_t longest_heading = 1 << 13;

llvm::StringRef line_of(const Sources& sources, Location where) {
  return llvm::StringRef(sources.text({where.file, where.line, 1, UINT32_MAX})).trim();
}

// From its name up to a body, or to the end of the declaration or the parameter.
// Most end on their first line, and completion asks for hundreds, so more is read only if need be.
std::string written_heading(const Sources& sources, const Symbol& symbol, bool reads_on = false) {
  const std::string& text = sources[symbol.name.where.file].text;
  std::string_view rest = std::string_view(text).substr(sources.text(symbol.name.where).data() - text.data());
  // Whole lines, so that no character is cut.
  rest = rest.substr(0, rest.size() <= longest_heading ? rest.size() : rest.rfind('\n', longest_heading) + 1);
  if (!reads_on) rest = rest.substr(0, rest.find('\n'));
  const bool has_value =
      symbol.kind == Symbol::Parameter || symbol.kind == Symbol::Component || symbol.kind == Symbol::Constant;
  std::string heading;
  int depth = 0, angles = 0;
  std::size_t end = 0;
  for (const Lexeme& lexeme : read_lexemes(std::string(rest))) {
    const std::string& word = lexeme.text;
    if (lexeme.kind == Lexeme::Comment) continue;
    const bool is_body = word == "{" && !heading.ends_with("enum");
    const bool closes = word == ")" || word == "]" || word == "}";
    if (depth == 0 && (is_body || closes || word == ";" || (word == "," && angles <= 0) || (word == "=" && !has_value)))
      return heading.empty() ? symbol.name.text : heading;
    depth += word == "(" || word == "[" || word == "{" ? 1 : closes ? -1 : 0;
    angles += word == "<" ? 1 : word == ">" ? -1 : 0;
    if (word == ")" && heading.ends_with(',')) heading.pop_back();
    heading += (lexeme.offset > end && word != ")" && !heading.ends_with('(') ? " " : "") + word;
    end = lexeme.offset + word.size();
  }
  return !reads_on ? written_heading(sources, symbol, true) : heading.empty() ? symbol.name.text : heading;
}

std::string keyword_of(const Symbol& symbol) {
  static const std::map<Symbol::Kind, std::string> words = {{Symbol::Import, "import "},
                                                            {Symbol::Variable, "state "},
                                                            {Symbol::Function, "fn "},
                                                            {Symbol::Process, "process "},
                                                            {Symbol::Struct, "struct "},
                                                            {Symbol::Enum, "enum "},
                                                            {Symbol::Member, "."},
                                                            {Symbol::Input, "in "},
                                                            {Symbol::Output, "out "},
                                                            {Symbol::Report, "report "},
                                                            {Symbol::Component, "component "},
                                                            {Symbol::Property, "property "}};
  if (symbol.kind == Symbol::Model)
    return symbol.declaration->kind == ast::Declaration::Atomic ? "atomic " : "coupled ";
  if (symbol.kind == Symbol::Constant) return symbol.declaration->kind == ast::Declaration::Let ? "let " : "const ";
  return words.contains(symbol.kind) ? words.at(symbol.kind) : "";
}

Json outline_of(const Analysis& analysis, const Symbol& symbol, Location& last) {
  // The protocol's numbers, in the order of Symbol::Kind.
  static constexpr int kinds[] = {2, 14, 8, 13, 13, 8, 12, 6, 23, 10, 22, 26, 5, 24, 24, 19, 7, 17};
  std::map<Location, const Symbol*> members;
  for (const auto& [name, member] : symbol.members) {
    if (member->kind != Symbol::Parameter && member->kind != Symbol::TypeParameter)
      members[member->name.where] = member;
  }
  last = symbol.name.where;
  Json children = Json::array();
  for (const auto& [where, member] : members) children.push_back(outline_of(analysis, *member, last));
  const Json name = range_of(analysis.sources(), symbol.name.where);
  // Only a file's own declarations know their ends.
  if (symbol.declaration != nullptr && symbol.declaration->last.file) last = std::max(last, symbol.declaration->last);
  return {{"name", symbol.name.text},
          {"detail", llvm::StringRef(keyword_of(symbol)).trim(". ")},
          {"kind", kinds[symbol.kind]},
          {"selectionRange", name},
          {"range", {{"start", name["start"]}, {"end", range_of(analysis.sources(), last)["end"]}}},
          {"children", std::move(children)}};
}

}  // namespace

std::string heading_of(const Analysis& analysis, const Symbol& symbol) {
  const bool is_bare = symbol.kind == Symbol::Local || symbol.kind == Symbol::TypeParameter;
  return keyword_of(symbol) + (is_bare ? symbol.name.text : written_heading(analysis.sources(), symbol));
}

std::string documentation_of(const Analysis& analysis, const Symbol& symbol) {
  // A parameter on the line of its function has none of its own.
  if (symbol.owner != nullptr && symbol.owner->name.where.line == symbol.name.where.line) return "";
  std::string text;
  for (Location above = symbol.name.where; --above.line > 0;) {
    llvm::StringRef line = line_of(analysis.sources(), above);
    if (!line.consume_front("///")) break;
    line.consume_front(" ");
    text.insert(0, line.str() + (text.empty() ? "" : "\n"));
  }
  return text;
}

Json hover(const Analysis& analysis, Location place) {
  auto [where, symbols] = analysis.index().at(place);
  const auto& types = analysis.observed().types;
  if (auto typed = types.upper_bound({place.file, place.line, place.column, UINT32_MAX});
      symbols.empty() && typed != types.begin()) {
    const Location name = (--typed)->first;
    if (name.file == place.file && name.line == place.line && place.column <= name.column + name.length) where = name;
  }
  if (!where.file) return nullptr;
  std::string heading =
      symbols.empty() ? std::string(analysis.sources().text(where)) : heading_of(analysis, *symbols[0]);
  auto typed = types.find(where);
  if (typed == types.end() && !symbols.empty()) typed = types.find(symbols[0]->name.where);
  if (typed != types.end()) {
    const std::string type = fmt::format(": {}", fmt::join(typed->second, " | "));
    const std::size_t name_end =
        symbols.empty() ? heading.size() : keyword_of(*symbols[0]).size() + symbols[0]->name.text.size();
    const bool is_written = heading.substr(name_end).starts_with(':');
    if (!is_written && !heading.starts_with('.')) heading.insert(name_end, type);
    if ((is_written || heading.starts_with('.')) && heading.find(type) == std::string::npos)
      heading += "  // here" + type;
  }
  const std::string documentation = symbols.empty() ? "" : documentation_of(analysis, *symbols[0]);
  return {{"range", range_of(analysis.sources(), where)},
          {"contents",
           {{"kind", "markdown"},
            {"value", "```devs\n" + heading + "\n```" + (documentation.empty() ? "" : "\n" + documentation)}}}};
}

Json outline(const Analysis& analysis) {
  Json symbols = Json::array();
  for (const auto& [where, symbol] : analysis.index().symbols) {
    Location last;
    if (where.file == Analysis::own_file && symbol.owner == nullptr && symbol.declaration != nullptr)
      symbols.push_back(outline_of(analysis, symbol, last));
  }
  return symbols;
}

}  // namespace devsc::lsp
