// Grows whole trees, and checks every node against a search that tries everything.
#include <algorithm>
#include <numeric>
#include <set>

#include "members/forest/grow_trees.hpp"
#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

class BruteForce {
 public:
  BruteForce(const CodedTable& table, const TreeOptions& options, const Tree& tree)
      : table_(table), options_(options), tree_(tree) {}

  void check(std::uint32_t index, const std::vector<Draw>& draws) {
    const Node& node = tree_.nodes[index];
    const auto [negative, positive] = weigh(draws, [](auto) { return true; });
    const double best = negative > 0 && positive > 0 ? best_gain(draws) : -1;
    if (node.is_leaf()) {
      EXPECT_NEAR(mean_vote(node.value, 1), positive / (negative + positive), 1e-6);
      if (options_.min_leaf == 1 || options_.split.splitter == Splitter::kBest) {
        EXPECT_EQ(best, -1) << "a leaf that could be split";
      }
      return;
    }
    const auto is_left = [&](std::uint32_t row) {
      return &child_for(table_, tree_, node, codes_of(table_, row)) == &tree_.nodes[node.left];
    };
    const double own = gain(draws, is_left);
    ASSERT_GE(own, 0) << "a side is too light";
    if (options_.split.splitter == Splitter::kBest &&
        options_.split.max_features == table_.features().size()) {
      EXPECT_NEAR(own, best, 2e-5 * impurity(negative, positive)) << draws.size() << " draws";
    }
    std::vector<Draw> sides[2];
    for (const Draw& draw : draws) sides[is_left(draw.row) ? 0 : 1].push_back(draw);
    check(node.left, sides[0]);
    check(node.left + 1, sides[1]);
  }

 private:
  using RowTest = std::function<bool(std::uint32_t)>;

  static std::array<double, 2> weigh(const std::vector<Draw>& draws, const RowTest& counts) {
    std::array<double, 2> sums = {};
    for (const Draw& draw : draws) sums[draw.label()] += counts(draw.row) ? draw.weight() : 0;
    return sums;
  }

  [[nodiscard]] double impurity(double negative, double positive) const {
    if (negative == 0 || positive == 0) return 0;
    const double all = negative + positive;
    if (options_.split.criterion == Criterion::kGini) return 2 * negative * positive / all;
    return -negative * std::log(negative / all) - positive * std::log(positive / all);
  }

  [[nodiscard]] double gain(const std::vector<Draw>& draws, const RowTest& is_left) const {
    const auto [l0, l1] = weigh(draws, is_left);
    const auto [r0, r1] = weigh(draws, std::not_fn(is_left));
    if (std::min(l0 + l1, r0 + r1) < static_cast<double>(options_.min_leaf)) return -1;
    return std::max(0.0, impurity(l0 + r0, l1 + r1) - impurity(l0, l1) - impurity(r0, r1));
  }

  [[nodiscard]] double best_gain(const std::vector<Draw>& draws) const {
    double best = -1;
    for (std::size_t f = 0; f < table_.features().size(); ++f) {
      const CodedFeature& feature = table_.features()[f];
      const auto consider = [&](const std::function<bool(std::uint32_t)>& code_is_left) {
        best = std::max(best,
                        gain(draws, [&](auto row) { return code_is_left(table_.code(row, f)); }));
      };
      std::set<std::uint32_t> codes;
      for (const Draw& draw : draws) codes.insert(table_.code(draw.row, f));
      if (feature.categorical && feature.codes() <= 8) {
        for (std::uint32_t subset = 0; subset < 1U << feature.codes(); ++subset) {
          consider([&](auto code) { return (subset >> code & 1) != 0; });
        }
      } else if (feature.categorical) {
        // Too many subsets: try those that the theorem leaves, which the case above bears out.
        std::vector<double> share(feature.codes());
        for (const std::uint32_t code : codes) {
          const auto [w0, w1] = weigh(draws, [&](auto row) { return table_.code(row, f) == code; });
          share[code] = w1 / (w0 + w1) + 1e-12 * code;
        }
        for (const std::uint32_t last : codes) {
          consider([&](auto code) { return share[code] <= share[last]; });
        }
      } else {
        for (const std::uint32_t last : codes) {
          consider([&](auto code) { return code <= last; });
          consider([&](auto code) { return code <= last || code == feature.values; });
        }
      }
    }
    return best;
  }

  const CodedTable& table_;
  const TreeOptions& options_;
  const Tree& tree_;
};

void check_tree(const Dataset& data, const std::vector<std::size_t>& columns, ForestOptions options,
                std::uint64_t seed) {
  std::vector<Column> chosen;
  chosen.reserve(columns.size());
  for (const std::size_t column : columns) chosen.push_back(data.features.columns()[column]);
  Job job({.threads = 1});
  const CodedTable table(Table(chosen), options.max_bins, {}, job);
  const Sampler sampler({{data.labels}, data.weights}, options, Sampling::kBootstrap, false, seed);
  if (std::holds_alternative<FeatureRule>(options.max_features)) options.max_features = 1.0;
  const GrowthPlan plan = {
      .tree = resolve_tree_options(options, chosen.size()), .trees = 1, .seed = seed};
  const Tree tree = grow_sampled(table, sampler, plan, job).trees[0];
  ASSERT_GT(tree.nodes.size(), 4U);
  BruteForce(table, plan.tree, tree).check(0, KeptBag(sampler, 0).draws);
}

