#include "stats/calibration.hpp"

#include "support/scores.hpp"

namespace rocwood::test {
namespace {

std::vector<double> reference_probabilities(std::optional<double> prevalence) {
  const Calibration curve =
      reference_scores().analysed({.decision = {.prevalence = prevalence}}).calibration;
  std::vector<double> probabilities;
  for (const double score : {0.0, 0.07, 0.1, 0.28, 0.35, 0.5, 0.52, 0.85, 1.0}) {
    probabilities.push_back(curve.probability(score));
  }
  return probabilities;
}

// scikit-learn's, given one more positive at the lowest score and one more negative at the highest.
TEST(Calibration, MatchesScikitLearnsIsotonicRegression) {
  EXPECT_THAT(reference_probabilities({}),
              testing::Pointwise(testing::DoubleNear(1e-12),
                                 {0.25, 0.25, 0.25, 0.3, 0.3333333333333, 0.3333333333333, 0.44,
                                  0.6333333333333, 0.6666666666667}));
  EXPECT_THAT(
      reference_probabilities(0.1),
      testing::Pointwise(testing::DoubleNear(1e-12),
                         {0.05263157894737, 0.05263157894737, 0.05263157894737, 0.06720647773279,
                          0.07692307692308, 0.07692307692308, 0.1261538461538, 0.225, 0.25}));
}

TEST(Calibration, IsUndefinedWithoutKnots) {
  EXPECT_TRUE(std::isnan(Calibration{}.probability(0.5)));
}

TEST(Calibration, BrierScoresMatchASumOverRows) {
  Random random(1);
  const Analysis trained = random_scores(random, 300, 100).analysed();
  const Scores fresh = random_scores(random, 150, 50, 1.5, 10);
  double raw = 0;
  double calibrated = 0;
  for (std::size_t row = 0; row < 200; ++row) {
    raw += std::pow(fresh.scores[row] - fresh.labels[row], 2) / 200;
    calibrated +=
        std::pow(trained.calibration.probability(fresh.scores[row]) - fresh.labels[row], 2) / 200;
  }
  const Reliability reliability = *fresh.as_new_rows(trained).reliability;
  EXPECT_NEAR(reliability.brier_score, raw, 1e-12);
  EXPECT_NEAR(reliability.brier_probability, calibrated, 1e-12);
  EXPECT_EQ(reliability.brier_baseline, 0.25 * 0.75);
  EXPECT_FALSE(reliability.in_sample);
  EXPECT_TRUE(trained.summary.reliability->in_sample);
}

TEST(Calibration, HoldsOnNewRowsAtAnotherPrevalence) {
  Random random(2);
  const Analysis trained =
      random_scores(random, 20'000, 20'000).analysed({.decision = {.prevalence = 0.1}});
  Analysis in_use = trained;
  in_use.summary.decision.prevalence.reset();
  const Summary summary = random_scores(random, 45'000, 5000).as_new_rows(in_use);
  ASSERT_EQ(summary.reliability->bins.size(), 10U);
  for (const ReliabilityBin& bin : summary.reliability->bins) {
    EXPECT_NEAR(bin.mean_probability, bin.positive_share, 0.02);
  }
  EXPECT_NEAR(*summary.decision.precision, *trained.summary.decision.precision, 0.01);
}

TEST(Costs, AHigherCostOfAMissNeverFlagsFewerRows) {
  Random random(3);
  for (const int levels : {0, 4, 50}) {
    const Scores scores = random_scores(random, 150, 40, 1, levels);
    double previous = 1;
    for (double cost = 1e-3; cost < 1e3; cost *= 1.7) {
      const double threshold = scores.decided({.cost_miss = cost}).decision.threshold;
      EXPECT_LE(threshold, previous);
      previous = threshold;
    }
  }
}

TEST(Costs, TheThresholdIsTheCheapestAndAgreesWithTheProbability) {
  Random random(4);
  for (int run = 0; run < 40; ++run) {
    const Scores scores = random_scores(random, 70, 30, 1, run % 2 * 10);
    DecisionOptions options = {.cost_miss = 1 + run, .cost_false_alarm = 8};
    if (run % 3 == 0) options.prevalence = 0.2;
    const auto [summary, calibration, sketch] = scores.analysed({.decision = options});
    const Costs& costs = *summary.decision.costs;
    EXPECT_NEAR(costs.probability_cut, 8.0 / (9 + run), 1e-15);
    // The calibration's two made-up rows may tip the choice by as much as they would cost.
    const double prevalence = options.prevalence.value_or(0.3);
    const double slack = std::max(8 * (1 - prevalence) / 70, (1 + run) * prevalence / 30);
    for (const RocPoint& point : summary.curves.roc) {
      const bool at_an_end = point.false_alarms + 30 - point.misses == 0 ||
                             point.false_alarms + 30 - point.misses == 100 ||
                             summary.decision.threshold == kFlagAll ||
                             summary.decision.threshold == 1;
      EXPECT_LE(*costs.expected, *point.cost + (at_an_end ? slack : 0) + 1e-12);
    }

    const double threshold = summary.decision.threshold;
    for (const double score : {0.0, threshold, std::nextafter(threshold, 2.0), 1.0}) {
      if (score < 0 || score > 1) continue;
      EXPECT_EQ(score > threshold, calibration.probability(score) > costs.probability_cut);
    }
    if (options.prevalence) continue;
    EXPECT_NEAR(*costs.expected,
                (8.0 * summary.decision.false_alarms + (1 + run) * summary.decision.misses) / 100,
                1e-12);
  }
}

}  // namespace
}  // namespace rocwood::test
