// What may be typed at the caret, and the parameters of the call around it.
#include <fmt/format.h>

#include <filesystem>

#include "compiler/ir/primitive.h"
#include "compiler/lsp/caret.h"
#include "compiler/lsp/requests.h"
#include "compiler/lsp/scopes.h"

namespace devsc::lsp {
namespace {

namespace fs = std::filesystem;

// The protocol's numbers.
enum ItemKind {
  Method = 2,
  Function = 3,
  Variable = 6,
  Package = 9,
  Keyword = 14,
  File = 17,
  Folder = 19,
  Member = 20,
  Struct = 22
};
constexpr int item_kinds[] = {9, 21, 5, 6, 6, 5, 3, 2, 22, 13, 20, 25, 7, 23, 23, 18, 10, 10};  // by Symbol::Kind

constexpr const char* keywords[] = {
    "accepting", "after",   "assert", "atomic",  "break",  "component", "confluent", "const",
    "continue",  "coupled", "defer",  "dynamic", "else",   "emit",      "enum",      "extern",
    "external",  "fn",      "for",    "if",      "import", "in",        "init",      "internal",
    "invariant", "keep",    "let",    "match",   "out",    "output",    "process",   "property",
    "report",    "return",  "select", "start",   "state",  "stop",      "struct",    "ta",
    "try",       "until",   "var",    "wait",    "when",   "while"};

class Items {
 public:
  // The nearest come first.
  Json* add(const std::string& label, int kind) {
    if (label == caret_name || !labels_.insert(label).second) return nullptr;
    list.push_back({{"label", label}, {"kind", kind}, {"sortText", fmt::format("{:05}", list.size())}});
    return &list.back();
  }

  void add(const Analysis& analysis, const Symbol& symbol, const std::string& suffix = "") {
    if (symbol.name.text.starts_with('_') && symbol.name.where.file != Analysis::own_file) return;
    Json* item = add(symbol.name.text + suffix, item_kinds[symbol.kind]);
    if (item == nullptr) return;
    (*item)["detail"] = heading_of(analysis, symbol);
    (*item)["documentation"] = documentation_of(analysis, symbol);
  }

  void add(const auto& labels, ItemKind kind) {
    for (const auto& label : labels) add(label, int{kind});
  }

  Json list = Json::array();

