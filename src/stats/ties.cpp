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

/// A count of errors has a standard error of about its square root.
bool is_negligible(std::uint64_t across, std::uint64_t errors) {
  return static_cast<double>(across) <= 2 * std::sqrt(static_cast<double>(errors + 1));
}

SplitTie worst_split_tie(double edge, std::span<const Tie> ties, std::uint64_t errors) {
  const auto next = std::ranges::upper_bound(ties, edge, {}, &Tie::in_use);
  const double room = next == ties.end() ? HUGE_VAL : std::midpoint(edge, next->in_use);
  SplitTie worst;
  for (const Tie& tie : ties) {
    // Scores that all lie to one side are not scatter: the trees that drew these rows know them.
    if (tie.in_use < tie.least_out_of_bag || tie.in_use > tie.most_out_of_bag) continue;
    if (tie.across <= worst.across || is_negligible(tie.across, errors)) continue;
    worst = {.across = tie.across};
    if (tie.in_use <= edge) worst.clear_edge = std::min(tie.most_out_of_bag, room);
  }
  return worst;
}

/// The edge that leaves so many errors in use.
double edge_in_use(std::span<const Tie> ties, std::uint64_t errors) {
  std::uint64_t rows = 0;
  for (std::size_t i = ties.size(); i-- > 0;) {
    rows += ties[i].rows;
    if (rows > errors) return ties[i].in_use;
  }
  return -HUGE_VAL;
}

}  // namespace

Tie& Tie::operator+=(const Tie& other) {
  least_out_of_bag = std::min(least_out_of_bag, other.least_out_of_bag);
  most_out_of_bag = std::max(most_out_of_bag, other.most_out_of_bag);
  rows += other.rows;
  across += other.across;
  return *this;
}

std::vector<Tie> list_ties(std::span<const RowRisk> sorted, double edge) {
  std::vector<Tie> ties;
  for (const RowRisk& row : sorted) {
    if (!ties.empty() && ties.back().in_use == row.in_use) {
      ties.back() += tie_of_one(row, edge);
    } else {
      ties.push_back(tie_of_one(row, edge));
    }
  }
  return ties;
}

std::vector<double> risks_that_matter(std::span<const Tie> ties, std::uint64_t errors) {
  std::vector<double> risks = {edge_in_use(ties, errors)};
  for (const Tie& tie : ties) {
    if (!is_negligible(tie.across, errors)) risks.push_back(tie.in_use);
  }
  return risks;
}

ClearedEdge clear_of_ties(double edge, const TieLister& ties_at, std::uint64_t errors) {
  std::vector<Tie> ties = ties_at(edge);
  const auto raise_to = [&](double higher) {
    if (higher <= edge) return;
    edge = higher;
    ties = ties_at(edge);
  };
  // This keeps the promise. Without ties it changes nothing, as a forest flatters its own rows.
  raise_to(edge_in_use(ties, errors));
  // This makes the out-of-bag rates at the edge those that new rows will have.
  raise_to(worst_split_tie(edge, ties, errors).clear_edge);
  return {edge, worst_split_tie(edge, ties, errors).across};
}

}  // namespace rocwood
