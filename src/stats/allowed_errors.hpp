// How many of the rows that set a threshold may lie on its wrong side, if an error rate is to stay
// under a limit on new rows.
#pragma once

#include <cstdint>
#include <optional>

#include "stats/scored_rows.hpp"

namespace rocwood {

/// For so many independent rows of equal weight: the Neyman-Pearson order statistic of Tong, Feng
/// and Li (2018). None if even a threshold that gets all of them right cannot make the promise.
std::optional<std::uint64_t> allowed_errors(std::uint64_t units, double limit, double confidence);

/// The same for one class of rows without groups, allowing for their sampling weights, and for the
/// variation between their periods.
std::optional<std::uint64_t> allowed_errors(const ScoredRows& rows, int label, double limit,
                                            double confidence);

/// How many periods have a row of the class.
std::uint64_t count_periods(const ScoredRows& rows, int label);

}  // namespace rocwood
