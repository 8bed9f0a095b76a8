// The split-dimension study as a page, after figures 4 to 7 of Prenger et al. (2010).
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/html/study_page.hpp"
#include "report/html/summary_charts.hpp"

namespace rocwood {
namespace report::html {
namespace {

constexpr std::size_t kSimilarityBins = 50;

/// The part of the mean ROC curve whose thresholds lie in the span, out to its very ends.
std::vector<Point> roc_within(const std::vector<MeanRocPoint>& roc, const RegionSpan& span) {
  const double from = span.region == Region::kIII ? kFlagAll : span.from;
  std::vector<Point> points;
  for (std::size_t i = 1; i < roc.size(); ++i) {
    const MeanRocPoint& low = roc[i - 1];
    const MeanRocPoint& high = roc[i];
    if (high.threshold < from || low.threshold > span.to) continue;
    for (const double end : {std::max(low.threshold, from), std::min(high.threshold, span.to)}) {
      const double along = (end - low.threshold) / (high.threshold - low.threshold);
      if (along == 0 && !points.empty()) continue;
      points.push_back({std::lerp(low.far, high.far, along), std::lerp(low.det, high.det, along)});
    }
  }
  return points;
}

std::vector<Point> bound_within(const SettingResult& result, Region region) {
  if (region == Region::kI) return points_of(result.region_i);
  if (region == Region::kIII) return points_of(result.region_iii);
  std::vector<Point> points = points_of(result.roc_lower_bound);
  std::erase_if(points, [](const Point& point) { return point.x == 0 && point.y == 0; });
  return points;
}

/// The ROC curves in one region, and beside them their bounds.
std::vector<Chart> region_charts(const SplitDimensionStudy& study, Region region) {
  const auto chart_of = [&](std::string_view what) {
    return Chart{.title = fmt::format("Region {}: {}", name(region), what),
                 .x = Axis{kFarTitle, Unit::kPercent},
                 .y = Axis{kDetTitle, Unit::kPercent}};
  };
  Chart curves = chart_of("ROC curves");
  Chart bounds = chart_of(region == Region::kII ? "lower bounds" : "curves of the bounds");
  const std::vector<std::size_t> shown = spaced_indexes(study.dimensions.size());
  const auto place = static_cast<std::size_t>(region);
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const auto& [dimension, result] = study.dimensions[shown[i]];
    if (result.diagnostics.regions.empty()) continue;
    const std::string label = fmt::format("m = {}", dimension);
    const std::string style = shade(i, shown.size());
    curves.series.push_back(
        {label, style, roc_within(result.roc, result.diagnostics.regions[place])});
    bounds.series.push_back({label, style, bound_within(result, region)});
  }
  return {curves, bounds};
}

Markup curves_section(const SplitDimensionStudy& study) {
  Markup body;
  for (const RegionFinding& finding : study.regions) {
    body += finding.to > finding.from
                ? draw(region_charts(study, finding.region))
                : paragraph(fmt::format("The typical ROC curve does not visit region {}.",
                                        name(finding.region)));
  }
  return section(
      "curves", "ROC curves and their bounds, region by region",
      paragraph("Where the bounds are a guide, the split dimensions (m) come in the same "
                "order in both charts of a region. Curves are means over the trials, and "
                "each chart has its own scale.") +
          body);
}

template <class Figure>
Series over_dimensions(const SplitDimensionStudy& study, std::string name, std::string style,
                       const Figure& figure) {
  Series series = {std::move(name), std::move(style), {}, kLine | kDots};
  for (const DimensionResult& dimension : study.dimensions) {
    series.add(static_cast<double>(dimension.max_features), figure(dimension.result.diagnostics));
  }
  return series;
}

Markup dimensions_section(const SplitDimensionStudy& study) {
  const Axis x = {"Split dimension (m)", Unit::kCount};
  const auto by_class = [&](std::optional<double> Margins::*figure) {
    return std::vector{over_dimensions(study, "Positives", "positive",
                                       [&](const Diagnostics& of) { return of.positive.*figure; }),
                       over_dimensions(study, "Negatives", "negative dashed",
                                       [&](const Diagnostics& of) { return of.negative.*figure; })};
  };
  const auto whole = [&](std::string name, std::string style,
                         std::optional<double> Diagnostics::*figure) {
    return over_dimensions(study, std::move(name), std::move(style),
                           [&](const Diagnostics& of) { return of.*figure; });
  };
  return section(
      "dimensions", "What the split dimension changes",
      draw({{"Strength", x, Axis{"Strength"}, by_class(&Margins::strength),
             "How right the trees are, from -1 to 1."},
            {"Correlation", x, Axis{"Correlation"}, by_class(&Margins::correlation),
             "How alike their votes are, from 0 to 1."},
            {"E_FAR and E_MISS",
             x,
             Axis{"Term of the ROC lower bound"},
             {whole("E_MISS", "positive", &Diagnostics::e_miss),
              whole("E_FAR", "negative dashed", &Diagnostics::e_far)},
             "Lower is better: E_FAR near region I, and E_MISS near region III."},
            {"Their ratios",
             x,
             Axis{"Ratio"},
             {whole("E_MISS / E_FAR", "positive", &Diagnostics::e_miss_over_e_far),
              whole("E_FAR / E_MISS", "negative dashed", &Diagnostics::e_far_over_e_miss)},
             "A lower E_FAR / E_MISS suits region I, and a lower E_MISS / E_FAR region III."}}));
}

Chart similarity_chart(const Similarity& similarity) {
  if (!similarity.median) return {};
  std::vector<double> counts(kSimilarityBins);
  for (const std::optional<double>& trial : similarity.trials) {
    if (!trial) continue;
    const auto bin = static_cast<std::size_t>(std::max(*trial + 1, 0.0) / 2 * kSimilarityBins);
    counts[std::min(bin, kSimilarityBins - 1)] += 1;
  }
  return {.title = "Similarity in each trial",
          .x = Axis{"Similarity", Unit::kNumber, -1, 1},
          .y = Axis{"Trials", Unit::kCount},
          .series = {{"", "primary", histogram_outline(counts, -1, 1), kLine | kArea}},
          .caption =
              "The correlation, across dimensions, of each error rate with its bound, "
              "averaged over all thresholds."};
}

Markup dimension_agreement_section(const SplitDimensionStudy& study) {
  std::vector<NamedResult> settings;
  settings.reserve(study.dimensions.size());
  for (const DimensionResult& dimension : study.dimensions) {
    settings.push_back({fmt::format("m = {}", dimension.max_features), &dimension.result});
  }
  std::vector<Chart> charts = {similarity_chart(study.similarity)};
  for (const RegionFinding& finding : study.regions) {
    charts.push_back(agreement_chart(finding, settings));
  }
  return section("agreement", "By the bound, and in fact", draw(charts));
}

}  // namespace
}  // namespace report::html

std::string to_html(const SplitDimensionStudy& study, const HtmlOptions& options) {
  using namespace report::html;
  return study_document(
      "Study of the split dimension", options, report::account_of(study), study.facts,
      curves_section(study) + dimensions_section(study) + dimension_agreement_section(study));
}

}  // namespace rocwood
