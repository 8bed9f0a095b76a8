// Whether labelled rows bear out a promise.
#include <algorithm>

#include "stats/intervals.hpp"
#include "stats/promise.hpp"

namespace rocwood {
namespace {

/// The weight of each class, and of its flagged rows.
struct ClassWeights {
  std::array<double, 2> all = {};
  std::array<double, 2> flagged = {};
};

ClassWeights weigh_classes(const ScoredRows& rows, double threshold, bool by_group) {
  ClassWeights weights;
  if (!by_group || !rows.grouped()) {
    for (const int label : {0, 1}) {
      const RankedClass sorted = rows.sorted()[label];
      if (sorted.empty()) continue;
      weights.all[label] = sorted.weight();
      weights.flagged[label] = sorted.weight() * share_flagged(sorted, threshold);
    }
    return weights;
  }
  const std::span<const std::uint32_t> groups = rows.facts().groups;
  std::vector<double> sizes(rows.group_limit());
  rows.for_each([&](std::size_t row, int /*label*/, double /*score*/) { ++sizes[groups[row]]; });
  rows.for_each([&](std::size_t row, int label, double score) {
    const double weight = rows.weight(row) / sizes[groups[row]];
    weights.all[label] += weight;
    weights.flagged[label] += score > threshold ? weight : 0;
  });
  return weights;
}

ShareEvidence evidence_of_class(const ScoredRows& rows, int label, const Promise& promise,
                                double threshold) {
  return flagged_evidence(rows, label, threshold, promise.confidence,
                          promise.by_group ? CountEqually::kGroups : CountEqually::kRows);
}

/// The alert rate or the precision. Its trials are those of the two classes, pooled as Kish pools
/// unequal weights.
std::optional<ShareEvidence> evidence_of_both(const ScoredRows& rows, Measure measure,
                                              const Promise& promise, double threshold,
                                              double odds_shift) {
  auto [all, flagged] = weigh_classes(rows, threshold, promise.by_group);
  all[1] *= odds_shift;
  flagged[1] *= odds_shift;
  const std::array<double, 2> counted = measure == Measure::kAlerts ? all : flagged;
  const double total = counted[0] + counted[1];
  if (total == 0) return std::nullopt;
  double squares = 0;
  for (const int label : {0, 1}) {
    if (counted[label] == 0) continue;
    const double trials = evidence_of_class(rows, label, promise, threshold).trials;
    squares += counted[label] * all[label] / trials;
  }
  const double events = measure == Measure::kAlerts ? flagged[0] + flagged[1] : flagged[1];
  return ShareEvidence{std::min(events / total, 1.0), total * total / squares};
}

}  // namespace

std::optional<PromiseCheck> check_promise(const ScoredRows& rows, Measure measure,
                                          const Promise& promise, double threshold,
                                          double odds_shift, std::size_t tests) {
  std::optional<ShareEvidence> evidence;
  if (measure == Measure::kAlerts || measure == Measure::kPrecision) {
    evidence = evidence_of_both(rows, measure, promise, threshold, odds_shift);
  } else if (const int label = measure == Measure::kMiss ? 1 : 0; rows.rows(label) > 0) {
    evidence = evidence_of_class(rows, label, promise, threshold);
    if (label == 1) evidence->share = 1 - evidence->share;
  }
  if (!evidence) return std::nullopt;
  const auto [rate, trials] = *evidence;
  const bool is_least = measure == Measure::kPrecision;
  const auto tail = is_least ? binomial_at_most : binomial_at_least;
  PromiseCheck check = {.rate = binomial_interval(rate, trials, promise.confidence),
                        .p_value = portable(tail(rate * trials, trials, promise.limit))};
  // 1 - 0.95 is not quite 0.05.
  constexpr double kRounding = 1e-15;
  if ((is_least ? promise.limit - rate : rate - promise.limit) > kRounding) {
    const bool beyond_chance = check.p_value * static_cast<double>(tests) <= 1 - promise.confidence;
    check.verdict = beyond_chance ? Verdict::kBroken : Verdict::kDoubtful;
  }
  return check;
}

}  // namespace rocwood
