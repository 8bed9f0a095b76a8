#include "report/html/summary_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace rocwood::report::html {
namespace {

/// A histogram bin with more of its class than this would flatten all others on a linear axis.
constexpr double kTallestLinearBin = 0.3;
/// With fewer rows in a class, bins are merged in pairs so that the shape shows through the noise.
constexpr std::uint64_t kRowsForFineBins = 1000;
constexpr int kChanceSteps = 60;

Axis score_axis(const Summary& summary, std::string title) {
  Axis axis = {std::move(title), Unit::kNumber, 0, 1};
  if (!summary.score_range) return axis;
  constexpr double kFarthest = 1e15;  // keeps the ticks' labels short
  return covering(axis, std::clamp(summary.score_range->low, -kFarthest, kFarthest),
                  std::clamp(summary.score_range->high, -kFarthest, kFarthest));
}

/// place(point) gives where a point of the ROC curve lies in the chart, if anywhere.
template <class Place>
Cursor cursor_along(const Summary& summary, bool upright, const Place& place) {
  Cursor cursor = {.upright = upright, .now = chosen_stop(summary)};
  for (const RocPoint& point : summary.curves.roc) cursor.stops.push_back(place(point));
  return cursor;
}

Cursor threshold_cursor(const Summary& summary) {
  return cursor_along(summary, true, [](const RocPoint& point) { return Point{point.threshold}; });
}

Series path_of(const Cursor& cursor, std::string name) {
  Series series = {std::move(name), "primary"};
  for (const std::optional<Point>& stop : cursor.stops) {
    if (stop) series.points.push_back(*stop);
  }
  return series;
}

std::vector<Zone> score_zones(const Summary& summary) {
  std::vector<Zone> zones;
  zones.reserve(summary.diagnostics.regions.size());
  for (const RegionSpan& span : summary.diagnostics.regions) {
    zones.push_back(
        {std::string(name(span.region)), span.from, span.to, span.region != Region::kII});
  }
  return zones;
}

/// The regions along the FAR axis, to the nearest point that the curve kept.
std::vector<Zone> far_zones(const Summary& summary) {
  const auto far_at = [&](double threshold) {
    double far = 1;
    for (const RocPoint& point : summary.curves.roc) {
      if (threshold > 0 && point.threshold <= threshold) far = point.far;
    }
    return far;
  };
  std::vector<Zone> zones = score_zones(summary);
  for (Zone& zone : zones) zone = {zone.name, far_at(zone.to), far_at(zone.from), zone.shaded};
  return zones;
}

/// One class is filled and the other outlined, which tells them apart in grey too.
Series score_series(const Summary& summary, bool positives) {
  const std::vector<std::uint64_t>& histogram =
      positives ? summary.curves.positive_histogram : summary.curves.negative_histogram;
  const double rows = std::accumulate(histogram.begin(), histogram.end(), 0.0);
  if (rows == 0) return {};
  const bool few = std::min(summary.positive.scored, summary.negative.scored) < kRowsForFineBins;
  const std::size_t merged = few && histogram.size() % 2 == 0 ? 2 : 1;
  std::vector<double> shares(histogram.size() / merged);
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    shares[bin / merged] += static_cast<double>(histogram[bin]) / rows;
  }
  const auto [low, high] = summary.score_range.value_or(ScoreRange());
  std::vector<Point> outline = histogram_outline(shares, low, high);
  if (positives)
    return {"Positive: " + quote(summary.positive.label), "positive", std::move(outline)};
  return {(summary.unlabeled ? "Unlabeled: " : "Negative: ") + quote(summary.negative.label),
          "negative thin", std::move(outline), kLine | kArea};
}

}  // namespace

std::vector<Point> points_of(const std::vector<CurvePoint>& curve) {
  std::vector<Point> points;
  points.reserve(curve.size());
  for (const CurvePoint& point : curve) points.push_back({point.far, point.det});
  return points;
}

Chart score_chart(const Summary& summary) {
  const Curves& curves = summary.curves;
  Chart chart = {.title = "Scores of each class",
                 .x = score_axis(summary, "Score"),
                 .y = Axis{"Share of the class", Unit::kPercent},
                 .series = {score_series(summary, false), score_series(summary, true)},
                 .zones = score_zones(summary),
                 .cursor = threshold_cursor(summary)};
  if (!curves.roc.empty()) chart.caption = "Rows to the right of the black line are flagged.";
  if (!chart.zones.empty()) chart.caption += " The classes' mean scores divide the three regions.";
  double least = 1;
  double most = 0;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      if (point.y > 0) least = std::min(least, point.y);
      most = std::max(most, point.y);
    }
  }
  chart.y = most > kTallestLinearBin ? log_share_axis(chart.y.title, least / 2)
                                     : covering(chart.y, 0, most);
  if (const auto& review = summary.decision.review;
      review && review->threshold < summary.decision.threshold) {
    chart.zones = {
        {"Review", std::max(review->threshold, chart.x.from), summary.decision.threshold, true}};
    chart.caption =
        "Rows to the right of the black line are flagged, and those in the shade need review.";
  }
  return chart;
}

