// A summary's figures under another rule, from the sketch of its rows.
#include <algorithm>

#include "base/catalogue/rules.hpp"
#include "stats/analysis.hpp"
#include "stats/figures.hpp"
#include "stats/promise.hpp"

namespace rocwood {
namespace {

void redraw_curve(const ScoredRows& scored, Summary& summary) {
  const Decision& decision = summary.decision;
  std::vector<RocPoint>& roc = summary.curves.roc;
  const auto place = std::ranges::lower_bound(roc, decision.threshold, {}, &RocPoint::threshold);
  if (place == roc.end() || place->threshold != decision.threshold) {
    // The bands may blur it, but not past its exact neighbours.
    RocPoint point = roc_point(scored, decision.threshold, decision);
    if (place != roc.begin() && (point.far > (place - 1)->far || point.det > (place - 1)->det)) {
      point = *(place - 1);
      point.threshold = decision.threshold;
    }
    roc.insert(place, point);
  }
  for (RocPoint& point : roc)
    price_point(point, scored.prevalence(decision.prevalence), decision.costs);
}

void forecast_rates(std::span<const ScoredRows> periods, double confidence, Decision& decision) {
  const auto forecast = [&](const Estimate& rate, int label, double threshold) {
    return flagged_next_period(rate, periods, label, threshold, confidence);
  };
  if (decision.far) decision.far = forecast(*decision.far, 0, decision.threshold);
  if (decision.det) decision.det = forecast(*decision.det, 1, decision.threshold);
  if (decision.review && decision.review->miss) {
    const auto rest = [](const Estimate& of) {
      return Estimate{1 - of.value, 1 - of.high, 1 - of.low};
    };
    const Estimate miss = *decision.review->miss;
    decision.review->miss = rest(forecast(rest(miss), 1, decision.review->threshold));
    decision.review->miss->value = miss.value;
  }
}

void measure_sketched_parts(const ScoreSketch& sketch, const PartRules& rules, Summary& summary) {
  if (sketch.segments.empty() && !summary.segments.empty()) {
    summary.segments.clear();
    summary.notices.push_back(msg::segments_not_kept(kMostSketchedSegments));
  }
  std::vector<ScoredRows> parts;
  parts.reserve(sketch.segments.size());
  for (const SegmentSketch& segment : sketch.segments)
    parts.push_back(sketch.rows_of(segment.rows));
  measure_segments(parts, rules, summary);
  parts.clear();
  for (const BandedRows& period : sketch.periods) parts.push_back(sketch.rows_of(period));
  measure_periods(parts, rules, summary);
  if (!parts.empty()) forecast_rates(parts, summary.confidence, summary.decision);
}

}  // namespace

void decide_again(const ScoreSketch& sketch, const Calibration& calibration,
                  const DecisionOptions& options, Summary& summary) {
  drop_threshold_notices(summary);
  const Decision before = std::exchange(summary.decision, decision_from(options));
  Decision& decision = summary.decision;
  decision.on_held_out = before.on_held_out;
  if (before.amounts) decision.amounts = Amounts{before.amounts->total};
  if (decision.costs) {
    decision.threshold = threshold_for_probability(calibration, decision.costs->probability_cut);
  } else if (decision.rule != Rule::kThreshold) {
    set_promised_threshold(sketch, options, summary);
  }

  const ScoredRows deciding = sketch.rows_of(sketch.deciding);
  const ScoredRows scored = sketch.rows_of(sketch.scored.value_or(sketch.deciding));
  const ScoredRows amounts = sketch.rows_of(sketch.amounts.value_or(BandedRows()));
  const IntervalRules rules(summary.confidence);
  measure_errors(deciding, &amounts, rules, decision);
  if (std::ranges::count(summary.notices, "ties_at_threshold", &Notice::code) > 0) {
    for (std::optional<Estimate>* rate : {&decision.far, &decision.det})
      *rate = {(*rate)->value, 0, 1};
  }
  measure_sketched_parts(sketch, {rules, deciding.odds_shift(decision.prevalence)}, summary);
  redraw_curve(scored, summary);
  place_in_region(scored, summary);
  if (decision.prevalence != before.prevalence) {
    summary.gains = gains_of(deciding, &amounts, decision.prevalence);
    const bool in_sample = summary.reliability && summary.reliability->in_sample;
    summary.reliability =
        reliability_of(calibration, scored.sorted(), scored.prevalence(decision.prevalence));
    summary.reliability->in_sample = in_sample;
  }
  if (summary.unlabeled) correct_far(summary);
  const bool between_bands = decision.rule == Rule::kThreshold &&
                             !std::ranges::binary_search(sketch.thresholds, decision.threshold);
  if (decision.promise || between_bands) summary.notices.push_back(msg::from_sketch(between_bands));
  add_threshold_notices(summary);
}

}  // namespace rocwood
