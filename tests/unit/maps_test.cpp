#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <random>
#include <vector>

#include "runtime/kernel/map_tree.h"
#include "runtime/kernel/values.h"

namespace devs {
namespace {

// A map<int, int>, and a std::map to hold it against.
class IntMap {
 public:
  IntMap() {
    int_.kind = Kind::Int;
    int_.size = int_.alignment = sizeof(Int);
    type_.kind = Kind::Map;
    type_.key = type_.element = &int_;
  }
  IntMap(const IntMap&) = delete;
  ~IntMap() { run_->heap.release_all(); }

  void set(Int key, Int value) {
    *static_cast<Int*>(insert_in_map(run_.get(), map_, &type_, reinterpret_cast<const char*>(&key))) = value;
    expected_[key] = value;
  }

  void remove(Int key) {
    const auto* value = static_cast<const char*>(find_in_map(map_, &type_, reinterpret_cast<const char*>(&key)));
    ASSERT_EQ(value != nullptr, expected_.contains(key));
    if (value == nullptr) return;
    EXPECT_EQ(*reinterpret_cast<const Int*>(value), expected_.extract(key).mapped());
    devs_map_detach(&map_, &type_, (value - map_.buffer->slots()) / node_size(&type_));
  }

  bool is_tree() const { return tree().node(no_node).rank == 0; }

  // This makes it a tree.
  void expect_in_order() const {
    std::vector<std::pair<const Int, Int>> found;
    for_each_entry(map_, &type_, [&](const char* key, const char* value) {
      found.emplace_back(*reinterpret_cast<const Int*>(key), *reinterpret_cast<const Int*>(value));
    });
    EXPECT_TRUE(std::ranges::equal(found, expected_));
    if (!found.empty()) checked_height(tree().node(no_node).down[0], no_node);
  }

 private:
  MapTree tree() const { return {map_.buffer, node_size(&type_)}; }

  int checked_height(std::uint32_t number, std::uint32_t parent) const {
    if (number == no_node) return 0;
    const MapNode& node = tree().node(number);
    const int left = checked_height(node.down[0], number);
    const int right = checked_height(node.down[1], number);
    EXPECT_EQ(node.up, parent);
    EXPECT_LE(std::abs(left - right), 1);
    EXPECT_EQ(static_cast<int>(node.rank), 1 + std::max(left, right));
    return 1 + std::max(left, right);
  }

  std::unique_ptr<Run> run_ = std::make_unique<Run>();
  TypeInfo int_, type_;
  Ref map_{};
  std::map<Int, Int> expected_;
};

void stir(IntMap& map, std::mt19937& dice, int changes) {
  for (int change = 0; change < changes; ++change) {
    const Int key = static_cast<Int>(dice() % 600) - 300;
    dice() % 2 == 0 ? map.set(key, change) : map.remove(key);
  }
}

TEST(Maps, StayATableUntilTheOrderIsAskedFor) {
  IntMap map;
  std::mt19937 dice(testing::UnitTest::GetInstance()->random_seed());
  stir(map, dice, 20'000);
  EXPECT_FALSE(map.is_tree());
  for (int round = 0; round < 200; ++round) {
    map.expect_in_order();
    stir(map, dice, 100);
  }
  EXPECT_TRUE(map.is_tree());
}

TEST(Maps, SpreadKeysThatDifferOnlyInTheirHighBits) {
  for (const int shift : {0, 16, 32, 48}) {
    IntMap map;
    for (Int key = 0; key < 20'000; ++key) map.set(key << shift, key);
    EXPECT_FALSE(map.is_tree()) << shift;
  }
}

TEST(Maps, BecomeATreeWhenKeysCollide) {
  IntMap map;
  for (Int key = 0, found = 0; found < 40; ++key) {
    if (hash_with(0, key) % 1024 == 0) map.set(key, found++);
  }
  EXPECT_TRUE(map.is_tree());
  map.expect_in_order();
}

}  // namespace
}  // namespace devs
