// Weighs the settings of a blend by Newton's method, among shares that add up to 1.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/cholesky.hpp"
#include "tune/search.hpp"

namespace rocwood::tuning {
namespace {

/// Rows count in full up to so many times the goal's width, and beyond that for this much.
constexpr double kNearGoal = 4;
constexpr double kWeightOfFarRow = 0.25;

/// The loss has the shares' logarithms taken from it, which together weigh as much as this.
constexpr double kPullToEqual = 1;
/// Added to the chance that a score gives a row's label, so that a 0 costs no infinite loss.
constexpr double kLeastChance = 1e-4;
/// A setting with less is not worth its trees.
constexpr double kLeastShare = 0.02;

constexpr int kMostNewtonSteps = 50;
constexpr double kShareTolerance = 1e-4;
/// A step takes at most this much of any share.
constexpr double kLargestCut = 0.9;

struct WeighedRow {
  std::size_t row;
  int label;
  double weight;
};

/// A row weighs 1 on average, and a group as much as one row. Its nearness to the goal is that of
/// its mean score.
std::vector<WeighedRow> weigh_rows(const ScoredRows& scored, std::span<const double> given,
                                   RocEnd goal) {
  const bool low_far = goal.side == RocEnd::kLowFar;
  const RankedClass limited = scored.sorted()[low_far ? 0 : 1];
  const auto last = static_cast<double>(limited.size() - 1);
  const double reach = std::min(kNearGoal * goal.width, 1.0);
  const double edge = limited[static_cast<std::size_t>(last * (low_far ? 1 - reach : reach))];
  const double heaviest = given.empty() ? 1 : std::ranges::max(given);

  std::vector<WeighedRow> rows;
  double sum = 0;
  scored.for_each([&](std::size_t row, int label, double score) {
    const double weight = given.empty() ? 1 : given[row] / heaviest;
    const bool is_near = reach == 1 || (low_far ? score >= edge : score <= edge);
    rows.push_back({row, label, is_near ? weight : kWeightOfFarRow * weight});
    sum += weight;
  });
  const auto units = static_cast<double>(scored.units(0) + scored.units(1));
  for (WeighedRow& row : rows) row.weight = sum > 0 ? row.weight / sum * units : 0;
  return rows;
}

std::vector<double> newton_step(std::span<const Runner> runners, std::span<const WeighedRow> rows,
                                std::span<const double> shares) {
  const std::size_t count = shares.size();
  const double pull = kPullToEqual / static_cast<double>(count);
  std::vector<double> slope(count);
  std::vector<double> hessian(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    slope[i] = pull / shares[i];
    hessian[i * count + i] = slope[i] / shares[i];
  }
  std::vector<double> chances(count);
  for (const auto& [row, label, weight] : rows) {
    for (std::size_t i = 0; i < count; ++i) {
      const double score = runners[i].scores[row];
      chances[i] = kLeastChance + (label == 1 ? score : 1 - score);
    }
    const double mixed = std::inner_product(shares.begin(), shares.end(), chances.begin(), 0.0);
    for (std::size_t i = 0; i < count; ++i) {
      chances[i] /= mixed;
      const double own = weight * chances[i];
      slope[i] += own;
      for (std::size_t j = 0; j <= i; ++j) hessian[i * count + j] += own * chances[j];
    }
  }

  // The free step, less so much of that for an even slope as keeps the sum of the shares.
  const Cholesky factor(std::move(hessian), count, pull);
  std::vector<double> step(count);
  std::vector<double> even(count);
  factor.solve(slope.data(), step.data());
  factor.solve(std::vector(count, 1.0).data(), even.data());
  const double excess = std::accumulate(step.begin(), step.end(), 0.0) /
                        std::accumulate(even.begin(), even.end(), 0.0);
  for (std::size_t i = 0; i < count; ++i) step[i] -= excess * even[i];
  return step;
}

}  // namespace

std::vector<double> fit_shares(std::span<const Runner> runners, const TrainingRows& rows,
                               std::span<const std::uint8_t> choosing, RocEnd goal, Job& job) {
  std::vector<double> shares(runners.size(), 1 / static_cast<double>(runners.size()));
  const std::vector<double> means = mixed_scores(runners, shares);
  const ScoredRows scored(means, rows, choosing);
  if (runners.size() == 1 || !scored.has_both_classes()) return shares;

  const std::vector<WeighedRow> weighed = weigh_rows(scored, rows.weights, goal);
  double longest = 1;
  for (int round = 0; round < kMostNewtonSteps && longest > kShareTolerance; ++round) {
    job.check();
    const std::vector<double> step = newton_step(runners, weighed, shares);
    double length = 1;
    longest = 0;
    for (std::size_t i = 0; i < step.size(); ++i) {
      if (step[i] < 0) length = std::min(length, kLargestCut * shares[i] / -step[i]);
      longest = std::max(longest, std::abs(step[i]));
    }
    for (std::size_t i = 0; i < step.size(); ++i) shares[i] += length * step[i];
  }
  std::ranges::replace_if(
      shares, [](double share) { return share < kLeastShare; }, 0.0);
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
  return shares;
}

}  // namespace rocwood::tuning
