#include "scoring/part_tally.hpp"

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

PartTally::PartTally(Link link, std::size_t rows, std::size_t members)
    : votes(rows, members),
      link_(link),
      output_sums_(link == Link::kIdentity ? 0 : rows),
      labels_(output_sums_.size(), kLeftOut) {}

MemberSums PartTally::add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                                  const std::uint32_t* outputs, const std::uint8_t* labels) {
  if (link_ == Link::kIdentity) return votes.add_to_rows(first, rows, outputs, labels);
  std::vector<std::uint32_t> own(rows.empty() ? 0 : rows.back() + 1);
  for (const std::uint32_t row : rows) {
    output_sums_[first + row] += outputs[row];
    labels_[first + row] = labels[row];
    own[row] = sum_of_votes(link_, outputs[row], 1);
  }
  return votes.add_to_rows(first, rows, own.data(), labels);
}

VoteMoments PartTally::moments() const {
  VoteMoments moments = votes.moments();
  if (link_ == Link::kIdentity) return moments;
  const std::vector<double> own_means = moments.scores;
  for (std::size_t row = 0; row < output_sums_.size(); ++row) {
    const std::uint32_t count = moments.counts[row];
    if (count == 0) continue;
    moments.scores[row] = mean_vote(sum_of_votes(link_, output_sums_[row], count), count);
  }
  for (const int label : {0, 1}) {
    const double own = scatter_of_class(own_means, labels_, label);
    const double scale = own > 0 ? scatter_of_class(moments.scores, labels_, label) / own : 1;
    for (auto& member : moments.members) member[label].variance *= scale;
    for (std::size_t row = 0; row < labels_.size(); ++row) {
      if (labels_[row] == label) moments.variances[row] *= scale;
    }
  }
  return moments;
}

}  // namespace rocwood
