#include "forest/team_tally.hpp"

#include "forest/members.hpp"

namespace rocwood {

MemberSums TeamTally::add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                                  const std::uint32_t* logits, const std::uint8_t* labels) {
  std::vector<std::uint32_t> votes(rows.empty() ? 0 : rows.back() + 1);
  for (const std::uint32_t row : rows) {
    logit_sums_[first + row] += logits[row];
    votes[row] = team_vote(logits[row], 1);
  }
  return votes_.add_to_rows(first, rows, votes.data(), labels);
}

VoteMoments TeamTally::moments() const {
  VoteMoments moments = votes_.moments();
  for (std::size_t row = 0; row < logit_sums_.size(); ++row) {
    if (moments.counts[row] == 0) continue;
    moments.scores[row] = mean_vote(team_vote(logit_sums_[row], moments.counts[row]), 1);
  }
  return moments;
}

}  // namespace rocwood
