#include "tune/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rocwood::tuning {
namespace {

constexpr std::array kWidenings = {1.0, 2.0, 4.0};

/// FAR and the miss rate at the threshold of least cost.
std::array<double, 2> cheapest_rates(const DecisionOptions& decision, const SortedScores& sorted) {
  const auto negatives = static_cast<double>(sorted[0].size());
  const auto positives = static_cast<double>(sorted[1].size());
  const double prevalence = decision.prevalence.value_or(positives / (negatives + positives));
  const auto cost = [&](const std::array<double, 2>& rates) {
    return decision.cost_false_alarm.value_or(1) * (1 - prevalence) * rates[0] +
           decision.cost_miss.value_or(1) * prevalence * rates[1];
  };
  std::array<double, 2> cheapest = {0, 1};
  std::array<double, 2> flagged = {};
  for (const RocStep& step : roc_steps(sorted)) {
    flagged = {flagged[0] + step[0], flagged[1] + step[1]};
    const std::array rates = {flagged[0] / negatives, 1 - flagged[1] / positives};
    if (cost(rates) < cost(cheapest)) cheapest = rates;
  }
  return cheapest;
}

}  // namespace

RocEnd goal_of(const DecisionOptions& decision, const SortedScores& baseline) {
  if (decision.max_far) return {RocEnd::kLowFar, *decision.max_far};
  if (decision.max_miss) return {RocEnd::kLowMiss, *decision.max_miss};
  if (!decision.cost_miss && !decision.cost_false_alarm) return {};
  if (baseline[0].empty() || baseline[1].empty()) return {};

  // The end of the rarer error, to twice its rate, in whole percent.
  const auto [far, miss] = cheapest_rates(decision, baseline);
  return {far <= miss ? RocEnd::kLowFar : RocEnd::kLowMiss,
          std::clamp(std::ceil(200 * std::min(far, miss)), 1.0, 100.0) / 100};
}

double merit_of(const SortedScores& sorted, RocEnd goal) {
  if (sorted[0].empty() || sorted[1].empty()) return 0;
  const std::vector<RocStep> steps = roc_steps(sorted);
  double sum = 0;
  for (const double widening : kWidenings) {
    sum += area_influence(steps, {goal.side, std::min(widening * goal.width, 1.0)}).area;
  }
  return sum / kWidenings.size();
}

}  // namespace rocwood::tuning
