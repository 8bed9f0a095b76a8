#include "rocwood/compare.hpp"

#include <algorithm>
#include <cmath>

#include "base/catalogue/comparing.hpp"
#include "base/notices.hpp"
#include "compare/contender.hpp"
#include "model/labelled_rows.hpp"
#include "stats/paired.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {
namespace comparing {
namespace {

/// With fewer units in a class, the bootstrap has too little to draw from.
constexpr std::uint64_t kFewUnitsToResample = 20;

using ScoredPair = std::array<ScoredContender, 2>;

/// The corners of the curve, without those that a chart on a log axis could not tell apart.
std::vector<CurvePoint> thinned_roc(const ScoredRows& rows) {
  const auto is_near = [](double kept, double share) {
    return share - kept <= std::min(std::min(kept, 1 - share) / 8, 1.0 / 128);
  };
  std::vector<CurvePoint> points = {CurvePoint{}};
  std::array<double, 2> flagged = {};
  for (const RocStep& step : rows.steps()) {
    flagged = {flagged[0] + step[0], flagged[1] + step[1]};
    const CurvePoint corner = {std::min(flagged[0] / rows.sorted()[0].weight(), 1.0),
                               std::min(flagged[1] / rows.sorted()[1].weight(), 1.0)};
    if (points.size() > 1) {
      const CurvePoint& kept = points[points.size() - 2];
      if (is_near(kept.far, corner.far) && is_near(kept.det, corner.det)) points.pop_back();
    }
    points.push_back(corner);
  }
  return points;
}

ContenderResult finished_result(ContenderResult result, const ScoredRows& rows) {
  result.roc = thinned_roc(rows);
  if (result.threshold) {
    result.at_threshold = {share_flagged(rows.sorted()[0], *result.threshold),
                           share_flagged(rows.sorted()[1], *result.threshold)};
  }
  return result;
}

/// Areas over different ranges do not compare, so each region ends at the mean of A's and B's
/// error rates at its border. A column's mean scores depend on its scale, so it has a say only
/// when there is no model.
std::vector<RegionDifference> shared_regions(const ScoredPair& pair,
                                             const std::array<ScoredRows, 2>& rows) {
  const bool has_model = pair[0].result.is_model || pair[1].result.is_model;
  double first_far = 0;
  double last_far = 0;
  double last_miss = 0;
  int count = 0;
  for (const int i : {0, 1}) {
    const RankedClass negatives = rows[i].sorted()[0];
    const RankedClass positives = rows[i].sorted()[1];
    const double low = negatives.mean();
    const double high = positives.mean();
    if (pair[i].result.is_model != has_model || !(low < high) || std::isinf(high - low)) continue;
    first_far += share_flagged(negatives, high);
    last_far += share_flagged(negatives, low);
    last_miss += 1 - share_flagged(positives, low);
    ++count;
  }
  if (count == 0) return {};
  std::vector<RegionDifference> regions = {{Region::kI, {0, first_far / count}},
                                           {Region::kII, {first_far / count, last_far / count}},
                                           {Region::kIII, {0, last_miss / count}}};
  std::erase_if(regions, [](const auto& each) { return each.stretch.to <= each.stretch.from; });
  return regions;
}

/// Adjoining ranges that end at round rates, and hold a few of the class's rows each.
std::vector<StretchDifference> round_ranges(std::uint64_t rows) {
  constexpr double kFewestRows = 3;
  std::vector<StretchDifference> ranges;
  for (const double to : {1e-4, 2e-4, 5e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}) {
    if (to * static_cast<double>(rows) < kFewestRows) continue;
    ranges.push_back({ranges.empty() ? 0 : ranges.back().to, to});
  }
  ranges.push_back({ranges.empty() ? 0 : ranges.back().to, 1});
  return ranges;
}

/// Fills in the differences of the ranges that `result` has, and the others.
void measure_differences(const ScoredPair& pair, const RowFacts& rows, Comparison& result,
                         Job& job) {
  PairedOptions options = {.ranges = {RocRange{}},
                           .confidence = result.options.confidence,
                           .resamples = static_cast<std::size_t>(result.options.resamples),
                           .seed = result.options.seed};
  std::vector<Difference*> targets = {&result.auc};
  const auto add = [&](StretchDifference& range, bool of_misses) {
    options.ranges.push_back(
        {of_misses ? RocEnd::kLowMiss : RocEnd::kLowFar, range.from, range.to});
    targets.push_back(&range.area);
  };
  add(result.low_far, false);
  add(result.low_miss, true);
  for (RegionDifference& each : result.regions) add(each.stretch, each.region == Region::kIII);
  for (StretchDifference& range : result.by_far) add(range, false);
  for (StretchDifference& range : result.by_miss) add(range, true);
  if (result.a.threshold && result.b.threshold) {
    options.thresholds = {*result.a.threshold, *result.b.threshold};
  }

  const PairedResult paired = paired_bootstrap(pair[0].scores, pair[1].scores, rows, options, job);
  const auto plain = [](const PairedEstimate& e) { return Difference{e.a, e.b, e.difference}; };
  for (std::size_t i = 0; i < targets.size(); ++i) *targets[i] = plain(paired.areas[i]);
  if (!options.thresholds) return;
  result.far = plain(paired.flagged[0]);
  result.det = plain(paired.flagged[1]);
}

void notice_contender(const ContenderResult& side, const char* letter, const char* option,
                      double auc, Comparison& result) {
  std::vector<Notice>& notices = result.notices;
  if (!side.is_model) notices.push_back(msg::contender_without_votes(letter));
  if (!side.threshold)
    notices.push_back(msg::contender_without_threshold(letter, OptionName{option}));
  if (auc < 0.5) notices.push_back(msg::worse_than_chance(letter, result.positive.label));
}

void notice_comparison(const RowCounts& counts, Comparison& result) {
  notice_contender(result.a, "A", "threshold-a", result.auc.a, result);
  notice_contender(result.b, "B", "threshold-b", result.auc.b, result);
  if (result.regions.empty()) result.notices.push_back(msg::no_shared_regions());
  const int fewer = counts.units[1] < counts.units[0] ? 1 : 0;
  if (counts.units[fewer] < kFewUnitsToResample) {
    result.notices.push_back(
        msg::few_to_resample(class_name(fewer), counts.units[fewer], result.groups.has_value()));
  }
  if (result.auc.b_minus_a.low == result.auc.b_minus_a.high) {
    result.notices.push_back(msg::interval_without_width());
  }
}

}  // namespace
}  // namespace comparing

