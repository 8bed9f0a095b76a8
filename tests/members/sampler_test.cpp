#include "members/forest/sampler.hpp"

#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

const std::vector<std::uint8_t> kOneInFive =
    labels_from(200, [](auto row) { return row % 5 == 0; });

Sampler per_class(const TrainingRows& rows, const ForestOptions& options, bool needs_oob = true) {
  return {rows, options, Sampling::kPerClass, needs_oob, 7};
}

TEST(Sampler, ABootstrapDrawsAsManyAsThereAreAndMissesAThird) {
  const Sampler sampler({{kOneInFive}}, {}, Sampling::kBootstrap, true, 1);
  double distinct = 0;
  for (int tree = 0; tree < 200; ++tree) {
    const KeptBag bag(sampler, tree);
    EXPECT_EQ(bag.weights.total(), 200);
    distinct += static_cast<double>(bag.draws.size());
  }
  EXPECT_NEAR(distinct / 200 / 200, 1 - std::pow(1 - 1.0 / 200, 200), 0.005);
}

TEST(Sampler, PerClassSizesAreCountsSharesOrTheDefault) {
  const auto drawn = [](const ForestOptions& options) {
    return KeptBag(per_class({{kOneInFive}}, options), 0).weights;
  };
  EXPECT_EQ(drawn({}), (ClassWeights{25, 25}));
  EXPECT_EQ(drawn({.sample_positives = std::int64_t{7}, .sample_negatives = 0.5}),
            (ClassWeights{80, 7}));
  EXPECT_EQ(drawn({.sample_positives = std::int64_t{100}, .replace = true}),
            (ClassWeights{25, 100}));
}

TEST(Sampler, ARowCanBeDrawnMoreOftenThanAByteCounts) {
  const auto labels = labels_from(200, [](auto row) { return row == 70; });
  for (const std::int64_t times : {255, 256, 257, 510, 511, 100'000}) {
    const KeptBag bag(per_class({{labels}}, {.sample_positives = times, .replace = true}), 0);
    EXPECT_EQ(bag.weights, (ClassWeights{1, static_cast<std::int32_t>(times)}));
    EXPECT_TRUE(has_row(bag.in_bag, 70));
  }
}

TEST(Sampler, WithoutReplacementEveryRowOfAClassIsEquallyLikely) {
  const Sampler sampler =
      per_class({{kOneInFive}}, {.sample_positives = 0.5, .sample_negatives = 0.5});
  std::vector<double> shares(200);
  for (int tree = 0; tree < 1000; ++tree) {
    for (const Draw& draw : KeptBag(sampler, tree).draws) {
      ASSERT_EQ(draw.weight(), 1);
      shares[draw.row] += 1e-3;
    }
  }
  EXPECT_THAT(shares, testing::Each(testing::DoubleNear(0.5, 0.065)));
}

TEST(Sampler, RefusesSizesThatAClassCannotGive) {
  const TrainingRows rows = {{kOneInFive}, {}, {"ham", "spam"}};
  EXPECT_THAT([&] { per_class(rows, {.sample_positives = std::int64_t{90}}); },
              FailsWith<DataError>("--sample-positives", "90 rows", "'spam'", "40"));
  EXPECT_THAT([&] { per_class(rows, {.sample_negatives = 1.0}); },
              FailsWith<DataError>("'ham'", "out of bag", "--no-oob"));
  EXPECT_THAT(
      [&] { per_class(rows, {.sample_negatives = std::int64_t{1} << 29, .replace = true}); },
      FailsWith<DataError>("at most"));
  EXPECT_EQ(KeptBag(per_class(rows, {.sample_negatives = 1.0}, false), 0).weights.negative, 160);
}

TEST(Sampler, NeverDrawsRowsThatAreLeftOutOrHeldOut) {
  std::vector<std::uint8_t> labels = kOneInFive;
  for (std::size_t row = 0; row < 50; ++row) labels[row] = kLeftOut;
  const auto held_out = labels_from(200, [](auto row) { return row >= 150; });
  for (const Sampling sampling : {Sampling::kBootstrap, Sampling::kPerClass}) {
    const Sampler sampler({{labels, {}, held_out}}, {}, sampling, true, 1);
    for (int tree = 0; tree < 20; ++tree) {
      for (const Draw& draw : KeptBag(sampler, tree).draws) {
        ASSERT_TRUE(draw.row >= 50 && draw.row < 150);
      }
    }
  }
}

TEST(Sampler, GroupsAreDrawnWholeAndBarredWhole) {
  std::vector<std::uint32_t> groups(200);
  for (std::uint32_t row = 0; row < 200; ++row) groups[row] = row % 23;  // each has both classes
  for (const Sampling sampling : {Sampling::kBootstrap, Sampling::kPerClass}) {
    const Sampler sampler({{kOneInFive, groups}}, {}, sampling, true, 1);
    std::vector<int> times_out(200);
    for (int tree = 0; tree < 60; ++tree) {
      const KeptBag bag(sampler, tree);
      std::vector<int> times(200);
      std::vector<bool> group_drawn(23);
      for (const Draw& draw : bag.draws) {
        times[draw.row] = draw.weight();
        group_drawn[groups[draw.row]] = true;
      }
      // The bootstrap draws a group's rows together, and per-class sampling those of one class.
      const std::size_t same_unit = sampling == Sampling::kBootstrap ? 23 : 23 * 5;
      for (std::size_t row = 0; row < 200; ++row) {
        ASSERT_EQ(times[row], times[row % same_unit]);
        ASSERT_EQ(has_row(bag.in_bag, row), group_drawn[groups[row]]);
        times_out[row] += has_row(bag.in_bag, row) ? 0 : 1;
      }
    }
    EXPECT_THAT(times_out, testing::Each(testing::Gt(0)));
  }
}

TEST(Sampler, WeightsKeepTheirProportionsAtAnyScale) {
  for (const double scale : {1e-300, 1.0, 1e300}) {
    std::vector<double> weights;
    weights.reserve(200);
    for (const std::uint8_t label : kOneInFive) weights.push_back(scale * (label == 1 ? 3 : 1));
    const ClassWeights drawn = KeptBag(per_class({{kOneInFive}, weights}, {}), 0).weights;
    EXPECT_NEAR(static_cast<double>(drawn.positive) / drawn.negative, 3, 1e-5);
    EXPECT_LT(drawn.total(), kHeaviestBag);
  }
}

}  // namespace
}  // namespace rocwood::test
