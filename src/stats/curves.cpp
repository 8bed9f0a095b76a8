#include "stats/figures.hpp"

#include <algorithm>

#include "stats/bounds.hpp"

namespace rocwood {
namespace {

constexpr int kThresholdSteps = 50;
constexpr std::size_t kHistogramBins = kThresholdSteps;

// Between two points of a thinned curve lies at most 1/64 of a class, and at most 1/8 of those of
// its rows that are beyond them, so that a log axis is as smooth as a linear one.
constexpr std::size_t kStepsPerClass = 64;
constexpr std::size_t kTailFineness = 8;

void add_spaced_scores(RankedClass sorted, std::vector<double>& thresholds) {
  const std::size_t widest = sorted.size() / kStepsPerClass;
  for (std::size_t rank = 0; rank < sorted.size();) {
    thresholds.push_back(sorted[rank]);
    const std::size_t beyond = std::min(rank, sorted.size() - 1 - rank);
    rank += std::max<std::size_t>(1, std::min(beyond / kTailFineness, widest));
  }
}

/// The highest score below `limit`, or kFlagAll.
double score_below(const RankedScores& sorted, double limit) {
  double highest = kFlagAll;
  for (const RankedClass& scores : sorted) {
    const std::uint64_t below = scores.count_below(limit);
    if (below > 0) highest = std::max(highest, scores[below - 1]);
  }
  return highest;
}

std::vector<double> roc_thresholds(const RankedScores& sorted, double chosen) {
  const double last_without_misses = score_below(sorted, sorted[1].front());
  std::vector<double> thresholds = {kFlagAll, chosen, last_without_misses};
  for (const RankedClass& scores : sorted) add_spaced_scores(scores, thresholds);
  for (const double even : even_thresholds()) thresholds.push_back(score_below(sorted, even));
  std::sort(thresholds.begin(), thresholds.end());
  thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());
  return thresholds;
}

}  // namespace

std::vector<double> even_thresholds() {
  std::vector<double> thresholds;
  for (int step = 0; step <= kThresholdSteps; ++step) {
    thresholds.push_back(static_cast<double>(step) / kThresholdSteps);
  }
  return thresholds;
}

RocPoint roc_point(const ScoredRows& rows, double threshold, const Decision& decision) {
  const std::uint64_t false_alarms = count_flagged(rows.sorted()[0], threshold);
  const std::uint64_t detections = count_flagged(rows.sorted()[1], threshold);
  RocPoint point = {.threshold = threshold,
                    .false_alarms = false_alarms,
                    .misses = rows.rows(1) - detections,
                    .far = share_flagged(rows.sorted()[0], threshold),
                    .det = share_flagged(rows.sorted()[1], threshold)};
  price_point(point, rows.prevalence(decision.prevalence), decision.costs);
  return point;
}

void price_point(RocPoint& point, double prevalence, const std::optional<Costs>& costs) {
  point.precision = point.cost = std::nullopt;
  const double rightly_flagged = prevalence * point.det;
  const double wrongly_flagged = (1 - prevalence) * point.far;
  if (rightly_flagged + wrongly_flagged > 0) {
    point.precision = rightly_flagged / (rightly_flagged + wrongly_flagged);
  }
  if (costs) {
    point.cost =
        costs->false_alarm * wrongly_flagged + costs->miss * (prevalence - rightly_flagged);
  }
}

BoundPoint bound_point(const ScoredRows& rows, double threshold, const Diagnostics& diagnostics) {
  return {.threshold = threshold,
          .far = share_flagged(rows.sorted()[0], threshold),
          .det = share_flagged(rows.sorted()[1], threshold),
          .far_bound = far_bound(diagnostics, threshold),
          .det_bound = det_bound(diagnostics, threshold)};
}

Curves curves_of(const ScoredRows& rows, const Diagnostics& diagnostics, const Decision& decision) {
  Curves curves = {.positive_histogram = score_histogram(rows.sorted()[1], kHistogramBins),
                   .negative_histogram = score_histogram(rows.sorted()[0], kHistogramBins)};
  if (!rows.has_both_classes()) return curves;
  for (const double threshold : roc_thresholds(rows.sorted(), decision.threshold)) {
    curves.roc.push_back(roc_point(rows, threshold, decision));
  }
  if (!diagnostics.all.strength) return curves;
  for (const double threshold : even_thresholds()) {
    curves.bounds.push_back(bound_point(rows, threshold, diagnostics));
  }
  add_bound_curves(diagnostics, curves);
  return curves;
}

}  // namespace rocwood
