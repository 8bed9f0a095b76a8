#include "tune/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rocwood::tuning {
namespace {

constexpr std::array kWidenings = {1.0, 2.0, 4.0};

/// FAR and the miss rate at the threshold of least cost.
std::array<double, 2> cheapest_rates(const DecisionOptions& decision, const ScoredRows& rows) {
  const double negatives = rows.sorted()[0].weight();
  const double positives = rows.sorted()[1].weight();
  const double prevalence = rows.prevalence(decision.prevalence);
  const auto cost = [&](const std::array<double, 2>& rates) {
    return decision.cost_false_alarm.value_or(1) * (1 - prevalence) * rates[0] +
           decision.cost_miss.value_or(1) * prevalence * rates[1];
  };
  std::array<double, 2> cheapest = {0, 1};
  std::array<double, 2> flagged = {};
  for (const RocStep& step : rows.steps()) {
    flagged = {flagged[0] + step[0], flagged[1] + step[1]};
    const std::array rates = {flagged[0] / negatives, 1 - flagged[1] / positives};
    if (cost(rates) < cost(cheapest)) cheapest = rates;
  }
  return cheapest;
}

/// The highest FAR at which the rows are within a limit on alerts or on precision.
double far_at_limit(const DecisionOptions& decision, const ScoredRows& rows) {
  const double prevalence = rows.prevalence(decision.prevalence);
  double highest = 0;
  double far = 0;
  double det = 0;
  for (const RocStep& step : rows.steps()) {
    far += step[0] / rows.sorted()[0].weight();
    det += step[1] / rows.sorted()[1].weight();
    const double right = prevalence * det;
    const double most_wrong = decision.max_alerts ? *decision.max_alerts - right
                                                  : right / *decision.min_precision - right;
    highest = std::max(highest, std::min(far, most_wrong / (1 - prevalence)));
  }
  return highest;
}

}  // namespace

RocEnd goal_of(const DecisionOptions& decision, const ScoredRows& baseline) {
  // Both ends decide how many rows need review.
  if (decision.max_far && decision.max_miss) return {};
  if (decision.max_far) return {RocEnd::kLowFar, *decision.max_far};
  if (decision.max_miss) return {RocEnd::kLowMiss, *decision.max_miss};
  if (!baseline.has_both_classes()) return {};
  if (decision.max_alerts || decision.min_precision) {
    const double far = far_at_limit(decision, baseline);
    return {RocEnd::kLowFar, std::clamp(std::ceil(100 * far), 1.0, 100.0) / 100};
  }
  if (!decision.cost_miss && !decision.cost_false_alarm) return {};

  // The end of the rarer error, to twice its rate, in whole percent.
  const auto [far, miss] = cheapest_rates(decision, baseline);
  return {far <= miss ? RocEnd::kLowFar : RocEnd::kLowMiss,
          std::clamp(std::ceil(200 * std::min(far, miss)), 1.0, 100.0) / 100};
}

double merit_of(const ScoredRows& rows, RocEnd goal) {
  if (!rows.has_both_classes()) return 0;
  double sum = 0;
  for (const double widening : kWidenings) {
    sum += area_influence(rows.steps(), {goal.side, std::min(widening * goal.width, 1.0)}).area;
  }
  return sum / kWidenings.size();
}

}  // namespace rocwood::tuning
