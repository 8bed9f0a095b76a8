// The members of an ensemble. Each casts one vote on a row, and the score is their mean vote.
//
// A forest's tree votes what its leaf holds. A booster's trees hold *steps* instead, which add up
// to a *logit*, the log of the odds that it votes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "forest/tree.hpp"
#include "stats/tally.hpp"

namespace rocwood {

/// A logit of 1 in fixed point.
inline constexpr std::int64_t kUnitLogit = 1 << 16;
/// From this logit on the vote is kFullVote, and from its negative down it is 0.
inline constexpr std::int64_t kSureLogit = 16 * kUnitLogit;
/// A step is stored plus this, which gives it the range of a vote.
inline constexpr std::int64_t kNoStep = kFullVote / 2;

/// 1 / (1 + e^-logit), rounded to a vote. No logit comes near enough to a tie in that rounding for
/// the last bits of e^x to matter, so the votes are the same everywhere.
std::uint32_t logistic_vote(std::int64_t logit);

struct Booster {
  std::uint32_t start = kNoStep;  ///< The step that comes before the trees'.
  std::vector<Tree> trees = {};

  /// Given the sum of what a row's leaves hold.
  [[nodiscard]] std::uint32_t vote(std::uint64_t leaves) const {
    return logistic_vote(static_cast<std::int64_t>(start + leaves - kNoStep * (trees.size() + 1)));
  }

  friend bool operator==(const Booster&, const Booster&) = default;
};

struct Members {
  std::vector<Tree> trees = {};
  std::vector<Booster> boosters = {};
  std::uint64_t booster_weight = 1;  ///< For how many trees' votes a booster's counts.

  [[nodiscard]] std::uint64_t weight() const {
    return trees.size() + booster_weight * boosters.size();
  }

  /// One row's score. sum_leaves(trees) adds up what its leaves in those trees hold.
  template <class SumLeaves>
  [[nodiscard]] double score(const SumLeaves& sum_leaves) const {
    std::uint64_t sum = sum_leaves(std::span<const Tree>(trees));
    for (const Booster& booster : boosters) {
      sum += booster_weight * booster.vote(sum_leaves(std::span<const Tree>(booster.trees)));
    }
    return mean_vote(sum, weight());
  }

  /// The boosters' too.
  [[nodiscard]] std::size_t tree_count() const;
  std::vector<Tree*> all_trees();
};

}  // namespace rocwood
