// Forests on public data, against figures from scikit-learn's trees.
#include "rocwood/model.hpp"
#include "rocwood/read.hpp"
#include "support/support.hpp"

namespace rocwood::test {
namespace {

/// Medians over seeds for 500 hard-voting Gini trees.
struct ReferenceRow {
  std::int64_t max_features;
  double s0, s1, rho0, rho1, e_far, e_miss, auc;
};

void expect_reference(const Dataset& data, const ReferenceRow& expected) {
  constexpr int kSeeds = 5;
  ReferenceRow mean = {};
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    const ForestOptions forest = {.max_features = expected.max_features, .voting = Voting::kHard};
    const Summary summary = train(data, {.forest = forest, .seed = seed}).model.summary();
    const Diagnostics& found = summary.diagnostics;
    mean.s0 += found.negative.strength.value() / kSeeds;
    mean.s1 += found.positive.strength.value() / kSeeds;
    mean.rho0 += found.negative.correlation.value() / kSeeds;
    mean.rho1 += found.positive.correlation.value() / kSeeds;
    mean.e_far += found.e_far.value() / kSeeds;
    mean.e_miss += found.e_miss.value() / kSeeds;
    mean.auc += summary.auc.value().value / kSeeds;
  }
  SCOPED_TRACE(expected.max_features);
  EXPECT_NEAR(mean.s0, expected.s0, 0.015);
  EXPECT_NEAR(mean.s1, expected.s1, 0.006);
  EXPECT_NEAR(mean.rho0, expected.rho0, 0.015);
  EXPECT_NEAR(mean.rho1, expected.rho1, 0.012);
  EXPECT_NEAR(mean.e_far, expected.e_far, 0.12 * expected.e_far);
  EXPECT_NEAR(mean.e_miss, expected.e_miss, 0.08 * expected.e_miss);
  EXPECT_NEAR(mean.auc, expected.auc, 0.01);
}

TEST(ReferenceForest, Spectf) {
  SKIP_WITHOUT_DATA();
  const Dataset data = read_dataset(data_file("spectf.csv"), {.label = "diagnosis"});
  expect_reference(data, {1, -0.302, 0.653, 0.048, 0.114, 0.354, 0.530, 0.851});
  expect_reference(data, {7, -0.240, 0.660, 0.095, 0.169, 0.507, 0.543, 0.839});
  expect_reference(data, {13, -0.232, 0.659, 0.116, 0.182, 0.605, 0.565, 0.830});
}

TEST(ReferenceForest, Parkinsons) {
  SKIP_WITHOUT_DATA();
  const Dataset data = read_dataset(data_file("parkinsons.csv"), {.label = "status"});
  expect_reference(data, {1, 0.233, 0.749, 0.249, 0.191, 0.245, 0.087, 0.955});
  expect_reference(data, {7, 0.378, 0.789, 0.350, 0.257, 0.220, 0.071, 0.963});
  expect_reference(data, {13, 0.391, 0.791, 0.385, 0.286, 0.234, 0.077, 0.958});
}

}  // namespace
}  // namespace rocwood::test
