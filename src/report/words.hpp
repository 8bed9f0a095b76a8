// What a summary means, in sentences and tables, for the text and the HTML alike.
// Each text is one unwrapped paragraph of plain text, or empty when there is nothing to say.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/page.hpp"
#include "report/wording.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report {

/// Words under a short label.
struct Entry {
  std::string label;
  std::string words;
};

/// How many positives the threshold catches, and at the price of how many false alarms.
std::string finding(const Summary& summary);

/// What was promised and on what condition, whether exactly or approximately, and whether new rows
/// bear it out.
std::string promise_words(const Summary& summary, const Wording& wording);

/// How many rows lie between the two thresholds.
std::string review_words(const Summary& summary);

/// The expected cost, beside what simpler rules would cost.
std::string cost_words(const Summary& summary);

/// How many of the unlabeled rows are positive, and the figures corrected for that.
std::string unlabeled_words(const Summary& summary);

/// The 10th-percentile presence threshold of training.
std::string presence_words(const Summary& summary);

/// The unlabeled rows that are likeliest to be positive.
std::string likely_words(const Unlabeled& unlabeled, std::size_t most);

/// Which rows a threshold flags.
std::string flag_words(double threshold, bool any_scale = false);

/// The threshold, and the rule that set it.
std::string threshold_words(const Summary& summary, const Wording& wording);

/// A step that gains on most tables, if the model has not taken it.
std::optional<Notice> step_to_try(const Summary& summary);

/// The threshold's region, and the paper's table 2 for it, with the step to try.
std::string advice(const Summary& summary, const Wording& wording);

/// "few false alarms".
std::string_view region_meaning(Region region);

/// Which scores each region spans, and whether the ROC curve visits it.
std::string region_words(const Summary& summary);

/// Breiman's bound and table 1 at the threshold. An empty bound is called empty.
std::string bound_words(const Summary& summary);

/// E_FAR, E_MISS and their ratios.
std::string roc_bound_words(const Diagnostics& diagnostics);

/// The rows and the classes.
std::string data_words(const Summary& summary);

/// How the members of each kind were grown.
std::string forest_words(const Summary& summary);
std::string boost_words(const Summary& summary);
std::string additive_words(const Summary& summary);

/// How much the boosters' derived features did, and at most so many of the leading ones.
std::string derived_words(const Summary& summary, std::size_t most);

/// The version, the options and the table that a model was made with.
std::string provenance_words(const std::optional<Provenance>& provenance, const Wording& wording);

/// A note or a warning, with a capital and a full stop.
std::string as_sentence(std::string message);

/// The notes and then the warnings, which end every text.
void add_notices(Page& page, const Wording& wording);

/// How far the probabilities can be trusted.
std::string calibration_words(const Summary& summary);

/// The errors in each segment, worst first, under a head. The names are in the last column.
std::vector<Cells> segment_table(const Summary& summary, std::size_t most);
std::string segment_words(const Summary& summary, std::size_t most);

/// Whether the intervals of the main figures are forecasts for the next period.
inline bool forecasts(const Summary& summary) {
  return summary.backtest && summary.source != ScoreSource::kNewRows;
}

/// The errors in each period under a head; no rows without times.
std::vector<Cells> backtest_table(const Summary& summary);
std::string backtest_words(const Summary& summary);

/// What flagging the highest scores catches; no rows without gains.
std::vector<Cells> gains_table(const Summary& summary);
std::string gains_words(const Summary& summary);

/// Each class's strength and correlation under a head; no rows without them.
std::vector<Cells> margin_table(const Diagnostics& diagnostics);

/// At most so many, the most important first.
std::vector<Importance> by_importance(const std::vector<Importance>& features, std::size_t most);

/// The few features that stand out, each with its importance.
std::string reliance_words(const Summary& summary);

/// The few features that do most to cause each kind of error.
std::string driver_words(const ErrorDrivers& drivers);

/// An importance or a contribution, with three decimals, or as many as show two digits of the
/// `largest` that it stands beside. It is never "-0.000".
std::string small_figure(std::optional<double> value, double largest = 1, bool with_sign = false);

/// Whether each class's own drop was measured.
bool was_permuted(const Importance& feature);

// What the search found. The summary must have a tuning.

/// The gain over the default forest, and whether chance explains it.
std::string gain_words(const Summary& summary);

/// How many settings were tried and pooled, and what keeps the figures fair.
std::string search_words(const Tuning& tuning);

/// The settings in the model or, with `all`, every one that was tried.
std::vector<Cells> tried_table(const Tuning& tuning, bool all);

/// Each class's strength and correlation before and after, beside the paper's table 2. For a
/// blend, those of each kind of member and of their mixture.
std::vector<Cells> movement_table(const Summary& summary);
std::string movement_words(const Summary& summary);

}  // namespace rocwood::report
