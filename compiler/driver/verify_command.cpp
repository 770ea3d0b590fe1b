#include "compiler/driver/verify_command.h"

#include <fmt/format.h>

#include "compiler/ir/wire.h"
#include "runtime/data/signals.h"

namespace devsc {
namespace {

using devs::ExitStatus;

ExitStatus worse(ExitStatus a, ExitStatus b) {
  for (const ExitStatus status : {ExitStatus::Interrupted, ExitStatus::Refuted, ExitStatus::Undecided}) {
    if (a == status || b == status) return status;
  }
  return ExitStatus::Done;
}

// The last sweep runs fastest. Returns whether there is another point.
bool next_point(const std::vector<devs::Sweep>& sweeps, std::vector<std::size_t>& point) {
  for (std::size_t at = point.size(); at-- > 0;) {
    if (++point[at] < sweeps[at].values.size()) return true;
    point[at] = 0;
  }
  return false;
}

std::string swept_values(const Network& network, const std::vector<devs::Sweep>& sweeps) {
  devs::JsonObject json;
  const std::vector<Field>& fields = network.model_of(root_instance).fields;
  for (const devs::Sweep& sweep : sweeps) {
    const auto field = std::ranges::find(fields, sweep.name, &Field::name);
    const Value& value = network.field(root_instance, field - fields.begin());
    json.add(sweep.name, to_text(field->type, value, devs::Style::Json, network.program->decimals));
  }
  return json.text();
}

void print(const std::string& text) {
  devs::OutputFile out("-");
  out.write(text);
  out.commit();
}

}  // namespace

ExitStatus VerifyCommand::run(const ModelOptions& model) const {
  std::optional<devs::OutputFile> witness_file, report_file;
  ExitStatus status = ExitStatus::Done;
  devs::JsonObject json;
  devs::JsonArray points;
  std::vector<std::size_t> point(sweeps.size());
  const CompileOptions for_all = model.for_running();
  bool is_first = true;
  do {
    CompileOptions checking = for_all;
    std::vector<std::string> row;
    for (std::size_t at = 0; at < sweeps.size(); ++at) {
      checking.listed.push_back(sweeps[at].name);
      checking.settings.emplace_back(sweeps[at].name, sweeps[at].values[point[at]]);
      row.push_back(sweeps[at].name + "=" + sweeps[at].values[point[at]]);
    }
    const Compilation compilation(checking, Compilation::Consumer::Explorer,
                                  is_first ? Compilation::Warnings::Show : Compilation::Warnings::Hide);
    const Network& network = compilation.network();
    if (std::exchange(is_first, false)) {
      // Opened first, so that a bad path is not found only after a long search.
      std::vector<devs::NamedPath> inputs;
      for (const std::string& file : compilation.program().files) inputs.push_back({"a file of the model", file});
      devs::check_distinct({{"--witness", witness}, {"--report", report}}, inputs);
      if (!witness.empty()) witness_file.emplace(witness);
      if (!report.empty()) report_file.emplace(report);
      json.add("model", devs::json_string(network.model_of(root_instance).name));
    }
    const devs::GentleInterrupt gently;
    const explore::Verdicts verdicts = explore::verify(network, options, witness_file ? &*witness_file : nullptr);
    status = worse(status, verdicts.status);
    devs::JsonObject own;
    if (!sweeps.empty()) own.add("parameters", swept_values(network, sweeps));
    (sweeps.empty() ? json : own).add("states", std::to_string(verdicts.states)).add("checks", verdicts.checks.text());
    points.add(own.text());
    if (report != "-")
      print(sweeps.empty() ? verdicts.text
                           : fmt::format("{} | {}\n", fmt::join(row, " "), fmt::join(verdicts.lines, " | ")));
  } while (status != ExitStatus::Interrupted && next_point(sweeps, point));

  if (!sweeps.empty()) json.add("points", points.text());
  if (report_file) {
    report_file->write(json.text() + "\n");
    report_file->commit();
  }
  return status;
}

}  // namespace devsc
