// A threshold, its promise, and the errors at it, as a summary gives them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/diagnostics.hpp"
#include "rocwood/estimate.hpp"

namespace ROCWOOD_API rocwood {

/// The threshold that flags every row, even one that scores 0. All others of a model lie in [0, 1].
inline constexpr double kFlagAll = -1;

enum class Rule { kThreshold, kMaxFar, kMaxMiss, kCost, kMaxAlerts, kMinPrecision, kMaxFarAndMiss };

/// What new rows say of a promise.
enum class Verdict {
  kKept,      ///< Their rate is within the limit.
  kDoubtful,  ///< It is over the limit, by no more than chance explains.
  kBroken,    ///< It is over the limit by more than that.
};

struct PromiseCheck {
  Verdict verdict = Verdict::kKept;
  Estimate rate = {};  ///< The promised rate on the new rows. Groups count equally.
  double p_value = 1;  ///< The chance of so many errors if the true rate were the limit.
};

/// The rate that the rule names is at most `limit` on new rows, or the precision at least that, if
/// they come from the same source as the rows that set the threshold.
struct Promise {
  double limit = 0;
  double confidence = 0;
  /// Set on held-out rows of equal weight, with no `doubts`. Any other promise is approximate.
  bool exact = false;
  bool by_group = false;                    ///< Whether `units` are groups, not rows.
  std::uint64_t units = 0;                  ///< How many set the threshold.
  std::uint64_t allowed_errors = 0;         ///< How many of them may lie on its wrong side.
  std::optional<PromiseCheck> check = {};   ///< Only for new rows.
  ScoreSource source = ScoreSource::kNone;  ///< Of the scores that set it. Format 1 did not say.
  /// Above 0, the promise is about the next period, and allows for the variation between so many.
  std::uint64_t periods = 0;
  bool weighted = false;  ///< Whether it is about the population that sampling weights describe.
  /// Whether it holds in each segment. `units` are then those of the one that set the threshold.
  bool every_segment = false;
  std::vector<std::string> doubts = {};  ///< The codes of the warnings against its condition.
};

struct Costs {
  double miss = 1;
  double false_alarm = 1;
  double probability_cut = 0.5;         ///< A row is flagged when its probability is above this.
  std::optional<double> expected = {};  ///< Per row, at the threshold.
  std::optional<double> expected_at_half = {};        ///< At a threshold of 0.5.
  std::optional<double> expected_without_model = {};  ///< Flagging all rows or none, if cheaper.
};

/// Under Rule::kMaxFarAndMiss, the rows that are neither flagged nor cleared.
struct Review {
  /// A row that scores no higher is cleared. It is the decision's own if that keeps both limits.
  double threshold = 0;
  /// On the positives that are cleared. It holds together with Decision::promise, which is on FAR.
  Promise promise = {};
  std::optional<double> share = {};  ///< Of all rows.
  std::uint64_t negatives = 0;
  std::uint64_t positives = 0;
  std::optional<Estimate> miss = {};  ///< The share of the positives that is cleared.
};

/// The money at stake in the positives.
struct Amounts {
  double total = 0;                     ///< In these rows, whatever their sampling weights.
  std::optional<Estimate> caught = {};  ///< The share of it that is flagged.
};

struct Decision {
  Rule rule = Rule::kThreshold;
  double threshold = 0.5;  ///< Print it in full: a rounded one may flag other rows.

  /// Whether the counts and rates below are of the held-out rows alone, not of all scored rows.
  bool on_held_out = false;
  std::uint64_t negatives = 0;
  std::uint64_t positives = 0;
  std::uint64_t false_alarms = 0;
  std::uint64_t misses = 0;
  std::optional<Estimate> far = {};
  std::optional<Estimate> det = {};
  std::optional<double> precision = {};

  /// --prevalence. Precision, costs and probabilities are for this share of positives if it was
  /// given, and otherwise for the share among the rows.
  std::optional<double> prevalence = {};

  std::optional<Region> region = {};
  std::optional<BoundPoint> bounds = {};    ///< Table 1 at the threshold, on all scored rows.
  std::optional<Guideline> guideline = {};  ///< None for a region that is not visited.
  std::optional<Promise> promise = {};
  std::optional<Costs> costs = {};
  std::optional<double> alert_rate = {};  ///< The share of all rows that is flagged.
  std::optional<Review> review = {};
  std::optional<Amounts> amounts = {};
};

/// What flagging the rows with the highest scores catches, among the rows that a Decision counts.
struct Gain {
  double share = 0;  ///< Of all rows. Those that tie at the last score count in part.
  double det = 0;
  double precision = 0;
  double lift = 0;                    ///< DET over `share`, which is what chance would catch.
  std::optional<double> amount = {};  ///< As Amounts::caught.
};

// ---- Segments and periods ----

/// The errors at the threshold among the rows that have one value of the segments' column.
struct Segment {
  std::string segment = {};
  std::uint64_t rows = 0;  ///< Those that the decision's rates count.
  std::uint64_t positives = 0;
  std::optional<Estimate> far = {};
  std::optional<Estimate> det = {};
  /// Whether the promised rate is over its limit here by more than chance explains, allowing for
  /// the number of segments.
  bool over_limit = false;
  std::optional<double> alert_rate = {};
  std::optional<double> precision = {};
};

/// The errors at the threshold among the rows of one span of time.
struct Period {
  double from = 0;  ///< The times of its first and its last row.
  double to = 0;
  std::uint64_t rows = 0;
  std::uint64_t positives = 0;
  std::optional<double> auc = {};
  std::optional<Estimate> far = {};
  std::optional<Estimate> det = {};
  std::optional<bool> kept = {};  ///< Whether the promised rate is within its limit here.
  std::optional<double> alert_rate = {};
  std::optional<double> precision = {};
};

struct Backtest {
  bool dates = false;                ///< Whether times are seconds since 1970.
  std::vector<Period> periods = {};  ///< From the earliest.
};

}  // namespace rocwood
