#include "compiler/explore/verify/property_search.h"

namespace devsc::explore {
namespace {

auto until_it_ends(const auto& search) {
  for (;;) {
    try {
      return search();
    } catch (const SearchAgain&) {
      continue;
    }
  }
}

PropertyId asked_of(const Slice& slice) { return slice.asked().value_or(PropertyId()); }

}  // namespace

PropertySearch::PropertySearch(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort)
    : network_(slice.network()),
      property_(network_.model_of(asked_of(slice).instance).properties[asked_of(slice).index]),
      instance_(asked_of(slice).instance),
      budget_(budget),
      machine_(slice, {}, budget),
      precision_(machine_),
      all_ties_(all_ties),
      effort_(effort) {}

Finding PropertySearch::run() {
  int widenings = 0;
  const auto widen = [&] {
    precision_.instants.widen();
    return widenings++ < Precision::most_widenings && machine_.atoms().has_free_clocks();
  };
  Outcome outcome = Outcome::Unreal;
  do {
    outcome = until_it_ends([&] { return decide(Grain::RealTime); });
  } while (outcome == Outcome::Unreal && widen());
  if (outcome != Outcome::Settled && until_it_ends([&] { return decide(Grain::WholeTicks); }) != Outcome::Settled)
    settle(Finding::Undecided, unconfirmed(network_, outcome == Outcome::BetweenTicks));
  if (finding_.verdict != Finding::Holds) return std::move(finding_);
  const HaltPtr limit = within_limits([&] {
    while (!until_it_ends([&] { return find_time(); })) {
      if (widen()) continue;
      finding_.doubt = unconfirmed(network_, false);
      return;
    }
  });
  if (limit) finding_.doubt = limit;
  return std::move(finding_);
}

PropertySearch::Outcome PropertySearch::settle(Finding::Verdict verdict, HaltPtr doubt) {
  finding_ = {verdict, std::move(doubt)};
  return Outcome::Settled;
}

PropertySearch::Outcome PropertySearch::settle_by(const TimedPath& path, Finding::Verdict verdict,
                                                  std::string summary) {
  finding_ = {verdict, nullptr, std::move(summary), replay(machine_, path, budget_)};
  return Outcome::Settled;
}

void PropertySearch::count(const Search& search) {
  effort_ = {search.reachable.store().size(), search.graph.has_relied_on_order()};
}

}  // namespace devsc::explore
