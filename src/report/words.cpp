#include "report/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/catalogue/advice.hpp"
#include "base/member_traits.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"

namespace rocwood::report {
namespace {

std::string scored_on(const Summary& summary) {
  if (summary.source == ScoreSource::kForward) return "On rows later than those it trained on";
  if (summary.decision.on_held_out || summary.source == ScoreSource::kHeldOut) {
    return "On held-out rows";
  }
  if (summary.source == ScoreSource::kNewRows) return "On these new rows";
  if (summary.source == ScoreSource::kScores) return "On these scores";
  if (summary.source == ScoreSource::kVoteTable) return "On these votes";
  return fmt::format("On {} that the voting {}s never saw", summary.block_size ? "blocks" : "rows",
                     traits_of(summary).name);
}

/// Also under evaluate, whose summary has no `tuning`.
bool is_tuned(const Summary& summary) { return summary.tuning || traits_of(summary).settings > 1; }

std::string rate_bound_words(std::string_view rate, const RateBound& bound) {
  if (bound.upper ? bound.value >= 1 : bound.value <= 0) {
    return fmt::format("the bound on {} is empty", rate);
  }
  return fmt::format("{} is at {} {}", rate, bound.upper ? "most" : "least", percent(bound.value));
}

std::string error_bound_words(std::optional<double> bound) {
  if (!bound) return "Breiman's error bound is undefined.";
  if (*bound >= 1) return "Breiman's error bound is empty, as it is 100% or more.";
  return fmt::format("Breiman's bound on the error at 0.5 is {}.", percent(*bound));
}

/// Scores on a scale of their own are often round, and a threshold just below one is not.
std::string above_words(double threshold, bool any_scale) {
  const std::string above = fmt::format("{}", threshold);
  const std::string next = fmt::format("{}", std::nextafter(threshold, HUGE_VAL) + 0.0);
  return any_scale && next.size() + 2 < above.size() ? "of " + next + " or more" : "above " + above;
}

std::string share_words(double share) {
  return share < 1 ? fmt::format(" They give {} of the score.", percent(share)) : "";
}

std::string class_words(const ClassCounts& counts) {
  std::string words = fmt::format("{} ({}", quote(counts.label), with_commas(counts.rows));
  if (counts.held_out > 0) words += fmt::format(", {} held out", with_commas(counts.held_out));
  if (counts.scored > 0 && counts.scored != counts.rows && counts.scored != counts.held_out) {
    words += fmt::format(", {} scored", with_commas(counts.scored));
  }
  if (counts.effective_rows) {
    words += fmt::format(", worth {} of equal weight",
                         with_commas(std::llround(*counts.effective_rows)));
  }
  return words + ")";
}

}  // namespace

std::string finding(const Summary& summary) {
  const Decision& decision = summary.decision;
  if (summary.source == ScoreSource::kNone) {
    return "No row was scored, so the error rates are unknown. Evaluate the model on other rows to "
           "measure them.";
  }
  std::string rates;
  if (decision.det) {
    rates = fmt::format("catches {} of the {} rows", percent(decision.det->value),
                        quote(summary.positive.label));
  }
  if (decision.far) {
    rates += fmt::format("{}{} {} of the {} rows", rates.empty() ? "" : " and ",
                         summary.unlabeled ? "flags" : "wrongly flags",
                         percent(decision.far->value), quote(summary.negative.label));
  }
  if (rates.empty()) {
    return summary.positive.scored + summary.negative.scored == 0
               ? "No row has a score, so the error rates are unknown."
               : "No row of one class has a score, so the error rates are unknown.";
  }

  std::string words =
      fmt::format("{}{}, the {} {}.", scored_on(summary),
                  summary.population_prevalence ? ", weighted to the population" : "",
                  summary.source == ScoreSource::kVoteTable ? "ensemble"
                  : summary.score_range                     ? "threshold"
                                                            : "model",
                  rates);
  if (decision.precision && decision.det && decision.far && !summary.unlabeled) {
    words += fmt::format(" Of the rows it flags, {} are {}", percent(*decision.precision),
                         quote(summary.positive.label));
    if (decision.prevalence)
      words += " when " + given_percent(*decision.prevalence) + " of all are";
    words += ".";
  }
  if (decision.alert_rate && decision.rule == Rule::kMaxAlerts) {
    words += fmt::format(" It flags {} of all rows.", percent(*decision.alert_rate));
  }
  if (decision.amounts && decision.amounts->caught) {
    words += fmt::format(" It catches {} of the money in {} rows.",
                         percent(decision.amounts->caught->value), quote(summary.positive.label));
  }
  if (summary.auc && summary.auc->low <= 0.5) {
    words += summary.auc->high < 0.5 ? " Its scores rank the classes the wrong way round."
                                     : " Its scores are not clearly better than chance.";
  }
  return words;
}

std::string cost_words(const Summary& summary) {
  if (!summary.decision.costs) return {};
  const Costs& costs = *summary.decision.costs;
  const std::string prices = fmt::format("A miss costs {} and a false alarm {}",
                                         number_text(costs.miss), number_text(costs.false_alarm));
  if (!costs.expected) return prices + ".";
  return fmt::format(
      "{}, so expect a cost of {} per row, against {}{} with no model.", prices,
      significant(costs.expected),
      costs.expected_at_half ? significant(costs.expected_at_half) + " at threshold 0.5 and " : "",
      significant(costs.expected_without_model));
}

std::string unlabeled_words(const Summary& summary) {
  if (!summary.unlabeled) return {};
  const Unlabeled& unlabeled = *summary.unlabeled;
  if (!unlabeled.hidden_share) return "The share of hidden positives cannot be estimated.";
  std::string words = fmt::format(
      "If the {0} rows are a random sample of all positives, then about {1} of the {2} rows are "
      "hidden positives",
      quote(summary.positive.label), percent(*unlabeled.hidden_share),
      quote(summary.negative.label));
  if (const auto& far = unlabeled.corrected_far) {
    words += fmt::format(", the corrected false alarm rate is {}", percent(far->value));
  }
  if (const auto& auc = unlabeled.corrected_auc) {
    words += fmt::format(", and the corrected AUC is {}", decimal(auc->value));
  }
  return words + ". If not, true labels may give less than even the plain figures.";
}

std::string presence_words(const Summary& summary) {
  if (!summary.presence) return {};
  return fmt::format("The 10th-percentile threshold is {}, and flags {} of the unlabeled rows.",
                     number_text(summary.presence->p10_threshold),
                     percent(summary.presence->p10_far));
}

std::string_view region_meaning(Region region) {
  if (region == Region::kI) return "few false alarms";
  return region == Region::kII ? "between the classes' mean scores" : "few misses";
}

std::string likely_words(const Unlabeled& unlabeled, std::size_t most) {
  std::string rows;
  for (std::size_t i = 0; i < std::min(most, unlabeled.likely_positives.size()); ++i) {
    const LikelyPositive& likely = unlabeled.likely_positives[i];
    rows += fmt::format("{}{} ({:.2f})", i > 0 ? ", " : "", likely.row + 1, likely.score);
  }
  return rows.empty() ? rows : fmt::format("Rows (scores): {}.", rows);
}

std::string flag_words(double threshold, bool any_scale) {
  if (threshold < 0 && !any_scale) return "Every row is flagged.";
  return fmt::format("A score {} is flagged.", above_words(threshold, any_scale));
}

std::string threshold_words(const Summary& summary, const Wording& wording) {
  const Decision& decision = summary.decision;
  const bool any_scale = summary.score_range.has_value();
  std::string words = flag_words(decision.threshold, any_scale);
  if (const auto& review = decision.review; review && review->threshold < decision.threshold) {
    words +=
        review->threshold < 0 && !any_scale
            ? " Every other row needs review."
            : fmt::format(" Any other {} needs review.", above_words(review->threshold, any_scale));
  }
  if (decision.rule == Rule::kThreshold && decision.threshold == Decision{}.threshold &&
      !any_scale) {
    words += wording.of(msg::how_to_set_threshold(summary.unlabeled.has_value()));
  }
  return words;
}

std::optional<Notice> step_to_try(const Summary& summary) {
  // The steps were measured on true labels.
  if (!summary.decision.region || summary.source == ScoreSource::kVoteTable || is_tuned(summary) ||
      summary.unlabeled || summary.presence || (summary.auc && summary.auc->value == 1)) {
    return std::nullopt;
  }
  return traits_of(summary).any_by_folds ? msg::try_tune() : msg::try_boosters_or_tune();
}

std::string advice(const Summary& summary, const Wording& wording) {
  const Decision& decision = summary.decision;
  const auto few = std::ranges::find(wording.notices, "use_tenth_percentile", &Notice::code);
  if (few != wording.notices.end()) return wording.of(*few);
  if (!decision.region) return {};
  const std::string place = fmt::format("The threshold is in region {} ({})",
                                        name(*decision.region), region_meaning(*decision.region));
  const std::string explained = decision.guideline ? ". " + decision.guideline->advice
                                                   : ", which the ROC curve does not visit.";
  const std::optional<Notice> step = step_to_try(summary);
  return place + explained + (step ? " " + wording.of(*step) : "");
}

std::string region_words(const Summary& summary) {
  std::string words;
  for (const RegionSpan& span : summary.diagnostics.regions) {
    words +=
        fmt::format("{}{}: {} to {}{}", words.empty() ? "Scores in " : "; ", name(span.region),
                    decimal(span.from), decimal(span.to), span.visited ? "" : " (not visited)");
  }
  if (!words.empty()) return words + ".";
  return summary.auc && !summary.score_range
             ? "None: positives do not score higher than negatives on average."
             : "";
}

std::string bound_words(const Summary& summary) {
  if (!summary.diagnostics.all.strength) return {};
  std::string words;
  if (const auto& bounds = summary.decision.bounds) {
    words = fmt::format("At the threshold, {} and {}. ", rate_bound_words("FAR", bounds->far_bound),
                        rate_bound_words("DET", bounds->det_bound));
  }
  return words + error_bound_words(summary.diagnostics.error_bound) +
         " Bounds are loose, and promise nothing about new rows.";
}

std::string roc_bound_words(const Diagnostics& diagnostics) {
  if (!diagnostics.e_far || !diagnostics.e_miss) return {};
  return fmt::format(
      "E_FAR is {} and E_MISS is {}; lower is better. A lower E_FAR / E_MISS "
      "({}) suits region I, and a lower E_MISS / E_FAR ({}) suits region III.",
      significant(diagnostics.e_far), significant(diagnostics.e_miss),
      significant(diagnostics.e_far_over_e_miss), significant(diagnostics.e_miss_over_e_far));
}

std::string data_words(const Summary& summary) {
  std::string groups;
  if (summary.groups)
    groups = " in " + counted(*summary.groups, summary.block_size ? "block" : "group");
  if (summary.block_size) groups += " of side " + number_text(*summary.block_size);
  return fmt::format(
      "{}{}{}. Positive: {}. {}: {}.{}", counted(summary.rows, "row"), groups,
      summary.score_range
          ? ""
          : ", " + counted(summary.features,
                           summary.source == ScoreSource::kVoteTable ? "member" : "feature"),
      class_words(summary.positive), summary.unlabeled ? "Unlabeled" : "Negative",
      class_words(summary.negative),
      summary.population_prevalence ? fmt::format(" {} of the population is positive.",
                                                  percent(*summary.population_prevalence))
                                    : "");
}

std::string forest_words(const Summary& summary) {
  if (!summary.forest) return {};
  const ForestFacts& forest = *summary.forest;
  const char* weights = forest.weighted ? ", row weights" : "";
  if (forest.settings > 1) {
    return fmt::format("{} of {} tuned settings, {} votes{}.", counted(forest.trees, "tree"),
                       forest.settings, name(forest.voting), weights);
  }
  const std::string sample = forest.sampling == Sampling::kPerClass
                                 ? fmt::format("per-class samples of {} and {}{}",
                                               counted(forest.sample_positives, "positive"),
                                               counted(forest.sample_negatives, "negative"),
                                               forest.replace ? " with replacement" : "")
                                 : "bootstrap samples";
  std::string trees = counted(forest.trees, "tree");
  if (forest.random_trees > 0) {
    trees += forest.random_trees < forest.trees
                 ? " (" + with_commas(forest.random_trees) + " with random cuts)"
                 : " with random cuts";
  }
  return fmt::format("{}, {} per split, {}, {} votes{}.", trees,
                     counted(forest.max_features, "feature"), sample, name(forest.voting), weights);
}

std::string boost_words(const Summary& summary) {
  if (!summary.boost) return {};
  const BoostFacts& boost = *summary.boost;
  std::string words = fmt::format("{} with {}{}", counted(boost.members, "booster"),
                                  counted(boost.trees, "tree"), boost.members > 1 ? " in all" : "");
  if (boost.settings > 1) {
    words += fmt::format(", of {} tuned settings", boost.settings);
  } else {
    words += fmt::format(", {} per tree, learning rate {:g}",
                         counted(boost.max_features, "feature"), boost.learning_rate);
    if (boost.splitter == Splitter::kRandom) words += ", random cuts";
    if (boost.asymmetry != 1) words += fmt::format(", asymmetry {:g}", boost.asymmetry);
  }
  words += boost.weighted ? ", row weights." : ".";
  return words + share_words(boost.share);
}

std::string derived_words(const Summary& summary, std::size_t most) {
  if (!summary.boost || summary.boost->leading_derived.empty()) return {};
  const std::vector<std::string>& leading = summary.boost->leading_derived;
  return fmt::format("{} of the boosters' gain, led by {}.", percent(summary.boost->derived_share),
                     fmt::join(std::span(leading).first(std::min(most, leading.size())), "; "));
}

std::string additive_words(const Summary& summary) {
  if (!summary.additive) return {};
  const AdditiveFacts& additive = *summary.additive;
  return fmt::format("{} with {} to a curve, penalty {:g}{}.{}",
                     counted(additive.members, "member"), counted(additive.knots, "knot"),
                     additive.l2, additive.weighted ? ", row weights" : "",
                     share_words(additive.share));
}

std::string provenance_words(const std::optional<Provenance>& provenance, const Wording& wording) {
  if (!provenance) return {};
  std::string options;
  for (const auto& [option, value] : provenance->options) {
    const bool is_switch = std::holds_alternative<bool>(value);
    const std::string flag = (value == Argument::Value(false) ? "no-" : "") + option;
    const Notice spelled = {.code = {},
                            .arguments = {{"name", OptionName{flag}}, {"value", value}},
                            .pattern = is_switch ? "{name}" : "{name} {value:plain}"};
    options += (options.empty() ? "" : ", ") + wording.of(spelled);
  }
  return fmt::format(
      "Trained by rocwood {} with {}{}.{}", provenance->version,
      options.empty() ? "the default options" : options,
      provenance->digest ? ", on a table with the digest " + *provenance->digest : "",
      provenance->threshold_digest ? " The threshold was set later, on one with the digest " +
                                         *provenance->threshold_digest + "."
                                   : "");
}

std::string as_sentence(std::string message) {
  if (message.empty()) return message;
  if (message[0] >= 'a' && message[0] <= 'z') message[0] += 'A' - 'a';
  if (!message.ends_with('.') && !message.ends_with('?')) message += '.';
  return message;
}

void add_notices(Page& page, const Wording& wording) {
  for (const std::string& note : wording.notes) page.entry("Note", as_sentence(note));
  for (const std::string& warning : wording.warnings) page.entry("Warning", as_sentence(warning));
}

std::string calibration_words(const Summary& summary) {
  if (!summary.reliability) return {};
  const Reliability& reliability = *summary.reliability;
  return fmt::format(
      "Mean squared error (Brier score): {} for the probability{}, {} for the raw score, {} with "
      "no model.",
      significant(reliability.brier_probability),
      reliability.in_sample ? " (fitted to these rows, which flatters it)" : "",
      significant(reliability.brier_score), significant(reliability.brier_baseline));
}

}  // namespace rocwood::report
