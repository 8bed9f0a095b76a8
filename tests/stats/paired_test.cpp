#include "stats/paired.hpp"

#include <numeric>

#include "support/scores.hpp"

namespace rocwood::test {
namespace {

constexpr double kShiftOfA = 1.2;
constexpr double kShiftOfB = 1.6;
constexpr double kPairThreshold = 1.3;

/// Normal scores of unit variance, which are correlated between A and B and within a group.
struct ScorePair {
  Scores a;
  std::vector<double> b;

  ScorePair(Random& random, int units, int positive_units, int rows_per_group = 1) {
    const double within = rows_per_group > 1 ? 0.7 : 0;
    for (int unit = 0; unit < units; ++unit) {
      const int label = unit < positive_units ? 1 : 0;
      const std::array shared = {normal(random), normal(random)};
      for (int row = 0; row < rows_per_group; ++row) {
        std::array<double, 2> noise = {};
        for (const int i : {0, 1}) {
          noise[i] = std::sqrt(within) * shared[i] + std::sqrt(1 - within) * normal(random);
        }
        a.add(noise[0] + kShiftOfA * label, label);
        b.push_back(0.8 * noise[0] + 0.6 * noise[1] + kShiftOfB * label);
        if (rows_per_group > 1) a.groups.push_back(unit);
      }
    }
  }

