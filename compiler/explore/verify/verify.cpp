// Picks what is asked, runs a search for the checks and one for each property, and words the verdicts.
#include "compiler/explore/verify.h"

#include <fmt/format.h>

#include "compiler/explore/verify/checks.h"
#include "compiler/explore/verify/property_search.h"
#include "compiler/explore/wording.h"
#include "compiler/ir/signature.h"
#include "compiler/ir/wire.h"
#include "runtime/data/input_error.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/signals.h"

namespace devsc::explore {
namespace {

constexpr std::array verdicts_in_text{"holds", "fails", "not made, as the model has no `accepting`", "cannot decide",
                                      "not finished"};
constexpr std::array verdicts_in_json{"holds", "fails", "not made", "undecided", "not finished"};
constexpr std::size_t default_checks = 4;

// A check or a property.
struct Item {
  std::string name;
  std::optional<PropertyId> property = {};
  bool is_leadsto = false;
  Finding finding = {};
};

std::vector<Item> items_asked(const Network& network, const std::vector<std::string>& names) {
  std::vector<Item> items;
  items.reserve(check_names.size());
  for (std::size_t check = 0; check < (names.empty() ? default_checks : check_names.size()); ++check)
    items.push_back({check_names[check]});
  for (InstanceId id = root_instance; id != network[root_instance].end; id = InstanceId(id.index() + 1)) {
    const std::vector<Property>& properties = network.model_of(id).properties;
    for (std::uint32_t index = 0; index < properties.size(); ++index) {
      items.push_back({(id == root_instance ? "" : network.path(id) + ".") + properties[index].name,
                       PropertyId{id, index}, static_cast<bool>(properties[index].trigger)});
    }
  }
  for (const std::string& name : names) {
    if (std::ranges::count(items, name, &Item::name) > 0) continue;
    std::vector<std::string> known;
    std::ranges::transform(items, std::back_inserter(known), &Item::name);
    throw devs::InputError(fmt::format("--check: there is no check `{}`; there are {}", name, fmt::join(known, ", ")));
  }
  std::erase_if(items, [&](const Item& item) { return !names.empty() && std::ranges::count(names, item.name) == 0; });
  return items;
}

Check check_of(const Item& item) {
  return static_cast<Check>(std::ranges::find(check_names, item.name) - check_names.begin());
}

// Each property has a slice of its own, so that what only it reads does not weigh on the others.
class Verification {
 public:
  Verification(const Network& network, const VerifyOptions& options)
      : network_(network), options_(options), items_(items_asked(network, options.names)) {
    SearchBudget budget(options.max_states);
    search_for_checks(budget);
    for (Item& item : items_) {
      if (item.property) search_for_property(item, budget);
    }
  }

  Verdicts verdicts() const {
    Verdicts all;
    all.states = states_;
    for (const Item& item : items_) {
      all.lines.push_back(line_for(item));
      all.checks.add(item.name, json_for(item));
    }
    const auto any_is = [&](Finding::Verdict verdict) {
      return std::ranges::any_of(items_, [&](const Item& item) { return item.finding.verdict == verdict; });
    };
    if (any_is(Finding::Undecided) || any_is(Finding::Unfinished)) all.status = devs::ExitStatus::Undecided;
    if (any_is(Finding::Fails)) all.status = devs::ExitStatus::Refuted;
    if (devs::interrupted()) all.status = devs::ExitStatus::Interrupted;

    const std::string details = paths_and_doubts();
    all.text = fmt::format("{}\nsearched {} state{}", fmt::join(all.lines, "\n"), states_, states_ == 1 ? "" : "s");
    all.text += details.empty() && !left_out_.empty() ? ", leaving out " + left_out_ + "\n" : "\n";
    if (relied_on_order_)
      all.text += "what holds relies on declaration order to settle a tie; --all-ties tries every order\n";
    all.text += details;
    if (!details.empty() && !left_out_.empty()) all.text += "\nleaving out " + left_out_ + "\n";
    return all;
  }

  void write_witness(devs::OutputFile& file) const {
    for (const Finding::Verdict verdict : {Finding::Fails, Finding::Holds}) {
      for (const Item& item : items_) {
        if (item.finding.verdict == verdict && !item.finding.summary.empty()) return write(item.finding.story, file);
      }
    }
  }

