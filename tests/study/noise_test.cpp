#include <map>
#include <tuple>

#include "rocwood/read.hpp"
#include "rocwood/study.hpp"
#include "study/trials.hpp"
#include "support/tables.hpp"

namespace rocwood::study {
namespace {

constexpr ForestOptions kSlidesForest = {.trees = 101, .voting = Voting::kHard};

TEST(NoisyRows, GiveEachRowOnePart) {
  const auto truth = test::labels_from(200, [](auto row) { return row % 3 == 0; });
  const NoisyRows rows =
      draw_noisy_rows(truth, {.labelled = 20, .hidden = 8, .negatives = 32, .tested = 30}, 1);
  using Part = std::tuple<int, int, int>;  // the truth, the label, and whether it is tested on
  std::map<Part, int> counts;
  for (std::size_t row = 0; row < truth.size(); ++row) {
    if (rows.labels[row] != kLeftOut) ++counts[{truth[row], rows.labels[row], rows.held_out[row]}];
  }
  const std::map<Part, int> expected = {
      {{1, 1, 0}, 20}, {{1, 0, 0}, 8}, {{0, 0, 0}, 32}, {{1, 1, 1}, 30}, {{0, 0, 1}, 30}};
  EXPECT_EQ(counts, expected);
}

TEST(NoiseStudy, FindsTheExpectedNoiseInTheTrees) {
  const OneSidedNoiseStudy study = study_one_sided_noise(
      test::mixed_dataset(400, 1),
      {.positives = 40, .ratios = {3}, .noise = {0.25, 0}, .trials = 4, .forest = kSlidesForest});
  ASSERT_EQ(study.cells.size(), 2U);
  EXPECT_EQ(study.cells[0].bootstrap.observed_noise, 0);
  const NoiseCell& cell = study.cells[1];
  EXPECT_EQ(cell.unlabeled, 120U);
  EXPECT_EQ(cell.hidden, 30U);
  EXPECT_DOUBLE_EQ(cell.bootstrap.expected_noise, 30.0 / 160);
  EXPECT_DOUBLE_EQ(cell.per_class.expected_noise, 30.0 / 240);
  EXPECT_NEAR(cell.bootstrap.observed_noise, 30.0 / 160, 0.008);
  EXPECT_NEAR(cell.per_class.observed_noise, 30.0 / 240, 0.008);
  EXPECT_NEAR(cell.error_difference.value, cell.per_class.error.value - cell.bootstrap.error.value,
              1e-12);
}

TEST(NoiseStudy, TestsOnRowsThatNoTreeSaw) {
  Dataset data = test::mixed_dataset(1000, 2);
  data.labels = test::labels_from(1000, [](auto row) { return row % 2 == 0; });
  const OneSidedNoiseStudy study = study_one_sided_noise(
      data, {.positives = 300, .ratios = {1}, .noise = {0}, .trials = 3, .forest = {.trees = 20}});
  EXPECT_EQ(study.cells[0].test_rows, 400U);
  EXPECT_NEAR(study.cells[0].bootstrap.auc.value, 0.5, 0.08);
  EXPECT_NEAR(study.cells[0].per_class.auc.value, 0.5, 0.08);
}

TEST(NoiseStudy, RefusesWhatTheRowsCannotGive) {
  Dataset data = test::mixed_dataset(100, 3);
  data.labels = test::labels_from(100, [](auto row) { return row < 36; });
  EXPECT_THAT([&] { study_one_sided_noise(data, {.positives = 20}); },
              test::FailsWith<DataError>("ratio 2 and noise 0.4 takes 36 rows of class '1'"));
  data.weights.assign(100, 1);
  EXPECT_THAT([&] { study_one_sided_noise(data, {.positives = 5}); },
              test::FailsWith<DataError>("--weights"));
}

/// The errors at twice as many unlabeled rows are those of scikit-learn's trees.
void expect_slides(const char* file, const ColumnRoles& roles, std::int64_t positives,
                   double bootstrap_error, double per_class_error) {
  const OneSidedNoiseStudy study =
      study_one_sided_noise(read_dataset(test::data_file(file), roles),
                            {.positives = positives, .noise = {0.4}, .forest = kSlidesForest});
  EXPECT_NEAR(study.cells[0].error_difference.value, 0, 0.02);
  const NoiseCell& twice = study.cells[1];
  EXPECT_NEAR(twice.bootstrap.error.value, bootstrap_error, 0.04);
  EXPECT_NEAR(twice.per_class.error.value, per_class_error, 0.03);
  EXPECT_GT(twice.auc_difference.low, 0);
}

TEST(NoiseStudy, ReproducesTheSlides) {
  SKIP_WITHOUT_DATA();
  expect_slides("ionosphere.csv", {.label = "class", .positive = "g"}, 30, 0.317, 0.160);
  expect_slides("letter.csv", {.label = "lettr", .positive = "O", .negative = "Q"}, 150, 0.252,
                0.114);
  expect_slides("letter.csv", {.label = "lettr", .positive = "L", .negative = "I"}, 150, 0.230,
                0.087);
}

}  // namespace
}  // namespace rocwood::study
