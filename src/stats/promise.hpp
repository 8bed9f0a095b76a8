// A threshold that keeps one error rate under a limit on new rows, with stated confidence. It is
// the order statistic that allowed_errors.hpp picks, in all rows or in each segment. Out of bag it
// is then moved to the safe side, as out_of_bag_noise.hpp explains.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/allowed_errors.hpp"
#include "stats/analysis.hpp"
#include "stats/out_of_bag_noise.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// The class whose errors --max-far or --max-miss limits.
std::optional<int> limited_class(const DecisionOptions& options);

/// The order statistics that the promise reads from these rows, which have no groups.
std::vector<double> scores_for_promise(const ScoredRows& rows, const DecisionOptions& options);

/// Gives the ties among the rows whose risk out of bag is above `least_risk`.
using TieFinder = std::function<TieLister(double least_risk, std::uint64_t errors)>;

/// What a promise on out-of-bag scores must allow for.
struct OutOfBagNoise {
  VoteSteps steps = {};
  TieFinder find_ties = {};  ///< Stands in for AnalysisOptions::full_scores.
};

/// Sets the threshold and the promise of a decision whose rule is kMaxFar or kMaxMiss. Throws
/// DataError if too few rows have scores.
void set_promised_threshold(const ScoredRows& rows, const AnalysisOptions& options,
                            Decision& decision, std::vector<Notice>& notices,
                            const OutOfBagNoise& noise = {});

/// What rows say of the decision's promise. None if they lack the class that it is about. If they
/// are one of so many `tests`, chance has that many tries at breaking it.
std::optional<PromiseCheck> check_promise(const ScoredRows& rows, const Decision& decision,
                                          std::size_t tests = 1);

}  // namespace rocwood
