// What no data could satisfy: an option out of its range, or options that contradict each other.
#include <algorithm>

#include "base/catalogue/options.hpp"
#include "base/catalogue/rules.hpp"
#include "base/catalogue/species.hpp"
#include "base/limits.hpp"
#include "base/measures.hpp"
#include "rocwood/option_table.hpp"
#include "spec/defaults.hpp"
#include "spec/rule_options.hpp"

namespace rocwood {
namespace {

template <class Options>
void require_ranges(Options options) {
  for (const Option& option : options_of(options)) option.check();
}

void require_one_rule(const DecisionOptions& options, bool oob = true) {
  std::vector<OptionName> rules;
  for (const Limit& limit : limits_of(options)) {
    if (limit.measure != Measure::kMiss || !options.max_far) rules.push_back(limit.option());
  }
  if (options.cost_miss || options.cost_false_alarm) {
    rules.push_back({options.cost_miss ? "cost-miss" : "cost-false-alarm"});
  }
  if (options.threshold) rules.push_back({"threshold"});
  if (rules.size() > 1) throw msg::two_rules(rules[0], rules[1]);
  if (options.every_segment && options.min_precision) throw msg::precision_in_segments();
  if (options.every_segment && limits_of(options).empty()) {
    throw msg::every_segment_needs_limit();
  }
  if (oob || options.holdout) return;
  if (!rules.empty() && !options.threshold) throw msg::needs_scores(rules[0]);
  if (options.prevalence) throw msg::needs_scores(OptionName{"prevalence"});
}

void require_one_sampling(const ForestOptions& options, bool unlabeled) {
  const bool sized = options.sample_positives || options.sample_negatives;
  if (options.sampling == Sampling::kBootstrap && sized) throw msg::sized_bootstrap();
  if (options.replace && options.sampling != Sampling::kPerClass &&
      (options.sampling == Sampling::kBootstrap || !(sized || unlabeled))) {
    throw msg::replace_with_bootstrap();
  }
}

/// Only C++ can set these, since the other front ends refuse them by name.
void refuse_unused_options(std::span<const Option> given, Method method) {
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].method.value_or(method) != method && !is_default(given[i], i)) {
      throw msg::unused_options(given[i].group, given[i].name);
    }
  }
}

}  // namespace

void validate(const TrainOptions& options) {
  TrainOptions copy = options;
  const std::vector<Option> table = options_of(copy);
  refuse_unused_options(table, options.method);
  for (const Option& option : table) option.check();
  require_one_sampling(options.forest, options.unlabeled);
  const std::uint64_t bins = options.forest.max_bins;
  if (options.forest.additive_share > 0 && (bins == 0 || bins > limits::kBoosterBins)) {
    throw msg::additive_share_needs_bins(limits::kBoosterBins);
  }
  require_one_rule(options.decision, options.oob);
  if (options.importance && !options.oob) throw msg::importance_needs_oob();
}

void validate(const TuneOptions& options) {
  require_ranges(options);
  require_one_rule(options.decision);
  if (options.method.value_or(Method::kForest) != Method::kForest) {
    require_ranges(TrainOptions{.boost = {.max_bins = options.max_bins}});
  }
}

void validate(const DiagnoseOptions& options) {
  require_ranges(options);
  require_one_rule(options.decision);
  if (options.decision.holdout) throw msg::holdout_of_votes();
}

void validate(const CompareOptions& options) { require_ranges(options); }

void validate(const ThresholdOptions& options) {
  require_ranges(options);
  if (has_rule(options)) require_one_rule(decision_options(options));
}

void validate(const MonitorOptions& options) { require_ranges(options); }

void validate(const SplitDimensionOptions& options) {
  require_ranges(options);
  require_one_sampling(options.forest, false);
  const std::vector<std::int64_t>& listed = options.dimensions;
  if (!listed.empty() && std::ranges::count(listed, listed[0]) == std::ssize(listed)) {
    throw msg::one_dimension();
  }
}

void validate(const ClassSamplingOptions& options) { require_ranges(options); }

void validate(const OneSidedNoiseOptions& options) {
  if (options.positives == 0) throw msg::positives_required();
  require_ranges(options);
  if (options.ratios.empty()) throw msg::empty_option_list(OptionName{"ratios"});
  if (options.noise.empty()) throw msg::empty_option_list(OptionName{"noise"});
  for (const double ratio : options.ratios) {
    const double unlabeled = ratio * static_cast<double>(options.positives);
    if (unlabeled < 2 || unlabeled > limits::kRows) throw msg::bad_ratio(ratio, limits::kRows);
  }
}

}  // namespace rocwood
