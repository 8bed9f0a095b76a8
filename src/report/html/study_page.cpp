#include "report/html/study_page.hpp"

#include <fmt/core.h>

#include "report/figures.hpp"

namespace rocwood::report::html {

std::string study_document(std::string_view kind, const HtmlOptions& options,
                           const StudyAccount& account, const StudyFacts& facts,
                           const Markup& figures) {
  Markup tables;
  for (const StudyTable& each : account.tables) tables += figure_table(each.caption, each.rows);
  return document(kind, options,
                  lead(account.finding) + remarks(account.remarks) + warnings(facts.warnings) +
                      figures + section("tables", "The figures", tables) +
                      method_section(account.method, facts.notes));
}

std::string region_title(Region region) {
  return fmt::format("Region {}: {}", name(region), region_meaning(region));
}

Axis merit_axis(Region region) {
  return {region == Region::kIII ? "Mean share of negatives cleared" : "Mean detection rate",
          Unit::kPercent};
}

Chart agreement_chart(const RegionFinding& finding, const std::vector<NamedResult>& settings) {
  Series dots = {"", "primary", {}, kDots};
  Series best = {"Best in fact", "secondary dashed", {}, kDots};
  for (std::size_t i = 0; i < settings.size(); ++i) {
    const RegionMerit& merit =
        settings[i].result->merits.at(static_cast<std::size_t>(finding.region));
    if (!merit.by_bound || !merit.in_fact) continue;
    const bool named = i == finding.best_in_fact || i == finding.best_by_bound;
    (i == finding.best_in_fact ? best : dots)
        .points.push_back({*merit.by_bound, *merit.in_fact, named ? settings[i].name : ""});
  }
  const Region region = finding.region;
  return {.title = region_title(region),
          .x = Axis{region == Region::kII  ? "Area under the ROC lower bound"
                    : region == Region::kI ? "E_MISS / E_FAR"
                                           : "E_FAR / E_MISS"},
          .y = merit_axis(region),
          .series = {dots, best},
          .caption = fmt::format("At {}. The bound favours the dot furthest right.",
                                 stretch_words(finding))};
}

}  // namespace rocwood::report::html
