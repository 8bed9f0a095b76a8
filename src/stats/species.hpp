// The figures of rocwood/species.hpp. Each needs scores of both classes, and heeds sampling
// weights.
#pragma once

#include <optional>

#include "rocwood/summary.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// Hirzel et al. (2006), with the windows that R's ecospat takes by default.
std::optional<double> boyce_index(const RankedScores& sorted);

PresenceFigures presence_figures(const RankedScores& sorted);

/// Of equally good thresholds, the highest.
MaxTss highest_tss(const ScoredRows& rows);

/// DET - FAR, with an interval that is made of theirs (Newcombe 1998).
Estimate true_skill(const Estimate& det, const Estimate& far);

}  // namespace rocwood
