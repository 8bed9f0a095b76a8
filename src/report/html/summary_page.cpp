// A summary as a page: the finding, the threshold to play with, then the reasons behind it.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/html/blocks.hpp"
#include "report/html/feature_sections.hpp"
#include "report/html/summary_charts.hpp"
#include "report/words.hpp"

namespace rocwood {
namespace report::html {
namespace {

std::string_view summary_kind(const Summary& summary) {
  if (summary.score_range) return "Threshold for a column of scores";
  if (summary.tuning) return "Tuning report";
  if (summary.source == ScoreSource::kNewRows) return "Evaluation on new rows";
  return summary.source == ScoreSource::kVoteTable ? "Diagnosis of an ensemble" : "Training report";
}

Markup headline_tiles(const Summary& summary) {
  const Decision& decision = summary.decision;
  std::vector<Tile> all;
  if (const auto& det = decision.det) {
    all.push_back({"Detected (DET)", percent(det->value), percent_interval(*det)});
  }
  if (const auto& far = decision.far) {
    all.push_back({summary.unlabeled ? "Unlabeled flagged" : "False alarms (FAR)",
                   percent(far->value), percent_interval(*far)});
  }
  if (const auto& amounts = decision.amounts; amounts && amounts->caught) {
    all.push_back(
        {"Money caught", percent(amounts->caught->value), percent_interval(*amounts->caught)});
  }
  if (const auto& auc = summary.auc) {
    all.push_back({"Ranking (AUC)", decimal(auc->value), decimal_interval(*auc)});
  }
  if (const auto& partial = summary.partial_auc.low_far) {
    all.push_back({fmt::format("AUC up to {} FAR", given_percent(summary.partial_auc.width)),
                   decimal(partial->value), decimal_interval(*partial)});
  }
  if (const auto& tss = summary.tss) {
    all.push_back({"True skill (TSS)", decimal(tss->value), tss_interval(*tss)});
  }
  if (summary.presence && summary.presence->boyce) {
    all.push_back({"Boyce index", decimal(summary.presence->boyce), "chance is 0"});
  }
  if (all.empty()) return {};
  std::string words =
      fmt::format("Each range is a {} interval{}.", given_percent(summary.confidence),
                  forecasts(summary) ? " for the next period" : "");
  if (summary.partial_auc.low_far) {
    words += fmt::format(" An AUC of 1 is perfect; chance gives 0.5, or {:g} up to {} FAR.",
                         summary.partial_auc.width / 2, given_percent(summary.partial_auc.width));
  }
  return tiles(all) + fill("caption", {{"words", words}});
}

Markup tuning_section(const Summary& summary) {
  if (!summary.tuning) return {};
  return section(
      "tuning", "What tuning gained",
      paragraph(gain_words(summary)) +
          figure_table(movement_words(summary), movement_table(summary)) +
          figure_table(search_words(*summary.tuning), tried_table(*summary.tuning, true)));
}

Markup threshold_section(const Summary& summary) {
  std::string words;
  if (!summary.curves.roc.empty()) {
    words =
        "A lower threshold misses fewer positives and flags more negatives. The slider counts "
        "both errors on these rows, and changes nothing in the model.";
    if (summary.decision.promise)
      words += " The promise holds only for the threshold it starts at.";
    if (summary.decision.on_held_out && summary.source == ScoreSource::kOutOfBag) {
      words += " It counts all scored rows, where the rates above count the held-out rows alone.";
    }
  }
  return section("errors", "Trading one error for the other",
                 paragraph(words) + slider(summary) +
                     draw({score_chart(summary), roc_chart(summary), log_roc_chart(summary),
                           precision_chart(summary), cost_chart(summary)}));
}

Markup gains_section(const Summary& summary) {
  if (summary.gains.empty()) return {};
  return section("gains", "What the alerts are worth",
                 draw({gains_chart(summary), lift_chart(summary)}) +
                     figure_table(gains_words(summary), gains_table(summary)));
}

Markup backtest_section(const Summary& summary) {
  if (!summary.backtest) return {};
  return section("backtest", "Period by period",
                 draw({backtest_chart(summary, false), backtest_chart(summary, true)}) +
                     figure_table(backtest_words(summary), backtest_table(summary)));
}

Markup segments_section(const Summary& summary) {
  const std::size_t all = summary.segments.size();
  if (all == 0) return {};
  std::vector<Cells> rows = segment_table(summary, all);
  for (Cells& row : rows) std::rotate(row.begin(), row.end() - 1, row.end());
  return section("segments", "Segment by segment", figure_table(segment_words(summary, all), rows));
}

Markup unlabeled_section(const Summary& summary, const Wording& wording) {
  if (!summary.unlabeled) return {};
  const Unlabeled& unlabeled = *summary.unlabeled;
  return section(
      "unlabeled", "Positives among the unlabeled rows",
      entries({{"Presence", presence_words(summary)},
               {"Assumptions", unlabeled.assumptions},
               {"Sampling", wording.of(unlabeled.sampling_reason)},
               {"Likeliest", likely_words(unlabeled, unlabeled.likely_positives.size())}}));
}

Markup votes_section(const Summary& summary, const Wording& wording) {
  if (!summary.diagnostics.all.strength) return {};
  return section(
      "votes", "Why the curve has its shape",
      figure_table("Strength is how right the votes are, from -1 to 1. Correlation is how alike "
                   "they are, from 0 to 1; debiased, it does not depend on the number of votes.",
                   margin_table(summary.diagnostics)) +
          entries({{"Regions", region_words(summary)},
                   {"Advice", advice(summary, wording)},
                   {"Bounds", bound_words(summary)},
                   {"ROC bound", roc_bound_words(summary.diagnostics)}}) +
          draw({bound_chart(summary, false), bound_chart(summary, true)}));
}

}  // namespace
}  // namespace report::html

std::string to_html(const Summary& summary, const HtmlOptions& options) {
  using namespace report;
  using namespace report::html;
  const Wording wording(summary, options.spelling);
  return document(summary_kind(summary), options,
                  lead(finding(summary)) + paragraph(review_words(summary)) +
                      paragraph(promise_words(summary, wording)) + paragraph(cost_words(summary)) +
                      paragraph(unlabeled_words(summary)) + headline_tiles(summary) +
                      warnings(wording.warnings) + backtest_section(summary) +
                      segments_section(summary) + threshold_section(summary) +
                      gains_section(summary) + tuning_section(summary) +
                      unlabeled_section(summary, wording) + importance_section(summary, wording) +
                      response_section(summary) +
                      section("probabilities", "How far to trust the probabilities",
                              paragraph(calibration_words(summary)) +
                                  draw({calibration_chart(summary), probability_chart(summary)})) +
                      driver_section(summary) + votes_section(summary, wording) +
                      method_section({{"Data", data_words(summary)},
                                      {"Forest", forest_words(summary)},
                                      {"Boosting", boost_words(summary)},
                                      {"Derived", derived_words(summary, SIZE_MAX)},
                                      {"Additive", additive_words(summary)},
                                      {"Model", provenance_words(summary.provenance, wording)},
                                      {"Threshold", threshold_words(summary, wording)}},
                                     wording.notes));
}

}  // namespace rocwood
