#include "report/html/study_page.hpp"

#include <fmt/format.h>

namespace rocwood::report::html {

std::string study_document(std::string_view kind, const HtmlOptions& options,
                           const Account& account, const StudyFacts& facts, const Markup& figures) {
  const Wording wording(facts, options.spelling);
  Markup tables;
  for (const AccountTable& each : account.tables) tables += figure_table(each.caption, each.rows);
  return document(kind, options,
                  lead(account.finding) + entries(account.entries) + warnings(wording.warnings) +
                      figures + section("tables", "The figures", tables) +
                      method_section(account.method, wording.notes));
}

std::string region_title(Region region) {
  return fmt::format("Region {}: {}", name(region), region_meaning(region));
}

Axis merit_axis(Region region) {
  return {region == Region::kIII ? "Mean share of negatives cleared" : "Mean detection rate",
          Unit::kPercent};
}

Chart agreement_chart(const RegionFinding& finding, const std::vector<NamedResult>& settings) {
  const Region region = finding.region;
  const auto add_dot = [&](Series& series, const NamedResult& setting) {
    const RegionMerit& merit = setting.result->merits.at(static_cast<std::size_t>(region));
    if (merit.by_bound) series.add(*merit.by_bound, merit.in_fact);
  };
  const auto favourite = [&](std::string_view how, std::string style,
                             std::optional<std::uint64_t> best) {
    Series series = {{}, std::move(style), {}, kDots};
    if (!best) return series;
    series.name = fmt::format("Best {}: {}", how, settings.at(*best).name);
    add_dot(series, settings.at(*best));
    return series;
  };
  Series all = {"", "muted", {}, kDots};
  for (const NamedResult& setting : settings) add_dot(all, setting);
  return {
      .title = region_title(region),
      .x = Axis{region == Region::kII  ? "Area under the ROC lower bound"
                : region == Region::kI ? "E_MISS / E_FAR"
                                       : "E_FAR / E_MISS"},
      .y = merit_axis(region),
      .series = {all, favourite("by the bound", "secondary dashed large", finding.best_by_bound),
                 favourite("in fact", "primary", finding.best_in_fact)},
      .caption = fmt::format("At {}. Dots that rise to the right bear the bound out.",
                             range_words(finding))};
}

}  // namespace rocwood::report::html
