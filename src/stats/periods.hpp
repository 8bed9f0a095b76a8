// Cuts rows that have times into periods.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "stats/rows.hpp"

namespace rocwood {

/// The time at which each period begins. The periods hold about the latest `share` of the rows, in
/// about equal numbers, and equal times are never split. Without a number of `periods` there are
/// up to 8. Throws DataError if the times are too few, unless `at_most` allows fewer periods.
std::vector<double> period_starts(const RowFacts& rows, double share,
                                  std::optional<std::int64_t> periods, bool at_most = false);

/// Each row's period. A row before the first gets 0 too.
std::vector<std::uint32_t> periods_of(std::span<const double> times,
                                      std::span<const double> starts);

}  // namespace rocwood
