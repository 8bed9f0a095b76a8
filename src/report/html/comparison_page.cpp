// A comparison as a page.
#include <fmt/format.h>

#include "base/text.hpp"
#include "report/account.hpp"
#include "report/figures.hpp"
#include "report/html/blocks.hpp"
#include "report/html/summary_charts.hpp"

namespace rocwood {
namespace report::html {
namespace {

Chart paired_roc_chart(const Comparison& comparison, std::string title, Axis far) {
  Chart chart;
  chart.title = std::move(title);
  chart.x = std::move(far);
  chart.y = share_axis(kDetTitle);
  const auto add = [&](const ContenderResult& side, std::string_view letter, const char* style) {
    Series line;
    line.name = fmt::format("{}: {}", letter, quote(side.name));
    line.style = style;
    line.points = points_of(side.roc);
    chart.series.push_back(std::move(line));
    if (!side.at_threshold) return;
    Series dot = {"", fmt::format("{} large", style), {}, kDots};
    dot.add(side.at_threshold->far, side.at_threshold->det);
    chart.series.push_back(std::move(dot));
    chart.caption = "A dot marks a threshold.";
  };
  add(comparison.a, "A", "secondary dashed");
  add(comparison.b, "B", "primary");
  return chart;
}

/// A step for each range. The first starts at 0, which a log axis draws at its left edge.
Chart lead_chart(const std::vector<StretchDifference>& ranges, std::string title, std::string rate,
                 std::string figure, double confidence) {
  Series lead = {"B - A", "primary"};
  for (const StretchDifference& range : ranges) {
    lead.add(range.from, range.area.b_minus_a);
    lead.add(range.to, range.area.b_minus_a);
  }
  Series level = {"No difference", "muted thin"};
  for (const double x : {0, 1}) level.add(x, 0.0);
  Chart chart;
  chart.title = std::move(title);
  chart.x = log_share_axis(std::move(rate), ranges.empty() ? 0.1 : ranges.front().to / 2);
  chart.y = Axis{std::move(figure), Unit::kPercent};
  chart.series = {lead, level};
  chart.caption = fmt::format("B is better above the line. The band is each step's {} interval.",
                              given_percent(confidence));
  return chart;
}

Markup comparison_charts(const Comparison& comparison) {
  const double confidence = comparison.options.confidence;
  const double least_far = 0.5 / static_cast<double>(comparison.negative.scored);
  std::vector<Chart> charts;
  charts.push_back(lead_chart(comparison.by_far, "B's lead at each false alarm rate", kFarTitle,
                              "Positives detected, B - A", confidence));
  charts.push_back(lead_chart(comparison.by_miss, "B's lead at each miss rate", "Miss rate",
                              "Negatives cleared, B - A", confidence));
  charts.push_back(paired_roc_chart(comparison, "Both ROC curves", share_axis(kFarTitle)));
  charts.push_back(paired_roc_chart(comparison, "The same at low false alarm rates",
                                    log_share_axis(kFarTitle, least_far)));
  return section("curves", "Along the ROC curve", draw(charts));
}

}  // namespace
}  // namespace report::html

std::string to_html(const Comparison& comparison, const HtmlOptions& options) {
  using namespace report::html;
  const report::Account account = report::account_of(comparison);
  Markup tables;
  Markup details;
  for (const report::AccountTable& each : account.tables) {
    (each.detail ? details : tables) += figure_table(each.caption, each.rows);
  }
  const report::Wording wording(comparison, options.spelling);
  return document("Comparison", options,
                  lead(account.finding) + entries(account.entries) + warnings(wording.warnings) +
                      section("differences", "The differences", tables) +
                      comparison_charts(comparison) + section("ranges", "Range by range", details) +
                      method_section(account.method, wording.notes));
}

}  // namespace rocwood
