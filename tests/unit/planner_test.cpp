#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "compiler/check/check.h"
#include "compiler/codegen/plan/blueprint.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/flatten/flatten.h"
#include "tests/unit/scratch_folder.h"

namespace devsc {
namespace {

using devs::Schedule;

const std::string parallel = "semantics parallel;\n";

class Planner : public devs::ScratchFolder {
 protected:
  // For the root `Top`. It lasts until the next call.
  const Blueprint& blueprint(const std::string& source, bool traced = false) {
    const auto sources = std::make_shared<Sources>();
    Diagnostics diagnostics(*sources);
    blueprint_.reset();
    try {
      program_ = check({save("model.devs", source), {}, {}, "Top"}, sources, diagnostics);
      network_ = elaborate(program_, diagnostics);
      flat_ = flatten(network_, traced, diagnostics);
    } catch (const CompileFailure&) {
      throw std::runtime_error(diagnostics.render(false));
    }
    return blueprint_.emplace(flat_);
  }

  const devs::Plan& plan(const std::string& source, bool traced = false) { return blueprint(source, traced).plan; }

  ModelId model(const std::string& name) const {
    const std::vector<ModelId>& used = blueprint_.value().facts.used;
    return used.at(std::ranges::find(used, name, [&](ModelId id) { return program_[id].name; }) - used.begin());
  }

  const RecordLayout& layout(const std::string& name) const { return blueprint_.value().layout(model(name)); }

