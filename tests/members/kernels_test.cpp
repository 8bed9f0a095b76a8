#include "members/forest/kernels.hpp"

#include "members/forest/light_search.hpp"
#include "members/split.hpp"
#include "support/support.hpp"

namespace rocwood::test {
namespace {

struct WeightLists {
  explicit WeightLists(std::size_t count)
      : negative(count + kWidestVector), positive(count + kWidestVector) {}
  ClassArrays arrays() { return {negative.data(), positive.data()}; }
  std::vector<std::int32_t> negative, positive;
};

/// Everything that one set of kernels computes from one seeded case.
std::vector<std::int32_t> kernel_outputs(const Kernels& kernels, std::uint64_t seed) {
  Random random(seed);
  const std::size_t count = 1 + random.below(seed % 2 == 0 ? 20 : 300);
  const std::uint64_t heaviest = seed % 3 == 0 ? kHeaviestBag / 2 / count : 4;
  WeightLists weights(count);
  std::vector<std::int32_t> keys(count + kWidestVector);
  CutRule rule = {{1, 1}, static_cast<std::int32_t>(1 + random.below(3)), Criterion::kGini};
  for (std::size_t i = 0; i < count; ++i) {
    weights.negative[i] = static_cast<std::int32_t>(random.below(heaviest));
    weights.positive[i] = static_cast<std::int32_t>(random.below(heaviest));
    keys[i] = static_cast<std::int32_t>(random.below(count));
    rule.node = rule.node + weights.arrays()[i];
  }

  std::vector<std::int32_t> outputs;
  WeightLists left(count);
  const auto record = [&] {
    outputs.insert(outputs.end(), left.negative.data(), left.negative.data() + count);
    outputs.insert(outputs.end(), left.positive.data(), left.positive.data() + count);
    for (const Criterion criterion : {Criterion::kGini, Criterion::kEntropy}) {
      rule.criterion = criterion;
      std::vector<float> gains(count + kWidestVector);
      const float best = kernels.rate_cuts(rule, left.arrays(), count, gains.data());
      outputs.push_back(static_cast<std::int32_t>(kernels.find_gain(gains.data(), best)));
      for (std::size_t i = 0; i < count; ++i)
        outputs.push_back(std::bit_cast<std::int32_t>(gains[i]));
    }
  };
  kernels.sum_by_key(keys.data(), weights.arrays(), count, left.arrays());
  record();
  WeightLists bins = weights;
  kernels.sum_bins(weights.arrays(), count, left.arrays());
  record();

  rule.criterion = Criterion::kGini;
  WeightLists sums(count);
  std::vector<float> gains(count + kWidestVector);
  std::vector<float> expected = gains;
  EXPECT_EQ(kernels.rate_bins(rule, bins.arrays(), count, sums.arrays(), gains.data()),
            kernels.rate_cuts(rule, left.arrays(), count, expected.data()));
  for (std::size_t i = 0; i < count; ++i) {
    EXPECT_EQ(gains[i], expected[i]);
    EXPECT_EQ(sums.arrays()[i], left.arrays()[i]);
    EXPECT_EQ(bins.arrays()[i].total(), 0);
  }
  EXPECT_THAT(weights.negative, testing::Each(0));
  EXPECT_THAT(weights.positive, testing::Each(0));
  return outputs;
}

TEST(Kernels, EveryInstructionSetGivesThePortableBits) {
  if (available_kernels().size() == 1) GTEST_SKIP() << "this processor has no vector kernels";
  for (const Kernels* kernels : available_kernels()) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      ASSERT_EQ(kernel_outputs(*kernels, seed), kernel_outputs(portable_kernels(), seed))
          << kernels->name << ", seed " << seed;
    }
  }
}

/// Draws of one feature, whose codes lie `stride` apart.
struct DrawnColumn {
  DrawnColumn(std::size_t count, std::size_t stride_, std::uint32_t values, Random& random)
      : codes(count * stride_), stride(stride_) {
    for (std::uint8_t& code : codes) code = static_cast<std::uint8_t>(random.below(values));
    for (std::uint32_t row = 0; row < count; ++row) {
      draws.push_back(Draw::make(row, random.below(2), 1 + random.below(5)));
      total = total + draws.back().weights();
    }
  }
  [[nodiscard]] std::uint32_t code(Draw draw) const { return codes[draw.row * stride]; }
  [[nodiscard]] ByteView view() const { return {codes.data(), stride, 0}; }

  std::vector<std::uint8_t> codes;
  std::size_t stride;
  std::vector<Draw> draws;
  ClassWeights total = {};
};

