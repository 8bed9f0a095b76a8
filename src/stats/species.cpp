#include "stats/species.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rocwood {
namespace {

/// A window is a tenth of the scores' range wide, and crosses it in so many steps.
constexpr double kWindowShare = 0.1;
constexpr int kWindowSteps = 100;

/// Sums of weights are rounded, so shares that differ by less than this are equal.
constexpr double kSameShare = 1e-12;

/// The share of a class whose scores lie from `low` to `high`.
double share_within(RankedClass sorted, double low, double high) {
  const std::span<const double> scores = sorted.entries();
  return (sorted.weight_before(std::ranges::upper_bound(scores, high) - scores.begin()) -
          sorted.weight_before(std::ranges::lower_bound(scores, low) - scores.begin())) /
         sorted.weight();
}

/// Spearman's correlation of the values with their places in the list.
double trend_of(std::span<const double> values) {
  const double middle = static_cast<double>(values.size() - 1) / 2;
  double products = 0;
  double of_ranks = 0;
  double of_places = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    double rank = 0;
    for (const double other : values) {
      if (std::abs(other - values[i]) > kSameShare) rank += other < values[i] ? 0.5 : -0.5;
    }
    const double place = static_cast<double>(i) - middle;
    products += rank * place;
    of_ranks += rank * rank;
    of_places += place * place;
  }
  return std::clamp(products / std::sqrt(of_ranks * of_places), -1.0, 1.0);
}

/// The number with the fewest decimals that is at least `low` and below `high`, and near the
/// latter.
double short_number_below(double high, double low) {
  for (double scale = 1e3; scale < 1e16; scale *= 10) {
    const double number = (std::ceil(high * scale) - 1) / scale;
    if (number >= low && number < high) return number;
  }
  return low;
}

/// A threshold that flags this score and any higher one, and no lower one of either class.
double threshold_flagging(const RankedScores& sorted, double score) {
  if (score <= 0) return kFlagAll;
  double below = 0;
  for (const RankedClass& side : sorted) {
    if (const std::uint64_t lower = side.count_below(score); lower > 0) {
      below = std::max(below, side[lower - 1]);
    }
  }
  return short_number_below(score, below);
}

}  // namespace

std::optional<double> boyce_index(const RankedScores& sorted) {
  const double lowest = std::min(sorted[0].front(), sorted[1].front());
  const double highest = std::max(sorted[0].back(), sorted[1].back());
  const double width = kWindowShare * (highest - lowest);
  // P / (P + E) ranks the windows as P / E does, and is finite where there are only records.
  std::vector<double> ratios;
  for (int step = 0; step <= kWindowSteps; ++step) {
    const double low = lowest + (highest - lowest - width) * step / kWindowSteps;
    const double high = step == kWindowSteps ? highest : low + width;
    const double predicted = share_within(sorted[1], low, high);
    const double expected = share_within(sorted[0], low, high);
    if (predicted + expected <= 0) continue;
    const double ratio = predicted / (predicted + expected);
    if (ratios.empty() || std::abs(ratio - ratios.back()) > kSameShare) ratios.push_back(ratio);
  }
  if (ratios.size() < 2) return std::nullopt;
  return trend_of(ratios);
}

PresenceFigures presence_figures(const RankedScores& sorted) {
  const RankedClass& records = sorted[1];
  const double omitted = (0.1 + kSameShare) * records.weight();
  std::size_t kept = 0;
  while (records.weight_before(kept + 1) <= omitted) ++kept;
  const double threshold = threshold_flagging(sorted, records.entries()[kept]);
  return {boyce_index(sorted), threshold, share_flagged(sorted[0], threshold)};
}

MaxTss highest_tss(const ScoredRows& rows) {
  const RankedScores sorted = rows.sorted();
  std::array<double, 2> above = {};
  double best = 0;
  std::optional<double> lowest_flagged;
  for (const RocStep& step : rows.steps()) {
    above = {above[0] + step[0], above[1] + step[1]};
    const double tss = above[1] / sorted[1].weight() - above[0] / sorted[0].weight();
    if (tss <= best + kSameShare) continue;
    best = tss;
    lowest_flagged = step.lowest;
  }
  return {std::min(best, 1.0), lowest_flagged ? threshold_flagging(sorted, *lowest_flagged) : 1};
}

Estimate true_skill(const Estimate& det, const Estimate& far) {
  const double value = det.value - far.value;
  for (const Estimate& rate : {det, far}) {
    if (rate.low == 0 && rate.high == 1) return {value, -1, 1};
  }
  const auto both = [](double one, double other) { return std::sqrt(one * one + other * other); };
  return {value, value - both(det.value - det.low, far.high - far.value),
          value + both(det.high - det.value, far.value - far.low)};
}

}  // namespace rocwood
