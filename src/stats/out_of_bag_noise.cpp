#include "stats/out_of_bag_noise.hpp"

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

namespace {

/// A step of 1 in fixed point. None is above 1/2.
constexpr double kFullStep = 0x1p32;

}  // namespace

VoteSteps::VoteSteps(const VoteMoments& votes, std::span<const std::uint8_t> labels,
                     std::size_t members) {
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::uint32_t count = votes.counts[row];
    const double score = votes.scores[row];
    if (labels[row] == kLeftOut || count < 2 || score == 0 || score == 1) continue;
    ++rows_[labels[row]];
    if (count >= members) continue;
    const double hardness = std::min(votes.variances[row] / (score * (1 - score)), 1.0);
    sums_[labels[row]] += static_cast<std::uint64_t>(kFullStep * hardness / (count + 1));
  }
}

VoteSteps& VoteSteps::operator+=(const VoteSteps& other) {
  for (const int label : {0, 1}) {
    rows_[label] += other.rows_[label];
    sums_[label] += other.sums_[label];
  }
  return *this;
}

double VoteSteps::mean(int label) const {
  const int shown = rows_[label] > 0 ? label : 1 - label;
  if (rows_[shown] == 0) return 0;
  return static_cast<double>(sums_[shown]) / (static_cast<double>(rows_[shown]) * kFullStep);
}

// If rows lie evenly over the scores, each count of m votes is as likely as the next. So as many
// get more than j votes as score above (j + 1) / (m + 1), and if rows thin out towards the edge,
// more do. For an edge t, j is the whole part of t m: half a vote less on average, and at least 0.
double past_coarse_votes(double edge, int label, double step) {
  const double safest = label == 0 ? 0 : -1;
  return std::max({edge, edge + (safest + 0.5 - edge) * step, safest + step});
}

}  // namespace rocwood
