#include "stats/partitions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/figures.hpp"

namespace rocwood {
namespace {

/// A score of 1 in fixed point. The squares of kMostPartitionedRows such scores fit 128 bits.
constexpr double kFullScore = 0x1p47;

std::uint64_t fixed_point(double value) { return std::llround(value * kFullScore); }

std::array<ScoreSums, 2> sum_scores(const VoteMoments& votes, const ScoredRows& rows) {
  std::array<ScoreSums, 2> sums;
  rows.for_each([&](std::size_t row, int label, double score) {
    ScoreSums& sum = sums[label];
    const __uint128_t fixed = fixed_point(score);
    ++sum.rows;
    sum.scores += fixed;
    sum.squares += fixed * fixed;
    if (votes.counts[row] < 2) return;
    ++sum.rows_with_noise;
    sum.noise += fixed_point(vote_noise(votes, row));
  });
  return sums;
}

ClassMoments moments_from(const ScoreSums& sums, RankedClass sorted) {
  if (sums.rows == 0) return {};
  const auto rows = static_cast<double>(sums.rows);
  // Squares about a whole number near the mean are exact, so equal scores have no variance.
  const __uint128_t centre = sums.scores / sums.rows;
  const double rest = static_cast<double>(sums.scores % sums.rows) / rows;
  const __uint128_t squares = sums.squares + centre * centre * sums.rows - 2 * centre * sums.scores;
  const double variance = static_cast<double>(squares) / rows - rest * rest;
  return {.rows = rows,
          .mean = squares == 0 ? sorted.back() : (static_cast<double>(centre) + rest) / kFullScore,
          .variance = variance / (kFullScore * kFullScore),
          .noise = {static_cast<double>(sums.noise) / kFullScore,
                    static_cast<double>(sums.rows_with_noise)}};
}

}  // namespace

PartitionSums& PartitionSums::operator+=(const PartitionSums& other) {
  members.resize(std::max(members.size(), other.members.size()));
  for (const int label : {0, 1}) {
    ScoreSums& sum = classes[label];
    const ScoreSums& more = other.classes[label];
    sum = {sum.rows + more.rows, sum.rows_with_noise + more.rows_with_noise,
           sum.scores + more.scores, sum.squares + more.squares, sum.noise + more.noise};
    for (std::size_t i = 0; i < other.members.size(); ++i) {
      members[i][label] += other.members[i][label];
    }
  }
  add_likely_positives(highest_negatives, other.highest_negatives);
  steps += other.steps;
  return *this;
}

ScoredPartition summarise_partition(const Tally& tally, const RowFacts& rows,
                                    std::uint64_t first_row) {
  const VoteMoments votes = tally.moments();
  ScoredRows scored(votes.scores, rows);
  ScoredPartition partition;
  partition.sums = {sum_scores(votes, scored), tally.members(), highest_unlabeled(scored),
                    VoteSteps(votes, rows.labels, votes.members.size())};
  for (LikelyPositive& likely : partition.sums.highest_negatives) likely.row += first_row;
  partition.scores.scored = std::move(scored).take_sorted();
  if (!rows.held_out.empty()) {
    partition.scores.held_out = sort_scores(votes.scores, rows.labels, rows.held_out);
  }
  return partition;
}

PartitionedVotes::PartitionedVotes(PartitionSums sums, AskPartitions ask)
    : sums_(std::move(sums)), ask_(std::move(ask)) {
  // A histogram's bin holds its lower edge, and a threshold does not flag its own score.
  for (const double threshold : even_thresholds()) {
    bands_.cut_at(threshold);
    bands_.cut_at(std::nextafter(threshold, kFlagAll));
  }
}

ScoredRows PartitionedVotes::rows(bool held_out) const {
  const auto kind = held_out ? BandQuestion::kHeldOut : BandQuestion::kScored;
  SortedScores entries;
  std::array<std::vector<std::uint64_t>, 2> ends;
  for (const ScoreBand& band : ask_({kind, bands_}).scores) {
    for (const int label : {0, 1}) {
      if (band.rows[label] == 0) continue;
      entries[label].push_back(band.score);
      ends[label].push_back(band.rows[label] + (ends[label].empty() ? 0 : ends[label].back()));
    }
  }
  return {std::move(entries), std::move(ends)};
}

std::vector<Tie> PartitionedVotes::ties(double least_risk, double edge,
                                        std::uint64_t errors) const {
  BandQuestion question = {BandQuestion::kTies, {.cuts = {edge}}, least_risk, edge};
  const std::vector<Tie> in_bands = ask_(question).ties;
  for (const double risk : risks_that_matter(in_bands, errors)) question.bands.open(risk);
  return ask_(question).ties;
}

Diagnostics PartitionedVotes::diagnostics(const RankedScores& sorted) const {
  return diagnostics_of(
      {moments_from(sums_.classes[0], sorted[0]), moments_from(sums_.classes[1], sorted[1])},
      member_moments(sums_.members), sorted);
}

}  // namespace rocwood