TEST(Kernels, ALightNodesCutIsTheBestOfAllItsCuts) {
  Random random(0);
  for (std::size_t round = 0; round < 20 * LightNode::kMostDraws; ++round) {
    const DrawnColumn column(1 + round % LightNode::kMostDraws, 1 + random.below(3),
                             random.below(2) == 0 ? 4 : 256, random);
    const CutRule rule = {column.total, static_cast<std::int32_t>(1 + random.below(3)),
                          Criterion::kGini};
    const bool by_code = random.below(2) == 0;
    float best = kNoGain;
    PlainCut expected = {};
    for (const Draw at : column.draws) {
      PlainCut cut = {{}, column.code(at), UINT32_MAX};
      for (const Draw draw : column.draws) {
        if (column.code(draw) <= cut.low) cut.left = cut.left + draw.weights();
        if (column.code(draw) > cut.low) cut.high = std::min(cut.high, column.code(draw));
      }
      if (std::min(cut.left.total(), (rule.node - cut.left).total()) < rule.lightest_side) continue;
      const float gain = gini_gain(rule.node, cut.left);
      if (gain > best || (gain == best && by_code && cut.low < expected.low)) expected = cut;
      best = std::max(best, gain);
    }
    for (const Kernels* kernels : available_kernels()) {
      SCOPED_TRACE(testing::Message() << kernels->name << ", round " << round);
      LightSearch search(*kernels);
      ASSERT_TRUE(search.enter(column.draws, rule, column.view()));
      ASSERT_EQ(search.rate(0, false, 0), best);
      if (best < 0) continue;
      const PlainCut cut = search.best_cut(0, false, 0, best, by_code);
      ASSERT_EQ(std::tie(cut.left, cut.low, cut.high),
                std::tie(expected.left, expected.low, expected.high));
    }
  }
}

TEST(Kernels, DividingKeepsTheLeftInOrderAndReversesTheRight) {
  Random random(0);
  for (std::size_t count = 1; count < 300; ++count) {
    CodedFeature feature;
    feature.values = count % 2 == 0 ? 255 : 2;
    const DrawnColumn column(count, 1 + random.below(3), feature.values + 1, random);
    const Split split = {.last_left = static_cast<std::uint32_t>(random.below(feature.values)),
                         .missing_right = random.below(2) == 0};
    std::vector<Draw> expected = column.draws;
    const auto right = std::ranges::stable_partition(
        expected, [&](Draw draw) { return !split.sends_right(feature, column.code(draw)); });
    std::ranges::reverse(right);
    for (const Kernels* kernels : available_kernels()) {
      std::vector<Draw> divided(count);
      ASSERT_EQ(partition(feature, split, column.view(), column.draws, divided.data(), *kernels),
                count - right.size());
      ASSERT_TRUE(std::ranges::equal(divided, expected, {}, &Draw::row, &Draw::row))
          << kernels->name << ", " << count << " draws";
    }
  }
}

TEST(Kernels, RowsAreAddedUpByClassAndTakenFromTheRest) {
  Random random(0);
  for (const std::size_t width : {kWidestVector, 3 * kWidestVector}) {
    const DrawnColumn rows(100, width + 1, 2, random);
    std::vector<std::uint16_t> expected(2 * width);
    for (const Draw draw : rows.draws) {
      for (std::size_t j = 0; j < width; ++j) {
        if (rows.codes[draw.row * rows.stride + j] == 1)
          expected[draw.label() * width + j] += draw.weight();
      }
    }
    for (const Kernels* kernels : available_kernels()) {
      std::vector<std::uint16_t> sums(2 * width, 7);
      std::vector<std::uint16_t> rest = expected;
      kernels->sum_rows(rows.codes.data(), rows.stride, rows.draws, sums, rest.data());
      EXPECT_EQ(sums, expected) << kernels->name;
      EXPECT_THAT(rest, testing::Each(0)) << kernels->name;
    }
  }
}

TEST(Kernels, TheEnvironmentCanChooseThem) {
  ::setenv("ROCWOOD_KERNELS", "portable", 1);
  EXPECT_EQ(&default_kernels(), &portable_kernels());
  ::setenv("ROCWOOD_KERNELS", "abacus", 1);
  EXPECT_THAT([] { default_kernels(); }, FailsWith<OptionError>("'abacus'", "'portable'"));
  ::unsetenv("ROCWOOD_KERNELS");
}

}  // namespace
}  // namespace rocwood::test
