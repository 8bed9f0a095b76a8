// A threshold that keeps one error rate under a limit on new rows, with stated confidence: the
// Neyman-Pearson order statistic of Tong, Feng and Li (2018).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/analysis.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// The most of so many independent rows that the threshold may get wrong; none if even a threshold
/// that gets all of them right cannot make the promise.
std::optional<std::uint64_t> allowed_errors(std::uint64_t units, double limit, double confidence);

/// Sets the threshold and the promise of a decision whose rule is kMaxFar or kMaxMiss. Throws
/// DataError if too few rows have scores.
void set_promised_threshold(const ScoredRows& rows, const AnalysisOptions& options,
                            Decision& decision, std::vector<std::string>& warnings);

/// What new rows say of the decision's promise. None if they lack the class that it is about.
std::optional<PromiseCheck> check_promise(const ScoredRows& rows, const Decision& decision);

}  // namespace rocwood
