#include "stats/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace rocwood {
namespace {

constexpr std::size_t kRowsBetweenChecks = 1 << 18;

/// Makes a sum of squares over so many units an unbiased variance.
double bessel(std::uint64_t units) {
  return static_cast<double>(units) / static_cast<double>(units - 1);
}

/// The weights of some rows of one class.
struct UnitWeights {
  double flagged = 0;
  double all = 0;
  double rows = 0;
};

/// Of each group or, without groups, of each row.
std::vector<UnitWeights> weigh_units(const ScoredRows& rows, int label, double threshold,
                                     CountEqually equally) {
  std::vector<UnitWeights> units(rows.group_limit());
  rows.for_each([&](std::size_t row, int row_label, double score) {
    if (row_label != label) return;
    UnitWeights& unit = rows.grouped() ? units[rows.facts().groups[row]] : units.emplace_back();
    unit.flagged += score > threshold ? rows.weight(row) : 0;
    unit.all += rows.weight(row);
    unit.rows += 1;
  });
  std::erase_if(units, [](const UnitWeights& unit) { return unit.rows == 0; });
  if (equally == CountEqually::kGroups) {
    for (UnitWeights& unit : units) unit = {unit.flagged / unit.rows, unit.all / unit.rows, 1};
  }
  return units;
}

/// The step of the curve that each row lies on.
std::vector<std::uint32_t> step_by_row(const ScoredRows& rows, Job& job) {
  const std::vector<RocStep>& curve = rows.steps();
  std::vector<std::uint32_t> steps(rows.facts().labels.size());
  rows.for_each([&](std::size_t row, int /*label*/, double score) {
    if (row % kRowsBetweenChecks == 0) job.check();
    steps[row] = static_cast<std::uint32_t>(
        std::ranges::lower_bound(curve, score, std::greater(), &RocStep::lowest) - curve.begin());
  });
  return steps;
}

/// Sums over independent units of the powers of their influence on an area.
struct InfluenceSums {
  double variance = 0;
  double fourth_powers = 0;

  void add(double influence, double units) {
    const double square = influence * influence;
    variance += units * square;
    fourth_powers += units * square * square;
  }

  /// Satterthwaite's. At an end of the curve a few units make most of the variance, and measure it
  /// no better than a small sample would.
  [[nodiscard]] double degrees_of_freedom() const {
    return 2 * variance * variance / fourth_powers;
  }
};

std::array<double, 2> influence_scales(const ScoredRows& rows) {
  return {std::sqrt(bessel(rows.units(0))), std::sqrt(bessel(rows.units(1)))};
}

/// DeLong, DeLong and Clarke-Pearson (1988).
InfluenceSums sum_over_rows(const ScoredRows& rows, const AreaInfluence& influence) {
  const std::array scales = influence_scales(rows);
  InfluenceSums sums;
  for (std::size_t i = 0; i < rows.steps().size(); ++i) {
    for (const int label : {0, 1}) {
      sums.add(scales[label] * influence.by_step[i][label], rows.steps()[i][label]);
    }
  }
  return sums;
}

/// Obuchowski (1997): the influences of a group's rows, of both classes, add before squaring.
InfluenceSums sum_over_units(const ScoredRows& rows, const AreaInfluence& influence,
                             std::span<const std::uint32_t> steps) {
  const std::array scales = influence_scales(rows);
  std::vector<double> units(rows.grouped() ? rows.group_limit() : steps.size());
  rows.for_each([&](std::size_t row, int label, double /*score*/) {
    units[rows.grouped() ? rows.facts().groups[row] : row] +=
        scales[label] * rows.weight(row) * influence.by_step[steps[row]][label];
  });
  InfluenceSums sums;
  for (const double unit : units) sums.add(unit, 1);
  return sums;
}

/// For an area whose rows show no spread, such as an AUC of 1. No AUC varies more than a share of
/// as many trials as the smaller class has units; an end sees only `width` of one class.
Estimate area_without_spread(const ScoredRows& rows, double area, RocEnd end, double confidence) {
  std::array units = {rows.effective_units(0), rows.effective_units(1)};
  units[end.side == RocEnd::kLowFar ? 0 : 1] *= end.width;
  return binomial_interval(area, std::min(units[0], units[1]), confidence);
}

}  // namespace

// Korn and Graubard (1998): the trials that would give the variance seen between units, reduced
// because few units measure that variance poorly.
ShareEvidence flagged_evidence(const ScoredRows& rows, int label, double threshold,
                               double confidence, CountEqually equally) {
  const auto all_rows = static_cast<double>(rows.rows(label));
  const std::uint64_t count = rows.units(label);
  if (count == rows.rows(label) && !rows.weighted()) {
    const double share = share_flagged(rows.sorted()[label], threshold);
    const double effect = rows.design_effect(label, share);
    return {share, effect > 0 ? all_rows / effect : all_rows};
  }

  const std::vector<UnitWeights> units = weigh_units(rows, label, threshold, equally);
  UnitWeights total;
  double squared_sizes = 0;
  for (const UnitWeights& unit : units) {
    total = {total.flagged + unit.flagged, total.all + unit.all};
    squared_sizes += unit.all * unit.all;
  }
  const double share = total.flagged / total.all;
  // With no event to show how alike a group's rows are, take them to be copies.
  if (share == 0 || share == 1 || count == 1) return {share, total.all * total.all / squared_sizes};

  double squares = 0;
  for (const UnitWeights& unit : units) {
    const double residual = (unit.flagged - share * unit.all) / total.all;
    squares += residual * residual;
  }
  const double trials = std::min(share * (1 - share) / (bessel(count) * squares),
                                 rows.sorted()[label].effective_rows());
  const double shrink =
      t_multiple(confidence, all_rows - 1) / t_multiple(confidence, static_cast<double>(count - 1));
  return {share, trials * shrink * shrink};
}

Estimate flagged_estimate(const ScoredRows& rows, int label, double threshold, double confidence) {
  const ShareEvidence evidence = flagged_evidence(rows, label, threshold, confidence);
  if (rows.design_effect(label, evidence.share) == 0) return {evidence.share, 0, 1};
  return binomial_interval(evidence.share, evidence.trials, confidence);
}

std::vector<Estimate> area_estimates(const ScoredRows& rows, std::span<const RocEnd> ends,
                                     double confidence, Job& job) {
  // Far above rounding error, and far below what one misplaced row in a billion gives.
  constexpr double kNoSpread = 1e-28;
  const std::uint64_t units = std::min(rows.units(0), rows.units(1));
  const std::vector<std::uint32_t> steps =
      rows.grouped() || rows.weighted() ? step_by_row(rows, job) : std::vector<std::uint32_t>();

  std::vector<Estimate> estimates;
  for (const RocEnd& end : ends) {
    job.check();
    const AreaInfluence influence = area_influence(rows.steps(), end);
    const double area = influence.area;
    InfluenceSums sums;
    if (units > 1 && area > 0 && area < 1) {
      sums =
          steps.empty() ? sum_over_rows(rows, influence) : sum_over_units(rows, influence, steps);
    }
    if (sums.variance < kNoSpread) {
      estimates.push_back(area_without_spread(rows, area, end, confidence));
      continue;
    }
    const double freedom = std::min(sums.degrees_of_freedom(), static_cast<double>(units - 1));
    estimates.push_back(
        log_odds_interval(area, std::sqrt(sums.variance), t_multiple(confidence, freedom)));
  }
  return estimates;
}

}  // namespace rocwood
