// The word for each value of an enum: in options, in JSON and in the model file.
#pragma once

#include <array>
#include <string_view>

#include "rocwood/monitor.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

/// In the order of the enum's values.
template <class Enum>
inline constexpr auto kNames = nullptr;

#define ROCWOOD_NAMES(Enum, ...) \
  template <>                    \
  inline constexpr auto kNames<Enum> = std::to_array<std::string_view>({__VA_ARGS__})

ROCWOOD_NAMES(Action, "clear", "review", "flag");
ROCWOOD_NAMES(Change, "none", "shifted", "missing", "constant", "out_of_range", "unseen_levels",
              "scaled", "swapped", "text");
ROCWOOD_NAMES(Copies, "auto", "together", "apart");
ROCWOOD_NAMES(Criterion, "gini", "entropy");
ROCWOOD_NAMES(CurveEnd, "low_far", "low_miss");
ROCWOOD_NAMES(DateOrder, "day_first", "month_first");
ROCWOOD_NAMES(FeatureRule, "sqrt", "log2");
ROCWOOD_NAMES(Method, "forest", "boost", "additive");
ROCWOOD_NAMES(Region, "I", "II", "III");
ROCWOOD_NAMES(Rule, "threshold", "max_far", "max_miss", "cost", "max_alerts", "min_precision",
              "max_far_and_miss");
ROCWOOD_NAMES(Sampling, "auto", "bootstrap", "per-class");
ROCWOOD_NAMES(ScoreSource, "none", "out_of_bag", "held_out", "new_rows", "vote_table", "forward",
              "scores");
ROCWOOD_NAMES(Severity, "error", "warning", "note", "advice");
ROCWOOD_NAMES(Splitter, "best", "random", "auto");
ROCWOOD_NAMES(Status, "ok", "watch", "alarm");
ROCWOOD_NAMES(Verdict, "kept", "doubtful", "broken");
ROCWOOD_NAMES(Voting, "soft", "hard");

#undef ROCWOOD_NAMES

template <class Enum>
constexpr std::string_view name(Enum value) {
  return kNames<Enum>.at(static_cast<std::size_t>(value));
}

}  // namespace rocwood
