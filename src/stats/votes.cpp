#include "stats/votes.hpp"

#include <algorithm>
#include <cmath>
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

void Tally::add_zeros(std::size_t first, std::span<const std::uint32_t> counts) {
  for (std::size_t i = 0; i < counts.size(); ++i) counts_[first + i] += counts[i];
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
