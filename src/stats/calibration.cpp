#include "stats/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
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

/// Neighbouring scores that share one probability.
struct Pool {
  std::uint64_t negatives = 0;
  std::uint64_t positives = 0;
  double lowest = 0;
  double highest = 0;
};

/// Pools adjacent violators, from the highest score down. Shares are compared as whole numbers.
std::vector<Pool> pool_violators(const RankedScores& sorted, std::span<const RocStep> steps) {
  std::vector<Pool> pools;
  visit_steps(sorted, steps, [&](const RocStep& step, double lowest, double highest) {
    Pool pool = {step[0], step[1], lowest, highest};
    while (!pools.empty() &&
           pools.back().positives * pool.negatives <= pool.positives * pools.back().negatives) {
      const Pool& above = pools.back();
      pool = {pool.negatives + above.negatives, pool.positives + above.positives, pool.lowest,
              above.highest};
      pools.pop_back();
    }
    pools.push_back(pool);
  });
  return pools;
}

/// Over some rows of one class.
struct BinSums {
  double rows = 0;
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
    BinSums sums = {.rows = static_cast<double>(sizes[bin])};
    for (end += sizes[bin]; scores.rows_before(entry) < end; ++entry) {
      const double score = scores.entries()[entry];
      const auto rows =
          static_cast<double>(scores.rows_before(entry + 1) - scores.rows_before(entry));
      while (knots < calibration.scores.size() && calibration.scores[knots] <= score) ++knots;
      const double probability = probability_after(calibration, knots, score);
      sums.scores += rows * score;
      sums.probabilities += rows * probability;
      sums.score_errors += rows * (score - label) * (score - label);
      sums.probability_errors += rows * (probability - label) * (probability - label);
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
  const double odds_here =
      static_cast<double>(sorted[1].size()) / static_cast<double>(sorted[0].size());
  const double shift = prevalence ? odds_here * (1 - *prevalence) / *prevalence : 1;

  std::vector<Pool> pools = pool_violators(sorted, steps);
  std::reverse(pools.begin(), pools.end());
  Calibration calibration;
  for (const Pool& pool : pools) {
    const double odds_against = pool.positives == 0 ? HUGE_VAL
                                                    : static_cast<double>(pool.negatives) /
                                                          static_cast<double>(pool.positives);
    calibration.scores.push_back(pool.lowest);
    if (pool.highest > pool.lowest) calibration.scores.push_back(pool.highest);
    calibration.probabilities.resize(calibration.scores.size(), 1 / (1 + shift * odds_against));
  }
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
    return sorted[label].empty() ? 0 : share / static_cast<double>(sorted[label].size());
  };
  const double negative_weight = weight(1 - prevalence, 0);
  const double positive_weight = weight(prevalence, 1);

  Reliability reliability = {.brier_baseline = prevalence * (1 - prevalence)};
  for (std::size_t bin = 0; bin < kReliabilityBins; ++bin) {
    const auto weighted = [&](double BinSums::*sum) {
      return negative_weight * negatives[bin].*sum + positive_weight * positives[bin].*sum;
    };
    const double mass = weighted(&BinSums::rows);
    if (mass == 0) continue;
    reliability.bins.push_back(
        {.rows = static_cast<std::uint64_t>(negatives[bin].rows + positives[bin].rows),
         .mean_score = weighted(&BinSums::scores) / mass,
         .mean_probability = weighted(&BinSums::probabilities) / mass,
         .positive_share = positive_weight * positives[bin].rows / mass});
    reliability.brier_score += weighted(&BinSums::score_errors);
    reliability.brier_probability += weighted(&BinSums::probability_errors);
  }
  return reliability;
}

}  // namespace rocwood
