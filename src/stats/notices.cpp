#include "stats/figures.hpp"

#include <algorithm>

#include "base/catalogue/figures.hpp"
#include "base/catalogue/species.hpp"
#include "base/measures.hpp"
#include "base/member_traits.hpp"
#include "base/notices.hpp"
#include "stats/allowed_errors.hpp"
#include "stats/rows.hpp"

namespace rocwood {
namespace {

/// With fewer rows or groups of a class, its figures are little better than guesses.
constexpr std::uint64_t kFewUnits = 10;

/// Gaps in the votes can lift the correlation of nearly equal trees a little above 1.
constexpr double kImpossibleCorrelation = 1.1;

void notice_unscored(Summary& summary) {
  const std::uint64_t negatives = summary.negative.rows - summary.negative.scored;
  const std::uint64_t positives = summary.positive.rows - summary.positive.scored;
  const bool scores_all = summary.source != ScoreSource::kHeldOut &&
                          summary.source != ScoreSource::kForward &&
                          summary.source != ScoreSource::kScores;
  if (!scores_all || negatives + positives == 0) return;
  const auto is_one_unit = [](const ClassCounts& counts) {
    return counts.scored == 0 && counts.groups.value_or(counts.rows) == 1;
  };
  const MemberTraits members = traits_of(summary);
  const bool grouped = summary.positive.groups.has_value();
  const bool lone = (members.draws_each_class || grouped) &&
                    (is_one_unit(summary.negative) || is_one_unit(summary.positive));
  summary.notices.push_back(msg::unscored_rows(negatives + positives, positives, members.name, lone,
                                               members.all_by_folds, grouped));
}

void notice_missing_class(Summary& summary) {
  const char* side = class_name(summary.negative.scored == 0 ? 0 : 1);
  summary.notices.push_back(summary.source == ScoreSource::kNewRows ? msg::absent_class(side)
                                                                    : msg::unscored_class(side));
}

void notice_class(Summary& summary, int label) {
  const ClassCounts& counts = label == 0 ? summary.negative : summary.positive;
  const Margins& margins = label == 0 ? summary.diagnostics.negative : summary.diagnostics.positive;
  if (counts.scored == 0) return;
  std::vector<Notice>& notices = summary.notices;
  const char* side = class_name(label);
  const bool by_group = counts.groups && *counts.groups < counts.scored;
  const std::uint64_t units = by_group ? *counts.groups : counts.scored;
  if (units < kFewUnits) notices.push_back(msg::few_units(side, units, by_group));
  if (!margins.strength) return;
  if (!margins.correlation) {
    notices.push_back(msg::no_correlation(side, traits_of(summary).name));
  } else if (!margins.correlation_debiased) {
    notices.push_back(msg::no_debiased_correlation(side));
  } else if (*margins.correlation > kImpossibleCorrelation) {
    // Boosters' correlation is near 1 anyway, so on a small table this is no surprise.
    notices.push_back(traits_of(summary).any_by_folds
                          ? msg::folds_lift_correlation(side, traits_of(summary).name)
                          : msg::impossible_correlation(side, traits_of(summary).name));
  }
}

void notice_bounds(const Diagnostics& diagnostics, std::vector<Notice>& notices) {
  if (!diagnostics.all.correlation_debiased && diagnostics.positive.correlation_debiased) {
    notices.push_back(msg::no_overall_correlation());
  }
  if (!diagnostics.error_bound) notices.push_back(msg::no_error_bound());
  if (diagnostics.regions.empty()) {
    notices.push_back(msg::no_regions());
  } else if (!diagnostics.e_far_over_e_miss || !diagnostics.e_miss_over_e_far) {
    notices.push_back(msg::no_bound_ratio());
  }
}

void notice_threshold(Summary& summary) {
  const Decision& decision = summary.decision;
  if (decision.negatives == 0 || decision.positives == 0) return;
  if (summary.unlabeled && summary.presence && decision.rule == Rule::kThreshold &&
      decision.threshold == Decision{}.threshold &&
      decision.threshold != summary.presence->p10_threshold) {
    const std::uint64_t units = summary.positive.groups.value_or(summary.positive.scored);
    if (!allowed_errors(units, 0.1, summary.confidence)) {
      summary.notices.push_back(msg::use_tenth_percentile(units, summary.groups.has_value(),
                                                          summary.presence->p10_threshold));
    }
  }
  if (decision.false_alarms == 0 && decision.misses == decision.positives) {
    summary.notices.push_back(msg::flags_none(decision.rule == Rule::kThreshold &&
                                              summary.source != ScoreSource::kNewRows));
  } else if (decision.false_alarms == decision.negatives && decision.misses == 0) {
    summary.notices.push_back(msg::flags_all());
  }
}

void notice_promise(const Promise& promise, Summary& summary) {
  std::vector<Notice>& notices = summary.notices;
  if (summary.source != ScoreSource::kNewRows) {
    if (promise.by_group) notices.push_back(msg::promise_by_group());
    return;
  }
  if (promise.every_segment && summary.segments.empty()) {
    notices.push_back(msg::promise_without_segments());
  }
  if (promise.by_group && !summary.groups) notices.push_back(msg::promise_without_groups());
  for_each_promise(summary.decision, [&](Measure measure, const Promise& each, double /*at*/) {
    const bool is_least = measure == Measure::kPrecision;
    if (!each.check) {
      notices.push_back(msg::promise_unchecked(
          is_least ? "flagged" : class_name(measure == Measure::kMiss ? 1 : 0)));
    } else if (each.check->verdict == Verdict::kBroken) {
      notices.push_back(msg::promise_broken(measure == Measure::kFar, each.check->rate.value,
                                            each.limit, words_for(measure), is_least));
    }
  });
}

void notice_unused_weights(Summary& summary) {
  if (summary.decision.rule != Rule::kThreshold && summary.source != ScoreSource::kNewRows &&
      !summary.population_prevalence) {
    summary.notices.push_back(msg::weights_in_threshold());
  }
}

void notice_weights(Summary& summary) {
  const std::uint64_t left_out = summary.rows - summary.negative.rows - summary.positive.rows;
  const bool trained = summary.source != ScoreSource::kNewRows &&
                       (summary.forest || summary.boost || summary.additive);
  const bool sampled = summary.population_prevalence.has_value();
  summary.notices.push_back(msg::weights_in_figures(
      trained, left_out > 0 ? std::optional(left_out) : std::nullopt, sampled));
  notice_unused_weights(summary);
}

void notice_unlabeled(const Unlabeled& unlabeled, const Decision& decision,
                      std::vector<Notice>& notices) {
  if (unlabeled.hidden_share == 1) {
    notices.push_back(msg::no_corrections());
  } else if (unlabeled.hidden_share) {
    if (!unlabeled.corrected_auc) notices.push_back(msg::correction_out_of_range("AUC"));
    if (!unlabeled.corrected_far && decision.far && decision.det) {
      notices.push_back(msg::correction_out_of_range("FAR"));
    }
  }
  notices.push_back(msg::hidden_positives_count());
  if (decision.costs) notices.push_back(msg::costs_of_unlabeled());
}

}  // namespace

void drop_threshold_notices(Summary& summary) {
  constexpr std::array kCodes = {
      "flags_none",          "flags_all",           "ties_at_threshold",  "promise_by_group",
      "segments_over_limit", "periods_over_limit",  "costs_of_unlabeled", "weights_in_threshold",
      "from_sketch",         "use_tenth_percentile"};
  std::erase_if(summary.notices, [&](const Notice& notice) {
    return std::ranges::count(kCodes, notice.code) > 0 || notice.code.starts_with("guideline_") ||
           (notice.code == "correction_out_of_range" &&
            std::ranges::count(notice.arguments, Argument{"figure", std::string("FAR")}) > 0);
  });
}

void add_threshold_notices(Summary& summary) {
  notice_threshold(summary);
  if (summary.decision.promise) notice_promise(*summary.decision.promise, summary);
  if (std::ranges::count(summary.notices, "weights_in_figures", &Notice::code) > 0) {
    notice_unused_weights(summary);
  }
  // Publishing drops those that it repeats.
  if (summary.unlabeled) notice_unlabeled(*summary.unlabeled, summary.decision, summary.notices);
  publish(summary);
}

void add_notices(Summary& summary, bool weighted) {
  if (summary.source == ScoreSource::kNone) {
    summary.notices.push_back(msg::no_scores());
  } else {
    notice_unscored(summary);
    if (!summary.auc) notice_missing_class(summary);
    for (const int label : {1, 0}) notice_class(summary, label);
    if (summary.auc && summary.diagnostics.all.strength)
      notice_bounds(summary.diagnostics, summary.notices);
    notice_threshold(summary);
    if (summary.decision.promise) notice_promise(*summary.decision.promise, summary);
    if (summary.presence && !summary.presence->boyce) summary.notices.push_back(msg::no_boyce());
    if (weighted) notice_weights(summary);
    if (summary.unlabeled) notice_unlabeled(*summary.unlabeled, summary.decision, summary.notices);
  }
  publish(summary);
}

}  // namespace rocwood
