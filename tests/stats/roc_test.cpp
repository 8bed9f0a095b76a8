#include "stats/roc.hpp"

#include <numeric>

#include "stats/intervals.hpp"
#include "support/scores.hpp"

namespace rocwood::test {
namespace {

double pair_credit(double negative, double positive) {
  return positive > negative ? 1 : positive == negative ? 0.5 : 0;
}

Estimate area_estimate(const Scores& scores, RocEnd end = {}) {
  Job job;
  return area_estimates(scores.scored(), std::array{end}, 0.95, job)[0];
}

bool covers(const Estimate& estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high;
}

TEST(Roc, AreasMatchScikitLearn) {
  const SortedScores sorted = reference_scores().sorted();
  EXPECT_NEAR(roc_area(sorted), 0.7604166666666666, 1e-14);
  EXPECT_NEAR(roc_area(sorted, {RocEnd::kLowFar, 0.125}), 0.2708333333333334, 1e-14);
  EXPECT_NEAR(roc_area(sorted, {RocEnd::kLowMiss, 0.2}), 0.3625, 1e-14);
}

TEST(Roc, AucAndItsIntervalMatchDeLongByPairs) {
  Random random(1);
  for (const int levels : {0, 3, 20}) {
    const Scores scores = random_scores(random, 60, 25, 1, levels);
    const auto [negatives, positives] = scores.sorted();
    std::vector<double> by_negative(60);
    std::vector<double> by_positive(25);
    double auc = 0;
    for (int i = 0; i < 60; ++i) {
      for (int j = 0; j < 25; ++j) {
        const double credit = pair_credit(negatives[i], positives[j]);
        by_negative[i] += credit / 25;
        by_positive[j] += credit / 60;
        auc += credit / (60 * 25);
      }
    }
    std::vector<double> parts;
    parts.reserve(by_negative.size() + by_positive.size());
    for (const double mean : by_negative) parts.push_back((mean - auc) * (mean - auc) / (60 * 59));
    for (const double mean : by_positive) parts.push_back((mean - auc) * (mean - auc) / (25 * 24));
    const double variance = std::accumulate(parts.begin(), parts.end(), 0.0);
    const double freedom = 2 * variance * variance /
                           std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0);
    const double half_width =
        t_multiple(0.95, std::min(freedom, 24.0)) * std::sqrt(variance) / (auc * (1 - auc));
    const double log_odds = std::log(auc / (1 - auc));

    const Estimate estimate = area_estimate(scores);
    EXPECT_NEAR(estimate.value, auc, 1e-12);
    EXPECT_NEAR(estimate.low, 1 / (1 + std::exp(half_width - log_odds)), 1e-6);
    EXPECT_NEAR(estimate.high, 1 / (1 + std::exp(-half_width - log_odds)), 1e-6);
  }
}

TEST(Roc, OnlyEqualScoresTie) {
  const double above = std::nextafter(0.3, 1.0);
  EXPECT_EQ(roc_area(scores_of({0.3, 0.3}, {0.3}).sorted()), 0.5);
  EXPECT_EQ(roc_area(scores_of({0.3, 0.3}, {above}).sorted()), 1);
  EXPECT_EQ(roc_area(scores_of({above, above}, {0.3}).sorted()), 0);
  EXPECT_NEAR(roc_area(scores_of({0.3}, {0.3}).sorted(), {RocEnd::kLowMiss, 0.05}), 0.025, 1e-15);
}

TEST(Roc, LeavesOutUnscoredAndLeftOutRows) {
  Scores scores = scores_of({0.2, std::nan("")}, {0.9});
  scores.add(0.5, kLeftOut);
  EXPECT_EQ(scores.sorted(), (SortedScores{{{0.2}, {0.9}}}));
}

TEST(Intervals, RatesMatchSciPy) {
  const auto expect = [](double events, double trials, double low, double high) {
    const Estimate estimate = binomial_interval(events / trials, trials, 0.95);
    EXPECT_NEAR(estimate.low, low, 1e-5 * low);
    EXPECT_NEAR(estimate.high, high, 1e-5 * high);
  };
  expect(0, 50, 0, 0.07112173646420458);
  expect(3, 40, 0.015742179851041527, 0.20386474873289898);
  expect(999, 1000, 0.9944410757201502, 0.9999746825125083);
  expect(12, 1e6, 6.200589987895605e-06, 2.0961491123670386e-05);
  EXPECT_NEAR(t_multiple(0.95, 9), 2.262157162798205, 1e-12);
  EXPECT_NEAR(binomial_at_least(18, 1000, 0.01), 0.013832581730008505, 1e-12);
}

TEST(Intervals, HoldTheirEstimateAtAnyCountAndConfidence) {
  for (const double trials : {1e-30, 0.01, 0.05, 1.0, 1.5, 7.0, 1e4, 1e9}) {
    for (const double share : {0.0, 1e-9, 0.003, 0.1, 0.5, 1 - 1e-9, 1.0}) {
      for (const double confidence : {0.5, 0.95, 0.999999, std::nextafter(1.0, 0.0)}) {
        const auto [value, low, high] = binomial_interval(share, trials, confidence);
        EXPECT_TRUE(0 <= low && low <= value && value <= high && high <= 1 && low < high)
            << trials << ' ' << share << ' ' << confidence;
      }
    }
  }
}

TEST(Intervals, APerfectAucStillHasOne) {
  const Estimate estimate = area_estimate(scores_of({0.1, 0.2, 0.3, 0.3}, {0.8, 0.9, 1}));
  EXPECT_EQ(estimate.value, 1);
  EXPECT_NEAR(estimate.low, std::cbrt(0.025), 1e-6);
}

TEST(Intervals, GroupsOfOneRowChangeNothing) {
  Random random(2);
  Scores scores = random_scores(random, 80, 30, 1, 10);
  const Estimate by_row = area_estimate(scores, {RocEnd::kLowFar, 0.25});
  for (std::uint32_t row = 0; row < 110; ++row) scores.groups.push_back(row);
  const Estimate by_group = area_estimate(scores, {RocEnd::kLowFar, 0.25});
  EXPECT_NEAR(by_group.low, by_row.low, 1e-6);
  EXPECT_NEAR(by_group.high, by_row.high, 1e-6);
}

TEST(Intervals, CopiesWithinAGroupAddNoEvidence) {
  Random random(3);
  const Scores once = random_scores(random, 200, 100);
  Scores copied;
  for (std::uint32_t i = 0; i < 3000; ++i) {
    copied.add(once.scores[i % 300], once.labels[i % 300]);
    copied.groups.push_back(i % 300);
  }
  EXPECT_NEAR(area_estimate(copied).low, area_estimate(once).low, 1e-6);
  for (const double threshold : {0.8, 1.0}) {
    EXPECT_NEAR(flagged_estimate(copied.scored(), 0, threshold, 0.95).high,
                flagged_estimate(once.scored(), 0, threshold, 0.95).high, 0.002);
  }
}

TEST(Intervals, CoverTheTruthWithAndWithoutGroups) {
  Random random(4);
  const double auc = normal_below(1.5 / std::numbers::sqrt2);
  const double low_end = roc_area(random_scores(random, 200'000, 200'000).sorted(), {{}, 0.05});
  for (const bool grouped : {false, true}) {
    constexpr int kRuns = 400;
    std::array<int, 4> covered = {};
    for (int run = 0; run < kRuns; ++run) {
      const Scores scores =
          grouped ? grouped_scores(random, 150, 6) : random_scores(random, 400, 200);
      covered[0] += covers(area_estimate(scores), auc);
      covered[1] += covers(area_estimate(scores, {RocEnd::kLowFar, 0.05}), low_end);
      covered[2] += covers(area_estimate(scores, {RocEnd::kLowMiss, 0.05}), low_end);
      covered[3] += covers(flagged_estimate(scores.scored(), 0, 0.9, 0.95), 0.1);
    }
    EXPECT_THAT(covered,
                testing::Each(testing::AllOf(testing::Ge(0.89 * kRuns), testing::Le(0.99 * kRuns))))
        << "grouped: " << grouped;
  }
}

}  // namespace
}  // namespace rocwood::test
