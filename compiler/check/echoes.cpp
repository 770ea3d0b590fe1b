#include "compiler/check/echoes.h"

#include <algorithm>

#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/names.h"
#include "compiler/support/diagnostics/processes.h"
#include "compiler/support/diagnostics/statements.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc {
namespace {

bool quotes_any(const std::string& message, const std::set<std::string>& words) {
  for (std::size_t open = message.find('`'), close = 0; open != std::string::npos;
       open = message.find('`', close + 1)) {
    close = message.find('`', open + 1);
    if (close == std::string::npos) break;
    if (words.contains(message.substr(open + 1, close - open - 1))) return true;
  }
  return false;
}

}  // namespace

bool is_echo(const Diagnostic& diagnostic, const ast::Losses& losses) {
  const auto is = [&](const auto&... kinds) { return ((diagnostic.kind == &kinds) || ...); };
  const auto lost = [&](const char* word) { return losses.words.contains(word); };
  if (diagnostic.kind->severity == Severity::Warning) return true;
  if (losses.lines.contains({diagnostic.where.file, diagnostic.where.line})) return true;
  if (is(Diag::UnknownName, Diag::NoSuchMember, Diag::WrongKind, Diag::ReadsReport, Diag::MissingHandler,
         Diag::NotCallable))
    return lost("import") || quotes_any(diagnostic.message, losses.words) ||
           (is(Diag::MissingHandler) && lost("external"));
  if (is(Diag::NoLifetime, Diag::TwoForms)) return lost("ta");
  if (is(Diag::MissingReturn)) return lost("return");
  return is(Diag::ArgumentCount) && lost(":");
}

}  // namespace devsc