 private:
  std::set<std::string> labels_;
};

Json imports(const Workspace& workspace, const std::string& path, const Typing& typing) {
  Items items;
  if (const Lexeme* quoted = typing.comment_or_string()) {
    const std::string typed = quoted->text.substr(1, typing.offset() - quoted->offset - 1);
    std::error_code error;
    for (fs::directory_iterator each(fs::path(path).parent_path() / typed.substr(0, typed.rfind('/') + 1), error);
         each != fs::end(each); each.increment(error)) {
      const bool is_folder = each->is_directory(error);
      if (is_folder || each->path().extension() == ".devs")
        items.add(each->path().filename().string(), int{is_folder ? Folder : File});
    }
    return items.list;
  }
  for (const auto& [name, text] : workspace.options.standard_library) {
    if (!is_hidden_module(name))
      items.add(typing.before().size() > 1 ? name.substr(name.find('.') + 1) : name, int{Package});
  }
  return items.list;
}

struct Call {
  const Lexeme* callee = nullptr;
  std::size_t position = 0;
  std::string label;
};

// The innermost whose `(` is open.
Call call_around(const std::vector<Lexeme>& before) {
  Call call;
  int depth = 0;
  for (std::size_t at = before.size(); at-- > 1;) {
    const std::string& word = before[at].text;
    depth += word == ")" || word == "]" ? 1 : word == "(" || word == "[" ? -1 : 0;
    if (depth == 0 && word == ",") ++call.position;
    if (depth == 0 && word == "=" && call.position == 0) call.label = before[at - 1].text;
    if (depth >= 0) continue;
    std::size_t name = at - 1;
    for (int angles = 0; name > 0 && (angles += before[name].text == ">" ? 1 : 0) > 0; --name)
      angles -= before[name].text == "<" ? 1 : 0;
    if (word == "(" && before[name].kind == Lexeme::Word) {
      call.callee = &before[name];
      return call;
    }
    call = {};
    depth = 0;
  }
  return {};
}

Json signature_of(const Analysis& analysis, const Symbol& callee, const Call& call) {
  std::map<Location, const Symbol*> taken;
  for (const Symbol* each : all_members({&callee}, of_kind(Symbol::Parameter, Symbol::Field))) {
    if (each->name.text != "self" || !callee.module->is_standard) taken[each->name.where] = each;
  }
  Json parameters = Json::array();
  std::vector<std::string> headings;
  std::size_t active = call.position;
  for (const auto& [where, each] : taken) {
    if (each->name.text == call.label) active = headings.size();
    parameters.push_back({{"label", headings.emplace_back(heading_of(analysis, *each))},
                          {"documentation", documentation_of(analysis, *each)}});
  }
  return {{"label", fmt::format("{}({})", callee.name.text, fmt::join(headings, ", "))},
          {"documentation", documentation_of(analysis, callee)},
          {"parameters", std::move(parameters)},
          {"activeParameter", active}};
}

Json signature_of(const PrimitiveInfo& built_in, const Call& call) {
  std::string label = std::string(built_in.spelling) + "(";
  Json parameters = Json::array();
  for (std::size_t at = 0; at < built_in.arity(); ++at) {
    const std::size_t start = (label += at == 0 ? "" : ", ").size();
    parameters.push_back({{"label", {start, (label += built_in.parameter(at)->name).size()}}});
  }
  return {{"label", label + ") -> " + built_in.result()->name},
          {"parameters", std::move(parameters)},
          {"activeParameter", call.position}};
}

}  // namespace

Json completion(const Workspace& workspace, const std::string& path, std::size_t offset) {
  const Typing typing(workspace, path, offset);
  const Lexeme* inside = typing.comment_or_string();
  if (!typing.before().empty() && typing.before()[0].text == "import" &&
      (inside == nullptr || inside->text.starts_with('"')))
    return imports(workspace, path, typing);
  Items items;
  if (inside != nullptr) return items.list;
  const std::unique_ptr<Analysis> analysis = typing.analyse();
  const std::optional<Index::Caret>& caret = analysis->index().caret;
  if (!caret) {
    if (typing.before().empty()) items.add(keywords, Keyword);
    return items.list;
  }
  for (const Symbol* label : caret->labels) items.add(*analysis, *label, " = ");
  for (const Symbol* symbol : caret->symbols) items.add(*analysis, *symbol);
  const Observations& observed = analysis->observed();
  if (const auto structure = observed.structs.find(caret->where); structure != observed.structs.end()) {
    for (const ast::Declaration& member : structure->second->members) {
      if (const Symbol* symbol = analysis->index().declared_at(member.name.where)) items.add(*analysis, *symbol);
    }
  }
  const bool follows_dot = !typing.before().empty() && typing.before().back().text == ".";
  if (const auto offers = observed.offers.find(caret->where);
      offers != observed.offers.end() && follows_dot && caret->symbols.empty()) {
    const bool is_method =
        typing.before().size() > 1 &&
        typing.before().back().offset == typing.before().end()[-2].offset + typing.before().end()[-2].text.size();
    items.add(offers->second, is_method ? Method : Member);
  }
  if (caret->position == Index::Caret::Type) items.add(built_in_types(), Struct);
  if (caret->position == Index::Caret::Value) {
    items.add(built_in_values(), Variable);
    items.add(built_in_functions(), Function);
  }
  if (typing.before().empty()) items.add(keywords, Keyword);
  return items.list;
}

Json signature_help(const Workspace& workspace, const std::string& path, std::size_t offset) {
  const Typing typing(workspace, path, offset);
  const Call call = call_around(typing.before());
  if (call.callee == nullptr) return nullptr;
  // In a literal the text is whole as it is.
  const auto analysis =
      typing.comment_or_string() != nullptr ? std::make_unique<Analysis>(workspace, path) : typing.analyse();
  Json signatures = Json::array();
  const Location name = call.callee->where;
  for (const Symbol* callee : analysis->index().at({Analysis::own_file, name.line, name.column}).second) {
    if (of_kind(Symbol::Function, Symbol::Process, Symbol::Struct, Symbol::Model, Symbol::Member)(*callee))
      signatures.push_back(signature_of(*analysis, *callee, call));
  }
  const bool is_declared = !signatures.empty();
  for (const PrimitiveInfo& built_in : primitives) {
    if (!is_declared && built_in.spelling == call.callee->text) signatures.push_back(signature_of(built_in, call));
  }
  if (signatures.empty()) return nullptr;
  const Json active = signatures[0]["activeParameter"];
  return {{"signatures", std::move(signatures)}, {"activeSignature", 0}, {"activeParameter", active}};
}

}  // namespace devsc::lsp
