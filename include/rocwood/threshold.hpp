// Sets a threshold without training: for a saved model, or for the scores of any other tool.
#pragma once

#include <cstdint>
#include <optional>

#include "rocwood/model.hpp"

namespace ROCWOOD_API rocwood {

/// As DecisionOptions, but for these points. An empty field that is no rule keeps the model's
/// value.
struct ThresholdOptions {
  std::optional<double> max_far = {};
  std::optional<double> max_miss = {};
  std::optional<double> max_alerts = {};
  std::optional<double> min_precision = {};
  std::optional<double> cost_miss = {};
  std::optional<double> cost_false_alarm = {};
  std::optional<double> threshold = {};  ///< For a column of scores, on their scale.
  std::optional<double> confidence = {};
  std::optional<double> prevalence = {};
  bool every_segment = false;
  std::optional<std::int64_t> periods = {};
  bool calibrate = false;  ///< Whether to fit the probabilities to the rows as well.
  std::uint64_t seed = 0;  ///< Picks the row that stands for each group.
  std::optional<double> block_size = {};
};

/// Throws OptionError. The functions below begin with this.
void validate(const ThresholdOptions& options);

/// The model with another rule, and the same scores. The threshold is the one that training with
/// that rule would have set, or a slightly safer one, and the summary has the figures at it. Throws
/// DataError for a model that keeps no summary of its scores, such as one of format 1.
Model with_rule(const Model& model, const ThresholdOptions& options);

/// The same on labelled rows that the model was not trained on, whose figures replace those of
/// training in its summary. Without a rule, it sets the model's own again.
Model with_rule(const Model& model, const Dataset& data, const ThresholdOptions& options,
                const Control& control = {});

/// The one column of `scores` may be on any scale on which positives score higher. NaN is missing.
/// The summary's thresholds are on that scale, and it has no figures about votes or probabilities.
Summary threshold_for(const Dataset& scores, const ThresholdOptions& options,
                      const Control& control = {});

}  // namespace rocwood