const std::vector<std::size_t> kNumberColumns = {0, 1, 2};

TEST(SplitSearch, EqualsBruteForceOnNumbersWithMissingValues) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    check_tree(mixed_dataset(160, seed), kNumberColumns,
               {.min_leaf = seed % 4 == 3 ? 4 : 1,
                .criterion = seed % 2 == 0 ? Criterion::kGini : Criterion::kEntropy,
                .max_bins = seed < 4 ? 256 : 16},
               seed);
  }
}

TEST(SplitSearch, EqualsBruteForceWithExactSplits) {
  check_tree(mixed_dataset(500, 1), kNumberColumns, {.max_bins = 0}, 1);
  check_tree(mixed_dataset(1500, 3), {0, 1}, {.min_leaf = 40, .max_bins = 0}, 3);
  check_tree(mixed_dataset(1500, 4), {1, 2}, {.min_leaf = 60, .max_bins = 700}, 4);
  check_tree(mixed_dataset(500, 2), {1},
             {.min_leaf = 3, .criterion = Criterion::kEntropy, .max_bins = 0}, 2);
}

TEST(SplitSearch, EqualsBruteForceWithRowWeights) {
  Dataset data = mixed_dataset(160, 3);
  Random random(3);
  for (std::size_t row = 0; row < 160; ++row) data.weights.push_back(std::exp(normal(random)));
  check_tree(data, kNumberColumns, {}, 3);
}

// With weights, the sums of the first nodes do not fit 16 bits.
TEST(SplitSearch, EqualsBruteForceOnMostlyBinaryFeatures) {
  constexpr std::size_t kRows = 400;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Dataset data = mixed_dataset(kRows, seed);
    std::vector<Column> columns = {data.features.columns()[0]};
    Random random(seed);
    while (columns.size() < 19) {
      std::vector<double> bits(kRows);
      for (double& bit : bits) bit = random.below(3) == 0 ? 1 : 0;
      columns.push_back(Column::numbers({}, bits));
    }
    data.features = Table(columns);
    while (seed >= 2 && data.weights.size() < kRows)
      data.weights.push_back(std::exp(normal(random)));
    std::vector<std::size_t> all(columns.size());
    std::iota(all.begin(), all.end(), 0);
    check_tree(data, all, {.min_leaf = seed == 1 ? 3 : 1}, seed);
  }
}

TEST(SplitSearch, EqualsBruteForceOnCategories) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const ForestOptions options = {.criterion =
                                       seed % 2 == 0 ? Criterion::kGini : Criterion::kEntropy};
    check_tree(mixed_dataset(150, seed), {3}, options, seed);
    check_tree(mixed_dataset(seed < 2 ? 150 : 600, seed, seed >= 2), {4}, options, seed);
  }
}

TEST(SplitSearch, LeavesNoNodeThatAnUndrawnFeatureCouldSplit) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    check_tree(mixed_dataset(150, seed), {0, 1, 2, 3},
               {.max_features = std::int64_t{1},
                .splitter = seed < 2 ? Splitter::kBest : Splitter::kRandom,
                .max_bins = seed % 2 == 0 ? 4 : 256},
               seed);
  }
}

/// The roots of many one-level trees.
std::vector<Node> stump_roots(const Table& features, const std::vector<std::uint8_t>& labels,
                              Splitter splitter) {
  Job job;
  const ForestOptions options = {.max_features = 1.0, .max_depth = 1, .splitter = splitter};
  const CodedTable table(features, 256, {}, job);
  const Sampler sampler({{labels}}, options, Sampling::kBootstrap, false, 0);
  const GrowthPlan plan = {resolve_tree_options(options, features.columns().size()), 1200};
  std::vector<Node> roots;
  for (const Tree& tree : grow_sampled(table, sampler, plan, job).trees)
    roots.push_back(tree.nodes[0]);
  return roots;
}

TEST(SplitSearch, TiesFavourNoColumn) {
  const Dataset data = mixed_dataset(100, 5);
  const Column column = data.features.columns()[0];
  std::array<int, 3> wins = {};
  for (const Node& root :
       stump_roots(Table({column, column, column}), data.labels, Splitter::kBest)) {
    ++wins.at(root.feature);
  }
  EXPECT_THAT(wins, testing::Each(testing::AllOf(testing::Gt(340), testing::Lt(460))));
}

TEST(SplitSearch, RandomThresholdsAreUniformInValue) {
  const Column column =
      numbers_from("x", 300, [](std::size_t row) { return row % 3 == 2 ? 4 : row % 3; });
  const auto labels = labels_from(300, [](std::size_t row) { return row % 2 == 0; });
  int first_gap = 0;
  for (const Node& root : stump_roots(Table({column}), labels, Splitter::kRandom)) {
    first_gap += root.cut == 0 ? 1 : 0;
  }
  EXPECT_NEAR(first_gap, 1200 * 0.25, 55);
}

}  // namespace
}  // namespace rocwood::test
