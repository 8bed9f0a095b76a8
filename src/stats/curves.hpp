// The curves of a summary. Their size does not depend on the number of rows, beyond a logarithm.
#pragma once

#include <vector>

#include "rocwood/summary.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// From 0 to 1: where the bounds are drawn, and where the bins of every histogram of scores end.
std::vector<double> even_thresholds();

/// The errors at one threshold, with the prevalence and costs of `decision`. Like the next, it
/// needs scores of both classes.
RocPoint roc_point(const ScoredRows& rows, double threshold, const Decision& decision);

BoundPoint bound_point(const ScoredRows& rows, double threshold, const Diagnostics& diagnostics);

Curves curves_of(const ScoredRows& rows, const Diagnostics& diagnostics, const Decision& decision);

}  // namespace rocwood
