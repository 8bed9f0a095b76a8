#include "stats/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace rocwood {
namespace {

constexpr std::size_t kReliabilityBins = 10;

/// The curve at a score that `knots` of the knots do not exceed. Each operation here is monotone,
/// so rounding cannot make the curve fall.
double probability_after(const Calibration& curve, std::size_t knots, double score) {
  if (knots == 0) return curve.probabilities.front();
  if (knots == curve.scores.size()) return curve.probabilities.back();
  const double low = curve.probabilities[knots - 1];
  const double high = curve.probabilities[knots];
  if (low == high) return low;
  const double from = curve.scores[knots - 1];
  return std::min(low + (high - low) * ((score - from) / (curve.scores[knots] - from)), high);
}

/// An extreme prevalence must not round it to 0 or 1.
double probability_against(double odds) {
  return std::clamp(1 / (1 + odds), std::numeric_limits<double>::min(), 1 - 0x1p-53);
}

/// Neighbouring scores that share one probability.
using Pool = RocStep;

/// Adds the next lower scores, and pools them with those above that have no greater share.
void add_to_pools(Pool pool, std::vector<Pool>& pools) {
  while (!pools.empty() && pools.back()[1] * pool[0] <= pool[1] * pools.back()[0]) {
    const Pool& above = pools.back();
    pool = {{pool[0] + above[0], pool[1] + above[1]}, pool.lowest, above.highest};
    pools.pop_back();
  }
  pools.push_back(pool);
}

/// Pools adjacent violators, from the highest score down. One made-up negative at the highest score
/// and one positive at the lowest keep a pool of n rows within 1 / (n + 1) of certainty, as in
/// Laplace's rule of succession.
std::vector<Pool> pool_violators(const RankedScores& sorted, std::span<const RocStep> steps) {
  const auto one_row = [&](int label) {
    return sorted[label].weight() / sorted[label].effective_rows();
  };
  std::vector<Pool> pools;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Pool pool = steps[i];
    if (i == 0) pool[0] += one_row(0);
    if (i + 1 == steps.size()) pool[1] += one_row(1);
    add_to_pools(pool, pools);
  }
  return pools;
}

/// Over some rows of one class.
struct BinSums {
  std::uint64_t rows = 0;
  double weight = 0;
  double scores = 0;
  double probabilities = 0;
  double score_errors = 0;  ///< Squared.
  double probability_errors = 0;
};

std::array<BinSums, kReliabilityBins> sum_by_bin(const Calibration& calibration, RankedClass scores,
                                                 double label) {
  std::array<BinSums, kReliabilityBins> bins;
  const std::vector<std::uint64_t> sizes = score_histogram(scores, kReliabilityBins);
  std::size_t knots = 0;
  std::size_t entry = 0;
  std::uint64_t end = 0;
  for (std::size_t bin = 0; bin < kReliabilityBins; ++bin) {
    BinSums sums = {.rows = sizes[bin]};
    for (end += sizes[bin]; scores.rows_before(entry) < end; ++entry) {
      const double score = scores.entries()[entry];
      const double weight = scores.weight_of(entry);
      while (knots < calibration.scores.size() && calibration.scores[knots] <= score) ++knots;
      const double probability = probability_after(calibration, knots, score);
      sums.weight += weight;
      sums.scores += weight * score;
      sums.probabilities += weight * probability;
      sums.score_errors += weight * (score - label) * (score - label);
      sums.probability_errors += weight * (probability - label) * (probability - label);
    }
    bins[bin] = sums;
  }
  return bins;
}

}  // namespace

double Calibration::probability(double score) const {
  if (scores.empty() || std::isnan(score)) return std::nan("");
  const auto knots = std::upper_bound(scores.begin(), scores.end(), score) - scores.begin();
  return probability_after(*this, knots, score);
}

Calibration fit_calibration(const RankedScores& sorted, std::span<const RocStep> steps,
                            std::optional<double> prevalence) {
  // Another share of positives multiplies all odds by one factor, which leaves the pools alone.
  const double odds_here = sorted[1].weight() / sorted[0].weight();
  const double shift = prevalence ? odds_here * (1 - *prevalence) / *prevalence : 1;

  std::vector<Pool> pools = pool_violators(sorted, steps);
  std::reverse(pools.begin(), pools.end());
  Calibration calibration;
  calibration.prevalence = prevalence.value_or(odds_here / (1 + odds_here));
  for (const Pool& pool : pools) {
    const double probability = probability_against(shift * (pool[0] / pool[1]));
    calibration.scores.push_back(pool.lowest);
    if (pool.highest > pool.lowest) calibration.scores.push_back(pool.highest);
    calibration.probabilities.resize(calibration.scores.size(), probability);
  }
  return calibration;
}

Calibration at_prevalence(Calibration calibration, double prevalence) {
  const double before = calibration.prevalence.value_or(prevalence);
  calibration.prevalence = prevalence;
  if (before == prevalence || before <= 0 || before >= 1) return calibration;
  const double shift = before / (1 - before) * (1 - prevalence) / prevalence;
  for (double& each : calibration.probabilities) each = probability_against(shift * (1 / each - 1));
  return calibration;
}

double threshold_for_probability(const Calibration& calibration, double cut) {
  if (calibration.probabilities.front() > cut) return kFlagAll;
  if (calibration.probabilities.back() <= cut) return 1;
  // Halve the range until its ends are neighbouring doubles.
  double passed = calibration.scores.front();
  double flagged = calibration.scores.back();
  while (std::nextafter(passed, flagged) < flagged) {
    const double middle = std::midpoint(passed, flagged);
    (calibration.probability(middle) > cut ? flagged : passed) = middle;
  }
  return passed;
}

Reliability reliability_of(const Calibration& calibration, const RankedScores& sorted,
                           double prevalence) {
  const auto negatives = sum_by_bin(calibration, sorted[0], 0);
  const auto positives = sum_by_bin(calibration, sorted[1], 1);
  const auto weight = [&](double share, int label) {
    return sorted[label].empty() ? 0 : share / sorted[label].weight();
  };
  const double negative_weight = weight(1 - prevalence, 0);
  const double positive_weight = weight(prevalence, 1);

  Reliability reliability = {.brier_baseline = prevalence * (1 - prevalence)};
  for (std::size_t bin = 0; bin < kReliabilityBins; ++bin) {
    const auto weighted = [&](double BinSums::*sum) {
      return negative_weight * negatives[bin].*sum + positive_weight * positives[bin].*sum;
    };
    const double mass = weighted(&BinSums::weight);
    if (mass == 0) continue;
    reliability.bins.push_back({.rows = negatives[bin].rows + positives[bin].rows,
                                .mean_score = weighted(&BinSums::scores) / mass,
                                .mean_probability = weighted(&BinSums::probabilities) / mass,
                                .positive_share = positive_weight * positives[bin].weight / mass});
    reliability.brier_score += weighted(&BinSums::score_errors);
    reliability.brier_probability += weighted(&BinSums::probability_errors);
  }
  return reliability;
}

}  // namespace rocwood
