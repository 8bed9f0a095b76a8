#include "stats/analysis.hpp"

#include "support/scores.hpp"

namespace rocwood::test {
namespace {

TEST(Analysis, EveryRocPointSeparatesAsItReports) {
  Random random(1);
  Scores scores = random_scores(random, 300, 60, 1, 100);
  for (double& score : scores.scores) {
    for (auto ulps = random.below(3); ulps > 0; --ulps) score = std::nextafter(score, 0.5);
  }
  const Summary summary = scores.decided({.threshold = 0.123});
  for (const RocPoint& point : summary.curves.roc) {
    std::array<std::uint64_t, 2> errors = {};
    for (std::size_t row = 0; row < scores.scores.size(); ++row) {
      const int label = scores.labels[row];
      errors[label] += (scores.scores[row] > point.threshold) != (label == 1);
    }
    EXPECT_THAT(errors, testing::ElementsAre(point.false_alarms, point.misses));
  }
  EXPECT_THAT(summary.curves.roc, testing::Contains(testing::Field(&RocPoint::threshold, 0.123)));
  EXPECT_EQ(summary.curves.roc.front().far + summary.curves.roc.front().det, 2);
  EXPECT_EQ(summary.curves.roc.back().far + summary.curves.roc.back().det, 0);
}

TEST(Analysis, ALongCurveIsThinnedButKeepsBothTails) {
  Random random(2);
  const Summary summary = random_scores(random, 200'000, 20'000).decided({});
  const std::vector<RocPoint>& roc = summary.curves.roc;
  EXPECT_LT(roc.size(), 500U);
  for (std::size_t i = 1; i < roc.size(); ++i) {
    EXPECT_LE(roc[i - 1].false_alarms, 1.15 * roc[i].false_alarms + 1);
    EXPECT_LE(roc[i].misses, 1.15 * roc[i - 1].misses + 2);
    EXPECT_LE(roc[i].misses - roc[i - 1].misses, 20'000U / 64);
  }
}

TEST(Analysis, HistogramsCountEveryScore) {
  const Curves curves = scores_of({0, 0.019, 0.02}, {0.5, 1}).decided({}).curves;
  ASSERT_EQ(curves.negative_histogram.size(), 50U);
  EXPECT_EQ(curves.negative_histogram[0], 2U);
  EXPECT_EQ(curves.negative_histogram[1], 1U);
  EXPECT_EQ(curves.positive_histogram[25], 1U);
  EXPECT_EQ(curves.positive_histogram[49], 1U);
}

TEST(Analysis, ReversedScoresAreShownAsTheyAre) {
  Random random(3);
  const Summary summary = random_scores(random, 200, 200, -1.5).decided({});
  EXPECT_LT(summary.auc->high, 0.25);
  EXPECT_FALSE(summary.diagnostics.e_far || summary.diagnostics.error_bound);
  EXPECT_FALSE(summary.decision.region || summary.decision.guideline);
  EXPECT_THAT(summary.warnings, Mentions("no higher than negatives"));
  EXPECT_THAT(summary.warnings, Mentions("Breiman's bound is undefined"));
}

TEST(Analysis, AdviceIsGivenOnlyInAVisitedRegion) {
  // The means are 0.3 and 0.6. A positive lies below the first, and no negative above the second.
  const Scores scores = scores_of({0.1, 0.3, 0.5}, {0.2, 0.7, 0.9});
  const Decision high = scores.decided({.threshold = 0.8}).decision;
  EXPECT_EQ(high.region, Region::kI);
  EXPECT_FALSE(high.guideline);
  const Decision middle = scores.decided({}).decision;
  EXPECT_EQ(middle.region, Region::kII);
  EXPECT_FALSE(middle.guideline->raise_negative_correlation);
  EXPECT_FALSE(middle.guideline->raise_positive_correlation);
  const Decision low = scores.decided({.threshold = 0.15}).decision;
  EXPECT_EQ(low.region, Region::kIII);
  EXPECT_TRUE(low.guideline->raise_negative_correlation);
  EXPECT_FALSE(low.guideline->raise_positive_correlation);
  const Decision visited = reference_scores().decided({.threshold = 0.7}).decision;
  EXPECT_TRUE(visited.guideline->raise_positive_correlation);
}

TEST(Analysis, UnscoredRowsAreCountedAndLeftOut) {
  Scores scores = reference_scores();
  scores.add(std::nan(""), 1);
  scores.add(1, kLeftOut);
  const Summary summary = scores.decided({});
  EXPECT_EQ(summary.rows, 22U);
  EXPECT_EQ(summary.positive.rows, 9U);
  EXPECT_EQ(summary.positive.scored, 8U);
  EXPECT_EQ(summary.auc->value, reference_scores().decided({}).auc->value);
  EXPECT_THAT(summary.warnings, Mentions("the 1 row (1 positive)"));
  EXPECT_THAT(summary.notes, Mentions("1 row of zero weight"));
}

TEST(Analysis, OnePositiveLeavesItsCorrelationUndefined) {
  const Summary summary = scores_of({0.1, 0.2, 0.6}, {0.4}).decided({});
  EXPECT_FALSE(summary.diagnostics.positive.correlation);
  EXPECT_LT(summary.auc->low, 0.01);
  EXPECT_THAT(summary.warnings, Mentions("positive class's correlation is undefined"));
  EXPECT_THAT(summary.warnings, Mentions("only 1 row"));
}

TEST(Analysis, NoFigureComesFromOneTrainingClassAlone) {
  const Scores scores = scores_of({0.1, 0.2}, {std::nan("")});
  const auto [summary, calibration, sketch] = scores.analysed();
  EXPECT_FALSE(summary.auc || summary.decision.far || summary.diagnostics.negative.strength);
  EXPECT_TRUE(calibration.scores.empty());
  EXPECT_THAT(summary.warnings, Mentions("No positive row"));
  EXPECT_THAT([&] { (void)scores.decided({.cost_miss = 2}); }, FailsWith<DataError>("both"));
}

TEST(Analysis, AModelWithoutScoresCanStillBeEvaluated) {
  const Scores scores = reference_scores();
  const Summary trained =
      analyse_unscored(census_of(scores.facts()), {.decision = {.threshold = 0.3}});
  EXPECT_EQ(trained.source, ScoreSource::kNone);
  EXPECT_THAT(trained.warnings, Mentions("--no-oob"));
  const Summary fresh = scores.as_new_rows({trained, {}});
  EXPECT_EQ(fresh.decision.false_alarms, 4U);
  EXPECT_EQ(fresh.decision.misses, 2U);
  EXPECT_FALSE(fresh.reliability);
}

TEST(Analysis, WeightsWithADecisionRuleGetAWarning) {
  AnalysisOptions options = {.forest = ForestFacts{.weighted = true}};
  const Summary plain = reference_scores().analysed(options).summary;
  EXPECT_THAT(plain.notes, Mentions("shape the trees only"));
  EXPECT_THAT(plain.warnings, testing::Not(Mentions("weights")));
  options.decision.cost_miss = 3;
  EXPECT_THAT(reference_scores().analysed(options).summary.warnings,
              Mentions("without the weights"));
}

TEST(Unlabeled, RecoversTheHiddenShareAndTheTrueFigures) {
  Random random(4);
  for (const int hidden : {0, 4000, 8000}) {
    Scores scores = random_scores(random, 20'000 - hidden, hidden + 10'000, 3);
    const Summary truth = scores.decided({.threshold = 0.8});
    std::fill_n(scores.labels.begin(), 20'000, 0);
    const ForestFacts forest = {
        .sampling = Sampling::kPerClass, .sample_positives = 100, .sample_negatives = 100};
    const Unlabeled found =
        *scores.analysed({.decision = {.threshold = 0.8}, .unlabeled = true, .forest = forest})
             .summary.unlabeled;
    EXPECT_NEAR(*found.hidden_share, hidden / 20'000.0, 0.02);
    EXPECT_NEAR(found.corrected_auc->value, truth.auc->value, 0.015);
    EXPECT_NEAR(found.corrected_far->value, truth.decision.far->value, 0.02);
    EXPECT_NEAR(*found.noise_bootstrap, hidden / 30'000.0, 0.015);
    EXPECT_NEAR(*found.noise_per_tree, hidden / 40'000.0, 0.01);
    EXPECT_THAT(found.sampling_reason, testing::HasSubstr("50% of each tree's sample, not the "
                                                          "bootstrap's 67%"));
  }
}

TEST(Unlabeled, SamplingIsNotAdvisedAfterASearchThatTriedIt) {
  Random random(6);
  const Scores scores = random_scores(random, 300, 100, 2);
  AnalysisOptions options = {.unlabeled = true, .forest = ForestFacts{}};
  EXPECT_THAT(scores.analysed(options).summary.unlabeled->sampling_reason,
              testing::HasSubstr("--sampling per-class"));
  options.tuned = true;
  EXPECT_EQ(scores.analysed(options).summary.unlabeled->sampling_reason,
            "Unlabeled rows are 75% of each tree's sample, as the search chose no per-class "
            "sampling.");
}

TEST(Unlabeled, CorrectionsStayWithinZeroAndOne) {
  Random random(5);
  for (int run = 0; run < 200; ++run) {
    const Scores scores =
        random_scores(random, 1 + random.below(40), 1 + random.below(40), run % 5 - 1, run % 3 * 4);
    const Summary summary = scores.analysed({.unlabeled = true}).summary;
    const Unlabeled& found = *summary.unlabeled;
    EXPECT_TRUE(*found.hidden_share >= 0 && *found.hidden_share <= 1);
    if (found.hidden_share == 1) {
      EXPECT_THAT(summary.warnings, Mentions("corrected AUC and FAR are undefined"));
      continue;
    }
    for (const auto& figure : {found.corrected_auc, found.corrected_far}) {
      if (!figure) continue;
      const auto [value, low, high] = *figure;
      EXPECT_TRUE(0 <= low && low <= value && value <= high && high <= 1 && low < high);
    }
    EXPECT_EQ(!found.corrected_auc, testing::Value(summary.warnings, Mentions("corrected AUC is")));
    EXPECT_EQ(!found.corrected_far, testing::Value(summary.warnings, Mentions("corrected FAR is")));
  }
}

TEST(Unlabeled, ACorrectionWhollyOutsideZeroAndOneIsUndefined) {
  // The hidden share comes out as 0.3, yet no unlabeled row is among the highest 150 scores.
  std::vector unlabeled(1000, 0.1);
  std::fill_n(unlabeled.begin(), 300, 0.6);
  std::vector positives(1000, 0.6);
  std::fill_n(positives.begin(), 150, 0.9);
  const Summary summary = scores_of(unlabeled, positives)
                              .analysed({.decision = {.threshold = 0.8}, .unlabeled = true})
                              .summary;
  ASSERT_DOUBLE_EQ(*summary.unlabeled->hidden_share, 0.3);
  EXPECT_FALSE(summary.unlabeled->corrected_auc);
  EXPECT_FALSE(summary.unlabeled->corrected_far);
  EXPECT_THAT(summary.warnings, Mentions("corrected AUC is undefined"));
  EXPECT_THAT(summary.warnings, Mentions("corrected FAR is undefined"));
}

TEST(Unlabeled, ListsTheHighestUnlabeledRows) {
  std::vector negatives(30, 0.2);
  negatives[0] = 0;
  negatives[25] = 0.9;
  const Unlabeled found =
      *scores_of(negatives, std::vector(31, 1.0)).analysed({.unlabeled = true}).summary.unlabeled;
  ASSERT_EQ(found.likely_positives.size(), 20U);
  EXPECT_EQ(found.likely_positives[0].row, 25U);
  EXPECT_EQ(found.likely_positives[1].row, 1U);
  EXPECT_EQ(found.likely_positives[19].row, 19U);
  EXPECT_THAT(found.sampling_reason, testing::HasSubstr("will not help"));
}

}  // namespace
}  // namespace rocwood::test
