// Thresholds that keep a rate within a limit on new rows, with stated confidence.
// allowed_errors.hpp says how many rows may be errors, edges.hpp turns that into a threshold, and
// precision.hpp does both for a least precision. This joins them for all rows or each segment, and
// for one limit or two.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/measures.hpp"
#include "stats/analysis.hpp"
#include "stats/edges.hpp"
#include "stats/sketch.hpp"

namespace rocwood {

/// The class whose errors --max-far or --max-miss limits, where there is no other rule.
std::optional<int> limited_class(const DecisionOptions& options);

/// The order statistics that such a promise reads from these rows, which have no groups.
std::vector<double> scores_for_promise(const ScoredRows& rows, const DecisionOptions& options);

/// Other scores are those that the rows would get in use.
inline bool is_by_some_members(ScoreSource source) {
  return source == ScoreSource::kOutOfBag || source == ScoreSource::kVoteTable;
}

/// As much of a promise on these rows as does not depend on its limit.
Promise promise_basis(const ScoredRows& rows, const AnalysisOptions& options,
                      const Decision& decision);

/// Sets the thresholds and the promises of a rule that has limits. Throws DataError if the rows
/// cannot support them.
void set_promised_threshold(const ScoredRows& rows, const AnalysisOptions& options,
                            Decision& decision, std::vector<Notice>& notices,
                            const OutOfBagNoise& noise = {});

/// The same from a sketch of the rows, whose segments are those of the summary.
void set_promised_threshold(const ScoreSketch& sketch, const DecisionOptions& options,
                            Summary& summary);

/// What rows say of a promise. None if they lack the rows that it is about. `odds_shift` is as in
/// ScoredRows. If this is one of so many `tests`, chance has that many tries at breaking it.
std::optional<PromiseCheck> check_promise(const ScoredRows& rows, Measure measure,
                                          const Promise& promise, double threshold,
                                          double odds_shift = 1, std::size_t tests = 1);

}  // namespace rocwood
