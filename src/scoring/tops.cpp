#include "scoring/tops.hpp"

#include <algorithm>
#include <bit>

#include "data/coded_table.hpp"

namespace rocwood {
namespace {

/// The share of rows at which a split's vector instructions for all of them cost as much as single
/// steps for its own. A set of levels needs a bitmap of its own, and so costs more.
constexpr double kLeastTopShare = 0.004;
constexpr std::uint64_t kCostOfSet = 5;
/// A tree that is all top spares every row some work, which is worth so many more splits.
constexpr std::size_t kSplitsWorthWhole = 380;
/// A feature that the tops cut less often gets a bitmap for each cut.
constexpr std::uint32_t kFewestCutsToShare = 48;

constexpr std::uint32_t kHalfCodes = 16;
constexpr std::uint32_t kHighestCut = kByteCodes - 2;
constexpr std::uint32_t kNoRow = 0;
constexpr std::uint32_t kEveryRow = 1;

/// A split's cover over its cost, or 0 if it cannot be in a top. None is above its parent's.
std::vector<std::uint64_t> worths_of(const Tree& tree, std::uint64_t& rows) {
  // A tree from a file of format 1 has no covers, and its number of leaves stands in for them.
  std::vector<std::uint64_t> worths = tree.covers(1);
  rows = worths[0];
  for (std::size_t index = 0; index < worths.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.test == Test::kInBits) worths[index] = pieces(worths[index], kCostOfSet);
    const bool fits = node.test == Test::kAbove
                          ? node.cut <= kHighestCut
                          : node.test == Test::kInBits && node.set_words <= kTopSetWords;
    worths[index] *= fits ? 1 : 0;
  }
  return worths;
}

/// Until TestSharer::finish(), a split's `tests` begin with its node.
Top outline_top(const Tree& tree) {
  std::uint64_t rows = 0;
  const std::vector<std::uint64_t> worths = worths_of(tree, rows);
  auto least = static_cast<std::uint64_t>(kLeastTopShare * static_cast<double>(rows)) + 1;
  const std::size_t busy =
      std::ranges::count_if(worths, [&](auto worth) { return worth >= least; });
  const std::size_t splits = tree.nodes.size() / 2;
  if (splits <= busy + (tree.sets.empty() ? kSplitsWorthWhole : kSplitsWorthWhole / kCostOfSet))
    least = 1;

  struct Open {
    std::uint32_t node;
    std::uint16_t depth;
    std::uint16_t from;
    std::uint16_t to;
    std::int32_t right_of;  // the split whose right side it begins, if there is one
  };
  constexpr std::uint16_t kSize = sizeof(Bitmap);
  Top top;
  top.splits.reserve(std::min(least == 1 ? splits : busy, kMostTopSplits));
  std::vector<std::uint32_t> exits;
  exits.reserve(top.splits.capacity() + 1);
  std::vector<Open> open = {{0, 0, kEveryRow * kSize, kNoRow * kSize, -1}};
  while (!open.empty()) {
    Open next = open.back();
    open.pop_back();
    if (next.right_of >= 0)
      top.splits[next.right_of].exit_bit = std::countr_zero(exits.size()) * kSize;
    while (worths[next.node] >= least && next.depth < kDeepestTop &&
           top.splits.size() < kMostTopSplits) {
      const std::uint16_t own = (SharedTests::kFirst + next.depth++) * kSize;
      const std::uint32_t left = tree.nodes[next.node].left;
      open.push_back(
          {left + 1, next.depth, own, next.to, static_cast<std::int32_t>(top.splits.size())});
      top.splits.push_back({{next.node}, next.from, next.to, own, 0});
      next.node = left;
      next.to = own;
    }
    const Node& node = tree.nodes[next.node];
    top.is_whole &= node.is_leaf();
    exits.push_back(node.is_leaf() ? node.value : Top::kWalksOn | next.node);
  }
  top.exits.resize(std::bit_ceil(exits.size()));
  for (std::size_t exit = 0; exit < exits.size(); ++exit) top.exits[exit ^ exit >> 1] = exits[exit];
  return top;
}

/// A code is above a cut if its high four bits are above the cut's, or if they are no lower and its
/// low four bits are above the cut's. So under 50 bitmaps serve all the cuts of a feature.
class TestSharer {
 public:
  explicit TestSharer(std::span<const PackedTree> trees) {
    std::vector<std::uint32_t> cuts;
    for (const PackedTree& tree : trees) {
      for (const TopSplit& split : tree.top.splits) {
        const PackedNode& node = tree.nodes[split.tests[0]];
        if (node.slot / 2 >= cuts.size()) cuts.resize(node.slot + 1);
        cuts[node.slot / 2] += node.test() == Test::kAbove ? 1 : 0;
      }
    }
    firsts_.resize(cuts.size());
    for (std::uint32_t feature = 0; feature < cuts.size(); ++feature) {
      if (cuts[feature] < kFewestCutsToShare) continue;
      firsts_[feature] = bitmaps_.size();
      bitmaps_.resize(bitmaps_.size() + std::size_t{3} * kHalfCodes);
    }
    for (const PackedTree& tree : trees) {
      for (const TopSplit& split : tree.top.splits) {
        if (const PackedNode& node = tree.nodes[split.tests[0]]; is_shared(node)) {
          for (const std::uint32_t place : places_of(node))
            bitmaps_[place] |= place > kEveryRow ? 1 : 0;
        }
      }
    }
    for (std::uint32_t feature = 0; feature < cuts.size(); ++feature) {
      if (firsts_[feature] > 0) list_tests(feature);
    }
  }

