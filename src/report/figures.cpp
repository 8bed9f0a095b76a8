#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace rocwood::report {
namespace {

constexpr int kMostDecimals = 9;

/// The decimals that show `digits` significant digits of a small gap, and at least `least`.
int decimals_for(double gap, int digits, int least) {
  if (!(gap > 0) || !std::isfinite(gap)) return least;
  const int leading_zeros = -static_cast<int>(std::floor(std::log10(gap))) - 1;
  return std::clamp(leading_zeros + digits, least, kMostDecimals);
}

}  // namespace

std::string percent(double share) {
  const double value = 100 * share;
  if (share == 0 || share == 1) return fmt::format("{:.0f}%", value);
  const int decimals = std::max(decimals_for(value, 2, 1), decimals_for(100 - value, 1, 1));
  return fmt::format("{:.{}f}%", value, decimals);
}

std::string given_percent(double share) { return fmt::format("{:.12g}%", 100 * share); }

std::string decimal(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return std::string(kUndefined);
  return fmt::format("{:.{}f}", *value, decimals_for(1 - *value, 1, 3));
}

std::string significant(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return std::string(kUndefined);
  if (*value >= 999.5 && *value < 1e15) return with_commas(std::llround(*value));
  return fmt::format("{:.3g}", *value);
}

std::string percent_interval(const Estimate& estimate) {
  return percent(estimate.low) + " to " + percent(estimate.high);
}

std::string decimal_interval(const Estimate& estimate) {
  return decimal(estimate.low) + " to " + decimal(estimate.high);
}

std::string_view name(Region region) {
  return region == Region::kI ? "I" : region == Region::kII ? "II" : "III";
}

std::string_view name(Rule rule) {
  switch (rule) {
    case Rule::kMaxFar:
      return "max_far";
    case Rule::kMaxMiss:
      return "max_miss";
    case Rule::kCost:
      return "cost";
    case Rule::kThreshold:
      break;
  }
  return "threshold";
}

std::string_view name(Verdict verdict) {
  return verdict == Verdict::kKept ? "kept" : verdict == Verdict::kBroken ? "broken" : "doubtful";
}

std::string_view name(ScoreSource source) {
  switch (source) {
    case ScoreSource::kOutOfBag:
      return "out_of_bag";
    case ScoreSource::kHeldOut:
      return "held_out";
    case ScoreSource::kNewRows:
      return "new_rows";
    case ScoreSource::kVoteTable:
      return "vote_table";
    case ScoreSource::kNone:
      break;
  }
  return "none";
}

std::string_view name(Method method) { return method == Method::kBoost ? "boost" : "forest"; }

std::string_view name(Sampling sampling) {
  return sampling == Sampling::kPerClass ? "per-class" : "bootstrap";
}

std::string_view name(Voting voting) { return voting == Voting::kHard ? "hard" : "soft"; }

std::string_view name(Criterion criterion) {
  return criterion == Criterion::kGini ? "gini" : "entropy";
}

std::string_view name(Splitter splitter) { return splitter == Splitter::kBest ? "best" : "random"; }

const char* type_name(const Schema& schema, const Feature& feature) {
  if (feature.categorical) return "category";
  return std::ranges::count(schema.conventions.date_columns, feature.name) > 0 ? "date" : "number";
}

}  // namespace rocwood::report