Chart roc_chart(const Summary& summary) {
  const Curves& curves = summary.curves;
  if (curves.roc.empty()) return {};
  const Cursor cursor = cursor_along(summary, false, [](const RocPoint& point) {
    return Point{point.far, point.det};
  });
  const auto trend = [](const char* name, const std::vector<CurvePoint>& curve) -> Series {
    return {
        .name = name, .style = "tertiary dotted", .points = points_of(curve), .on_request = true};
  };
  return {.title = summary.score_range ? "ROC curve" : "ROC curve and its bounds",
          .x = share_axis(kFarTitle),
          .y = share_axis(kDetTitle),
          .series = {path_of(cursor, "Observed"),
                     {"Lower bound", "secondary dashed", points_of(curves.roc_lower_bound)},
                     diagonal("Chance"),
                     trend("Curves of regions I and III", curves.region_i),
                     trend("", curves.region_iii)},
          .caption = curves.roc_lower_bound.empty()
                         ? "The ring is the threshold."
                         : "The ring is the threshold. The regions' curves show a trend, "
                           "and bound nothing.",
          .zones = far_zones(summary),
          .cursor = cursor};
}

Chart log_roc_chart(const Summary& summary) {
  Chart chart = roc_chart(summary);
  if (chart.series.empty()) return chart;
  chart.title = "The same at low false alarm rates";
  chart.x = log_share_axis(kFarTitle, 0.5 / static_cast<double>(summary.negative.scored));
  chart.caption = "A FAR of 0 is drawn at the left edge.";
  std::erase_if(chart.series, [](const Series& series) { return series.on_request; });
  Series& chance = chart.series.back();
  chance.points.clear();
  for (int step = 0; step <= kChanceSteps; ++step) {
    const double far = std::pow(chart.x.from, static_cast<double>(step) / kChanceSteps);
    chance.add(far, far);
  }
  return chart;
}

Chart precision_chart(const Summary& summary) {
  if (summary.curves.roc.empty()) return {};
  const Cursor cursor = cursor_along(summary, false, [](const RocPoint& point) {
    return point.precision ? std::optional(Point{point.det, *point.precision}) : std::nullopt;
  });
  // With every row flagged, the precision is the share of positives.
  const double prevalence = summary.curves.roc.front().precision.value_or(0);
  return {.title = "Precision against recall",
          .x = share_axis("Recall (DET)"),
          .y = share_axis("Precision"),
          .series = {path_of(cursor, "Observed"),
                     {"Chance", "muted dotted", {{0, prevalence}, {1, prevalence}}}},
          .caption = fmt::format("Precision is the share of flagged rows that are {}, when {} of "
                                 "all rows are.",
                                 summary.unlabeled ? "labelled positive" : "positive",
                                 percent(prevalence)),
          .cursor = cursor};
}

Chart gains_chart(const Summary& summary) {
  if (summary.gains.empty()) return {};
  Series rows = {"Positives", "primary", {{0, 0}}, kLine | kDots};
  Series money = {"Their money", "secondary dashed", {}, kLine | kDots};
  if (summary.gains[0].amount) money.add(0, 0.0);
  for (const Gain& gain : summary.gains) {
    rows.add(gain.share, gain.det);
    money.add(gain.share, gain.amount);
  }
  return {.title = "Cumulative gains",
          .x = share_axis("Rows flagged, from the highest score"),
          .y = share_axis("Share caught"),
          .series = {rows, money, diagonal("Chance")}};
}

Chart lift_chart(const Summary& summary) {
  if (summary.gains.empty()) return {};
  Series lift = {"Observed", "primary", {}, kLine | kDots};
  double most = 1;
  for (const Gain& gain : summary.gains) {
    lift.add(gain.share, gain.lift);
    most = std::max(most, gain.lift);
  }
  const Axis x = log_share_axis("Rows flagged", summary.gains[0].share);
  return {.title = "Lift",
          .x = x,
          .y = covering({"Times what chance catches"}, 0, most),
          .series = {lift, {"Chance", "muted dotted", {{x.from, 1}, {1, 1}}}}};
}

