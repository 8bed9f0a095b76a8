#include "stats/ties.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rocwood {
namespace {

/// A tie whose scatter carries so many rows across the edge that the measured rates are off.
struct SplitTie {
  std::uint64_t across = 0;
  double clear_edge = -HUGE_VAL;  ///< Past its scatter, but short of the next rows in use.
};

SplitTie worst_split_tie(double edge, std::span<const RowRisk> rows, std::uint64_t errors) {
  // A count of errors has a standard error of about its square root.
  const double negligible = 2 * std::sqrt(static_cast<double>(errors + 1));
  SplitTie worst;
  while (!rows.empty()) {
    const double in_use = rows.front().in_use;
    const auto end = std::ranges::upper_bound(rows, in_use, {}, &RowRisk::in_use);
    const std::span<const RowRisk> tie = rows.first(end - rows.begin());
    rows = rows.subspan(tie.size());
    // Scores that all lie to one side are not scatter: the trees that drew these rows know them.
    if (in_use < tie.front().out_of_bag || in_use > tie.back().out_of_bag) continue;

    const std::uint64_t across = std::ranges::count_if(
        tie, [&](const RowRisk& row) { return (row.out_of_bag > edge) != (in_use > edge); });
    if (across <= worst.across || static_cast<double>(across) <= negligible) continue;
    worst = {.across = across};
    if (in_use > edge) continue;
    const auto next = std::ranges::upper_bound(rows, edge, {}, &RowRisk::in_use);
    const double room = next == rows.end() ? HUGE_VAL : std::midpoint(edge, next->in_use);
    worst.clear_edge = std::min(tie.back().out_of_bag, room);
  }
  return worst;
}

}  // namespace

ClearedEdge clear_of_ties(double edge, std::span<const RowRisk> riskiest, std::uint64_t errors) {
  // This keeps the promise. Without ties it changes nothing, as a forest flatters its own rows.
  if (riskiest.size() > errors) {
    edge = std::max(edge, riskiest[riskiest.size() - 1 - errors].in_use);
  }
  // This makes the out-of-bag rates at the edge those that new rows will have.
  edge = std::max(edge, worst_split_tie(edge, riskiest, errors).clear_edge);
  return {edge, worst_split_tie(edge, riskiest, errors).across};
}

}  // namespace rocwood
