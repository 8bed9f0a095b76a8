#include "stats/votes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "stats/tally.hpp"

namespace rocwood {

std::size_t silent_members(const VoteMoments& votes) {
  return std::ranges::count_if(
      votes.members, [](const auto& member) { return member[0].rows + member[1].rows == 0; });
}

// Adding up the parts' votes would leak the label: a part that draws few negatives votes on a
// negative more often than on a positive. So each part weighs as it does on a new row.
VoteMoments pool_votes(std::span<const VotingPart> parts) {
  VoteMoments pooled;
  std::vector<double> weights;
  std::uint64_t whole = 0;
  for (const auto& [votes, member_weight] : parts) {
    weights.push_back(static_cast<double>(member_weight * votes->members.size()));
    whole += member_weight * votes->members.size();
    for (std::array<MemberMoments, 2> member : votes->members) {
      member[0].weight = member[1].weight = static_cast<double>(member_weight);
      pooled.members.push_back(member);
    }
  }

  const std::size_t rows = parts[0].votes->scores.size();
  const auto all = static_cast<double>(whole);
  pooled.scores.assign(rows, std::numeric_limits<double>::quiet_NaN());
  pooled.variances.resize(rows);
  pooled.counts.resize(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto has_none = [row](const VotingPart& part) { return part.votes->counts[row] == 0; };
    if (std::ranges::any_of(parts, has_none)) continue;
    std::uint64_t sum = 0;
    double dilution = 0;
    double noise = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const VoteMoments& votes = *parts[i].votes;
      // In whole numbers, a row that every member voted on gets exactly a new row's score.
      sum += std::llround(weights[i] * kFullVote * votes.scores[row]);
      const double square = weights[i] * weights[i] / (all * all);
      dilution += square / votes.counts[row];
      if (votes.counts[row] > 1) noise += square * votes.variances[row] / (votes.counts[row] - 1);
    }
    pooled.scores[row] = mean_vote(sum, whole);
    // Only the spread within a part is chance, and each part's own count thins it. So many equal
    // votes, with this variance, would be as noisy.
    pooled.counts[row] = static_cast<std::uint32_t>(std::lround(1 / dilution));
    pooled.variances[row] = noise * (pooled.counts[row] - 1);
  }
  return pooled;
}

}  // namespace rocwood
