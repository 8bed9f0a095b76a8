// The threshold for a least precision. Precision need not rise with the threshold, so no order
// statistic will do: thresholds are tested from the top down, as in Learn then Test (Angelopoulos
// et al. 2021).
#pragma once

#include <optional>
#include <span>

#include "base/measures.hpp"
#include "stats/edges.hpp"
#include "stats/sketch.hpp"

namespace rocwood {

/// `rows` have no groups, and both classes. `step` is that of their votes, or 0.
PrecisionLadder precision_ladder(const ScoredRows& rows, double step);

/// The lowest threshold that all the ladders show to keep the limit. Throws DataError, with the
/// highest limit that they can keep, if there is none.
SetEdge precise_edge(std::span<const PrecisionLadder> ladders, const Limit& limit,
                     std::optional<double> prevalence, bool by_group);

}  // namespace rocwood
