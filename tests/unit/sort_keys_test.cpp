#include "runtime/kernel/sort_keys.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace devs {
namespace {

void expect_sorted(std::vector<Key> keys) {
  std::vector<Key> expected = keys;
  expected.push_back(0);
  std::ranges::sort(expected);
  std::vector<Key> sorted(keys.size() + 1, 0);
  sort_keys(keys.data(), keys.size(), sorted.data() + 1);
  EXPECT_EQ(sorted, expected);
}

TEST(SortKeys, AgreesWithTheStandardSortAtEverySizeAndSpread) {
  std::mt19937_64 random(1);
  for (const std::size_t count : {1, 2, 12, 13, 100, 1023, 1024, 20000}) {
    for (const int bits : {1, 4, 11, 30, 63}) {
      std::vector<Key> keys(count);
      for (Key& key : keys) key = random() >> (64 - bits);
      expect_sorted(keys);
    }
  }
}

TEST(SortKeys, SortsClustersOfEveryScale) {
  std::mt19937_64 random(2);
  std::vector<Key> keys(5000);
  for (Key& key : keys) key = random() >> (1 + random() % 63);
  expect_sorted(keys);
}

}  // namespace
}  // namespace devs
