#include "compiler/explore/zones/zone.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "compiler/explore/zones/store.h"

namespace devsc::explore {
namespace {

constexpr ClockId x = 0, y = 1, z = 2;

ClockUse exact(ClockId clock, Time ceiling = time_inf) { return {clock, time_inf, time_inf, ceiling}; }

Zone restarted(const Zone& zone, const ClockUses& uses, std::vector<ClockId> clocks) {
  return zone.carried_over(uses, clocks);
}

// Any time after all of `uses` were 0.
Zone running(const ClockUses& uses) {
  std::vector<ClockId> clocks;
  for (const ClockUse& use : uses) clocks.push_back(use.clock);
  Zone zone = restarted(Zone(), uses, clocks);
  zone.let_time_pass(uses);
  return zone;
}

using Point = std::vector<Time>;

bool holds(Zone zone, const Point& point) {
  for (ClockId clock = 0; clock < point.size(); ++clock) {
    if (!zone.at_least(clock, point[clock]) || !zone.at_most(clock, point[clock])) return false;
  }
  return true;
}

bool is_canonical(const Zone& zone) {
  const std::size_t size = zone.clocks().size() + 1;
  const auto at = [&](std::size_t row, std::size_t column) { return zone.bounds()[row * size + column]; };
  for (std::size_t from = 0; from < size; ++from) {
    for (std::size_t via = 0; via < size; ++via) {
      for (std::size_t to = 0; to < size; ++to) {
        const Bound first = at(from, via), second = at(via, to);
        const bool is_bounded = first < Bound{time_inf} * 4 && second < Bound{time_inf} * 4;
        if (is_bounded && first + second - ((first | second) & 1) < at(from, to)) return false;
      }
    }
  }
  return true;
}

TEST(Zone, TimeStopsAtTheFirstCeiling) {
  const Zone zone = running({exact(x, 5), exact(y, 9)});
  EXPECT_TRUE(zone.range(y).lo == 0 && zone.range(y).hi == 5);
  EXPECT_FALSE(running({exact(x)}).range(x).hi);
}

TEST(Zone, TellsBelowFromAtMost) {
  Zone zone = running({exact(x)});
  ASSERT_TRUE(zone.at_most(x, 3));
  EXPECT_TRUE(zone.can_reach(x, 3));
  ASSERT_TRUE(zone.below(x, 3));
  EXPECT_FALSE(zone.can_reach(x, 3));
  ASSERT_TRUE(zone.at_least(x, 2));
  EXPECT_FALSE(zone.can_be_below(x, 2));
  EXPECT_TRUE(zone.can_be_below(x, 3));
}

TEST(Zone, StaysAsItIsIfNothingWouldBeLeft) {
  Zone zone = running({exact(x, 4), exact(y)});
  const Zone before = zone;
  EXPECT_FALSE(zone.at_least(y, 5));
  EXPECT_FALSE(zone.below(x, 0));
  EXPECT_TRUE(zone.bounds() == before.bounds());
}

TEST(Zone, AddsTheLargestTimesWithoutOverflow) {
  const ClockUses uses{exact(x, time_inf - 1), exact(y)};
  Zone zone = running(uses);
  ASSERT_TRUE(zone.at_least(x, time_inf - 1));
  zone = restarted(zone, uses, {x});
  zone.let_time_pass(uses);
  EXPECT_TRUE(zone.range(y).hi == 2 * Wide{time_inf - 1});
}

TEST(Zone, KeepsWhatADroppedClockSaidOfTheOthers) {
  const ClockUses all{exact(x), exact(y), exact(z)};
  Zone zone = running(all);
  ASSERT_TRUE(zone.at_least(y, 2) && zone.at_most(y, 3));
  zone = restarted(zone, {exact(x), exact(z)}, {z});
  EXPECT_TRUE(zone.range(x).lo == 2 && zone.range(x).hi == 3);
  EXPECT_THROW(restarted(zone, all, {}), std::logic_error);
}

// With closed guards, a zone's whole points are those that whole delays reach.
TEST(Zone, HoldsJustThePointsOfAPath) {
  constexpr Time ceiling = 5;
  const ClockUses uses{exact(x, ceiling), exact(y, ceiling), exact(z, ceiling)};
  std::mt19937 dice(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  for (int path = 0; path < 40; ++path) {
    Zone zone = restarted(Zone(), uses, {x, y, z});
    std::set<Point> points{{0, 0, 0}};
    for (int step = 0; step < 6; ++step) {
      zone.let_time_pass(uses);
      for (Point point : std::set(points)) {
        while (std::ranges::max(point) < ceiling) points.insert(point = {point[x] + 1, point[y] + 1, point[z] + 1});
      }
      const ClockId guarded = dice() % 3, reset = dice() % 3;
      const auto bound = static_cast<Time>(dice() % ceiling);
      const bool from_below = dice() % 2 == 0;
      std::set<Point> next;
      for (Point point : points) {
        if (from_below ? point[guarded] < bound : point[guarded] > bound) continue;
        point[reset] = 0;
        next.insert(point);
      }
      ASSERT_EQ(from_below ? zone.at_least(guarded, bound) : zone.at_most(guarded, bound), !next.empty());
      if (next.empty()) continue;
      ASSERT_TRUE(is_canonical(zone));
      zone = restarted(zone, uses, {reset});
      points = next;
      for (Time code = 0; code < 7 * 7 * 7; ++code) {
        const Point point{code % 7, code / 7 % 7, code / 49};
        ASSERT_EQ(holds(zone, point), points.contains(point));
      }
    }
  }
}

TEST(Zone, ExtrapolationEndsAnEndlessDrift) {
  const ClockUses uses{{x, 1, 1, 1}, {y, 3, 3, time_inf}};
  Zone zone = running(uses);
  std::set<std::vector<Bound>> seen;
  for (Time turn = 1; turn <= 20; ++turn) {
    ASSERT_TRUE(zone.at_least(x, 1));
    zone = restarted(zone, uses, {x});
    zone.let_time_pass(uses);
    zone.extrapolate(uses);
    ASSERT_TRUE(is_canonical(zone));
    EXPECT_TRUE(holds(zone, {0, turn}) && holds(zone, {1, turn + 1}));
    EXPECT_FALSE(holds(zone, {0, std::min<Time>(turn - 1, 3)}));
    EXPECT_FALSE(zone.can_reach(x, 2));
    seen.insert(zone.bounds());
  }
  EXPECT_LE(seen.size(), 5U);
}

TEST(Zone, ExtrapolationLeavesAnExactClockAlone) {
  const ClockUses uses{exact(x), exact(y)};
  Zone zone = running(uses);
  ASSERT_TRUE(zone.at_least(x, 1'000) && zone.at_most(y, 2'000));
  const Zone before = zone;
  zone.extrapolate(uses);
  EXPECT_TRUE(zone.bounds() == before.bounds());
}

State until(Time latest, ConfigId config = 0) { return {{config}, running({exact(x, latest)})}; }

TEST(ZoneStore, MatchesByInclusionWithinOnePlace) {
  Store store(Matching::Inclusion);
  const NodeId small = store.add(until(3)).first;
  EXPECT_FALSE(store.add(until(2)).second);
  EXPECT_TRUE(store.add(until(2, 1)).second);
  EXPECT_FALSE(store.is_covered(small));
  const auto [large, is_new] = store.add(until(time_inf - 1));
  EXPECT_TRUE(is_new && store.is_covered(small));
  EXPECT_TRUE(store.state(large).zone.bounds() == until(time_inf - 1).zone.bounds());
}

TEST(ZoneStore, MatchesByEquality) {
  Store store(Matching::Equality);
  const NodeId first = store.add(until(3)).first;
  EXPECT_TRUE(store.add(until(2)).second);
  EXPECT_EQ(store.add(until(3)), std::pair(first, false));
}

}  // namespace
}  // namespace devsc::explore
