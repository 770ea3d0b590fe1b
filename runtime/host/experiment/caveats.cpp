#include "runtime/host/experiment/caveats.h"

#include <algorithm>

#include "runtime/data/messages.h"
#include "runtime/host/experiment/replay.h"
#include "runtime/host/terminal.h"

namespace devs {
namespace {

// The runs that one part is missing from, in all combinations that have that part.
struct Gaps {
  const PartName* name;
  Word missing = 0;
  Word runs = 0;
  Word first_run = 0;
};

std::vector<Gaps> gaps_of(const ExperimentDesign& design, const Findings& findings) {
  PartNumbers numbers;
  std::vector<Gaps> all;
  for (const PointSummary& summary : findings.points) {
    for (const Estimate& estimate : summary.estimates) {
      const std::size_t number = numbers.number_of(estimate.name);
      if (number == all.size()) all.push_back({&estimate.name});
      Gaps& gaps = all[number];
      if (gaps.missing == 0) gaps.first_run = design.run_of(summary.point, estimate.first_gap);
      gaps.missing += summary.runs - estimate.count;
      gaps.runs += summary.runs;
    }
  }
  std::erase_if(all, [](const Gaps& gaps) { return gaps.missing == 0; });
  return all;
}

// One for each report, since a list may have thousands of parts.
std::string gap_warnings(const ExperimentDesign& design, const Findings& findings) {
  const std::vector<Gaps> all = gaps_of(design, findings);
  const auto report_of = [](const Gaps& gaps) { return gaps.name->text.substr(0, gaps.name->report_length); };
  std::map<std::string, Word> parts;
  for (const Gaps& gaps : all) ++parts[report_of(gaps)];
  std::string text;
  for (const Gaps& gaps : all) {
    const auto report = parts.extract(report_of(gaps));
    if (report.empty()) continue;
    text += "warning: " + backticked(gaps.name->text) + " has no value in " + grouped(gaps.missing) + " of " +
            counted(gaps.runs, "run") + ", which its estimate leaves out";
    if (report.mapped() > 1)
      text +=
          "; `n` shows the same of " + counted(report.mapped() - 1, "more part") + " of " + backticked(report.key());
    text += "\nnote: to replay the first:\n  " + replay_of(design, gaps.first_run) + "\n";
  }
  return text;
}

std::string warning_about(const ExperimentDesign& design, const Findings& findings, const std::string& what,
                          const std::function<bool(const PointSummary&)>& applies) {
  const auto first = std::ranges::find_if(findings.points, applies);
  if (first == findings.points.end()) return "";
  if (design.axes().empty()) return "warning: " + what + "\n";
  return "warning: " + what + " for " + grouped(std::ranges::count_if(findings.points, applies)) + " of " +
         counted(findings.points.size(), "combination") + "; the first is " + design.label_of(first->point) + "\n";
}

}  // namespace

void WarningCounter::add(Word run, const RunOutcome& outcome) {
  ++runs_;
  for (const RunWarning& warning : outcome.warnings) {
    const auto known =
        std::ranges::find(warnings_, warning.place, [](const MetWarning& met) { return met.first.place; });
    if (known == warnings_.end()) {
      warnings_.push_back({warning, run, 1});
    } else {
      ++known->runs;
    }
  }
}

std::string WarningCounter::text(const ExperimentDesign& design) const {
  std::string text;
  for (const MetWarning& met : warnings_) {
    text += met.first.text + "note: " + grouped(met.runs) + " of " + counted(runs_, "run") +
            " met this warning; to replay the first:\n  " + replay_of(design, met.first_run) + "\n";
  }
  return text;
}

std::string caveats(const ExperimentDesign& design, const Findings& findings) {
  std::string text = gap_warnings(design, findings);
  text +=
      warning_about(design, findings, "--precision was not reached (*) within " + counted(design.replications(), "run"),
                    &PointSummary::falls_short);
  if (design.options().baseline.empty()) return text;
  return text + warning_about(design, findings, "--baseline has no combination that is otherwise the same",
                              [](const PointSummary& summary) {
                                return !summary.estimates.empty() && !summary.estimates[0].difference;
                              });
}

}  // namespace devs
