// What the searches for `reachable` and for `leadsto` share.
//
// A zone may hold values that no behaviour has. So "none does" can be read off the zones, but a path, and a time that
// is said to be reached, count only when a Timetable has confirmed them.
#pragma once

#include "compiler/explore/verify/finding.h"
#include "compiler/explore/verify/open_network.h"

namespace devsc::explore {

class PropertySearch {
 public:
  // The slice is asked for the property.
  PropertySearch(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort);
  virtual ~PropertySearch() = default;

  // Throws LimitReached.
  Finding run();

 protected:
  enum class Outcome {
    Settled,       // `finding_` has the verdict
    Unreal,        // a path was found that may not exist
    BetweenTicks,  // one was found that exists only over real time
  };
  struct Search {
    Search(PropertySearch& owner, Grain grain, Watch watch)
        : graph(owner.machine_, owner.precision_, grain, owner.all_ties_, watch), reachable(graph) {}

    OpenNetwork graph;
    Reachable reachable;
  };

  // In whole ticks only a path may settle it. Both may throw SearchAgain.
  virtual Outcome decide(Grain grain) = 0;
  // Once it holds: whether the time has been found, or never will be.
  virtual bool find_time() = 0;

  Outcome settle(Finding::Verdict verdict, HaltPtr doubt = {});
  Outcome settle_by(const TimedPath& path, Finding::Verdict verdict, std::string summary);
  void count(const Search& search);

  const Network& network_;
  const Property& property_;
  InstanceId instance_;
  SearchBudget& budget_;
  Machine machine_;
  Precision precision_;
  Finding finding_;

 private:
  bool all_ties_;
  Effort& effort_;
};

Finding check_reachable(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort);
Finding check_leadsto(const Slice& slice, bool all_ties, SearchBudget& budget, Effort& effort);

}  // namespace devsc::explore