Comparison compare(const Contender& a, const Contender& b, const Dataset& data,
                   const CompareOptions& options, const Control& control) {
  using namespace comparing;
  validate(options);
  LabelledRows labelled(data);
  const RowFacts rows = labelled.view();
  Comparison result;
  result.rows = labelled.labels.size();
  result.options = options;
  result.notices = notices_of(data);
  const RowCounts all = count_rows(rows);
  result.negative = {data.classes.negative, all.rows[0]};
  result.positive = {data.classes.positive, all.rows[1]};
  if (!data.weights.empty()) result.notices.push_back(msg::weights_in_comparison());
  if (!data.sampling_weights.empty()) result.notices.push_back(msg::compared_on_population());

  Job job(control);
  const ScoredPair pair = score_contenders(a, b, data, labelled, result, job);
  const RowCounts scored = count_rows(rows);
  result.negative.scored = scored.rows[0];
  result.positive.scored = scored.rows[1];
  if (!rows.groups.empty()) {
    result.groups = scored.all_units;
    result.negative.groups = scored.units[0];
    result.positive.groups = scored.units[1];
  }

  const std::array sorted = {ScoredRows(pair[0].scores, rows), ScoredRows(pair[1].scores, rows)};
  result.a = finished_result(pair[0].result, sorted[0]);
  result.b = finished_result(pair[1].result, sorted[1]);
  result.low_far.to = result.low_miss.to = PartialAuc().width;
  result.regions = shared_regions(pair, sorted);
  result.by_far = round_ranges(scored.rows[0]);
  result.by_miss = round_ranges(scored.rows[1]);
  measure_differences(pair, rows, result, job);
  notice_comparison(scored, result);
  publish(result);
  return result;
}

}  // namespace rocwood
