// From the options of a rule that is set after training to those that the statistics take.
#pragma once

#include "rocwood/threshold.hpp"

namespace rocwood {

inline bool has_rule(const ThresholdOptions& given) {
  return given.max_far || given.max_miss || given.max_alerts || given.min_precision ||
         given.cost_miss || given.cost_false_alarm || given.threshold;
}

/// `before` gives all that `given` leaves open.
inline DecisionOptions decision_options(const ThresholdOptions& given,
                                        DecisionOptions before = {}) {
  if (has_rule(given)) {
    before.max_far = given.max_far;
    before.max_miss = given.max_miss;
    before.max_alerts = given.max_alerts;
    before.min_precision = given.min_precision;
    before.cost_miss = given.cost_miss;
    before.cost_false_alarm = given.cost_false_alarm;
    before.threshold = given.threshold;
    before.every_segment = false;
  }
  before.every_segment |= given.every_segment;
  before.confidence = given.confidence.value_or(before.confidence);
  if (given.prevalence) before.prevalence = given.prevalence;
  if (given.periods) before.periods = given.periods;
  if (given.block_size) before.block_size = given.block_size;
  return before;
}

}  // namespace rocwood
