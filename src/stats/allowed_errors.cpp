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

bool is_safe(ShareEvidence errors, double limit, double confidence) {
  const auto [share, trials] = errors;
  return share <= limit && is_safe(share * trials, trials, limit, confidence);
}

/// Calls visit(errors, evidence) from the riskiest row down, until it says no. The trials are an
/// effective number of rows (Korn and Graubard 1998). The row at the threshold counts towards the
/// variance as an error, since the errors that the sample missed are likely to weigh as much.
template <class Visit>
void walk_weights(RankedClass sorted, int label, Visit visit) {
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
    const bool varies = rate > 0 && rate < 1 && variance > 0;
    const double trials = varies ? std::min(rate * (1 - rate) / variance, effective) : effective;
    if (!visit(errors, ShareEvidence{std::min(share, 1.0), trials})) return;
    share = rate;
  }
}

/// Of one class, by period.
std::vector<double> period_weights(const ScoredRows& rows, int label) {
  std::vector<double> weights(std::ranges::max(rows.facts().periods) + 1);
  rows.for_each([&](std::size_t row, int row_label, double /*score*/) {
    if (row_label == label) weights[rows.facts().periods[row]] += rows.weight(row);
  });
  return weights;
}

/// Calls visit(errors, forecast) for each number of errors from 1 to `most` that a threshold can
/// leave, until it says no. The forecast is of the next period's rate. It works on cube roots,
/// which make rates about normal (Wilson and Hilferty 1931).
template <class Visit>
void walk_periods(const ScoredRows& rows, int label, std::uint64_t most, Visit visit) {
  std::vector<std::pair<double, std::size_t>> by_risk;
  rows.for_each([&](std::size_t row, int row_label, double score) {
    if (row_label == label) by_risk.emplace_back(risk_of(score, label), row);
  });
  std::ranges::partial_sort(by_risk, by_risk.begin() + static_cast<std::ptrdiff_t>(most) + 1,
                            std::greater());

  const std::vector<double> weights = period_weights(rows, label);
  const auto periods = static_cast<double>(count_periods(rows, label));
  // A period without an error does not show a rate of 0, at which the root is also too steep.
  constexpr double kUnseenErrors = 0.4;
  const double least_rate = kUnseenErrors * periods / rows.effective_units(label);
  std::vector<double> errors(weights.size());
  std::vector<double> roots;
  for (std::uint64_t count = 1; count <= most; ++count) {
    const auto [risk, row] = by_risk[count - 1];
    errors[rows.facts().periods[row]] += rows.weight(row);
    if (risk == by_risk[count].first) continue;  // no threshold splits a tie
    roots.clear();
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0) roots.push_back(std::cbrt(errors[i] / weights[i] + least_rate));
    }
    if (!visit(count, forecast_of(roots))) return;
  }
}

bool is_safe(const Forecast& root, double limit, double multiple) {
  return portable(root.bound(multiple) / std::cbrt(limit)) <= 1;
}

}  // namespace

// By exponential smoothing, whose past errors show a trend or a wandering level as well as plain
// scatter.
Forecast forecast_of(std::span<const double> values) {
  constexpr double kSmoothing = 0.5;
  double level = values[0];
  double squares = 0;
  for (const double value : values.subspan(1)) {
    squares += (value - level) * (value - level);
    level += kSmoothing * (value - level);
  }
  return {level, std::sqrt(squares / static_cast<double>(values.size() - 1))};
}

double period_multiple(double confidence, std::uint64_t periods) {
  return periods > 1 ? t_multiple(2 * confidence - 1, static_cast<double>(periods - 1)) : 0;
}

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
  std::optional<std::uint64_t> pooled;
  if (sorted.is_weighted()) {
    walk_weights(sorted, label, [&](std::uint64_t errors, ShareEvidence evidence) {
      if (is_safe(evidence, limit, confidence)) pooled = errors;
      return pooled == errors;
    });
  } else {
    pooled = allowed_errors(sorted.size(), limit, confidence);
  }
  if (!pooled || rows.facts().periods.empty()) return pooled;
  const double multiple = period_multiple(confidence, count_periods(rows, label));
  std::uint64_t allowed = 0;
  walk_periods(rows, label, *pooled, [&](std::uint64_t errors, const Forecast& forecast) {
    if (is_safe(forecast, limit, multiple)) allowed = errors;
    return allowed == errors;
  });
  return allowed;
}

std::vector<Rung> rungs_at(const ScoredRows& rows, int label,
                           std::span<const std::uint64_t> counts) {
  std::vector<Rung> rungs;
  for (const std::uint64_t count : counts) rungs.push_back({count});
  if (rungs.empty()) return rungs;
  const auto rung_for = [&](std::uint64_t errors) -> Rung& {
    return *std::ranges::lower_bound(rungs, errors, {}, &Rung::errors);
  };
  if (const RankedClass sorted = rows.sorted()[label]; sorted.is_weighted()) {
    walk_weights(sorted, label, [&](std::uint64_t errors, ShareEvidence evidence) {
      std::optional<ShareEvidence>& worst = rung_for(errors).weighted;
      worst = {evidence.share, std::min(evidence.trials, worst.value_or(evidence).trials)};
      return errors < counts.back();
    });
  }
  if (count_periods(rows, label) < 2) return rungs;
  walk_periods(rows, label, counts.back(), [&](std::uint64_t errors, const Forecast& forecast) {
    std::optional<Forecast>& worst = rung_for(errors).forecast;
    worst = {std::max(forecast.level, worst.value_or(forecast).level),
             std::max(forecast.scatter, worst.value_or(forecast).scatter)};
    return true;
  });
  for (Rung& rung : rungs) {
    if (auto& forecast = rung.forecast)
      forecast = {portable(forecast->level), portable(forecast->scatter)};
  }
  return rungs;
}

const Rung* allowed_rung(std::span<const Rung> rungs, std::uint64_t units, std::uint64_t periods,
                         double limit, double confidence) {
  const std::optional<std::uint64_t> if_equal = allowed_errors(units, limit, confidence);
  const double multiple = period_multiple(confidence, periods);
  const auto unsafe = std::ranges::find_if_not(rungs, [&](const Rung& rung) {
    return (rung.weighted ? is_safe(*rung.weighted, limit, confidence) : rung.errors <= if_equal) &&
           (!rung.forecast || is_safe(*rung.forecast, limit, multiple));
  });
  return unsafe == rungs.begin() ? nullptr : &*(unsafe - 1);
}

std::uint64_t count_periods(const ScoredRows& rows, int label) {
  if (rows.facts().periods.empty()) return 0;
  return std::ranges::count_if(period_weights(rows, label), [](double each) { return each > 0; });
}

}  // namespace rocwood
