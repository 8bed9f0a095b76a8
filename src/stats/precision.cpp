#include "stats/precision.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/catalogue/rules.hpp"
#include "stats/intervals.hpp"

namespace rocwood {
namespace {

struct WeightSums {
  double sum = 0;
  double squares = 0;

  void add(double weight) {
    sum += weight;
    squares += weight * weight;
  }
  /// The weight of the row that a unit of weight is likely to belong to.
  [[nodiscard]] double typical() const { return squares / sum; }
};

/// Each class's flagged weight is taken for a gamma variable of the same mean and variance, after
/// one more negative (Fay 1999). With equal weights, that gives the exact binomial test.
Balance balance_of(std::array<WeightSums, 2> flagged, double unseen_negative) {
  flagged[0].add(unseen_negative);
  const auto& [wrong, right] = flagged;
  if (right.sum == 0) return {0, 1, 1};
  return {right.sum / right.typical(), wrong.sum / wrong.typical(),
          wrong.typical() / right.typical()};
}

/// Of the log odds against a flagged row, with half a row of each class added to every period.
Forecast forecast_odds(std::span<const std::array<double, 2>> periods,
                       const std::array<WeightSums, 2>& all) {
  std::vector<double> odds;
  for (const auto& [wrong, right] : periods) {
    if (wrong < 0) continue;
    odds.push_back(std::log((wrong + all[0].typical() / 2) / (right + all[1].typical() / 2)));
  }
  const Forecast forecast = forecast_of(odds);
  return {portable(forecast.level), portable(forecast.scatter)};
}

double share_with_odds(double odds) { return 1 / (1 + 1 / odds); }

/// The flagged rows at which a sequence of tests may start. Each start gets an equal part of
/// `risk`, and the first is the fewest rows that could pass with it.
std::vector<double> test_starts(double precision, double risk, std::uint64_t units) {
  constexpr double kFactor = 3;
  for (std::vector<double> starts = {0};; starts.push_back(0)) {
    const auto count = static_cast<double>(starts.size());
    double next = std::max(std::ceil(std::log(risk / count) / std::log(precision)), 1.0);
    for (double& start : starts) start = std::exchange(next, next * kFactor);
    if (2 * next > static_cast<double>(units) || precision >= 1) return starts;
  }
}

/// One sequence from the top would often end at once, on a single negative among its first few
/// rows. So there are several starts, and a sequence that reaches the next start adds its risk to
/// that one's (the fallback procedure of Wiens 2003).
const PrecisionRung* lowest_precise(const PrecisionLadder& ladder, const Limit& limit,
                                    std::optional<double> prevalence) {
  const double shift = prevalence ? *prevalence / (1 - *prevalence) / ladder.odds : 1;
  const double odds = limit.rate / (1 - limit.rate) / shift;
  const double risk = 1 - limit.confidence;
  const std::vector<double> starts =
      test_starts(share_with_odds(odds * ladder.scale), risk, ladder.units);
  const double multiple = period_multiple(limit.confidence, ladder.periods);
  const PrecisionRung* lowest = nullptr;
  double level = 0;
  std::size_t started = 0;
  for (const PrecisionRung& rung : ladder.rungs) {
    for (; started < starts.size() && starts[started] <= static_cast<double>(rung.flagged);
         ++started) {
      level += risk / static_cast<double>(starts.size());
    }
    if (level == 0) continue;
    const auto errors = static_cast<double>(rung.errors);
    const auto [right, wrong, scale] =
        rung.weighted.value_or(Balance{static_cast<double>(rung.flagged) - errors, errors + 1, 1});
    if (right == 0 ||
        binomial_at_least(right, right + wrong - 1, share_with_odds(odds * scale)) > level) {
      level = 0;
    } else if (!rung.forecast || rung.forecast->bound(multiple) <= -std::log(odds)) {
      lowest = &rung;
    }
  }
  return lowest;
}

std::optional<SetEdge> precise_in_all(std::span<const PrecisionLadder> ladders, const Limit& limit,
                                      std::optional<double> prevalence) {
  std::optional<SetEdge> highest;
  for (const PrecisionLadder& ladder : ladders) {
    const PrecisionRung* rung = lowest_precise(ladder, limit, prevalence);
    if (rung == nullptr) return std::nullopt;
    if (highest && rung->threshold <= highest->edge) continue;
    highest = SetEdge{{rung->threshold}, ladder.units, rung->errors, ladder.periods};
  }
  return highest;
}

/// In hundredths, or below those in thousandths.
std::optional<double> highest_precision(std::span<const PrecisionLadder> ladders, Limit limit,
                                        std::optional<double> prevalence) {
  const double asked = limit.rate;
  for (int thousandths = 990; thousandths > 0; thousandths -= thousandths > 10 ? 10 : 1) {
    limit.rate = thousandths / 1000.0;
    if (limit.rate < asked && precise_in_all(ladders, limit, prevalence)) return limit.rate;
  }
  return std::nullopt;
}

/// Each score with its row, from the highest down. Where a row adds nothing but its label, one of
/// each class stands for all, since the classes' scores are sorted already.
std::vector<std::pair<double, std::uint32_t>> rows_by_score(const ScoredRows& rows) {
  std::vector<std::pair<double, std::uint32_t>> by_score;
  by_score.reserve(rows.rows(0) + rows.rows(1));
  if (rows.weighted() || !rows.facts().periods.empty()) {
    rows.for_each(
        [&](std::size_t row, int /*label*/, double score) { by_score.emplace_back(score, row); });
    std::ranges::sort(by_score, std::greater());
    return by_score;
  }
  const std::span labels = rows.facts().labels;
  for (const int label : {0, 1}) {
    const auto row = static_cast<std::uint32_t>(std::ranges::find(labels, label) - labels.begin());
    const RankedClass rising = rows.sorted()[label];
    for (std::size_t i = rising.size(); i-- > 0;) by_score.emplace_back(rising[i], row);
  }
  std::inplace_merge(by_score.begin(), by_score.begin() + static_cast<std::ptrdiff_t>(rows.rows(0)),
                     by_score.end(), std::greater());
  return by_score;
}

}  // namespace

PrecisionLadder precision_ladder(const ScoredRows& rows, double step) {
  const RowFacts& facts = rows.facts();
  const std::vector<std::pair<double, std::uint32_t>> by_score = rows_by_score(rows);
  std::array<WeightSums, 2> all;
  // A period without a row stays below 0.
  std::vector<std::array<double, 2>> periods(
      facts.periods.empty() ? 0 : std::ranges::max(facts.periods) + 1, {-1, -1});
  rows.for_each([&](std::size_t row, int label, double /*score*/) {
    all[label].add(rows.weight(row));
    if (!periods.empty()) periods[facts.periods[row]] = {};
  });

  PrecisionLadder ladder = {.units = by_score.size(),
                            .periods = static_cast<std::uint64_t>(std::ranges::count_if(
                                periods, [](const auto& each) { return each[0] == 0; })),
                            .odds = all[1].sum / all[0].sum,
                            .scale = all[0].typical() / all[1].typical()};
  const std::vector<std::uint64_t> counts = rung_counts(by_score.size(), kRungs);
  auto next = counts.begin();
  std::array<WeightSums, 2> flagged;
  std::uint64_t errors = 0;
  for (std::uint64_t count = 1; count <= by_score.size(); ++count) {
    const auto [score, row] = by_score[count - 1];
    const int label = facts.labels[row];
    flagged[label].add(rows.weight(row));
    errors += 1 - label;
    if (!periods.empty()) periods[facts.periods[row]][label] += rows.weight(row);
    const bool is_last = count == by_score.size();
    if (!is_last && (next == counts.end() || count <= *next || score == by_score[count].first)) {
      continue;
    }
    next = std::lower_bound(next, counts.end(), count);
    PrecisionRung& rung = ladder.rungs.emplace_back(PrecisionRung{kFlagAll, count, errors});
    if (!is_last) rung.threshold = past_coarse_votes(by_score[count].first, 0, step);
    if (rows.weighted()) rung.weighted = balance_of(flagged, all[0].typical());
    if (ladder.periods > 1) rung.forecast = forecast_odds(periods, all);
  }
  return ladder;
}

SetEdge precise_edge(std::span<const PrecisionLadder> ladders, const Limit& limit,
                     std::optional<double> prevalence, bool by_group) {
  if (const std::optional<SetEdge> found = precise_in_all(ladders, limit, prevalence))
    return *found;
  const auto [units, periods] = ladders.empty() ? std::pair<std::uint64_t, std::uint64_t>()
                                                : std::pair(ladders[0].units, ladders[0].periods);
  throw msg::precision_out_of_reach(limit.rate, limit.confidence, units, by_group,
                                    periods > 0 ? std::optional(periods) : std::nullopt,
                                    highest_precision(ladders, limit, prevalence));
}

}  // namespace rocwood
