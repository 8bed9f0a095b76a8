#include "scoring/shap_tree.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "base/random.hpp"
#include "data/bins.hpp"

namespace rocwood {
namespace {

/// Each split has one leaf, on either side, and tests the features in turn.
struct Chain {
  Chain(std::size_t depth, std::size_t width, Random random) : features(width) {
    tree.nodes.resize(2 * depth + 1);
    shares.resize(tree.nodes.size());
    codes.resize(width * kShapRows);
    std::uint32_t at = 0;
    for (std::uint32_t level = 0; level < depth; ++level) {
      const std::uint32_t onward = level % width % 2;
      Node& split = tree.nodes[at];
      split.test = rocwood::Test::kAbove;
      split.feature = level % width;
      split.cut = onward == 1 ? level / width : 1000 - level / width;
      split.left = 2 * level + 1;
      const double kept = 1 - random.uniform() * 4 / static_cast<double>(depth);
      shares[at] = onward == 1 ? 1 - kept : kept;
      tree.nodes[split.left + 1 - onward].value = random.below(2);
      at = split.left + onward;
    }
    tree.nodes[at].value = 1;
    // Row 0 goes all the way down, and later rows turn off at ever more splits.
    for (std::size_t cell = 0; cell < codes.size(); ++cell) {
      const bool turns_off = random.below(kShapRows - 1) < cell % kShapRows;
      codes[cell] = !turns_off ? 500 : cell / kShapRows % 2 == 1 ? 0 : 2000;
    }
  }

  [[nodiscard]] std::vector<double> values(const ShapKernel& kernel = default_shap_kernel(),
                                           std::size_t rows = kShapRows) const {
    ShapTree shap(features, kernel);
    shap.load(tree, shares, {});
    std::vector<double> sums(codes.size());
    shap.add(codes.data(), kShapRows, rows, sums.data());
    return sums;
  }

  /// The expected output if the row is known in the features that is_known() names.
  template <class IsKnown>
  [[nodiscard]] double expected(std::size_t row, const IsKnown& is_known) const {
    std::vector<double> means(tree.nodes.size());
    for (std::size_t at = means.size(); at-- > 0;) {
      const Node& node = tree.nodes[at];
      if (node.is_leaf()) {
        means[at] = node.value;
        continue;
      }
      const double own = codes[node.feature * kShapRows + row] > node.cut ? 0 : 1;
      const double left = is_known(node.feature) ? own : shares[at];
      means[at] = left * means[node.left] + (1 - left) * means[node.left + 1];
    }
    return means[0];
  }

  std::size_t features;
  Tree tree;
  std::vector<double> shares;
  std::vector<std::uint32_t> codes;
};

TEST(ShapTree, ValuesAddUpAtAnyDepth) {
  for (const auto& [depth, width] : {std::pair{100, 3}, {100, 100}, {100, 31}, {3000, 1500}}) {
    const Chain chain(depth, width, Random(depth + width));
    const std::vector<double> values = chain.values();
    for (std::size_t row = 0; row < kShapRows; ++row) {
      double sum = chain.expected(row, [](auto) { return false; });
      for (int feature = 0; feature < width; ++feature) sum += values[feature * kShapRows + row];
      EXPECT_NEAR(sum, chain.expected(row, [](auto) { return true; }), 1e-11)
          << depth << " deep on " << width << ", row " << row;
    }
  }
}

/// With one leaf of 1, a coalition is worth a product, whose mean over those of a size is simple.
TEST(ShapTree, FewerPointsThanAreExactStillGiveShapleysValues) {
  constexpr std::size_t kDepth = 100;
  Chain chain(kDepth, kDepth, Random(1));
  std::vector<double> kept;
  for (std::size_t at = 0; !chain.tree.nodes[at].is_leaf();) {
    const Node& split = chain.tree.nodes[at];
    const std::uint32_t onward = split.feature % 2;
    chain.tree.nodes[split.left + 1 - onward].value = 0;
    kept.push_back(onward == 1 ? 1 - chain.shares[at] : chain.shares[at]);
    at = split.left + onward;
  }
  const std::vector<double> values = chain.values();
  for (const std::size_t row : {0, 1, 8, 31}) {
    const auto own = [&](std::size_t j) { return chain.codes[j * kShapRows + row] == 500 ? 1 : 0; };
    for (const std::size_t feature : {0, 37, 99}) {
      std::vector<double> by_size = {1};
      for (std::size_t other = 0; other < kDepth; ++other) {
        if (other == feature) continue;
        const auto count = static_cast<double>(by_size.size());
        by_size.push_back(0);
        for (std::size_t size = by_size.size(); size-- > 0;) {
          const double chance = static_cast<double>(size) / count;
          by_size[size] *= (1 - chance) * kept[other];
          if (size > 0) by_size[size] += chance * own(other) * by_size[size - 1];
        }
      }
      const double mean = std::accumulate(by_size.begin(), by_size.end(), 0.0) / kDepth;
      EXPECT_NEAR(values[feature * kShapRows + row], (own(feature) - kept[feature]) * mean, 1e-13);
    }
  }
}

TEST(ShapTree, EveryKernelGivesTheSameBitsForAnyNumberOfRows) {
  // Its first split has two others below it, which a chain lacks.
  Chain chain(60, 45, Random(2));
  Node& leaf = chain.tree.nodes[2];
  ASSERT_TRUE(leaf.is_leaf());
  leaf = chain.tree.nodes[1];
  leaf.left = chain.tree.nodes.size();
  chain.shares[2] = 0.3;
  chain.tree.nodes.resize(chain.tree.nodes.size() + 2);
  chain.tree.nodes.back().value = 5;

  const std::vector<double> plain = chain.values(*available_shap_kernels().back());
  for (const ShapKernel* kernel : available_shap_kernels()) {
    for (const std::size_t rows : {1, 9, 17, 32}) {
      const std::vector<double> values = chain.values(*kernel, rows);
      for (std::size_t cell = 0; cell < values.size(); ++cell) {
        if (cell % kShapRows >= rows) continue;
        ASSERT_EQ(values[cell], plain[cell]) << kernel->name << " on " << rows;
      }
    }
  }
}

}  // namespace
}  // namespace rocwood