  /// Gives the tree's splits their bitmaps.
  void finish(PackedTree& tree) const {
    Top& top = tree.top;
    for (TopSplit& split : top.splits) {
      const PackedNode& node = tree.nodes[split.tests[0]];
      if (is_shared(node)) {
        split.tests = places_of(node);
        for (std::uint32_t& test : split.tests) test = bitmaps_[test] * sizeof(Bitmap);
        continue;
      }
      split.tests[0] = (shared.bitmaps() + top.own_tests.size()) * sizeof(Bitmap);
      top.own_tests.push_back({node.slot, node.operand(),
                               node.test() == Test::kAbove ? CodeTest::kAbove : CodeTest::kInSet});
    }
  }

  SharedTests shared;

 private:
  [[nodiscard]] bool is_shared(const PackedNode& node) const { return firsts_[node.slot / 2] > 0; }

  /// Each feature has the high bits of its first slot, those of its second, and then the low bits.
  /// A missing number is 0 in the first slot, so only the first of the three tests can pass it.
  [[nodiscard]] std::array<std::uint32_t, 3> places_of(const PackedNode& node) const {
    const std::uint32_t first = firsts_[node.slot / 2];
    const std::uint32_t high = node.operand() / kHalfCodes;
    const std::uint32_t low = node.operand() % kHalfCodes;
    return {first + node.slot % 2 * kHalfCodes + high, high > 0 ? first + high - 1 : kEveryRow,
            low + 1 < kHalfCodes ? first + 2 * kHalfCodes + low : kNoRow};
  }

  void list_tests(std::uint32_t feature) {
    for (std::uint32_t i = 0; i < 3 * kHalfCodes; ++i) {
      std::uint32_t& bitmap = bitmaps_[firsts_[feature] + i];
      if (bitmap == 0) continue;
      bitmap = shared.bitmaps();
      const std::uint32_t half = i % kHalfCodes;
      const std::uint32_t cut = std::min((half + 1) * kHalfCodes - 1, kHighestCut);
      shared.tests.push_back(i < 2 * kHalfCodes
                                 ? CodeTest{2 * feature + i / kHalfCodes, cut, CodeTest::kAbove}
                                 : CodeTest{2 * feature, half, CodeTest::kLowHalfAbove});
    }
  }

  std::vector<std::uint32_t> firsts_;  // by feature, its place in bitmaps_, or 0 if it has none
  std::vector<std::uint32_t> bitmaps_ = {kNoRow, kEveryRow};
};

}  // namespace

SharedTests plan_tops(std::span<const Tree* const> plain, std::span<PackedTree> packed, Job& job) {
  job.parallel_for(plain.size(), [&](std::size_t i, std::size_t /*worker*/) {
    packed[i].top = outline_top(*plain[i]);
  });
  TestSharer sharer(packed);
  job.parallel_for(plain.size(),
                   [&](std::size_t i, std::size_t /*worker*/) { sharer.finish(packed[i]); });
  for (const PackedTree& tree : packed) {
    sharer.shared.most_own = std::max(sharer.shared.most_own, tree.top.own_tests.size());
  }
  return std::move(sharer.shared);
}

}  // namespace rocwood
