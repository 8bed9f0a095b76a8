#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "members/boost/boost_kernels.hpp"
#include "support/support.hpp"

namespace rocwood::test {
namespace {

struct RandomNode {
  RandomNode(std::uint64_t seed, bool categorical)
      : rule{1e-3, 1e-3, seed % 3 == 0 ? 1e-3 : 1.0,
             static_cast<std::int32_t>(1 + (categorical ? 0 : seed % 9)), 0} {
    Random random(seed);
    feature.categorical = categorical;
    feature.has_missing = seed % 2 == 0;
    feature.values = 2 + random.below(categorical ? 7 : 20);
    feature.bins.double_centres.resize(feature.values);
    std::iota(feature.bins.double_centres.begin(), feature.bins.double_centres.end(), 0.0);
    bins.resize(feature.codes());
    for (Gradients& bin : bins) {
      for (std::uint64_t rows = random.below(3) * random.below(6); rows > 0; --rows) {
        bin += gradients_of_row(static_cast<std::int32_t>(random.below(1001)) - 500,
                                static_cast<std::int32_t>(50 + random.below(200)));
      }
      up_to.push_back(sums += bin);
    }
    up_to.resize(bins.size() + kWidestVector);
  }

  /// Of the cut that sends the codes with a bit right.
  [[nodiscard]] double gain(std::uint32_t right_codes) const {
    Gradients right = 0;
    for (std::size_t code = 0; code < bins.size(); ++code) {
      if ((right_codes >> code & 1) != 0) right += bins[code];
    }
    const Gradients left = sums - right;
    const Gradients missing = sums - up_to[feature.values - 1];
    const bool wrong_way = (rule.step(right) - rule.step(left)) * feature.direction < 0;
    if (std::min(rows_of(right), rows_of(left)) < rule.min_leaf) return 0;
    if (wrong_way && right != missing && left != missing) return 0;
    return rule.gain(right) + rule.gain(left) - rule.gain(sums);
  }

  [[nodiscard]] std::uint32_t codes_above(std::uint32_t last_left, bool missing_right) const {
    return (1U << feature.values) - (2U << last_left) + (missing_right ? 1U << feature.values : 0);
  }

  [[nodiscard]] GradientCut cut(const BoostKernels& kernels,
                                std::optional<double> place = {}) const {
    return GradientCutter(kernels, rule, sums).best_cut({feature, up_to.data(), place});
  }

  CodedFeature feature;
  StepRule rule;
  std::vector<Gradients> bins;
  std::vector<Gradients> up_to;
  Gradients sums = 0;
};

TEST(GradientCuts, FindTheBestThresholdAndSideForMissingValuesInEachDirection) {
  int cuts = 0;
  for (std::uint64_t seed = 0; seed < 900; ++seed) {
    RandomNode node(seed, false);
    node.feature.direction = static_cast<std::int8_t>(seed / 300 - 1);
    double best = 0;
    for (std::uint32_t last = 0; last < node.feature.values; ++last) {
      for (const bool side : {false, true})
        best = std::max(best, node.gain(node.codes_above(last, side)));
    }
    for (const BoostKernels* kernels : available_boost_kernels()) {
      const GradientCut cut = node.cut(*kernels);
      ASSERT_NEAR(cut.gain, best, 1e-5) << seed;
      if (cut.gain == 0) continue;
      ++cuts;
      ASSERT_NEAR(node.gain(node.codes_above(cut.last_left, cut.missing_right)), best, 1e-5)
          << seed;
    }
  }
  EXPECT_GT(cuts, 400);
}

TEST(GradientCuts, DrawOnlyCutsThatAreAllowed) {
  int cuts = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const RandomNode node(seed, false);
    const GradientCut cut = node.cut(default_boost_kernels(), Random(seed).uniform());
    if (cut.gain == 0) continue;
    ++cuts;
    ASSERT_NEAR(node.gain(node.codes_above(cut.last_left, cut.missing_right)), cut.gain, 1e-9)
        << seed;
  }
  EXPECT_GT(cuts, 200);
}

TEST(GradientCuts, FindTheBestSubsetOfLevelsAndSendMissingOnesLeft) {
  for (std::uint64_t seed = 0; seed < 600; seed += 3) {
    const RandomNode node(seed, true);
    double best = 0;
    for (std::uint32_t set = 0; set < 1U << node.bins.size(); ++set)
      best = std::max(best, node.gain(set));
    const GradientCut cut = node.cut(default_boost_kernels());
    std::uint32_t right = 0;
    for (const std::int32_t level : cut.right_levels) right |= 1U << level;
    ASSERT_NEAR(cut.gain, best, 1e-5) << seed;
    if (best > 0) {
      ASSERT_NEAR(node.gain(right), best, 1e-5) << seed;
    }
    ASSERT_EQ(right >> node.feature.values, 0U) << seed;
  }
}

}  // namespace
}  // namespace rocwood::test
