#include "stats/interval_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stats/allowed_errors.hpp"

namespace rocwood {
namespace {

/// Each row helps to score the others, which makes figures vary up to a quarter more than those of
/// independent rows. An interval that misses so many times less often is about that much wider.
constexpr double kFewerMisses = 4;

/// With more, the bias of ties outweighs chance even in a small table.
constexpr double kMostTiedPairs = 0.02;

/// With fewer rows or groups in an end of the curve, they do not show its area's variance.
constexpr double kFewestInEnd = 5;

Estimate without_interval(const Estimate& estimate) { return {estimate.value, 0, 1}; }

/// The share of a class that has this score.
double share_at(const ScoredRows& rows, const RocStep& step, int label, double score) {
  return step.lowest == score && step.highest == score ? step[label] / rows.sorted()[label].weight()
                                                       : 0;
}

/// How much of an area may be lost to rows that tie at 0 or at 1 only for want of votes.
double lost_at_extremes(const ScoredRows& rows, RocEnd end) {
  const auto lost = [&](const RocStep& step, int rarer, double score) {
    return share_at(rows, step, 1 - rarer, score) *
           std::min(share_at(rows, step, rarer, score) / end.width, 1.0) / 2;
  };
  const double at_top = lost(rows.steps().front(), 0, 1);
  const double at_bottom = lost(rows.steps().back(), 1, 0);
  if (end.width == 1) return (at_top + at_bottom) / 2;
  return end.side == RocEnd::kLowFar ? at_top : at_bottom;
}

/// Noise and ties both make an area too small, so only the upper end moves. Without its noise, the
/// distance between the classes would grow by a factor, and so would the log odds of the AUC.
double upper_end_in_use(const ScoredRows& rows, double high, RocEnd end, double auc,
                        const OutOfBagErrors& errors) {
  if (auc > 0.5 && auc < 1 && high > 0) {
    const double gain = std::log(auc / (1 - auc)) * (1 / std::sqrt(1 - errors.noise) - 1);
    high =
        1 / (1 + (1 - high) / high * std::exp(-gain * (end.width < 1 ? std::numbers::sqrt2 : 1)));
  }
  return std::min(portable(high + errors.tied_pairs / 2 / end.width + lost_at_extremes(rows, end)),
                  1.0);
}

/// Widens an interval to hold the forecast of the next period's figure, with the errors that such
/// forecasts made. The arcsine of its root gives a share much the same scatter at any level.
template <class Figure>
Estimate for_next_period(const Estimate& pooled, std::span<const ScoredRows> periods,
                         double confidence, Figure figure) {
  std::vector<double> angles;
  for (const ScoredRows& period : periods) {
    if (const std::optional<double> share = figure(period)) {
      angles.push_back(std::asin(std::sqrt(std::clamp(*share, 0.0, 1.0))));
    }
  }
  if (angles.size() < 2) return pooled;
  const auto bound = [forecast = forecast_of(angles)](double multiple) {
    const double root = std::sin(std::clamp(forecast.bound(multiple), 0.0, std::numbers::pi / 2));
    return portable(root * root);
  };
  const double multiple = t_multiple(confidence, static_cast<double>(angles.size() - 1));
  return {pooled.value, std::min(pooled.low, bound(-multiple)),
          std::max(pooled.high, bound(multiple))};
}

}  // namespace

Estimate flagged_next_period(const Estimate& pooled, std::span<const ScoredRows> periods, int label,
                             double threshold, double confidence) {
  return for_next_period(pooled, periods, confidence, [&](const ScoredRows& period) {
    return period.rows(label) > 0 ? std::optional(share_flagged(period.sorted()[label], threshold))
                                  : std::nullopt;
  });
}

double vote_noise(const Diagnostics& diagnostics) {
  constexpr double kMostNoise = 0.75;
  double sum = 0;
  for (const Margins* margins : {&diagnostics.negative, &diagnostics.positive}) {
    const double plain = margins->correlation.value_or(0);
    if (plain > 0) sum += 1 - margins->correlation_debiased.value_or(plain) / plain;
  }
  return std::clamp(sum / 2, 0.0, kMostNoise);
}

IntervalRules::IntervalRules(double confidence, const OutOfBagErrors& errors)
    : confidence_(portable(1 - (1 - confidence) / kFewerMisses)), out_of_bag_(errors) {}

bool IntervalRules::withholds() const {
  return out_of_bag_ && out_of_bag_->tied_pairs > kMostTiedPairs;
}

Estimate IntervalRules::flagged(const ScoredRows& rows, int label, double threshold) const {
  const Estimate estimate = flagged_estimate(rows, label, threshold, confidence_);
  if (by_period(rows)) {
    const std::vector<Slice> periods = period_slices(rows);
    return flagged_next_period(estimate, scored_slices(periods), label, threshold, confidence_);
  }
  if (!out_of_bag_) return estimate;
  if (withholds() || out_of_bag_->threshold_in_tie) return without_interval(estimate);
  // A score of few votes stands for any within half a vote of it.
  const double half = out_of_bag_->steps[label] / 2;
  if (half == 0 || threshold < 0) return estimate;
  const auto at = [&](double moved) {
    return flagged_estimate(rows, label, std::max(moved, 0.0), confidence_);
  };
  return {estimate.value, std::min(estimate.low, at(threshold + half).low),
          std::max(estimate.high, at(threshold - half).high)};
}

std::vector<Estimate> IntervalRules::areas(const ScoredRows& rows, std::span<const RocEnd> ends,
                                           Job& job) const {
  std::vector<Estimate> areas = area_estimates(rows, ends, confidence_, job);
  const double auc = areas[0].value;
  const std::vector<Slice> slices = by_period(rows) ? period_slices(rows) : std::vector<Slice>();
  const std::vector<ScoredRows> periods = scored_slices(slices);
  for (std::size_t i = 0; i < areas.size(); ++i) {
    Estimate& area = areas[i];
    const double in_end =
        ends[i].width * rows.effective_units(ends[i].side == RocEnd::kLowFar ? 0 : 1);
    if (ends[i].width < 1 && in_end < kFewestInEnd) {
      // No mean of so many shares varies more than a share of so many trials.
      const Estimate widest = binomial_interval(area.value, in_end, confidence_);
      area = {area.value, std::min(area.low, widest.low), std::max(area.high, widest.high)};
    }
    area = for_next_period(area, periods, confidence_, [&](const ScoredRows& period) {
      return period.has_both_classes() ? std::optional(area_influence(period.steps(), ends[i]).area)
                                       : std::nullopt;
    });
    if (!out_of_bag_) continue;
    area.high = std::max(area.high, upper_end_in_use(rows, area.high, ends[i], auc, *out_of_bag_));
    if (withholds()) area = without_interval(area);
  }
  return areas;
}

}  // namespace rocwood
