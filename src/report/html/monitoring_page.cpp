// What a monitor found, as a page.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/account.hpp"
#include "report/figures.hpp"
#include "report/html/blocks.hpp"
#include "report/html/chart.hpp"

namespace rocwood {
namespace report::html {
namespace {

constexpr std::size_t kDriftsDrawn = 6;

Chart score_share_chart(const Monitoring& found) {
  Series now = {"These rows", "primary", {}, kLine | kDots};
  Series before = {"Training", "secondary dashed", {}, kLine | kDots};
  double least = 1;
  for (const ScoreShare& at : found.scores) {
    now.add(at.threshold, at.share);
    before.add(at.threshold, at.expected_share);
    least = std::min(least, at.expected_share);
  }
  if (found.scores.empty()) return {};
  const Axis y = log_share_axis("Rows above it", least / 2);
  const double threshold = std::max(found.threshold, 0.0);
  return {
      .title = "Scores against training",
      .x = {"Score", Unit::kNumber, 0, 1},
      .y = y,
      .series = {now, before, {"Threshold", "muted thin", {{threshold, y.from}, {threshold, 1}}}},
      .caption = "A share of 0 is drawn at the bottom edge."};
}

Chart period_alert_chart(const Monitoring& found) {
  if (found.periods.size() < 2) return {};
  Series rate = {"Flagged", "primary", {}, kLine | kDots};
  Series expected = {"In training", "secondary dashed"};
  double most = found.expected_alert_rate.value_or(0);
  double number = 0;
  for (const MonitoredPeriod& period : found.periods) {
    rate.add(++number, period.alert_rate);
    expected.add(number, found.expected_alert_rate);
    most = std::max({most, period.alert_rate.value, std::min(period.alert_rate.high, 2 * most)});
  }
  return {.title = "Alerts in each period",
          .x = {"Period, as in the table", Unit::kCount, 1, number},
          .y = covering({"Share of the rows", Unit::kPercent}, 0, most),
          .series = {rate, expected},
          .caption = fmt::format("The band is the {} interval.", given_percent(found.confidence))};
}

std::string bin_words(const FeatureDrift& drift, std::size_t index) {
  const auto text = [&](double value) {
    return drift.is_date ? time_text(std::floor(value), true) : fmt::format("{:.6g}", value);
  };
  const FeatureBin& bin = drift.bins[index];
  if (bin.level) return quote(*bin.level);
  if (bin.up_to) return "up to " + text(*bin.up_to);
  const std::optional<double> last = index > 0 ? drift.bins[index - 1].up_to : std::nullopt;
  return last ? "above " + text(*last) : "any other";
}

Markup bin_table(const FeatureDrift& drift) {
  const auto shares_of = [&](const FeatureBin& bin) {
    return std::pair(bin.expected_share * (1 - drift.expected_missing),
                     bin.share * (1 - drift.missing));
  };
  double most = std::max(drift.missing, drift.expected_missing);
  for (const FeatureBin& bin : drift.bins) {
    most = std::max({most, shares_of(bin).first, shares_of(bin).second});
  }
  std::vector<std::vector<Markup>> rows = {{"Value", "Training", "These rows"}};
  const auto add = [&](const std::string& title, std::pair<double, double> shares) {
    const auto [expected, share] = shares;
    if (expected == 0 && share == 0) return;
    rows.push_back({title, bar(percent(expected), expected / most, "secondary"),
                    bar(percent(share), share / most, "primary")});
  };
  for (std::size_t i = 0; i < drift.bins.size(); ++i) {
    add(bin_words(drift, i), shares_of(drift.bins[i]));
  }
  add("missing", {drift.expected_missing, drift.missing});
  return table(
      quote(drift.feature) + " " + change_words(drift) + (drift.period ? " in some periods." : "."),
      rows, "bars");
}

Markup changed_features(const Monitoring& found) {
  Markup tables;
  for (std::size_t i = 0; i < std::min(found.features.size(), kDriftsDrawn); ++i) {
    if (found.features[i].status != Status::kOk) tables += bin_table(found.features[i]);
  }
  return section("changes", "What changed most", tables);
}

}  // namespace
}  // namespace report::html

std::string to_html(const Monitoring& monitoring, const HtmlOptions& options) {
  using namespace report::html;
  const report::Wording wording(monitoring, options.spelling);
  const report::Account account = report::account_of(monitoring, wording, true);
  Markup tables;
  for (report::AccountTable each : account.tables) {
    // A terminal needs the names last, and a page reads better with them first.
    if (each.rows.front().back() == "feature") {
      for (report::Cells& row : each.rows) std::rotate(row.begin(), row.end() - 1, row.end());
    }
    tables += figure_table(each.caption, each.rows);
  }
  return document(
      "Monitoring report", options,
      lead(account.finding) + entries(account.entries) + warnings(wording.warnings) +
          section("scores", "Scores and alerts",
                  draw({score_share_chart(monitoring), period_alert_chart(monitoring)})) +
          section("tables", "The figures", tables) + changed_features(monitoring) +
          method_section(account.method, wording.notes));
}

}  // namespace rocwood