  [[nodiscard]] PairedResult compared(std::size_t resamples, int threads = 1) const {
    PairedOptions options = {.resamples = resamples};
    options.ranges = {{}, {RocEnd::kLowFar, 0, 0.05}, {RocEnd::kLowMiss, 0, 0.05}};
    options.ranges.push_back({RocEnd::kLowFar, 0.1, 0.4});
    options.thresholds = {kPairThreshold, kPairThreshold};
    Job job({.threads = threads});
    return paired_bootstrap(a.scores, b, a.facts(), options, job);
  }
};

std::vector<PairedEstimate> every_figure(PairedResult result) {
  result.areas.insert(result.areas.end(), result.flagged.begin(), result.flagged.end());
  return result.areas;
}

/// The figures of ScorePair::compared(), by the code that a summary uses.
std::vector<double> plain_figures(const SortedScores& sorted) {
  return {roc_area(sorted),
          roc_area(sorted, {RocEnd::kLowFar, 0.05}),
          roc_area(sorted, {RocEnd::kLowMiss, 0.05}),
          (0.4 * roc_area(sorted, {RocEnd::kLowFar, 0.4}) -
           0.1 * roc_area(sorted, {RocEnd::kLowFar, 0.1})) /
              0.3,
          share_flagged(sorted[0], kPairThreshold),
          share_flagged(sorted[1], kPairThreshold)};
}

/// The same figures for the whole population.
std::vector<double> true_figures(double shift) {
  const auto mean_det = [shift](double from, double to) {
    constexpr double kStep = 1e-4;
    double area = 0;
    for (int i = -80'000; i < 80'000; ++i) {
      const double far = normal_below(i * kStep);
      if (far < from || far > to) continue;
      area += (normal_below((i + 1) * kStep) - far) * normal_below(i * kStep + shift);
    }
    return area / (to - from);
  };
  return {mean_det(0, 1),
          mean_det(0, 0.05),
          mean_det(0, 0.05),  // the curve is symmetric
          mean_det(0.1, 0.4),
          normal_below(-kPairThreshold),
          normal_below(shift - kPairThreshold)};
}

/// Copies the rows of each group drawn, and sorts them again.
std::vector<double> naive_standard_errors(const ScorePair& pair, std::size_t rows_per_group) {
  constexpr int kResamples = 400;
  Random random(5);
  const std::size_t units = pair.b.size() / rows_per_group;
  std::vector<double> sums(6);
  std::vector<double> squares(6);
  for (int resample = 0; resample < kResamples; ++resample) {
    std::array<Scores, 2> drawn;
    for (std::size_t unit = 0; unit < units; ++unit) {
      const std::size_t first = random.below(units) * rows_per_group;
      for (std::size_t row = first; row < first + rows_per_group; ++row) {
        drawn[0].add(pair.a.scores[row], pair.a.labels[row]);
        drawn[1].add(pair.b[row], pair.a.labels[row]);
      }
    }
    const std::vector<double> a = plain_figures(drawn[0].sorted());
    const std::vector<double> b = plain_figures(drawn[1].sorted());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += (b[i] - a[i]) / kResamples;
      squares[i] += (b[i] - a[i]) * (b[i] - a[i]) / kResamples;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = std::sqrt(squares[i] - sums[i] * sums[i]);
  return sums;
}

TEST(Paired, MeasuresWhatASummaryMeasures) {
  Random random(1);
  for (const double levels : {1.0, 4.0, 1e9}) {
    ScorePair pair(random, 500, 70);
    for (double& score : pair.b) score = std::round(score * levels) / levels;
    pair.b[0] = pair.b[100] = -HUGE_VAL;
    pair.b[1] = HUGE_VAL;
    const std::vector<double> a = plain_figures(pair.a.sorted());
    const std::vector<double> b = plain_figures(sort_scores(pair.b, pair.a.labels));
    const std::vector<PairedEstimate> figures = every_figure(pair.compared(20));
    ASSERT_EQ(figures.size(), a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
      EXPECT_NEAR(figures[i].a, a[i], 1e-12);
      EXPECT_NEAR(figures[i].b, b[i], 1e-12);
      EXPECT_NEAR(figures[i].difference.value, b[i] - a[i], 1e-12);
    }
  }
}

// The largest has both bundles of rows and pieces of several steps.
TEST(Paired, HasTheStandardErrorsOfANaiveBootstrap) {
  Random random(2);
  for (const auto [units, rows_per_group] : {std::array{1500, 1}, {600, 5}, {9000, 1}}) {
    const ScorePair pair(random, units, units / 2, rows_per_group);
    const std::vector<double> naive = naive_standard_errors(pair, rows_per_group);
    const std::vector<PairedEstimate> figures = every_figure(pair.compared(1000));
    for (std::size_t i = 0; i < naive.size(); ++i) {
      EXPECT_NEAR(figures[i].standard_error / naive[i], 1, 0.15) << units << " units, figure " << i;
    }
  }
}

TEST(Paired, IntervalsCoverTheTrueDifference) {
  constexpr int kTrials = 400;
  const std::vector<double> a = true_figures(kShiftOfA);
  const std::vector<double> b = true_figures(kShiftOfB);
  Random random(3);
  for (const auto [units, positives, rows] :
       {std::array{500, 200, 1}, {500, 25, 1}, {120, 40, 5}}) {
    std::vector<double> covered(a.size());
    for (int trial = 0; trial < kTrials; ++trial) {
      const auto figures = every_figure(ScorePair(random, units, positives, rows).compared(96));
      for (std::size_t i = 0; i < a.size(); ++i) {
        const Estimate& found = figures[i].difference;
        covered[i] += found.low <= b[i] - a[i] && b[i] - a[i] <= found.high ? 1.0 / kTrials : 0;
      }
    }
    RecordProperty(std::to_string(positives) + "_positives", testing::PrintToString(covered));
    EXPECT_THAT(covered, testing::Each(testing::Gt(0.9))) << positives << " positive units";
    EXPECT_LT(covered[0], 0.985) << positives << " positive units";
  }
}

TEST(Paired, IsTheSameOnAnyNumberOfThreads) {
  Random random(4);
  const ScorePair pair(random, 5000, 900, 2);
  const std::vector<PairedEstimate> alone = every_figure(pair.compared(101, 1));
  const std::vector<PairedEstimate> together = every_figure(pair.compared(101, 5));
  for (std::size_t i = 0; i < alone.size(); ++i) {
    EXPECT_EQ(alone[i].standard_error, together[i].standard_error);
  }
}

TEST(Paired, FindsNoDifferenceBetweenScalesOfOneScore) {
  Random random(5);
  ScorePair pair(random, 6000, 3000);
  std::ranges::transform(pair.a.scores, pair.b.begin(), [](double s) { return 64 * s - 1000; });
  for (const PairedEstimate& area : pair.compared(16).areas) {
    EXPECT_EQ(area.difference.low, 0);
    EXPECT_EQ(area.difference.high, 0);
  }
}

TEST(Paired, CountsOnlyRowsWithBothScores) {
  Random random(6);
  ScorePair pair(random, 50, 3);
  pair.a.scores[0] = pair.b[1] = pair.b[10] = std::nan("");
  const PairedResult result = pair.compared(16);
  EXPECT_THAT(result.counts.rows, testing::ElementsAre(46, 1));
  EXPECT_EQ(result.areas[0].difference.low, -1);
  EXPECT_EQ(result.areas[0].difference.high, 1);

  pair.a.labels[2] = kLeftOut;
  EXPECT_THAT(pair.compared(16).areas, testing::IsEmpty());
}

}  // namespace
}  // namespace rocwood::test