Chart cost_chart(const Summary& summary) {
  const std::optional<Costs>& costs = summary.decision.costs;
  if (!costs || !costs->expected_without_model || summary.curves.roc.empty()) return {};
  const double without = *costs->expected_without_model;
  // Far above the cost of doing without the model, a threshold is of no interest.
  const Axis y = covering({"Expected cost per row"}, 0, 1.5 * without);
  const Cursor cursor = cursor_along(summary, false, [&](const RocPoint& point) {
    const bool shown = point.cost && *point.cost <= y.to;
    return shown ? std::optional(Point{point.threshold, *point.cost}) : std::nullopt;
  });
  const Axis x = score_axis(summary, "Threshold");
  return {.title = "Expected cost",
          .x = x,
          .y = y,
          .series = {path_of(cursor, "With the model"),
                     {"With no model", "muted dotted", {{x.from, without}, {x.to, without}}}},
          .caption = "With no model, all rows or none are flagged, whichever costs less.",
          .cursor = cursor};
}

Chart bound_chart(const Summary& summary, bool positives) {
  const std::string colour = positives ? "positive" : "negative";
  Series observed = {"Observed", colour};
  Series at_least = {"At least", colour + " dashed"};
  Series at_most = {"At most", colour + " dotted"};
  for (const BoundPoint& point : summary.curves.bounds) {
    const RateBound& bound = positives ? point.det_bound : point.far_bound;
    observed.add(point.threshold, positives ? point.det : point.far);
    (bound.upper ? at_most : at_least).add(point.threshold, bound.value);
  }
  return {.title = positives ? "Detections and their bounds" : "False alarms and their bounds",
          .x = score_axis(summary, "Threshold"),
          .y = share_axis(positives ? kDetTitle : kFarTitle),
          .series = {observed, at_least, at_most},
          .caption = fmt::format("The bounds follow from the strength and correlation on {} alone.",
                                 positives ? "positives" : "negatives"),
          .zones = score_zones(summary),
          .cursor = threshold_cursor(summary)};
}

Chart backtest_chart(const Summary& summary, bool positives) {
  if (!summary.backtest) return {};
  const std::vector<Period>& periods = summary.backtest->periods;
  const auto count = static_cast<double>(periods.size());
  Series rates = {
      positives ? "DET" : "FAR", positives ? "positive" : "negative", {}, kLine | kDots};
  for (std::size_t i = 0; i < periods.size(); ++i) {
    const std::optional<Estimate>& rate = positives ? periods[i].det : periods[i].far;
    if (rate) rates.add(static_cast<double>(i + 1), *rate);
  }
  Chart chart = {.title = positives ? "Detections in each period" : "False alarms in each period",
                 .x = {"Period", Unit::kCount, 1, std::max(count, 2.0)},
                 .y = {positives ? kDetTitle : kFarTitle, Unit::kPercent},
                 .series = {rates},
                 .caption = fmt::format("The band is each period's {} interval.",
                                        given_percent(summary.confidence))};
  const Decision& decision = summary.decision;
  if (decision.promise && decision.rule == (positives ? Rule::kMaxMiss : Rule::kMaxFar)) {
    const double limit = positives ? 1 - decision.promise->limit : decision.promise->limit;
    chart.series.push_back({"Limit", "muted dashed", {{1, limit}, {count, limit}}});
  }
  return chart;
}

Chart calibration_chart(const Summary& summary) {
  if (!summary.reliability) return {};
  Series raw = {"Raw score", "secondary dashed", {}, kLine | kDots};
  Series calibrated = {"Probability", "primary", {}, kLine | kDots};
  for (const ReliabilityBin& bin : summary.reliability->bins) {
    raw.add(bin.mean_score, bin.positive_share);
    calibrated.add(bin.mean_probability, bin.positive_share);
  }
  return {.title = "Calibration",
          .x = share_axis("Predicted"),
          .y = share_axis("Share that is positive"),
          .series = {raw, calibrated, diagonal("Perfect")},
          .caption = "Each dot is the rows in one range of scores."};
}

Chart probability_chart(const Summary& summary) {
  if (!summary.reliability) return {};
  Series mapping = {"Probability", "primary", {}, kLine | kDots};
  for (const ReliabilityBin& bin : summary.reliability->bins) {
    mapping.add(bin.mean_score, bin.mean_probability);
  }
  return {.title = "From score to probability",
          .x = score_axis(summary, "Score"),
          .y = share_axis("Probability of being positive"),
          .series = {mapping, diagonal("The score itself")},
          .caption = "A score ranks the rows. Read the probability as a chance."};
}

}  // namespace rocwood::report::html
