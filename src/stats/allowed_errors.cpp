#include "stats/allowed_errors.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "stats/intervals.hpp"
#include "stats/out_of_bag_noise.hpp"

namespace rocwood {
namespace {

/// A threshold with e errors among n rows breaks the limit only if no more than e of them fell in
/// the worst `limit` of their class, which has the chance P[Binomial(n, limit) <= e].
bool is_safe(double errors, double trials, double limit, double confidence) {
  return binomial_at_most(errors, trials, limit) <= 1 - confidence;
}

/// The same test on an effective number of rows (Korn and Graubard 1998), from the riskiest row
/// down to the first that fails it. The row at the threshold counts towards the variance as an
/// error, since the errors that the sample missed are likely to weigh as much.
std::optional<std::uint64_t> weighted_errors(RankedClass sorted, int label, double limit,
                                             double confidence) {
  const double effective = sorted.effective_rows();
  double share = 0;
  double squares = 0;
  for (std::uint64_t errors = 0; errors < sorted.size(); ++errors) {
    const double next =
        sorted.weight_of(label == 0 ? sorted.size() - 1 - errors : errors) / sorted.weight();
    const double rate = share + next;
    squares += next * next;
    const double variance =
        squares * (1 - rate) * (1 - rate) + (1 / effective - squares) * rate * rate;
    const double trials =
        rate > 0 && rate < 1 ? std::min(rate * (1 - rate) / variance, effective) : effective;
    if (share > limit || !is_safe(share * trials, trials, limit, confidence)) {
      return errors > 0 ? std::optional(errors - 1) : std::nullopt;
    }
    share = rate;
  }
  return sorted.size() - 1;
}

/// Of one class, by period.
std::vector<double> period_weights(const ScoredRows& rows, int label) {
  std::vector<double> weights(std::ranges::max(rows.facts().periods) + 1);
  rows.for_each([&](std::size_t row, int row_label, double /*score*/) {
    if (row_label == label) weights[rows.facts().periods[row]] += rows.weight(row);
  });
  return weights;
}

/// Forecasts the next of some values by exponential smoothing, and adds `multiple` times the root
/// mean square of the errors that this forecast made in the past. Those errors show a trend or a
/// wandering level as well as plain scatter.
double prediction_bound(std::span<const double> values, double multiple) {
  constexpr double kSmoothing = 0.5;
  double level = values[0];
  double squares = 0;
  for (const double value : values.subspan(1)) {
    squares += (value - level) * (value - level);
    level += kSmoothing * (value - level);
  }
  return level + multiple * std::sqrt(squares / static_cast<double>(values.size() - 1));
}

/// The most errors, up to `most`, for which the bound on the next period's rate is within the
/// limit. It works on cube roots, which make rates about normal (Wilson and Hilferty 1931).
std::uint64_t errors_over_periods(const ScoredRows& rows, int label, double limit,
                                  double confidence, std::uint64_t most) {
  std::vector<std::pair<double, std::size_t>> by_risk;
  rows.for_each([&](std::size_t row, int row_label, double score) {
    if (row_label == label) by_risk.emplace_back(risk_of(score, label), row);
  });
  std::ranges::partial_sort(by_risk, by_risk.begin() + static_cast<std::ptrdiff_t>(most) + 1,
                            std::greater());

  const std::vector<double> weights = period_weights(rows, label);
  const auto periods = static_cast<double>(count_periods(rows, label));
  const double multiple = t_multiple(2 * confidence - 1, periods - 1);
  // A period without an error does not show a rate of 0, at which the root is also too steep.
  constexpr double kUnseenErrors = 0.4;
  const double least_rate = kUnseenErrors * periods / rows.effective_units(label);
  std::vector<double> errors(weights.size());
  std::vector<double> roots;
  std::uint64_t allowed = 0;
  for (std::uint64_t count = 1; count <= most; ++count) {
    const auto [risk, row] = by_risk[count - 1];
    errors[rows.facts().periods[row]] += rows.weight(row);
    if (risk == by_risk[count].first) continue;  // no threshold splits a tie
    roots.clear();
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) roots.push_back(std::cbrt(errors[i] / weights[i] + least_rate));
    }
    if (portable(prediction_bound(roots, multiple) / std::cbrt(limit)) > 1) break;
    allowed = count;
  }
  return allowed;
}

}  // namespace

std::optional<std::uint64_t> allowed_errors(std::uint64_t units, double limit, double confidence) {
  const auto safe = [&](std::uint64_t errors) {
    return is_safe(static_cast<double>(errors), static_cast<double>(units), limit, confidence);
  };
  if (!safe(0)) return std::nullopt;
  std::uint64_t most = 0;
  for (std::uint64_t too_many = units; most + 1 < too_many;) {
    const std::uint64_t middle = (most + too_many) / 2;
    (safe(middle) ? most : too_many) = middle;
  }
  return most;
}

std::optional<std::uint64_t> allowed_errors(const ScoredRows& rows, int label, double limit,
                                            double confidence) {
  const RankedClass sorted = rows.sorted()[label];
  const std::optional<std::uint64_t> pooled =
      sorted.is_weighted() ? weighted_errors(sorted, label, limit, confidence)
                           : allowed_errors(sorted.size(), limit, confidence);
  if (!pooled || rows.facts().periods.empty()) return pooled;
  return errors_over_periods(rows, label, limit, confidence, *pooled);
}

std::uint64_t count_periods(const ScoredRows& rows, int label) {
  if (rows.facts().periods.empty()) return 0;
  return std::ranges::count_if(period_weights(rows, label), [](double each) { return each > 0; });
}

}  // namespace rocwood
