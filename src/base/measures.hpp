// The rates that a promise can be about, for the statistics and the views alike.
#pragma once

#include <array>
#include <vector>

#include "rocwood/summary.hpp"

namespace rocwood {

enum class Measure { kFar, kMiss, kAlerts, kPrecision };

inline const char* option_of(Measure measure) {
  return std::array{"max-far", "max-miss", "max-alerts",
                    "min-precision"}[static_cast<int>(measure)];
}

inline const char* words_for(Measure measure) {
  return std::array{"false alarm rate", "miss rate", "alert rate",
                    "precision"}[static_cast<int>(measure)];
}

/// One that the options ask for. That on precision is the least allowed, and any other the most.
struct Limit {
  Measure measure;
  double rate;
  double confidence;

  [[nodiscard]] OptionName option() const { return {option_of(measure)}; }
  /// The class whose errors it limits. Alerts are false alarms among rows that all count as
  /// negative.
  [[nodiscard]] int label() const { return measure == Measure::kMiss ? 1 : 0; }
};

inline std::vector<Limit> limits_of(const DecisionOptions& options) {
  std::vector<Limit> limits;
  if (options.max_far) limits.push_back({Measure::kFar, *options.max_far, options.confidence});
  if (options.max_miss) limits.push_back({Measure::kMiss, *options.max_miss, options.confidence});
  if (options.max_alerts) {
    limits.push_back({Measure::kAlerts, *options.max_alerts, options.confidence});
  }
  if (options.min_precision) {
    limits.push_back({Measure::kPrecision, *options.min_precision, options.confidence});
  }
  return limits;
}

/// That of Decision::promise.
inline Measure measure_of(Rule rule) {
  if (rule == Rule::kMaxMiss) return Measure::kMiss;
  if (rule == Rule::kMaxAlerts) return Measure::kAlerts;
  return rule == Rule::kMinPrecision ? Measure::kPrecision : Measure::kFar;
}

/// Calls visit(measure, promise, threshold) for each promise of a Decision.
template <class AnyDecision, class Visit>
void for_each_promise(AnyDecision& decision, Visit visit) {
  if (decision.promise) visit(measure_of(decision.rule), *decision.promise, decision.threshold);
  if (decision.review) visit(Measure::kMiss, decision.review->promise, decision.review->threshold);
}

}  // namespace rocwood
