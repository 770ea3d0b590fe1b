#include "runtime/host/reports.h"

#include "runtime/data/messages.h"
#include "runtime/data/value_text.h"
#include "runtime/host/leaves.h"
#include "runtime/host/library_statistics.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

// A value as JSON, with its statistics in place of each struct of std.stats.
struct ReadableText {
  Time now;
  Int decimals;
  std::string text = {};
  bool has_statistics = false;

  const Word* add(const TypeInfo& type, const Word* words) {
    if (const TypeInfo* shown = statistics_type(type)) {
      has_statistics = true;
      text += value_text(shown, statistics_of(type, words, now).data(), Style::Json, decimals);
      return skip_value(&type, words);
    }
    if (is_optional(type) && *words != 0) return add(without_option(type), words + 1);
    if (is_record(type)) return add_fields(type, words);
    if (is_container(type.kind)) return add_elements(type, words);
    return format_value(sink_into(text), &type, words, Style::Json, decimals);
  }

  const Word* add_fields(const TypeInfo& type, const Word* words) {
    text += '{';
    for (const FieldInfo& field : type.fields) {
      text += (&field == type.fields.data ? "" : ",") + json_string(field.name) + ":";
      words = add(*field.type, words);
    }
    text += '}';
    return words;
  }

  const Word* add_elements(const TypeInfo& type, const Word* words) {
    text += '[';
    for (Word left = *words++; left > 0; --left) {
      if (type.key != nullptr) {
        words = format_value(sink_into(text += '['), type.key, words, Style::Json, decimals);
        text += ',';
      }
      words = add(*type.element, words);
      text.append(type.key != nullptr ? "]" : "").append(left > 1 ? "," : "");
    }
    text += ']';
    return words;
  }
};

}  // namespace

Status collect_reports(Simulation& simulation, Time end, bool all, std::vector<ReportValue>& reports) {
  const auto add = [](void* to, const char* name, const TypeInfo* type, const Word* value) {
    static_cast<std::vector<ReportValue>*>(to)->push_back({name, type, {value, skip_value(type, value)}});
  };
  return simulation.report(end, all, {&reports, add});
}

std::string reports_table(const std::vector<ReportValue>& reports, Time end, Int decimals) {
  constexpr std::size_t longest_value = 400;
  TextRows rows;
  for (const ReportValue& report : reports) {
    ReadableText readable{end, decimals};
    readable.add(*report.type, report.value.data());
    const std::string value =
        readable.has_statistics ? readable.text : value_text(report.type, report.value.data(), Style::Str, decimals);
    rows.push_back({report.name, printable(value, longest_value)});
  }
  return aligned(rows);
}

JsonObject report_file_start(const ModelInfo& model, const RunSetup& setup) {
  JsonObject file;
  file.add("model", json_string(model.name)).add("seed", std::to_string(setup.seed));
  if (setup.replication != 0) file.add("replication", std::to_string(setup.replication));
  return file;
}

std::string report_file(const ModelInfo& model, const RunSetup& setup, Time end, const Progress& progress,
                        const std::vector<ReportValue>& reports) {
  JsonObject values;
  for (const ReportValue& report : reports) {
    values.add(report.name, value_text(report.type, report.value.data(), Style::Json, model.decimals));
  }
  JsonObject file = report_file_start(model, setup);
  file.add("end_time", time_text(end, model.decimals));
  file.add("steps", std::to_string(progress.steps));
  file.add("transitions", std::to_string(progress.transitions));
  return file.add("reports", values.text()).text() + "\n";
}

}  // namespace devs
