// The threshold slider. Every stop's figures are written out here, and the script only picks them.
#include <algorithm>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/html/blocks.hpp"
#include "report/html/summary_charts.hpp"

namespace rocwood::report::html {
namespace {

/// words(point) must not hold users' text, which could hold the separator.
template <class Words>
Markup live(const Summary& summary, std::string_view id, const Words& words) {
  std::string stops;
  for (const RocPoint& point : summary.curves.roc) stops += words(point) + '|';
  return fill(
      "live",
      {{"id", id}, {"stops", stops}, {"now", words(summary.curves.roc.at(chosen_stop(summary)))}});
}

}  // namespace

std::size_t chosen_stop(const Summary& summary) {
  const std::vector<RocPoint>& roc = summary.curves.roc;
  const auto reached = std::count_if(roc.begin(), roc.end(), [&](const RocPoint& point) {
    return point.threshold <= summary.decision.threshold;
  });
  return std::max<std::size_t>(reached, 1) - 1;
}

Markup slider(const Summary& summary) {
  if (summary.curves.roc.empty()) return {};
  const auto figure = [&](std::string_view id, const auto& words) {
    return live(summary, id, words);
  };
  std::vector<Tile> counts = {
      {"Misses", figure("misses", [](const RocPoint& at) { return with_commas(at.misses); }),
       figure("miss-rate", [](const RocPoint& at) { return percent(1 - at.det); }) +
           (" of " + with_commas(summary.positive.scored))},
      {summary.unlabeled ? "Unlabeled flagged" : "False alarms",
       figure("false-alarms", [](const RocPoint& at) { return with_commas(at.false_alarms); }),
       figure("far", [](const RocPoint& at) { return percent(at.far); }) +
           (" of " + with_commas(summary.negative.scored))},
      {"Precision",
       figure("precision",
              [](const RocPoint& at) { return at.precision ? percent(*at.precision) : "none"; }),
       "of rows flagged"}};
  if (summary.decision.costs) {
    counts.push_back({"Cost",
                      figure("cost", [](const RocPoint& at) { return significant(at.cost); }),
                      "per row"});
  }
  return fill("slider", {{"last", std::to_string(summary.curves.roc.size() - 1)},
                         {"chosen", std::to_string(chosen_stop(summary))},
                         {"rule", figure("rule-words",
                                         [&](const RocPoint& at) {
                                           return flag_words(at.threshold,
                                                             summary.score_range.has_value());
                                         })},
                         {"tiles", tiles(counts)}});
}

}  // namespace rocwood::report::html
