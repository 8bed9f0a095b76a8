// The class-sampling study as a page.
#include <fmt/format.h>

#include "base/text.hpp"
#include "report/html/study_page.hpp"

namespace rocwood {
namespace report::html {
namespace {

/// figure(result) against the positives per tree, with a line for each number of negatives.
template <class Figure>
Chart grid_chart(const ClassSamplingStudy& study, std::string title, Axis y, const Figure& figure) {
  std::vector<std::uint64_t> negatives;
  for (const SamplingCell& cell : study.cells) {
    if (cell.sample_positives != study.cells.front().sample_positives) break;
    negatives.push_back(cell.sample_negatives);
  }
  Chart chart = {std::move(title), Axis{"Positives per tree", Unit::kCount}, std::move(y)};
  const std::vector<std::size_t> shown = spaced_indexes(negatives.size());
  for (std::size_t i = 0; i < shown.size(); ++i) {
    Series line = {
        counted(negatives[shown[i]], "negative"), shade(i, shown.size()), {}, kLine | kDots};
    for (const SamplingCell& cell : study.cells) {
      if (cell.sample_negatives != negatives[shown[i]]) continue;
      line.add(static_cast<double>(cell.sample_positives), figure(cell.result));
    }
    chart.series.push_back(std::move(line));
  }
  return chart;
}

Markup sampled_votes_section(const ClassSamplingStudy& study) {
  std::vector<Chart> charts;
  for (const auto figure : {&Margins::strength, &Margins::correlation_debiased}) {
    const bool strength = figure == &Margins::strength;
    for (const auto rows : {&Diagnostics::positive, &Diagnostics::negative}) {
      charts.push_back(grid_chart(
          study,
          fmt::format("{} on {}", strength ? "Strength" : "Correlation",
                      rows == &Diagnostics::positive ? "positives" : "negatives"),
          {strength ? "Strength" : "Correlation, debiased"},
          [&](const SettingResult& result) { return result.diagnostics.*rows.*figure; }));
    }
    share_range({&charts[charts.size() - 2], &charts.back()}, &Chart::y);
  }
  return section("votes", "How the sample sizes move the votes", draw(charts));
}

Markup sampled_regions_section(const ClassSamplingStudy& study) {
  std::vector<NamedResult> settings;
  settings.reserve(study.cells.size());
  for (const SamplingCell& cell : study.cells) {
    settings.push_back(
        {with_commas(cell.sample_positives) + " + " + with_commas(cell.sample_negatives),
         &cell.result});
  }
  std::vector<Chart> charts;
  for (const RegionFinding& finding : study.regions) {
    const Region region = finding.region;
    charts.push_back(grid_chart(study, region_title(region), merit_axis(region),
                                [&](const SettingResult& result) {
                                  return result.merits.at(static_cast<std::size_t>(region)).in_fact;
                                }));
    charts.back().caption = fmt::format("At {}. Higher is better.", range_words(finding));
    charts.push_back(agreement_chart(finding, settings));
    charts.back().title = "The same against the bound";
    charts.back().caption =
        "Dots that rise to the right bear the bound out. Sizes are positives + negatives.";
  }
  return section("regions", "What happens in each region", draw(charts));
}

}  // namespace
}  // namespace report::html

std::string to_html(const ClassSamplingStudy& study, const HtmlOptions& options) {
  using namespace report::html;
  return study_document("Study of class sampling", options, report::account_of(study), study.facts,
                        sampled_votes_section(study) + sampled_regions_section(study));
}

}  // namespace rocwood
