#include "report/account.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace rocwood::report {
namespace {

/// A figure with its name in a table and in a sentence.
struct ComparedFigure {
  std::string title;
  std::string place;
  Difference difference;
};

std::string_view rate_name(Region region) { return region == Region::kIII ? "miss rate" : "FAR"; }

std::vector<ComparedFigure> compared_areas(const Comparison& comparison) {
  const std::string width = given_percent(comparison.low_far.to);
  std::vector<ComparedFigure> areas;
  areas.push_back({"AUC", "in AUC", comparison.auc});
  areas.push_back({"FAR up to " + width, "at a FAR up to " + width, comparison.low_far.area});
  areas.push_back(
      {"Misses up to " + width, "at a miss rate up to " + width, comparison.low_miss.area});
  for (const RegionDifference& each : comparison.regions) {
    areas.push_back({fmt::format("Region {}", name(each.region)),
                     fmt::format("in region {}", name(each.region)), each.stretch.area});
  }
  return areas;
}

/// "A" or "B" if the interval shows that its figure is the higher, and else nothing.
std::string clearly_higher(const Difference& difference) {
  if (difference.b_minus_a.low > 0) return "B";
  return difference.b_minus_a.high < 0 ? "A" : "";
}

std::string joined_with_and(const std::vector<std::string>& items) {
  std::string words;
  for (std::size_t i = 0; i < items.size(); ++i) {
    words += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + items[i];
  }
  return words;
}

std::string comparison_finding(const Comparison& comparison) {
  const std::vector<ComparedFigure> areas = compared_areas(comparison);
  std::string words;
  std::size_t clear = 0;
  for (const std::string_view letter : {"B", "A"}) {
    std::vector<std::string> places;
    for (const ComparedFigure& area : areas) {
      if (clearly_higher(area.difference) == letter) places.push_back(area.place);
    }
    if (places.empty()) continue;
    words += fmt::format("{} is better {}. ", letter, joined_with_and(places));
    clear += places.size();
  }
  if (clear == 0) {
    return "These rows show no clear difference between A and B in AUC, at either end of the ROC "
           "curve or in any region.";
  }
  if (clear < areas.size())
    return words + "The other areas differ by no more than chance explains.";
  words.pop_back();
  return words;
}

std::string contender_words(const ContenderResult& side) {
  const std::string what = side.is_model ? "The model " : "The scores ";
  if (!side.threshold) return what + quote(side.name) + ".";
  return fmt::format("{}{}. Above a threshold of {:.6g} it detects {} at a FAR of {}.", what,
                     quote(side.name), *side.threshold, percent(side.at_threshold->det),
                     percent(side.at_threshold->far));
}

std::string shared_region_words(const Comparison& comparison) {
  std::string words;
  for (const auto& [region, range] : comparison.regions) {
    words += fmt::format("{} is a {} of {} to {}. ", name(region), rate_name(region),
                         percent(range.from), percent(range.to));
  }
  if (!words.empty() && comparison.regions.size() < 3) {
    words += "A region that is not listed covers none of the curve. ";
  }
  if (!words.empty()) words.pop_back();
  return words;
}

/// The paper's table 2, read backwards.
std::string correlation_change_words(const Comparison& comparison) {
  const auto change = [&](Margins ContenderResult::*rows) {
    const std::optional<double> a = (comparison.a.*rows).correlation_debiased;
    const std::optional<double> b = (comparison.b.*rows).correlation_debiased;
    return a && b ? *b - *a : 0;
  };
  const double positive = change(&ContenderResult::positive);
  const double negative = change(&ContenderResult::negative);
  if (positive == 0 || negative == 0) return {};
  if (comparison.a.boosted != comparison.b.boosted) {
    return fmt::format(
        "Only {} has boosters or additive members. Their votes are sums, so their correlation does "
        "not compare with a single tree's.",
        comparison.a.boosted ? "A" : "B");
  }
  const bool alike = (positive > 0) == (negative > 0);
  const Region region = alike ? Region::kII : positive > 0 ? Region::kI : Region::kIII;
  return fmt::format(
      "B's votes are {} correlated than A's on positives, and {} on negatives. At equal strength "
      "that would favour {} in region {} ({}).",
      positive > 0 ? "more" : "less", negative > 0 ? "more" : "less",
      alike && positive > 0 ? "A" : "B", name(region), region_meaning(region));
}

Cells difference_row(std::string title, const Difference& figure, std::string better) {
  // Two digits of the interval's width, and so of what is known.
  const auto& [value, low, high] = figure.b_minus_a;
  const int decimals =
      high > low ? std::clamp(1 - static_cast<int>(std::floor(std::log10(high - low))), 3, 6) : 3;
  return {std::move(title),
          fmt::format("{:.{}f}", figure.a, decimals),
          fmt::format("{:.{}f}", figure.b, decimals),
          fmt::format("{:+.{}f}", value, decimals),
          fmt::format("{:+.{}f} to {:+.{}f}", low, decimals, high, decimals),
          std::move(better)};
}

AccountTable difference_table(std::string caption, std::string corner, double confidence) {
  AccountTable table;
  table.caption = std::move(caption);
  table.rows.push_back(
      {std::move(corner), "A", "B", "B - A", given_percent(confidence) + " interval", "better"});
  return table;
}

AccountTable main_differences(const Comparison& comparison) {
  AccountTable table =
      difference_table("Areas under the ROC curve, each scaled so that 1 is perfect", "Figure",
                       comparison.options.confidence);
  for (const ComparedFigure& area : compared_areas(comparison)) {
    table.rows.push_back(
        difference_row(area.title, area.difference, clearly_higher(area.difference)));
  }
  if (!comparison.far || !comparison.det) return table;
  table.caption += ", and the rates at each one's threshold";
  const std::string more_alarms = clearly_higher(*comparison.far);
  const std::string fewer_alarms = more_alarms == "A" ? "B" : more_alarms == "B" ? "A" : "";
  table.rows.push_back(difference_row("FAR", *comparison.far, fewer_alarms));
  table.rows.push_back(difference_row("DET", *comparison.det, clearly_higher(*comparison.det)));
  return table;
}

AccountTable range_differences(std::string caption, std::string rate,
                               const std::vector<StretchDifference>& ranges, double confidence) {
  AccountTable table = difference_table(std::move(caption), std::move(rate), confidence);
  table.detail = true;
  for (const StretchDifference& range : ranges) {
    table.rows.push_back(
        difference_row(given_percent(range.from) + " to " + given_percent(range.to), range.area,
                       clearly_higher(range.area)));
  }
  return table;
}

AccountTable vote_differences(const Comparison& comparison) {
  AccountTable table;
  table.caption = "The members' votes, with correlations debiased for their number";
  table.rows.push_back({"Figure", "A", "B", "B - A"});
  for (const auto figure : {&Margins::strength, &Margins::correlation_debiased}) {
    for (const auto rows : {&ContenderResult::positive, &ContenderResult::negative}) {
      const std::optional<double> a = comparison.a.*rows.*figure;
      const std::optional<double> b = comparison.b.*rows.*figure;
      table.rows.push_back(
          {fmt::format("{} on {}", figure == &Margins::strength ? "Strength" : "Correlation",
                       rows == &ContenderResult::positive ? "positives" : "negatives"),
           decimal(a), decimal(b), a && b ? fmt::format("{:+.3f}", *b - *a) : decimal({})});
    }
  }
  return table;
}

std::vector<Entry> comparison_method(const Comparison& comparison) {
  const std::string groups = comparison.groups ? " in " + counted(*comparison.groups, "group") : "";
  std::vector<Entry> method;
  method.push_back(
      {"Data",
       fmt::format("{}{}. Positive: {} ({}). Negative: {} ({}).",
                   counted(comparison.positive.scored + comparison.negative.scored, "row"), groups,
                   quote(comparison.positive.label), with_commas(comparison.positive.scored),
                   quote(comparison.negative.label), with_commas(comparison.negative.scored))});
  method.push_back(
      {"Intervals",
       fmt::format(
           "From {} of the {}, seed {}. Each holds by itself, so among many, one may miss 0 "
           "by chance. They leave out how a model would vary if trained again.",
           counted(comparison.options.resamples, "paired resample"),
           comparison.groups ? "groups" : "rows", comparison.options.seed)});
  return method;
}

}  // namespace

Account account_of(const Comparison& comparison) {
  const double confidence = comparison.options.confidence;
  Account account;
  account.finding = comparison_finding(comparison);
  account.entries.push_back({"A", contender_words(comparison.a)});
  account.entries.push_back({"B", contender_words(comparison.b)});
  account.entries.push_back({"Regions", shared_region_words(comparison)});
  account.entries.push_back({"Votes", correlation_change_words(comparison)});
  account.tables.push_back(main_differences(comparison));
  if (comparison.a.is_model || comparison.b.is_model) {
    account.tables.push_back(vote_differences(comparison));
  }
  account.tables.push_back(
      range_differences("Mean detection rate, by FAR", "FAR", comparison.by_far, confidence));
  account.tables.push_back(range_differences("Mean share of negatives cleared, by miss rate",
                                             "Miss rate", comparison.by_miss, confidence));
  account.method = comparison_method(comparison);
  return account;
}

}  // namespace rocwood::report
