// What a model's header needs beside base/fields.hpp.
#pragma once

#include "base/fields.hpp"
#include "base/types.hpp"
#include "stats/analysis.hpp"

namespace rocwood {

template <>
inline constexpr auto kFields<Calibration> =
    std::tuple{field("scores", &Calibration::scores, true),
               field("probabilities", &Calibration::probabilities, true)};

template <>
inline constexpr auto kFields<DecisionRule> =
    std::tuple{field("kind", &DecisionRule::kind, true),
               field("threshold", &DecisionRule::threshold, true),
               field("promise", &DecisionRule::promise, false),
               field("costs", &DecisionRule::costs, false),
               field("prevalence", &DecisionRule::prevalence, false),
               field("confidence", &DecisionRule::confidence, false)};

/// A struct that comes in long lists is stored as an array, in the order of its fields.
template <class T>
inline constexpr bool kPositional = kIsAnyOf<T, RateBound, BoundPoint, RocPoint, CurvePoint,
                                             ReliabilityBin, LikelyPositive, Importance, Feature>;

}  // namespace rocwood
