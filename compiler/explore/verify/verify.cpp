// Writes the verdict and the witness.
#include "compiler/explore/verify.h"

#include <fmt/core.h>

#include "compiler/explore/verify/checks.h"
#include "compiler/explore/wording.h"
#include "compiler/ir/signature.h"
#include "compiler/ir/wire.h"
#include "runtime/data/segment_writer.h"

namespace devsc::explore {
namespace {

constexpr std::array verdict_names{"holds", "fails", "not made, as the model has no `accepting`", "cannot decide",
                                   "not finished"};

const char* name_of(Check check) { return check_names[static_cast<std::size_t>(check)]; }

HaltPtr refuse_processes(const Network& network) {
  for (std::size_t id = 0; id < network.instances.size(); ++id) {
    const Model& model = network.model_of(InstanceId(id));
    if (!model.process_form) continue;
    return std::make_shared<Halt>(Halt{Halt::Undecided,
                                       "`verify` does not explore a model in process form; write this one with `ta`, "
                                       "`output` and `internal`, or check its runs with `accept`",
                                       model.where, InstanceId(id)});
  }
  return nullptr;
}

void write_witness(const Network& network, const Story& story, devs::OutputFile& file) {
  const Signature signature(network);
  devs::SegmentWriter writer(file, signature.info());
  for (const auto& [time, output, message] : story.events) {
    const std::vector<Word> value = encode(network.port({root_instance, output, message.port}).type, message.value);
    const devs::Message written{message.port, message.index, value.data()};
    output ? writer.output(time, written) : writer.input(time, written);
  }
  writer.null_event(story.end);
  file.commit();
}

std::string text_of(const Network& network, const Findings& findings, const std::string& left_out) {
  std::string verdicts, details;
  std::set<std::string> doubts;
  for (const auto& [check, finding] : findings.by_check) {
    verdicts += fmt::format("{}: {}\n", name_of(check), verdict_names[finding.verdict]);
    if (finding.verdict == Finding::Fails) {
      details += fmt::format("\n{}: {}\n{}", name_of(check), finding.summary, finding.story.text);
    } else if (finding.doubt) {
      if (const std::string doubt = halt_text(network, *finding.doubt); doubts.insert(doubt).second)
        details += "\n" + doubt;
    }
  }
  return fmt::format("{}searched {} state{}{}\n{}", verdicts, findings.states, findings.states == 1 ? "" : "s",
                     left_out.empty() ? "" : ", leaving out " + left_out, details);
}

}  // namespace

devs::ExitStatus verify(const Network& network, const VerifyOptions& options) {
  // Opened first, so that a bad path is not found only after a long search.
  std::optional<devs::OutputFile> witness;
  if (!options.witness.empty()) witness.emplace(options.witness);

  Findings findings;
  std::string left_out;
  const auto search = [&] {
    SearchBudget budget(options.max_states);
    const Slice slice(network, Purpose::Verify);
    left_out = slice.left_out();
    findings = make_checks(slice, options, budget);
  };
  HaltPtr limit = refuse_processes(network);
  if (!limit) limit = within_limits(search);
  for (const Check check : limit ? options.checks : std::set<Check>())
    findings.by_check[check] = {Finding::Undecided, limit};

  devs::OutputFile out("-");
  out.write(text_of(network, findings, left_out));
  out.commit();
  auto status = devs::ExitStatus::Done;
  for (const auto& [check, finding] : findings.by_check) {
    if (finding.verdict == Finding::Fails) {
      if (witness) write_witness(network, finding.story, *witness);
      return devs::ExitStatus::Refuted;
    }
    if (finding.verdict != Finding::Holds && finding.verdict != Finding::NotMade) status = devs::ExitStatus::Undecided;
  }
  return status;
}

}  // namespace devsc::explore
