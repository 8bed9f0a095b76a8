// The name of every field of a result, declared once for JSON, for the model file and for Dask.
// These names are part of both formats: add to them, and change none.
//
// R marks a field that scores, probabilities or flags depend on, without which a model file is
// refused. Any other may be absent, as must be allowed of every field that is added later.
#pragma once

#include <tuple>

#include "base/names.hpp"
#include "rocwood/study.hpp"

namespace rocwood {

template <class Struct, class Value>
struct Field {
  const char* name;
  Value Struct::*member;
  bool required;
};

template <class Struct, class Value>
constexpr Field<Struct, Value> field(const char* name, Value Struct::*member, bool required) {
  return {name, member, required};
}

/// A tuple of the Fields of a struct.
template <class Struct>
inline constexpr auto kFields = nullptr;

template <class Struct, class Visit>
void for_each_field(Visit visit) {
  std::apply([&](const auto&... field) { (visit(field), ...); }, kFields<Struct>);
}

// clang-format off
#define ROCWOOD_RECORD(Struct, ...) \
  template <> inline constexpr auto kFields<Struct> = [] { \
    using S = Struct; \
    return std::tuple{__VA_ARGS__}; \
  }()
#define F(name) field(#name, &S::name, false)
#define R(name) field(#name, &S::name, true)

ROCWOOD_RECORD(Estimate, F(value), F(low), F(high));
ROCWOOD_RECORD(ClassCounts, F(label), F(rows), F(scored), F(held_out), F(groups),
               F(effective_rows));
ROCWOOD_RECORD(Margins, F(strength), F(variance), F(correlation), F(correlation_debiased));
ROCWOOD_RECORD(RegionSpan, F(region), F(from), F(to), F(visited));
ROCWOOD_RECORD(Diagnostics, F(positive), F(negative), F(all), F(error_bound), F(e_far), F(e_miss),
               F(e_far_over_e_miss), F(e_miss_over_e_far), F(regions));
ROCWOOD_RECORD(RateBound, F(value), F(upper));
ROCWOOD_RECORD(BoundPoint, F(threshold), F(far), F(det), F(far_bound), F(det_bound));
ROCWOOD_RECORD(Guideline, F(raise_negative_correlation), F(raise_positive_correlation), F(advice));
ROCWOOD_RECORD(RocPoint, F(threshold), F(false_alarms), F(misses), F(far), F(det), F(precision),
               F(cost));
ROCWOOD_RECORD(CurvePoint, F(far), F(det));
ROCWOOD_RECORD(Curves, F(roc), F(bounds), F(roc_lower_bound), F(region_i), F(region_iii),
               F(positive_histogram), F(negative_histogram));
ROCWOOD_RECORD(PartialAuc, F(width), F(low_far), F(low_miss));
ROCWOOD_RECORD(PromiseCheck, F(verdict), F(rate), F(p_value));
ROCWOOD_RECORD(Promise, F(limit), F(confidence), F(exact), F(by_group), F(units),
               F(allowed_errors), F(check), F(source), F(periods), F(weighted), F(every_segment),
               F(doubts));
ROCWOOD_RECORD(Costs, F(miss), F(false_alarm), F(probability_cut), F(expected),
               F(expected_at_half), F(expected_without_model));
ROCWOOD_RECORD(Review, R(threshold), F(promise), F(share), F(negatives), F(positives), F(miss));
ROCWOOD_RECORD(Amounts, F(total), F(caught));
ROCWOOD_RECORD(Decision, F(rule), R(threshold), F(on_held_out), F(negatives), F(positives),
               F(false_alarms), F(misses), F(far), F(det), F(precision), F(prevalence), F(region),
               F(bounds), F(guideline), F(promise), F(costs), F(alert_rate), F(review), F(amounts));
ROCWOOD_RECORD(Gain, F(share), F(det), F(precision), F(lift), F(amount));
ROCWOOD_RECORD(ScoreRange, F(low), F(high));
ROCWOOD_RECORD(Segment, F(segment), F(rows), F(positives), F(far), F(det), F(over_limit),
               F(alert_rate), F(precision));
ROCWOOD_RECORD(Period, F(from), F(to), F(rows), F(positives), F(auc), F(far), F(det), F(kept),
               F(alert_rate), F(precision));
ROCWOOD_RECORD(Backtest, F(dates), F(periods));
ROCWOOD_RECORD(ReliabilityBin, F(rows), F(mean_score), F(mean_probability), F(positive_share));
ROCWOOD_RECORD(Reliability, F(bins), F(brier_score), F(brier_probability), F(brier_baseline),
               F(in_sample));
ROCWOOD_RECORD(LikelyPositive, F(row), F(score));
ROCWOOD_RECORD(Unlabeled, F(hidden_share), F(corrected_auc), F(corrected_far), F(assumptions),
               F(noise_bootstrap), F(noise_per_tree), F(sampling_reason), F(likely_positives));
ROCWOOD_RECORD(PresenceFigures, F(boyce), F(p10_threshold), F(p10_far));
ROCWOOD_RECORD(MaxTss, F(value), F(threshold));
ROCWOOD_RECORD(ForestFacts, F(trees), F(max_features), F(sampling), F(sample_positives),
               F(sample_negatives), F(replace), F(voting), F(mean_leaves), F(mean_depth), F(seed),
               F(weighted), F(settings), F(random_trees));
ROCWOOD_RECORD(BoostFacts, F(members), F(trees), F(unfinished), F(learning_rate), F(asymmetry),
               F(max_features), F(mean_leaves), F(mean_depth), F(seed), F(weighted), F(share),
               F(settings), F(splitter), F(derived_share), F(leading_derived));
ROCWOOD_RECORD(AdditiveFacts, F(members), F(knots), F(l2), F(seed), F(weighted), F(share));
ROCWOOD_RECORD(KindVotes, F(method), F(share), F(positive), F(negative));
ROCWOOD_RECORD(Mixing, F(kinds), F(positive), F(negative), F(alike_positive), F(alike_negative));
ROCWOOD_RECORD(Importance, F(feature), F(impurity), F(positive_strength_drop),
               F(negative_strength_drop), F(permutation));
ROCWOOD_RECORD(ResponsePoint, F(number), F(level), F(score), F(share));
ROCWOOD_RECORD(Response, F(feature), F(is_date), F(points));
ROCWOOD_RECORD(Driver, F(feature), F(in_errors), F(in_correct));
ROCWOOD_RECORD(ErrorDrivers, F(errors), F(correct), F(features));
ROCWOOD_RECORD(Drivers, F(false_alarms), F(misses));
ROCWOOD_RECORD(TriedSetting, F(method), F(max_features), F(min_leaf), F(criterion), F(splitter),
               F(sampling), F(sample_positives), F(sample_negatives), F(max_leaves),
               F(learning_rate), F(asymmetry), F(subsample), F(merit), F(search_trees), F(trees),
               F(share));
ROCWOOD_RECORD(Tuning, F(end), F(width), F(area), F(default_area), F(gain),
               F(default_positive), F(default_negative), F(settings), F(cut_short), F(mixing));
ROCWOOD_RECORD(Provenance, F(version), F(digest), F(options), F(threshold_digest));
ROCWOOD_RECORD(Summary, F(source), F(rows), F(features), F(groups), F(positive), F(negative),
               F(confidence), F(auc), F(partial_auc), F(diagnostics), R(decision), F(unlabeled),
               F(tuning), F(notes), F(warnings), F(notices), F(forest), F(boost), F(importances),
               F(reliability), F(curves), F(segments), F(backtest), F(population_prevalence),
               F(copies), F(provenance), F(gains), F(score_range), F(additive), F(responses),
               F(drivers), F(block_size),
               F(presence), F(tss), F(max_tss));
ROCWOOD_RECORD(Notice, F(code), F(severity), F(arguments), F(count), F(pattern));
ROCWOOD_RECORD(Argument, F(name), F(value));
ROCWOOD_RECORD(OptionName, F(name));

ROCWOOD_RECORD(ClassLabels, R(negative), R(positive));
ROCWOOD_RECORD(ColumnConventions, R(column), F(decimal), F(date_order), F(date_pattern),
               F(has_equal_codes));
ROCWOOD_RECORD(Conventions, R(columns), R(date_columns), R(date_order), R(missing), F(front_end),
               F(decimal), F(first_year), F(exceptions), F(from_file), F(exact_ids));
ROCWOOD_RECORD(Feature, R(name), R(categorical), R(levels), R(used));
ROCWOOD_RECORD(Schema, R(features), R(classes), R(label_column), F(groups_column), R(conventions),
               F(time_column), F(sampling_weights_column), F(segments_column), F(amounts_column), F(increasing), F(decreasing),
               F(coordinate_columns));

ROCWOOD_RECORD(FeatureBin, F(up_to), F(level), F(share), F(expected_share));
ROCWOOD_RECORD(FeatureDrift, F(feature), F(status), F(change), F(effect), F(psi), F(missing),
               F(expected_missing), F(unseen_levels), F(out_of_range), F(factor), F(swapped_with),
               F(period), F(bins));
ROCWOOD_RECORD(ScoreShare, F(threshold), F(share), F(expected_share));
ROCWOOD_RECORD(MonitoredPeriod, F(from), F(to), F(rows), F(status), F(alert_rate), F(mean_score),
               F(changed));
ROCWOOD_RECORD(Monitoring, F(status), F(rows), F(threshold), F(confidence), F(alert_status),
               F(alert_rate), F(expected_alert_rate), F(score_status), F(mean_score), F(scores),
               F(features), F(periods), F(provenance));

ROCWOOD_RECORD(RegionMerit, F(region), F(by_bound), F(in_fact));
ROCWOOD_RECORD(MeanRocPoint, F(threshold), F(far), F(det));
ROCWOOD_RECORD(RegionFinding, F(region), F(from), F(to), F(best_by_bound), F(best_in_fact),
               F(agreement), F(guideline_pairs), F(guideline_held));
ROCWOOD_RECORD(Similarity, F(median), F(p_value), F(trials));
ROCWOOD_RECORD(SamplingEffect, F(positive_strength), F(negative_strength), F(positive_correlation),
               F(negative_correlation));
ROCWOOD_RECORD(SamplerResult, F(error), F(auc), F(expected_noise), F(observed_noise));
ROCWOOD_RECORD(NoiseCell, F(ratio), F(noise), F(unlabeled), F(hidden), F(test_rows), F(bootstrap),
               F(per_class), F(error_difference), F(auc_difference));
#undef F
#undef R
// clang-format on

}  // namespace rocwood
