#include "stats/promise.hpp"

#include "support/scores.hpp"

namespace rocwood::test {
namespace {

TEST(Promise, OrderStatisticsMatchTheBinomialTable) {
  EXPECT_EQ(allowed_errors(0, 0.01, 0.95), std::nullopt);
  EXPECT_EQ(allowed_errors(298, 0.01, 0.95), std::nullopt);
  EXPECT_EQ(allowed_errors(299, 0.01, 0.95), 0U);
  EXPECT_EQ(allowed_errors(1000, 0.01, 0.95), 1000U - 996);
  EXPECT_EQ(allowed_errors(5000, 0.01, 0.95), 5000U - 4962);
  EXPECT_EQ(allowed_errors(58, 0.05, 0.95), std::nullopt);
  EXPECT_EQ(allowed_errors(59, 0.05, 0.95), 0U);
  EXPECT_EQ(allowed_errors(500, 0.05, 0.95), 500U - 484);
}

TEST(Promise, TheThresholdIsTheOrderStatistic) {
  Random random(1);
  const Scores scores = random_scores(random, 1000, 500);
  const Decision far = scores.decided({.max_far = 0.01}).decision;
  EXPECT_EQ(far.threshold, scores.sorted()[0][996 - 1]);
  EXPECT_EQ(far.false_alarms, 4U);
  EXPECT_FALSE(far.promise->exact);
  const Decision miss = scores.decided({.max_miss = 0.05}).decision;
  EXPECT_EQ(miss.threshold, std::nextafter(scores.sorted()[1][16], 0.0));
  EXPECT_EQ(miss.misses, 16U);
}

TEST(Promise, PositivesThatScoreZeroNeedEveryRowFlagged) {
  const Summary summary = scores_of({0, 0.5}, std::vector(59, 0.0)).decided({.max_miss = 0.05});
  EXPECT_EQ(summary.decision.threshold, kFlagAll);
  EXPECT_EQ(summary.decision.det->value, 1);
  EXPECT_THAT(summary.warnings, Mentions("flags every one"));
}

TEST(Promise, IsBrokenAsOftenAsItsConfidenceAllows) {
  constexpr int kRuns = 1500;
  Random random(2);
  int by_row = 0;
  int with_ties = 0;
  int by_group = 0;
  int ignoring_groups = 0;
  const auto threshold = [](const Scores& scores, std::uint64_t seed) {
    Decision decision;
    std::vector<Notice> warnings;
    set_promised_threshold(scores.scored(), {.decision = {.max_far = 0.1}, .seed = seed}, decision,
                           warnings);
    return decision.threshold;
  };
  for (int run = 0; run < kRuns; ++run) {
    by_row += threshold(random_scores(random, 61, 1), run) < 0.9;
    // Scores rounded to eighths are above t when they were above t + 1/16.
    with_ties += threshold(random_scores(random, 61, 1, 1, 8), run) + 1.0 / 16 < 0.9;
    Scores grouped = grouped_scores(random, 61, 6);
    by_group += threshold(grouped, run) < 0.9;
    grouped.groups.clear();
    ignoring_groups += threshold(grouped, run) < 0.9;
  }
  EXPECT_NEAR(by_row, 0.049 * kRuns, 0.017 * kRuns);
  EXPECT_NEAR(by_group, 0.049 * kRuns, 0.017 * kRuns);
  EXPECT_LE(with_ties, 0.05 * kRuns);
  EXPECT_GT(ignoring_groups, 0.12 * kRuns);
}

TEST(Promise, KeepsClearOfATieThatOutOfBagNoiseScatters) {
  Random random(10);
  for (const int label : {0, 1}) {
    // A fifth of the class ties at 0.5 in use; the limit falls in the far side of its scatter.
    Scores scores = scores_of({0.1}, {0.9});
    std::vector<double> in_use = scores.scores;
    for (int row = 0; row < 2000; ++row) {
      in_use.push_back(row < 400 ? 0.5 : in_use[label]);
      scores.add(in_use.back() + 0.002 * normal(random), label);
    }
    AnalysisOptions options;
    (label == 0 ? options.decision.max_far : options.decision.max_miss) = 0.18;
    const auto gets_the_tie_right = [&](const Summary& summary) {
      return (0.5 > summary.decision.threshold) == (label == 1);
    };
    EXPECT_FALSE(gets_the_tie_right(scores.analysed(options).summary));
    options.full_scores = [&](std::span<const std::uint32_t> rows) {
      std::vector<double> found;
      for (const std::uint32_t row : rows) found.push_back(in_use[row]);
      return found;
    };
    const Summary summary = scores.analysed(options).summary;
    EXPECT_TRUE(gets_the_tie_right(summary));
    EXPECT_EQ(summary.decision.false_alarms + summary.decision.misses, 0U);

    // Other rows just beyond the tie leave no room to step past its scatter.
    in_use[2] += label == 0 ? 1e-4 : -1e-4;
    EXPECT_THAT(scores.analysed(options).summary.warnings, Mentions("the whole model"));
  }
}

TEST(Promise, RefusalSaysWhatIsPossibleAndWhatItWouldTake) {
  Random random(3);
  Scores scores = random_scores(random, 298, 30);
  const auto require = [&](DecisionOptions options) {
    return [&scores, options] { require_enough_rows(scores.facts(), options); };
  };
  EXPECT_THAT(require({.max_far = 0.01}),
              FailsWith<DataError>("needs 299 negative rows", "have 298", "--max-far 0.011."));
  EXPECT_NO_THROW(require({.max_far = 0.011})());
  EXPECT_THAT(require({.max_miss = 0.05}),
              FailsWith<DataError>("needs 59 positive rows", "--max-miss 0.096."));
  EXPECT_THAT(require({.max_far = 1e-300}), FailsWith<DataError>("more than 1,000,000,000"));

  scores.held_out = choose_held_out(scores.facts(), 0.1, 0);
  EXPECT_THAT(require({.max_far = 0.05}),
              FailsWith<DataError>("the holdout has 30", "raise --holdout", "all 298"));
  scores = grouped_scores(random, 40, 30);
  EXPECT_THAT(require({.max_far = 0.05}), FailsWith<DataError>("59 negative groups", "have 40"));
}

TEST(Promise, RowsWithoutAScoreDoNotCount) {
  Random random(4);
  Scores scores = random_scores(random, 59, 10);
  scores.scores[0] = std::nan("");
  EXPECT_THAT([&] { (void)scores.decided({.max_far = 0.05}); },
              FailsWith<DataError>("58", "more trees"));
}

TEST(Promise, AHoldoutAloneSetsAndMeasuresTheThreshold) {
  Random random(5);
  Scores scores = random_scores(random, 2000, 400);
  scores.held_out = choose_held_out(scores.facts(), 0.25, 0);
  const Summary summary = scores.decided({.max_far = 0.05});
  EXPECT_EQ(summary.decision.threshold,
            sort_scores(scores.scores, scores.labels, scores.held_out)[0][484 - 1]);
  EXPECT_TRUE(summary.decision.promise->exact);
  EXPECT_EQ(summary.decision.positives, 100U);
  EXPECT_EQ(summary.positive.scored, 400U);
}

TEST(Promise, NewRowsKeepDoubtOrBreakIt) {
  Random random(6);
  const Analysis trained =
      random_scores(random, 1000, 50).analysed({.decision = {.max_far = 0.01}});
  const auto with_false_alarms = [&](int count) {
    std::vector negatives(1000, 0.0);
    std::fill_n(negatives.begin(), count, 1.0);
    return scores_of(negatives, {}).as_new_rows(trained);
  };
  EXPECT_EQ(with_false_alarms(10).decision.promise->check->verdict, Verdict::kKept);
  const PromiseCheck doubtful = *with_false_alarms(12).decision.promise->check;
  EXPECT_EQ(doubtful.verdict, Verdict::kDoubtful);
  EXPECT_NEAR(doubtful.p_value, 0.30264991385689527, 1e-6);
  const Summary broken = with_false_alarms(18);
  EXPECT_EQ(broken.decision.promise->check->verdict, Verdict::kBroken);
  EXPECT_THAT(broken.warnings, Mentions("break the promise"));

  const Summary unchecked = scores_of({}, {0.5}).as_new_rows(trained);
  EXPECT_FALSE(unchecked.decision.promise->check);
  EXPECT_THAT(unchecked.warnings, Mentions("without negative rows"));
}

TEST(Promise, OneLargeNewGroupCannotBreakIt) {
  Random random(7);
  const Analysis trained = grouped_scores(random, 200, 4).analysed({.decision = {.max_far = 0.05}});
  Scores fresh;
  for (std::uint32_t row = 0; row < 599; ++row) {
    fresh.add(row < 99 ? 0 : 1, 0);
    fresh.groups.push_back(std::min(row, 99U));
  }
  const PromiseCheck check = *fresh.as_new_rows(trained).decision.promise->check;
  EXPECT_EQ(check.verdict, Verdict::kKept);
  EXPECT_DOUBLE_EQ(check.rate.value, 0.01);
}

TEST(Holdout, TakesItsShareOfEachClassBySeed) {
  Random random(8);
  Scores scores = random_scores(random, 900, 10);
  scores.add(0.5, kLeftOut);
  const std::vector<std::uint8_t> held = choose_held_out(scores.facts(), 0.3, 1);
  EXPECT_THAT(count_rows(scores.facts(), held).rows, testing::ElementsAre(270, 3));
  EXPECT_EQ(held.back(), 0);
  EXPECT_EQ(held, choose_held_out(scores.facts(), 0.3, 1));
  EXPECT_NE(held, choose_held_out(scores.facts(), 0.3, 2));
  EXPECT_EQ(count_rows(scores.facts(), choose_held_out(scores.facts(), 0.999, 1)).rows[1], 9U);
}

TEST(Holdout, KeepsGroupsWhole) {
  Random random(9);
  const Scores scores = grouped_scores(random, 100, 3);
  const std::vector<std::uint8_t> held = choose_held_out(scores.facts(), 0.4, 0);
  for (std::size_t row = 0; row < held.size(); ++row) EXPECT_EQ(held[row], held[row / 3 * 3]);
  EXPECT_NEAR(count_rows(scores.facts(), held).all_units, 40, 1);
}

TEST(Holdout, NeedsTwoOfEachClass) {
  const Scores scores = scores_of({0, 0, 0}, {1});
  EXPECT_THAT([&] { choose_held_out(scores.facts(), 0.5, 0); },
              FailsWith<DataError>("--holdout", "positive class has only 1 row"));
}

TEST(Groups, AreRenumberedInOrderOfAppearance) {
  EXPECT_THAT(dense_groups(std::vector{7U, 4'000'000'000U, 7U, 0U}),
              testing::ElementsAre(0, 1, 0, 2));
}

}  // namespace
}  // namespace rocwood::test