 private:
  Program program_;
  Network network_;
  Closure flat_;
  std::optional<Blueprint> blueprint_;
};

// So many components with this lifetime, in which `k` is the component's number.
std::string clocks(int count, const std::string& lifetime, const std::string& more_of_top = "") {
  return "atomic Clock(k: int) { in poke; ta = " + lifetime + "; external poke { keep; } }\n" +
         "atomic Idle { }\n coupled Top { component idle[100] = Idle(); component clock[k in 0.." +
         std::to_string(count) + "] = Clock(k); " + more_of_top + " }";
}

// Three senders, whose `output` is `sending`, and a receiver whose other members are `receiving`.
std::string fan_in(const std::string& type, const std::string& sending, const std::string& receiving,
                   const std::string& more_of_top = "") {
  return parallel + "atomic Sender(k: int) { out out" + type + "; ta = 1s; output { " + sending + " } }\n" +
         "atomic Receiver { in in" + type + "; state seen: real; " + receiving + " }\n" +
         "coupled Top { component sender[k in 0..3] = Sender(k); component receiver = Receiver();\n" +
         "for each in sender { each.out -> receiver.in; } " + more_of_top + " }";
}

std::string ring(int count, const std::string& next = "k + 1") {
  return "const n = " + std::to_string(count) + ";\n" +
         "atomic Node { in in; out out; ta = 1s; output { emit out; } external in { keep; } }\n" +
         "coupled Top { component node[n] = Node(); for k in 0..n { node[k].out -> node[(" + next + ") % n].in; } }";
}

TEST_F(Planner, ScansUpTo64TimedComponentsHoweverManyAreIdle) {
  const devs::Plan& most = plan(clocks(64, "1s"));
  EXPECT_EQ(most.schedule, Schedule::Scan);
  EXPECT_EQ(most.scan_size, 64U);
  EXPECT_EQ(plan(clocks(65, "1s")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(clocks(65, "inf")).schedule, Schedule::Scan);
}

TEST_F(Planner, TakesTheCalendarWhenAllWhoAreImminentMustBeKnown) {
  EXPECT_EQ(plan(clocks(2, "between(1s, 2s)")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(clocks(2, "1s", "select any;")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(clocks(2, "1s", "select clock[1] when clock[0], clock[1];")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(clocks(2, "1s", "select clock[1], clock[0];")).schedule, Schedule::Scan);
  EXPECT_EQ(plan(parallel + clocks(2, "k * 1s", "select any;")).schedule, Schedule::Scan);
}

TEST_F(Planner, GoesInLockstepOnlyWithOneLifetimeAndOneBeat) {
  const devs::Plan& even = plan(parallel + clocks(100, "k % 2 == 0 ? 2 * 1s : inf"));
  EXPECT_EQ(even.schedule, Schedule::Lockstep);
  EXPECT_EQ(even.round, 2'000'000'000U);
  EXPECT_EQ(plan(parallel + clocks(100, "k % 2 == 0 ? 2s : 1s")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(parallel + clocks(100, "k * 1s")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(parallel + clocks(100, "exponential(1s)")).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(parallel + clocks(100, "1s"), true).schedule, Schedule::Calendar);
  const std::string input = "in poke; poke -> clock[0].poke;";
  EXPECT_EQ(plan(parallel + clocks(100, "1s", input)).schedule, Schedule::Calendar);
  EXPECT_EQ(plan(parallel + clocks(100, "0s", input)).schedule, Schedule::Lockstep);
}

TEST_F(Planner, PutsRecordsInTieOrder) {
  const Blueprint& declared = blueprint(clocks(3, "1s"));
  EXPECT_EQ(declared.plan.reorders, 0U);
  EXPECT_TRUE(std::ranges::is_sorted(declared.handles));

  const Blueprint& selected = blueprint(clocks(3, "1s", "select clock[2], clock[0];"));
  const auto clock = selected.handles.end() - 3;
  EXPECT_EQ(selected.plan.reorders, 1U);
  EXPECT_EQ(selected.scanned, (std::vector{clock[2], clock[0], clock[1]}));
  EXPECT_TRUE(std::ranges::is_sorted(selected.scanned));
}

TEST_F(Planner, StoresAParameterOnlyIfItDiffersAndIsReadLater) {
  const Blueprint& made = blueprint(R"(
    atomic Part(same: int, small: int, wide: int, early: int) {
      state count = early;
      ta = (same + small + wide + count) * 1s;
    }
    coupled Top { component part[k in 0..200] = Part(7, k, k * 1000, k); })");
  const std::vector<FieldFacts>& fields = made.facts[model("Part")].fields;
  EXPECT_FALSE(fields[0].stored);
  EXPECT_EQ(fields[1].narrow_bytes, 1U);
  EXPECT_EQ(fields[2].narrow_bytes, 4U);
  EXPECT_FALSE(fields[3].stored);
  EXPECT_TRUE(fields[4].stored);
  // The stamp, the due time, and 13 bytes of fields.
  EXPECT_EQ(layout("Part").size, 32U);
}

TEST_F(Planner, GivesARecordOnlyWhatItsCodeUses) {
  blueprint(clocks(100, "1s"));
  EXPECT_EQ(layout("Clock").size, 16U);
  EXPECT_FALSE(layout("Clock").streams || layout("Clock").restarted_at || layout("Clock").routes);
  blueprint(parallel + clocks(100, "1s"));
  EXPECT_EQ(layout("Clock").size, 8U);
  blueprint("atomic Top { state total: time; ta = exponential(1s); internal { total += elapsed; } }");
  EXPECT_TRUE(layout("Top").streams && layout("Top").restarted_at);
}

TEST_F(Planner, KeepsOfABagOnlyWhatIsRead) {
  const auto kept = [&](const std::string& sending, const std::string& reading) {
    blueprint(fan_in(": int", sending, "external { seen = " + reading + "; }"));
    const BagLayout& bag = layout("Receiver").bags[0];
    return std::string(bag.count ? "count " : "") + (bag.sum ? "sum " : "") + (bag.overflowed ? "overflow " : "") +
           (bag.list       ? "list"
            : bag.is_small ? "in 32 bits"
                           : "in 64 bits");
  };
  EXPECT_EQ(kept("emit out(1);", "in.len()"), "count in 32 bits");
  EXPECT_EQ(kept("emit out(k > 0 ? 1 : -5);", "sum(in)"), "sum in 32 bits");
  EXPECT_EQ(kept("for i in 0..k { emit out(1); }", "sum(in)"), "sum in 64 bits");
  EXPECT_EQ(kept("emit out(k);", "sum(in) / in.len()"), "count sum overflow in 64 bits");
  EXPECT_EQ(kept("emit out(1);", "sum(in) + in[0] + in.len()"), "list");
}

TEST_F(Planner, OrdersSendersWhenAReceiverCouldTell) {
  const auto orders = [&](const std::string& type, const std::string& sending, const std::string& receiving) {
    return plan(fan_in(type, sending, receiving)).orders_senders != 0;
  };
  EXPECT_TRUE(orders(": int", "emit out(k);", "external in(x) { seen = x; }"));
  EXPECT_TRUE(orders(": int", "emit out(k);", "external { seen = in[0]; }"));
  EXPECT_TRUE(orders(": real", "emit out(k);", "external { seen = sum(in); }"));
  EXPECT_TRUE(orders(": int", "emit out(k);", "external { seen = sum(in); }")) << "it may overflow on the way";
  EXPECT_FALSE(orders(": int", "emit out(1);", "external { seen = sum(in); }"));
  EXPECT_FALSE(orders(": int", "emit out(k);", "external { seen = in.len(); }"));
  EXPECT_FALSE(orders("", "emit out;", "external in { seen += 1; }"));
}

TEST_F(Planner, OrdersSendersForARootOutputOrATrace) {
  const std::string counting = "external { seen = in.len(); }";
  EXPECT_EQ(plan(fan_in("", "emit out;", counting, "out out; sender[0].out -> out;")).orders_senders, 1U);
  EXPECT_EQ(plan(fan_in("", "emit out;", counting), true).orders_senders, 1U);
}

TEST_F(Planner, HasAnOutboxOnlyForHandlersInParallelDevs) {
  const std::string handled = fan_in(": int", "emit out(k);", "external in(x) { seen = x; }");
  const devs::Plan& with_outbox = plan(handled);
  EXPECT_EQ(with_outbox.has_outbox, 1U);
  EXPECT_EQ(with_outbox.message_bytes, 16U);
  EXPECT_EQ(with_outbox.has_bags, 0U);
  EXPECT_EQ(plan(handled.substr(parallel.size())).has_outbox, 0U);
  const devs::Plan& with_bags = plan(fan_in(": int", "emit out(k);", "external { seen = in[0]; }"));
  EXPECT_EQ(with_bags.has_outbox, 0U);
  EXPECT_EQ(with_bags.has_bags, 1U);
}

TEST_F(Planner, SharesTheRoutesOfARegularNetwork) {
  // One word for all who send to the next record, and one for the last, who sends to the first.
  EXPECT_EQ(blueprint(ring(10)).routes.words.size(), 2U);
  const Blueprint& large = blueprint(ring(5000));
  EXPECT_EQ(large.routes.words.size(), 2U);
  EXPECT_EQ(large.route_bytes, 2U);
  EXPECT_EQ(large.routing.ports_of(model("Node"))[0].source->fan_out, 1U);
}

TEST_F(Planner, WidensTheOffsetsIntoALargeRouteTable) {
  const Blueprint& irregular = blueprint(ring(70'000, "n - 1 - k"));
  EXPECT_GT(irregular.routes.words.size(), 65'536U);
  EXPECT_EQ(irregular.route_bytes, 4U);
}

TEST_F(Planner, CountsRoutesWhereTheFanOutDiffers) {
  const Blueprint& made =
      blueprint(fan_in("", "emit out;", "external in { seen += 1; }", "out out; sender[1].out -> out;"));
  const auto& source = *made.routing.ports_of(model("Sender"))[0].source;
  EXPECT_FALSE(source.fan_out);
  EXPECT_EQ(source.destinations.size(), 2U);
  // The root is instance 0, and the senders follow.
  EXPECT_EQ(made.routes.words[made.routes.blocks[1]], 1U);
  EXPECT_EQ(made.routes.words[made.routes.blocks[2]], 2U);
}

}  // namespace
}  // namespace devsc
