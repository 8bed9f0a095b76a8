#include "members/team_tally.hpp"

#include "members/members.hpp"

namespace rocwood {
namespace {

/// The sum of the squared distances of a class's scores from their mean.
double scatter_of_class(std::span<const double> scores, std::span<const std::uint8_t> labels,
                        int label) {
  double rows = 0;
  double mean = 0;
  double squares = 0;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (labels[row] != label) continue;
    const double gap = scores[row] - mean;
    mean += gap / ++rows;
    squares += gap * (scores[row] - mean);
  }
  return squares;
}

}  // namespace

MemberSums TeamTally::add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                                  const std::uint32_t* logits, const std::uint8_t* labels) {
  std::vector<std::uint32_t> votes(rows.empty() ? 0 : rows.back() + 1);
  for (const std::uint32_t row : rows) {
    logit_sums_[first + row] += logits[row];
    labels_[first + row] = labels[row];
    votes[row] = team_vote(logits[row], 1);
  }
  return votes_.add_to_rows(first, rows, votes.data(), labels);
}

VoteMoments TeamTally::moments() const {
  VoteMoments moments = votes_.moments();
  const std::vector<double> own_means = moments.scores;
  for (std::size_t row = 0; row < logit_sums_.size(); ++row) {
    if (moments.counts[row] == 0) continue;
    moments.scores[row] = mean_vote(team_vote(logit_sums_[row], moments.counts[row]), 1);
  }
  for (const int label : {0, 1}) {
    const double own = scatter_of_class(own_means, labels_, label);
    const double stretch = own > 0 ? scatter_of_class(moments.scores, labels_, label) / own : 1;
    for (auto& member : moments.members) member[label].variance *= stretch;
    for (std::size_t row = 0; row < labels_.size(); ++row) {
      if (labels_[row] == label) moments.variances[row] *= stretch;
    }
  }
  return moments;
}

}  // namespace rocwood
