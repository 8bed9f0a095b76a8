// Makes a ScoreSketch of scored rows.
#pragma once

#include <vector>

#include "stats/analysis.hpp"
#include "stats/edges.hpp"
#include "stats/interval_rules.hpp"
#include "stats/sketch.hpp"

namespace rocwood {

/// `noise` is null unless the scores are out of bag. None unless the rows have both classes.
std::vector<PrecisionLadder> precision_ladders(const ScoredRows& rows,
                                               const AnalysisOptions& options,
                                               const OutOfBagNoise* noise);

/// `deciding` must have both classes, and `rules` give their intervals.
ScoreSketch make_sketch(const ScoredRows& scored, const ScoredRows& deciding,
                        const IntervalRules& rules, const Analysis& analysis,
                        const AnalysisOptions& options, const OutOfBagNoise& noise, Job& job);

}  // namespace rocwood
