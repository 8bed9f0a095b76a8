#include "members/forest/sampler.hpp"

#include <set>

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

TEST(Sampler, GroupsAreBarredWholeAndBootstrappedWhole) {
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
      for (std::size_t row = 0; row < 200; ++row) {
        ASSERT_TRUE(sampling == Sampling::kPerClass || times[row] == times[row % 23]);
        ASSERT_EQ(has_row(bag.in_bag, row), group_drawn[groups[row]]);
        times_out[row] += has_row(bag.in_bag, row) ? 0 : 1;
      }
    }
    EXPECT_THAT(times_out, testing::Each(testing::Gt(0)));
  }
}

TEST(Sampler, ASmallSampleOfLargeGroupsComesFromManyAndKeepsItsBalance) {
  // Of 20 groups of 500 rows, the first has 40 positives and the next five have 4 each.
  std::vector<std::uint32_t> groups(10'000);
  for (std::uint32_t row = 0; row < groups.size(); ++row) groups[row] = row / 500;
  const auto labels =
      labels_from(10'000, [](auto row) { return row < 40 || (row < 3000 && row % 500 < 4); });
  for (const bool replace : {false, true}) {
    const Sampler sampler = per_class({{labels, groups}}, {.replace = replace});
    std::vector<double> out(20);
    for (int tree = 0; tree < 200; ++tree) {
      const KeptBag bag(sampler, tree);
      std::set<std::uint32_t> of_negatives;
      for (const Draw& draw : bag.draws) {
        if (draw.label() == 0) of_negatives.insert(groups[draw.row]);
      }
      ASSERT_GE(of_negatives.size(), 6U);
      ASSERT_EQ(bag.weights.negative, bag.weights.positive);
      ASSERT_EQ(bag.weights.positive, replace || has_row(bag.in_bag, 0) ? 38 : 16);
      for (std::size_t group = 0; group < 20; ++group)
        out[group] += has_row(bag.in_bag, 500 * group) ? 0 : 0.005;
    }
    EXPECT_THAT(out, testing::Each(testing::Gt(0.25)));
  }
}

TEST(Sampler, WithAnyGroupsATreeGetsBothClassesAndAGroupIsSometimesLeftOut) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::uint8_t> labels = {0, 1};
    for (std::uint64_t more = random.below(12); more > 0; --more) labels.push_back(random.below(2));
    std::vector<std::uint32_t> groups(labels.size());
    for (std::uint32_t& group : groups) group = random.below(5);
    groups = dense_groups(groups);
    const Sampler sampler = per_class({{labels, groups}}, {});
    std::vector<int> times_out(labels.size());
    for (int tree = 0; tree < 60; ++tree) {
      const KeptBag bag(sampler, tree);
      ASSERT_FALSE(bag.weights.is_pure());
      for (std::size_t row = 0; row < labels.size(); ++row)
        times_out[row] += has_row(bag.in_bag, row) ? 0 : 1;
    }
    if (std::ranges::min(count_rows({labels, groups}).units) > 1) {
      ASSERT_THAT(times_out, testing::Each(testing::Gt(0)));
    }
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