 private:
  // Returns what kept `search` from ending, if anything did.
  HaltPtr with_slice(std::optional<PropertyId> asked, const std::function<bool(const Slice&, Effort&)>& search) {
    Effort effort;
    const HaltPtr limit = within_limits([&] {
      const Slice slice(network_, Purpose::Verify, ProcessTime::Clocks, asked);
      if (states_ == 0) left_out_ = slice.left_out();
      const bool holds_for_all = search(slice, effort);
      relied_on_order_ = relied_on_order_ || (holds_for_all && effort.relied_on_order);
    });
    states_ += effort.states;
    return limit;
  }

  // A search that Ctrl-C has cut short leaves no doubt about the model.
  static void record(Item& item, Finding finding) {
    if (devs::interrupted() && finding.verdict == Finding::Undecided) finding = {};
    item.finding = std::move(finding);
  }

  void search_for_checks(SearchBudget& budget) {
    std::set<Check> checks;
    for (const Item& item : items_) {
      if (!item.property) checks.insert(check_of(item));
    }
    if (checks.empty()) return;
    std::map<Check, Finding> findings;
    const HaltPtr limit = with_slice({}, [&](const Slice& slice, Effort& effort) {
      findings = make_checks(slice, checks, options_.all_ties, budget, effort);
      return std::ranges::any_of(findings, [](const auto& each) { return each.second.verdict == Finding::Holds; });
    });
    for (Item& item : items_) {
      if (!item.property) record(item, limit ? Finding{Finding::Undecided, limit} : findings[check_of(item)]);
    }
  }

  void search_for_property(Item& item, SearchBudget& budget) {
    if (devs::interrupted()) return;
    Finding finding;
    const HaltPtr limit = with_slice(item.property, [&](const Slice& slice, Effort& effort) {
      finding = (item.is_leadsto ? check_leadsto : check_reachable)(slice, options_.all_ties, budget, effort);
      return item.is_leadsto && finding.verdict == Finding::Holds;
    });
    record(item, limit ? Finding{Finding::Undecided, limit} : std::move(finding));
  }

  static Time ticks_of(const Extreme& extreme) { return static_cast<Time>(std::min<Wide>(extreme.time, time_inf - 1)); }

  std::string line_for(const Item& item) const {
    const Finding& finding = item.finding;
    std::string line = fmt::format("{}: {}", item.name, verdicts_in_text[finding.verdict]);
    if (finding.is_vacuous) return line + "; but its first condition is never reached";
    if (!finding.time) return line;
    const char* words = item.is_leadsto          ? finding.time->attained ? "it takes at most" : "it takes less than"
                        : finding.time->attained ? "at the earliest after"
                                                 : "at the earliest later than";
    return fmt::format("{}; {} {}", line, words, time_text(network_, ticks_of(*finding.time)));
  }

  std::string json_for(const Item& item) const {
    devs::JsonObject json;
    json.add("verdict", devs::json_string(verdicts_in_json[item.finding.verdict]));
    if (const std::optional<Extreme>& time = item.finding.time) {
      json.add(item.is_leadsto ? "longest" : "earliest",
               to_text(time_type, Value::of_int(ticks_of(*time)), devs::Style::Json, network_.program->decimals));
      json.add("attained", time->attained ? "true" : "false");
    }
    return json.text();
  }

  std::string paths_and_doubts() const {
    std::string text;
    std::set<std::string> doubts;
    for (const auto& [name, property, is_leadsto, finding] : items_) {
      if (!finding.summary.empty()) text += fmt::format("\n{}: {}\n{}", name, finding.summary, finding.story.text);
      if (!finding.doubt) continue;
      if (const std::string doubt = halt_text(network_, *finding.doubt); doubts.insert(doubt).second)
        text += "\n" + doubt;
    }
    return text;
  }

  void write(const Story& story, devs::OutputFile& file) const {
    const Signature signature(network_);
    devs::SegmentWriter writer(file, signature.info());
    for (const auto& [time, output, message] : story.events) {
      const std::vector<Word> value = encode(network_.port({root_instance, output, message.port}).type, message.value);
      const devs::Message written{message.port, message.index, value.data()};
      output ? writer.output(time, written) : writer.input(time, written);
    }
    writer.null_event(story.end);
    file.commit();
  }

  const Network& network_;
  const VerifyOptions& options_;
  std::vector<Item> items_;
  std::size_t states_ = 0;
  bool relied_on_order_ = false;
  std::string left_out_;  // by the first search
};

}  // namespace

Verdicts verify(const Network& network, const VerifyOptions& options, devs::OutputFile* witness) {
  const Verification verification(network, options);
  if (witness != nullptr) verification.write_witness(*witness);
  return verification.verdicts();
}

}  // namespace devsc::explore
