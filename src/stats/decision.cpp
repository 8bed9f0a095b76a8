// A decision's rule, and the figures at its threshold.
#include <algorithm>

#include "base/member_traits.hpp"
#include "stats/bounds.hpp"
#include "stats/figures.hpp"

namespace rocwood {
namespace {

constexpr double kDefaultThreshold = 0.5;

void measure_review(const ScoredRows& rows, const IntervalRules& rules, Decision& decision) {
  Review& review = *decision.review;
  const auto between = [&](int label) {
    return count_flagged(rows.sorted()[label], review.threshold) -
           count_flagged(rows.sorted()[label], decision.threshold);
  };
  review.negatives = between(0);
  review.positives = between(1);
  review.share = alert_rate(rows, review.threshold, rows.odds_shift(decision.prevalence)) -
                 *decision.alert_rate;
  if (rows.rows(1) == 0) return;
  const Estimate kept = rules.flagged(rows, 1, review.threshold);
  review.miss = {1 - kept.value, 1 - kept.high, 1 - kept.low};
}

}  // namespace

Decision decision_from(const DecisionOptions& options) {
  Decision decision = {.threshold = options.threshold.value_or(kDefaultThreshold),
                       .prevalence = options.prevalence};
  if (options.max_far) decision.rule = Rule::kMaxFar;
  if (options.max_miss) decision.rule = options.max_far ? Rule::kMaxFarAndMiss : Rule::kMaxMiss;
  if (options.max_alerts) decision.rule = Rule::kMaxAlerts;
  if (options.min_precision) decision.rule = Rule::kMinPrecision;
  if (options.cost_miss || options.cost_false_alarm) {
    const double miss = options.cost_miss.value_or(1);
    const double false_alarm = options.cost_false_alarm.value_or(1);
    decision.rule = Rule::kCost;
    decision.costs = {miss, false_alarm, 1 / (1 + miss / false_alarm)};
  }
  return decision;
}

void measure_errors(const ScoredRows& rows, const ScoredRows* amounts, const IntervalRules& rules,
                    Decision& decision) {
  const double threshold = decision.threshold;
  decision.negatives = rows.rows(0);
  decision.positives = rows.rows(1);
  if (rows.rows(0) + rows.rows(1) == 0) return;
  decision.false_alarms = count_flagged(rows.sorted()[0], threshold);
  decision.misses = rows.rows(1) - count_flagged(rows.sorted()[1], threshold);
  if (rows.rows(0) > 0) decision.far = rules.flagged(rows, 0, threshold);
  if (rows.rows(1) > 0) decision.det = rules.flagged(rows, 1, threshold);
  decision.alert_rate = alert_rate(rows, threshold, rows.odds_shift(decision.prevalence));
  if (decision.review) measure_review(rows, rules, decision);
  if (decision.amounts && amounts != nullptr && amounts->rows(1) > 0) {
    decision.amounts->caught = rules.flagged(*amounts, 1, threshold);
  }
  if (!rows.has_both_classes()) return;

  decision.precision = roc_point(rows, threshold, decision).precision;
  if (!decision.costs) return;
  const auto cost_at = [&](double at) { return *roc_point(rows, at, decision).cost; };
  decision.costs->expected = cost_at(threshold);
  decision.costs->expected_at_half = cost_at(kDefaultThreshold);
  decision.costs->expected_without_model = std::min(cost_at(kFlagAll), cost_at(1));
}

void place_in_region(const ScoredRows& rows, Summary& summary) {
  const Diagnostics& diagnostics = summary.diagnostics;
  Decision& decision = summary.decision;
  decision.bounds = bound_point(rows, decision.threshold, diagnostics);
  decision.region = region_of(diagnostics, decision.threshold);
  for (const RegionSpan& span : diagnostics.regions) {
    if (span.region == decision.region && span.visited) {
      summary.notices.push_back(guideline_advice(span.region, traits_of(summary).name));
      decision.guideline = guideline_for(span.region);
      decision.guideline->advice = sentence(summary.notices.back());
    }
  }
}

}  // namespace rocwood
