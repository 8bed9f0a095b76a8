#include "stats/tally.hpp"

#include <limits>

namespace rocwood {
namespace {

/// Exact until the division, so equal votes have a variance of exactly 0.
double vote_variance(const VoteSums& sums) {
  const __uint128_t spread = sums.squares * sums.count - __uint128_t{sums.sum} * sums.sum;
  const double scale = static_cast<double>(sums.count) * kFullVote;
  const auto low = static_cast<std::uint64_t>(spread);  // the usual case converts much faster
  return (spread == low ? static_cast<double>(low) : static_cast<double>(spread)) / (scale * scale);
}

}  // namespace

VoteSums& VoteSums::operator+=(const VoteSums& other) {
  count += other.count;
  sum += other.sum;
  squares += other.squares;
  return *this;
}

std::vector<std::array<MemberMoments, 2>> member_moments(std::span<const MemberSums> members) {
  std::vector<std::array<MemberMoments, 2>> moments(members.size());
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (const int label : {0, 1}) {
      const VoteSums& sums = members[member][label];
      if (sums.count == 0) continue;
      moments[member][label] = {sums.count, mean_vote(sums.sum, sums.count), vote_variance(sums)};
    }
  }
  return moments;
}

Tally::Tally(std::size_t rows, std::size_t members)
    : rows_(rows), counts_(rows), members_(members) {}

MemberSums Tally::add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                              const std::uint32_t* votes, const std::uint8_t* labels) {
  RowSums* row_sums = rows_.data() + first;
  std::uint32_t* counts = counts_.data() + first;
  RowSums all;
  RowSums positive;
  std::uint64_t positives = 0;
  for (const std::uint32_t row : rows) {
    const std::uint64_t vote = votes[row];
    const std::uint64_t square = vote * vote;
    const std::uint64_t label = labels[row];
    row_sums[row].sum += vote;
    row_sums[row].squares += square;
    ++counts[row];
    all.sum += vote;
    all.squares += square;
    positives += label;
    positive.sum += label * vote;
    positive.squares += label * square;
  }
  return {VoteSums{rows.size() - positives, all.sum - positive.sum, all.squares - positive.squares},
          VoteSums{positives, positive.sum, positive.squares}};
}

void Tally::add_to_members(std::size_t first, std::span<const MemberSums> parts) {
  const std::lock_guard lock(*members_mutex_);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const int label : {0, 1}) members_[first + i][label] += parts[i][label];
  }
}

void Tally::append_members(const Tally& more) {
  rows_.resize(more.rows_.size());
  counts_.resize(more.counts_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    rows_[row].sum += more.rows_[row].sum;
    rows_[row].squares += more.rows_[row].squares;
    counts_[row] += more.counts_[row];
  }
  members_.insert(members_.end(), more.members_.begin(), more.members_.end());
}

VoteMoments Tally::moments() const {
  VoteMoments moments;
  moments.counts = counts_;
  moments.scores.assign(rows_.size(), std::numeric_limits<double>::quiet_NaN());
  moments.variances.resize(rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (counts_[row] == 0) continue;
    moments.scores[row] = mean_vote(rows_[row].sum, counts_[row]);
    moments.variances[row] = vote_variance({counts_[row], rows_[row].sum, rows_[row].squares});
  }
  moments.members = member_moments(members_);
  return moments;
}

}  // namespace rocwood
