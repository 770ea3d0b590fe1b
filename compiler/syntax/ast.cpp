// Prints the syntax tree: a line for each declaration and statement, with expressions in prefix form.
#include "compiler/syntax/ast.h"

#include <fmt/format.h>

namespace devsc::ast {
namespace {

constexpr const char* expr_kinds[] = {"number", "string", "keyword", "name",     "dot",   "member", "call",
                                      "index",  "",       "?:",      "list",     "map",   "fill",   "comprehension",
                                      "..",     "fn",     "match",   "patterns", "slice", "start",  "let"};
constexpr const char* statement_kinds[] = {"block",      "let",    "var",   "assign",  "evaluate", "if",
                                           "while",      "for",    "match", "break",   "continue", "return",
                                           "emit",       "assert", "keep",  "restart", "stop",     "wait",
                                           "wait until", "try",    "after", "when",    "defer"};
constexpr const char* declaration_kinds[] = {
    "import",   "setting",   "const",    "let", "state", "field",  "report",    "enum",      "struct",
    "fn",       "atomic",    "coupled",  "in",  "out",   "assert", "invariant", "accepting", "behaviour",
    "external", "component", "coupling", "if",  "for",   "group",  "select",    "process",   "property"};

std::string text(const Name& name) { return name.text; }
std::string text(const Type& type);
std::string text(const Expr& expr);
std::string text(const IndexedName& indexed);
std::string text(const Endpoint& endpoint);

// Each with a space before it; what is absent or empty is left out.
template <class T>
std::string spaced(const T& item) {
  const std::string shown = text(item);
  return shown.empty() ? "" : " " + shown;
}

template <class T>
std::string spaced(const std::optional<T>& item) {
  return item ? spaced(*item) : "";
}

template <class T>
std::string spaced(const std::vector<T>& items) {
  std::string all;
  for (const T& item : items) all += spaced(item);
  return all;
}

std::string member_text(const Name& member, const Declaration* data) {
  if (data == nullptr) return member.text;
  std::string fields;
  for (const Declaration& field : data->members) {
    fields += fmt::format(" ({}{}{})", field.name.text, spaced(field.type), spaced(field.value));
  }
  return fmt::format("({}{})", member.text, fields);
}

std::string text(const Type& type) {
  if (type.kind == Type::Optional) return text(type.arguments[0]) + "?";
  if (type.kind == Type::Enum) {
    std::string members;
    for (std::size_t at = 0; at < type.members.size(); ++at)
      members += " " + member_text(type.members[at], type.data[at].get());
    return fmt::format("(enum{})", members);
  }
  if (type.kind == Type::Function) return fmt::format("(fn{} ->{})", spaced(type.arguments), spaced(type.result));
  const std::string name = (type.module.text.empty() ? "" : type.module.text + ".") + type.name.text;
  return type.arguments.empty() ? name : fmt::format("({}{})", name, spaced(type.arguments));
}

std::string text(const Expr& expr) {
  if (expr.kind == Expr::String) return fmt::format("{:?}", expr.text);
  if (expr.kind == Expr::Generic) return text(*expr.type);
  if (expr.kind == Expr::Dot) return "." + expr.text;
  if (expr.kind < Expr::Dot) return expr.text;
  return fmt::format("({}{}{}{})", expr_kinds[expr.kind], expr.text, spaced(expr.names), spaced(expr.operands));
}

std::string text(const IndexedName& indexed) {
  return indexed.indices.empty() ? indexed.name.text
                                 : fmt::format("({}{})", indexed.name.text, spaced(indexed.indices));
}

std::string text(const Endpoint& endpoint) {
  static constexpr const char* actions[] = {"port", "new", "delete"};
  return fmt::format("({}{}{}{})", actions[endpoint.action], spaced(endpoint.component), spaced(endpoint.port),
                     spaced(endpoint.translation));
}

void print(const Statement& statement, const std::string& indent, std::string& out) {
  out += indent + statement_kinds[statement.kind] + spaced(statement.name) + spaced(statement.type) +
         spaced(statement.index) + spaced(statement.exprs) + "\n";
  for (const Statement& inner : statement.body) print(inner, indent + "  ", out);
}

void print(const Declaration& declared, const std::string& indent, std::string& out) {
  static constexpr const char* linkages[] = {"", "extern ", "extern impure "};
  out += indent + (declared.is_dynamic ? "dynamic " : "") + linkages[declared.linkage] +
         declaration_kinds[declared.kind] + spaced(declared.name) + spaced(declared.type_parameters) +
         spaced(declared.binders) + spaced(declared.exprs) + spaced(declared.type) + spaced(declared.sources) +
         spaced(declared.targets) + spaced(declared.value) + spaced(declared.selected) +
         (declared.when.empty() ? "" : " when") + spaced(declared.when) + "\n";
  for (const Parameter& parameter : declared.parameters) {
    out += indent + (parameter.is_const ? "  const parameter" : "  parameter") + spaced(parameter.name) +
           spaced(parameter.type) + spaced(parameter.fallback) + "\n";
  }
  for (const Declaration& member : declared.members) print(member, indent + "  ", out);
  if (declared.body) print(*declared.body, indent + "  ", out);
}

}  // namespace

std::optional<Type> as_model_name(const Expr& expr) {
  if (expr.kind == Expr::Generic) return *expr.type;
  if (expr.kind == Expr::Name) return Type{Type::Named, expr.where, {}, {expr.text, expr.where}};
  if (expr.kind != Expr::Member || expr[0].kind != Expr::Name) return {};
  return Type{Type::Named, expr.where, {expr[0].text, expr[0].where}, expr.names[0]};
}

std::string to_text(const File& file) {
  std::string out;
  for (const Declaration& declared : file.declarations) print(declared, "", out);
  return out;
}

}  // namespace devsc::ast
