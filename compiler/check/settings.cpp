// `resolution`, `semantics`, `until` and `epoch`.
#include "compiler/check/modules.h"
#include "compiler/check/numbers.h"
#include "compiler/support/diagnostics/files.h"
#include "compiler/support/diagnostics/names.h"
#include "runtime/data/dates.h"
#include "runtime/data/messages.h"

namespace devsc {
namespace {

using ast::Declaration;

constexpr Int finest_decimals = 15;

const Declaration* find_setting(const Module& module, const std::string& name, Diagnostics& diagnostics) {
  const Declaration* found = nullptr;
  for (const Declaration& declared : module.file.declarations) {
    if (declared.kind != Declaration::Setting || declared.name.text != name) continue;
    if (found != nullptr)
      diagnostics.report(declared.where, Diag::Duplicate, name).note(found->where, "the first is here");
    found = &declared;
  }
  return found;
}

std::optional<bool> stated_parallel(const Declaration* setting, Diagnostics& diagnostics) {
  if (setting == nullptr) return {};
  const ast::Expr& word = *setting->value;
  if (word.kind == ast::Expr::Name && (word.text == "parallel" || word.text == "classic"))
    return word.text == "parallel";
  diagnostics.report(word.where, Diag::BadSetting, "semantics", "`classic` or `parallel`");
  return {};
}

Int resolution_decimals(const ast::Expr& length, Diagnostics& diagnostics) {
  if (length.kind == ast::Expr::Number) {
    const std::optional<Node> tick = number_literal(length, false, finest_decimals, diagnostics);
    if (!tick) throw CompileFailure();
    for (Int decimals = 0; decimals <= finest_decimals && tick->type == time_type; ++decimals) {
      if (tick->value.as_int() == devs::ticks_per_second(finest_decimals - decimals)) return decimals;
    }
  }
  diagnostics.fatal(length.where, Diag::BadSetting, "resolution", "a power of ten from `1fs` to `1s`");
}

Time until_time(const ast::Expr& end, Int decimals, Diagnostics& diagnostics) {
  if (end.kind == ast::Expr::Keyword && end.text == "inf") return time_inf;
  if (end.kind == ast::Expr::Number) {
    const std::optional<Node> time = number_literal(end, false, decimals, diagnostics);
    if (!time) return time_inf;
    if (time->type == time_type || (time->type == int_type && time->value.as_int() == 0)) return time->value.as_int();
  }
  diagnostics.report(end.where, Diag::BadSetting, "until", "a time such as `8h`");
  return time_inf;
}

std::string epoch_text(const ast::Expr& moment, Diagnostics& diagnostics) {
  constexpr const char* wanted = R"(a date in quotes, such as "2024-03-01" or "2024-03-01T08:00:00+01:00")";
  try {
    if (moment.kind == ast::Expr::String && devs::read_moment(moment.text)) return moment.text;
    diagnostics.report(moment.where, Diag::BadSetting, "epoch", wanted);
  } catch (const devs::BadValue& error) {
    diagnostics.report(moment.where, Diag::BadSetting, "epoch", wanted).help(error.what());
  }
  return "";
}

}  // namespace

void apply_settings(const std::deque<Module>& modules, const CheckOptions& options, Program& program,
                    Diagnostics& diagnostics) {
  const Module& main = modules.front();
  if (const Declaration* resolution = find_setting(main, "resolution", diagnostics)) {
    program.decimals = resolution_decimals(*resolution->value, diagnostics);
  }
  if (const Declaration* until = find_setting(main, "until", diagnostics)) {
    program.until = until_time(*until->value, program.decimals, diagnostics);
  }
  if (const Declaration* epoch = find_setting(main, "epoch", diagnostics))
    program.epoch = epoch_text(*epoch->value, diagnostics);
  if (!options.epoch.empty()) program.epoch = options.epoch;
  for (const Module& module : modules) {
    const Declaration* semantics = find_setting(module, "semantics", diagnostics);
    const std::optional<bool> parallel = stated_parallel(semantics, diagnostics);
    if (&module == &main) program.parallel = options.parallel.value_or(parallel.value_or(false));
    if (parallel && *parallel != program.parallel && !options.parallel) {
      diagnostics.report(semantics->where, Diag::SemanticsClash, *parallel ? "Parallel" : "classic",
                         *parallel ? "classic" : "parallel");
    }
  }
}

}  // namespace devsc
