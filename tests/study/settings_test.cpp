#include "study/settings.hpp"
#include "rocwood/model.hpp"
#include "rocwood/read.hpp"
#include "stats/bounds.hpp"
#include "study/trials.hpp"
#include "support/tables.hpp"

namespace rocwood::study {
namespace {

using test::FailsWith;
using test::mixed_dataset;

constexpr ForestOptions kSmallForest = {.trees = 40, .voting = Voting::kHard};

/// A forest of a study's first trial, by way of train().
Training trained_alone(const Dataset& data, ForestOptions forest, std::int64_t dimension) {
  forest.max_features = dimension;
  return train(data, {.forest = forest, .seed = trial_seed(0, 0)});
}

TEST(SplitDimension, GivesTheFiguresOfForestsTrainedOneByOne) {
  const Dataset data = mixed_dataset(150, 1);
  const SplitDimensionStudy study = study_split_dimension(
      data, {.dimensions = {4, 1, 2, 4}, .trials = 1, .forest = kSmallForest});
  ASSERT_EQ(study.dimensions.size(), 3U);
  std::vector<ScoredForest> forests;
  for (const auto& [dimension, result] : study.dimensions) {
    const Training alone = trained_alone(data, kSmallForest, dimension);
    const Summary& summary = alone.model.summary();
    EXPECT_NEAR(result.auc, summary.auc->value, 1e-12);
    EXPECT_EQ(result.diagnostics.negative.correlation, summary.diagnostics.negative.correlation);
    EXPECT_EQ(result.diagnostics.e_miss, summary.diagnostics.e_miss);
    EXPECT_EQ(result.roc[51].threshold, 0.5);
    EXPECT_DOUBLE_EQ(result.roc[51].far, summary.decision.far->value);
    EXPECT_DOUBLE_EQ(result.roc[51].det, summary.decision.det->value);
    forests.push_back({sort_scores(alone.oob_scores, data.labels), summary.diagnostics});
  }

  // Section 3.1, word for word.
  std::vector<double> pointwise;
  for (int step = 0; step < 10'000; ++step) {
    std::array<std::vector<double>, 4> across;
    for (const ScoredForest& forest : forests) {
      across[0].push_back(share_flagged(forest.sorted[0], step / 9999.0));
      across[1].push_back(far_bound(forest.diagnostics, step / 9999.0).value);
      across[2].push_back(share_flagged(forest.sorted[1], step / 9999.0));
      across[3].push_back(det_bound(forest.diagnostics, step / 9999.0).value);
    }
    const auto far = correlation_of(across[0], across[1]);
    const auto det = correlation_of(across[2], across[3]);
    if (far && det) pointwise.push_back((*far + *det) / 2);
  }
  EXPECT_NEAR(*study.similarity.median, mean_of(pointwise), 1e-12);
  EXPECT_EQ(study.similarity.p_value, mean_of(pointwise) > 0 ? 0.5 : 1);
}

TEST(SplitDimension, SaysWhatItCannotMeasure) {
  Dataset data = mixed_dataset(60, 2);
  const auto copy = [&](std::string name) {
    return test::numbers_from(std::move(name), 60, [&](auto row) { return data.labels[row]; });
  };
  data.features = Table({copy("a"), copy("b")});
  const SplitDimensionStudy study =
      study_split_dimension(data, {.trials = 2, .forest = kSmallForest});
  EXPECT_EQ(study.dimensions.size(), 2U);
  EXPECT_FALSE(study.similarity.median);
  EXPECT_THAT(study.facts.warnings, testing::Contains(testing::HasSubstr("similarity")));
  for (const RegionFinding& finding : study.regions) EXPECT_FALSE(finding.best_in_fact);

  EXPECT_THAT(
      [&] {
        study_split_dimension(data, {.dimensions = {1, 3}});
      },
      FailsWith<DataError>("--dimensions", "only 2 features"));
  data.features = Table({copy("a")});
  EXPECT_THAT([&] { study_split_dimension(data); }, FailsWith<DataError>("only 1 feature"));
}

TEST(SplitDimension, RefusesAClassThatIsNeverOutOfBag) {
  Dataset data = mixed_dataset(30, 3);
  data.labels = test::labels_from(30, [](auto row) { return row == 0; });
  EXPECT_THAT([&] { study_split_dimension(data, {.forest = {.trees = 1}}); },
              FailsWith<DataError>("no positive row out of bag", "--trees"));
}

TEST(Regions, MeasureEveryForestOnTheGivenStretches) {
  // From the top: + + - + - + - -
  const SortedScores sorted = {{{0.1, 0.2, 0.4, 0.6}, {0.3, 0.5, 0.7, 0.8}}};
  const std::vector<RegionFinding> ranges = {
      {Region::kI, 0, 0.25}, {Region::kII, 0.25, 0.75}, {Region::kIII, 0, 0.5}};
  EXPECT_THAT(areas_over(sorted, ranges), testing::ElementsAre(0.5, 0.875, 0.625));
}

TEST(Regions, CountWhereTheGuidelineHoldsAndFails) {
  const auto setting = [](double on_negatives, double on_positives, double bound, double fact) {
    SettingResult result = {.merits = {{Region::kI, bound, fact}}};
    result.diagnostics.negative.correlation_debiased = on_negatives;
    result.diagnostics.positive.correlation_debiased = on_positives;
    return result;
  };
  // Region I advises the second and the third over the first, and neither over the other.
  const std::vector settings = {setting(0.3, 0.1, 1, 0.5), setting(0.1, 0.2, 2, 0.6),
                                setting(0.2, 0.3, 3, 0.4)};
  RegionFinding finding = {Region::kI, 0, 0.1};
  judge_region(settings, finding);
  EXPECT_EQ(finding.guideline_pairs, 2U);
  EXPECT_EQ(finding.guideline_held, 1U);
  EXPECT_EQ(finding.best_by_bound, 2U);
  EXPECT_EQ(finding.best_in_fact, 1U);
  EXPECT_NEAR(*finding.agreement, -0.5, 1e-12);
}

TEST(ClassSampling, FavoursTheClassThatIsDrawnMore) {
  const Dataset data = mixed_dataset(300, 4);
  const ClassSamplingStudy study = study_class_sampling(
      data, {.sample_positives = {std::int64_t{60}, std::int64_t{10}, std::int64_t{10}},
             .sample_negatives = {std::int64_t{10}, std::int64_t{60}},
             .trials = 3,
             .forest = kSmallForest});
  ASSERT_EQ(study.cells.size(), 4U);
  EXPECT_EQ(study.cells[1].sample_positives, 10U);
  EXPECT_EQ(study.cells[1].sample_negatives, 60U);
  const auto strength = [&](int cell) {
    return *study.cells[cell].result.diagnostics.positive.strength;
  };
  EXPECT_NEAR(*study.more_positives.positive_strength,
              (strength(2) + strength(3) - strength(0) - strength(1)) / 2, 1e-12);
  EXPECT_GT(study.more_positives.positive_strength, 0.2);
  EXPECT_LT(study.more_positives.negative_strength, -0.2);
  EXPECT_GT(study.more_negatives.negative_strength, 0.2);

  EXPECT_THAT(
      [&] {
        study_class_sampling(data, {{0.5}, {0.5}});
      },
      FailsWith<DataError>("only one pair"));
  EXPECT_THAT(
      [&] {
        study_class_sampling(data, {.sample_positives = {0.5, 1.0}});
      },
      FailsWith<DataError>("--sample-positives", "out of bag"));
}

TEST(Studies, ReportProgressAndStopWhenAsked) {
  std::uint64_t forests = 0;
  const Control control = {.threads = 2,
                           .on_progress =
                               [&](const Progress& progress) {
                                 if (progress.stage == "growing forests") forests = progress.total;
                               },
                           .should_stop = [&] { return forests > 0; }};
  const Dataset data = mixed_dataset(300, 5);
  EXPECT_THROW(study_split_dimension(data, {.trials = 10'000}, control), Interrupted);
  EXPECT_EQ(std::exchange(forests, 0), 5 * 10'000U);
  EXPECT_THROW(study_one_sided_noise(data, {.positives = 30, .trials = 10'000}, control),
               Interrupted);
  EXPECT_EQ(forests, 2 * 10 * 10'000U);
}

struct Reference {
  double s0, s1, rho0, rho1, e_far, e_miss, auc;
};

/// `at_seven` is of scikit-learn's trees, and `similarity` the paper's.
void expect_paper(const Dataset& data, double similarity, const Reference& at_seven) {
  const SplitDimensionStudy study = study_split_dimension(data, {.trials = 7});
  EXPECT_NEAR(*study.similarity.median, similarity, 0.05);
  EXPECT_LT(study.similarity.p_value, 0.01);
  const SettingResult& result = study.dimensions.at(6).result;
  EXPECT_NEAR(*result.diagnostics.negative.strength, at_seven.s0, 0.02);
  EXPECT_NEAR(*result.diagnostics.positive.strength, at_seven.s1, 0.02);
  EXPECT_NEAR(*result.diagnostics.negative.correlation, at_seven.rho0, 0.02);
  EXPECT_NEAR(*result.diagnostics.positive.correlation, at_seven.rho1, 0.02);
  EXPECT_NEAR(*result.diagnostics.e_far / at_seven.e_far, 1, 0.1);
  EXPECT_NEAR(*result.diagnostics.e_miss / at_seven.e_miss, 1, 0.1);
  EXPECT_NEAR(result.auc, at_seven.auc, 0.01);
}

TEST(SplitDimension, ReproducesThePaperOnSpectf) {
  SKIP_WITHOUT_DATA();
  expect_paper(read_dataset(test::data_file("spectf.csv"), ColumnRoles{.label = "diagnosis"}),
               0.6676, {-0.240, 0.660, 0.095, 0.169, 0.507, 0.543, 0.839});
}

TEST(SplitDimension, ReproducesThePaperOnParkinsons) {
  SKIP_WITHOUT_DATA();
  expect_paper(read_dataset(test::data_file("parkinsons.csv"),
                            ColumnRoles{.label = "status", .ignore = {"name"}}),
               0.5004, {0.378, 0.789, 0.350, 0.257, 0.220, 0.071, 0.963});
}

}  // namespace
}  // namespace rocwood::study
