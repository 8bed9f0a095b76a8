// A summary as text: the finding, the figures behind it, then what to try. A model's schema
// may follow it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "base/catalogue/advice.hpp"
#include "base/importance.hpp"
#include "base/member_traits.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"

namespace rocwood {
namespace report {
namespace {

constexpr std::size_t kFeaturesListed = 10;
constexpr std::size_t kSegmentsListed = 8;
constexpr std::size_t kLikelyPositivesNamed = 5;

Cells rate_row(std::string title, const std::optional<Estimate>& rate, std::uint64_t flagged,
               std::uint64_t rows) {
  if (!rate) return {std::move(title), std::string(kUndefined)};
  return {std::move(title), percent(rate->value), percent_interval(*rate),
          fmt::format("{} of {}", with_commas(flagged), with_commas(rows))};
}

Cells area_row(std::string title, const std::optional<Estimate>& area, double by_chance) {
  if (!area) return {std::move(title), std::string(kUndefined)};
  return {std::move(title), decimal(area->value), decimal_interval(*area),
          fmt::format("chance is {:g}", by_chance)};
}

/// Whole, unless that would leave too few digits or too many.
std::string amount_text(double amount) {
  return amount >= 100 && amount < 1e18 ? with_commas(std::llround(amount)) : significant(amount);
}

void add_rates(Page& page, const Summary& summary) {
  const Decision& decision = summary.decision;
  if (!decision.det && !decision.far) return;
  const PartialAuc& partial = summary.partial_auc;
  const std::string width = given_percent(partial.width);
  std::vector<Cells> rows = {
      {"", "",
       given_percent(summary.confidence) + (forecasts(summary) ? ", next period" : " interval")},
      rate_row("Detected (DET)", decision.det, decision.positives - decision.misses,
               decision.positives),
      rate_row("False alarms (FAR)", decision.far, decision.false_alarms, decision.negatives),
      area_row("Ranking (AUC)", summary.auc, 0.5),
      area_row("  up to " + width + " false alarms", partial.low_far, partial.width / 2),
      area_row("  up to " + width + " misses", partial.low_miss, partial.width / 2)};
  if (const auto& amounts = decision.amounts; amounts && amounts->caught) {
    rows.insert(rows.begin() + 2,
                {"  of their money", percent(amounts->caught->value),
                 percent_interval(*amounts->caught), "of " + amount_text(amounts->total)});
  }
  if (const auto& tss = summary.tss; tss && summary.max_tss) {
    rows.push_back({"True skill (TSS)", decimal(tss->value), tss_interval(*tss),
                    "at best " + decimal(summary.max_tss->value)});
  }
  if (summary.presence)
    rows.push_back({"Boyce index", decimal(summary.presence->boyce), "", "chance is 0"});
  page.table("lrll", rows);
}

void add_breakdowns(Page& page, const Summary& summary, const Wording& wording, bool details) {
  if (summary.backtest) {
    page.paragraph(backtest_words(summary));
    const std::vector<Cells> rows = backtest_table(summary);
    page.table("ll" + std::string(rows[0].size() - 3, 'r') + "l", rows);
    page.gap();
  }
  if (summary.segments.empty()) return;
  const std::size_t most = details ? summary.segments.size() : kSegmentsListed;
  page.paragraph(segment_words(summary, most));
  const std::vector<Cells> rows = segment_table(summary, most);
  page.table("rrlrl" + std::string(rows[0].size() - 6, 'r') + "l", rows);
  if (summary.segments.size() > most) {
    page.paragraph(wording.of(msg::how_to_list(summary.segments.size() - most)));
  }
  page.gap();
}

void add_tuning(Page& page, const Summary& summary, bool details) {
  if (!summary.tuning) return;
  page.paragraph(gain_words(summary));
  page.gap();
  page.table("lrrrrr", tried_table(*summary.tuning, details));
  page.paragraph(search_words(*summary.tuning));
  page.gap();
  page.table(summary.tuning->mixing ? "lrrrrr" : "lrrrl", movement_table(summary));
  page.paragraph(movement_words(summary));
  page.gap();
}

void add_vote_words(Page& page, const Summary& summary) {
  const Margins& positive = summary.diagnostics.positive;
  const Margins& negative = summary.diagnostics.negative;
  if (!positive.strength && !negative.strength) return;
  page.entry("Votes",
             fmt::format("Strength (how right, -1 to 1): {} on positives, {} on negatives.",
                         decimal(positive.strength), decimal(negative.strength)));
  // A row has so few boosters' votes out of bag that their plain correlation says little.
  const bool debiased = traits_of(summary).all_by_folds;
  const auto figure = debiased ? &Margins::correlation_debiased : &Margins::correlation;
  page.entry("", fmt::format("Correlation (how alike, 0 to 1{}): {} on positives, {} on negatives.",
                             debiased ? ", debiased" : "", decimal(positive.*figure),
                             decimal(negative.*figure)));
}

void add_unlabeled(Page& page, const Summary& summary, const Wording& wording, bool details) {
  if (!summary.unlabeled) return;
  const Unlabeled& unlabeled = *summary.unlabeled;
  page.entry("Presence", presence_words(summary));
  if (details) page.entry("Assumed", unlabeled.assumptions);
  // The forest's own line shows a sample that suits the rows.
  if (details || std::ranges::count(wording.notices, "sampling_helps", &Notice::code) == 0) {
    page.entry("Sampling", wording.of(unlabeled.sampling_reason));
  }
  page.entry("Likeliest", likely_words(unlabeled, details ? unlabeled.likely_positives.size()
                                                          : kLikelyPositivesNamed));
}

void add_importance_table(Page& page, const Summary& summary, std::size_t most, bool by_class,
                          const Wording& wording) {
  const std::string removed = traits_of(summary).removed;
  const bool permuted = permutation_of(summary.importances[0]).has_value();
  std::vector<Cells> rows = {by_class   ? Cells{removed, "positives", "negatives", "feature"}
                             : permuted ? Cells{removed, "shuffled", "feature"}
                                        : Cells{removed, "feature"}};
  for (const Importance& feature : by_importance(summary.importances, most)) {
    Cells& row = rows.emplace_back(Cells{percent(feature.impurity)});
    if (by_class) {
      row.push_back(small_figure(feature.positive_strength_drop));
      row.push_back(small_figure(feature.negative_strength_drop));
    } else if (permuted) {
      row.push_back(small_figure(feature.permutation));
    }
    row.push_back(feature.feature);
  }
  page.gap();
  page.paragraph(
      fmt::format("Importance: the share of {} removed{}.", removed,
                  by_class ? ", and the strength that each class loses when the feature is shuffled"
                  : permuted ? ", and the strength lost when the feature is shuffled"
                             : ""));
  page.table(std::string(rows[0].size() - 1, 'r') + 'l', rows);
  if (summary.importances.size() > most) {
    page.paragraph(wording.of(msg::how_to_list(summary.importances.size() - most)));
  }
  page.gap();
}

void add_importance(Page& page, const Summary& summary, const Wording& wording, bool details) {
  if (summary.importances.empty()) return;
  const bool by_class = std::ranges::any_of(summary.importances, was_permuted);
  if (details || by_class) {
    add_importance_table(page, summary, details ? SIZE_MAX : kFeaturesListed, by_class, wording);
  } else {
    page.entry("Relies on", reliance_words(summary));
  }
}

void add_drivers(Page& page, const Summary& summary) {
  if (!summary.drivers) return;
  const std::string raising = driver_words(summary.drivers->false_alarms);
  const std::string lowering = driver_words(summary.drivers->misses);
  if (!raising.empty()) page.entry("Drivers", "False alarms are pushed up by " + raising + ".");
  if (!lowering.empty()) page.entry("Drivers", "Misses are held down by " + lowering + ".");
}

void add_bounds(Page& page, const Summary& summary, bool details) {
  if (details) {
    page.entry("Calibrated", calibration_words(summary));
    page.gap();
    page.table("lrrrr", margin_table(summary.diagnostics));
    page.gap();
    page.entry("ROC bound", roc_bound_words(summary.diagnostics));
  } else if (!summary.tuning) {
    add_vote_words(page, summary);
  }
  page.entry("Bounds", bound_words(summary));
  page.entry("Regions", region_words(summary));
}

}  // namespace
}  // namespace report

std::string to_text(const Summary& summary, const TextOptions& options) {
  report::Page page(options.width);
  const report::Wording wording(summary, options.spelling);
  page.paragraph(report::finding(summary));
  page.paragraph(report::review_words(summary));
  page.paragraph(report::promise_words(summary, wording));
  page.paragraph(report::cost_words(summary));
  page.paragraph(report::unlabeled_words(summary));
  page.gap();
  report::add_rates(page, summary);
  page.gap();
  report::add_breakdowns(page, summary, wording, options.details);
  // Another tool's scores leave room for it.
  if ((options.details || summary.score_range) && !summary.gains.empty()) {
    page.paragraph(report::gains_words(summary));
    page.table("rrrrr", report::gains_table(summary));
    page.gap();
  }
  report::add_tuning(page, summary, options.details);
  page.entry("Threshold", report::threshold_words(summary, wording));
  page.entry("Data", report::data_words(summary));
  page.entry("Forest", report::forest_words(summary));
  page.entry("Boosting", report::boost_words(summary));
  if (options.details || !summary.tuning) {
    page.entry("Derived", report::derived_words(summary, options.details ? SIZE_MAX : 1));
  }
  page.entry("Additive", report::additive_words(summary));
  if (options.details) page.entry("Model", report::provenance_words(summary.provenance, wording));
  report::add_unlabeled(page, summary, wording, options.details);
  report::add_importance(page, summary, wording, options.details);
  if (options.details) report::add_drivers(page, summary);
  // The bounds take every label as true, so they give up their room to unlabeled rows, and to
  // tables.
  const bool crowded = summary.unlabeled || summary.backtest || !summary.segments.empty();
  if (options.details || !crowded) report::add_bounds(page, summary, options.details);
  page.entry("Advice", report::advice(summary, wording));
  report::add_notices(page, wording);
  return page.text();
}

std::string to_text(const Schema& schema, const TextOptions& options) {
  constexpr std::size_t kNamesShown = 8;
  constexpr std::size_t kLevelsShown = 20;
  report::Page page(options.width);
  const auto add_column = [&](std::string_view role, const std::string& column) {
    if (!column.empty()) page.entry(role, quote(column));
  };
  add_column("Label", schema.label_column);
  add_column("Groups", schema.groups_column);
  add_column("Time", schema.time_column);
  add_column("Sampled by", schema.sampling_weights_column);
  add_column("Segments", schema.segments_column);
  add_column("Amounts", schema.amounts_column);
  page.entry("Located by", quote_list(schema.coordinate_columns, 2));

  std::map<std::string_view, std::vector<std::string>> by_type;
  std::vector<std::string> unused;
  for (std::size_t i = 0; i < schema.features.size(); ++i) {
    const Feature& feature = schema.features[i];
    const std::string name = feature.name.empty() ? fmt::format("column {}", i + 1) : feature.name;
    if (options.details && feature.used && feature.categorical) {
      page.entry("Levels of", quote(name) + ": " + quote_list(feature.levels, kLevelsShown));
    }
    (feature.used ? by_type[report::type_name(schema, feature)] : unused).push_back(name);
  }
  const std::size_t most = options.details ? schema.features.size() : kNamesShown;
  page.entry("Numbers", quote_list(by_type["number"], most));
  page.entry("Dates", quote_list(by_type["date"], most));
  page.entry("Categories", quote_list(by_type["category"], most));
  page.entry("Increasing", quote_list(schema.increasing, most));
  page.entry("Decreasing", quote_list(schema.decreasing, most));
  page.entry("Not needed", quote_list(unused, most));
  return page.text();
}

}  // namespace rocwood
