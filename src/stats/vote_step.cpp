#include "stats/vote_step.hpp"

#include <algorithm>

namespace rocwood {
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
