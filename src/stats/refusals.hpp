// Refuses a limit that the rows cannot support, and says which they can.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/catalogue/figures.hpp"
#include "base/catalogue/rows.hpp"
#include "base/catalogue/rules.hpp"
#include "base/measures.hpp"
#include "stats/allowed_errors.hpp"

namespace rocwood {

/// One of so many that must all hold, each with an equal part of the risk that the confidence
/// leaves.
Limit one_of_several(Limit limit, std::size_t count);

/// Calls visit(asked, own) for each limit, where `own` has the confidence that it needs by itself.
template <class Visit>
void for_each_limit(const DecisionOptions& options, Visit visit) {
  const std::vector<Limit> limits = limits_of(options);
  if (limits.size() == 1) return visit(limits[0], limits[0]);
  try {
    for (const Limit& limit : limits) visit(limit, one_of_several(limit, limits.size()));
  } catch (const DataError& error) {
    throw DataError(msg::of_two_limits(error.notice()));
  }
}

/// Calls visit(index, own) for each segment in the same way, and names the segment in its errors.
template <class Visit>
void for_each_segment(std::span<const std::string> names, const Limit& limit, Visit visit) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    try {
      visit(i, one_of_several(limit, names.size()));
    } catch (const DataError& error) {
      throw DataError(msg::in_segment(names[i], error.notice()));
    }
  }
}

/// Rows without times have no periods.
void require_periods(const Limit& limit, std::uint64_t periods);
/// `more_votes` is how to get more of them, where some rows may have gone without.
void require_scored_units(const Limit& limit, std::uint64_t units, std::uint64_t periods,
                          const Promise& basis, const std::optional<Notice>& more_votes);

/// For when not even the first rung is safe.
[[noreturn]] void refuse_uneven_weights(const Limit& limit, std::span<const Rung> rungs,
                                        std::uint64_t units, const Promise& basis);

}  // namespace rocwood
