#include "study/trials.hpp"

#include "support/support.hpp"

namespace rocwood::study {
namespace {

using Values = std::vector<double>;

// The expected values are SciPy's: t.interval, pearsonr and binomtest.
TEST(OverTrials, MatchesSciPy) {
  const Values values = {0.1, 0.4, 0.2, 0.7, 0.3};
  const Estimate mean = mean_estimate(values, 0.95, 0, 1);
  EXPECT_NEAR(mean.value, 0.34, 1e-12);
  EXPECT_NEAR(mean.low, 0.0541475, 1e-6);
  EXPECT_NEAR(mean.high, 0.6258525, 1e-6);
  EXPECT_NEAR(*correlation_of(values, Values{1, 3, 4, 5, 2}), 0.7554831, 1e-6);
  EXPECT_NEAR(sign_test(Values{1, 2, 3, -1, 0, 4, 5, 6, 7}), 9.0 / 256, 1e-6);
}

TEST(OverTrials, LeavesUndefinedWhatIs) {
  EXPECT_FALSE(correlation_of(Values{0.1, 0.1, 0.1}, Values{1, 2, 3}));
  EXPECT_FALSE(median_of({}));
  EXPECT_EQ(median_of({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(sign_test(Values{0, 0}), 1);
  EXPECT_EQ(mean_estimate(Values{0, 1}, 0.95, 0, 1).low, 0);

  using Gappy = std::vector<std::optional<double>>;
  const auto itself = [](std::optional<double> value) { return value; };
  EXPECT_EQ(median_over(Gappy{1, std::nullopt, 2}, itself), 1.5);
  EXPECT_FALSE(median_over(Gappy{1, std::nullopt}, itself));
}

}  // namespace
}  // namespace rocwood::study
