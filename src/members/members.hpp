// The members of an ensemble, and how their votes make a score.
//
// A forest's tree votes what its leaf holds. A booster's trees hold *steps* instead, which add up
// to a *logit*, the log of the odds that it votes. The boosters of one setting are a *team*: each
// casts the vote of their mean logit. The score is the mean vote.
//
// Boosters' own votes near 0 are skewed, so the mean of ten is mostly higher than that of the two
// that score a row out of bag. Averaging them would break the promise when a class is rare.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "members/tree.hpp"
#include "stats/tally.hpp"

namespace rocwood {

/// A logit of 1 in fixed point.
inline constexpr std::int64_t kUnitLogit = 1 << 16;
/// From this logit on the vote is kFullVote, and from its negative down it is 0.
inline constexpr std::int64_t kSureLogit = 16 * kUnitLogit;
/// A step or a logit is stored plus this, which gives it the range of a vote.
inline constexpr std::int64_t kNoStep = kFullVote / 2;

/// 1 / (1 + e^-logit), rounded to a vote. No logit comes near enough to a tie in that rounding for
/// the last bits of e^x to matter, so the votes are the same everywhere.
std::uint32_t logistic_vote(std::int64_t logit);

/// Given the sum of so many boosters' stored logits. Their mean is rounded down.
inline std::uint32_t team_vote(std::uint64_t logits, std::uint64_t boosters) {
  return logistic_vote(static_cast<std::int64_t>(logits / boosters) - kNoStep);
}

struct Booster {
  std::uint32_t start = kNoStep;  ///< The step that comes before the trees'.
  std::vector<Tree> trees = {};

  /// As stored, given the sum of what a row's leaves hold. It goes no further than kSureLogit.
  [[nodiscard]] std::uint32_t logit(std::uint64_t leaves) const {
    const auto sum = static_cast<std::int64_t>(start + leaves - kNoStep * trees.size());
    return static_cast<std::uint32_t>(std::clamp(sum, kNoStep - kSureLogit, kNoStep + kSureLogit));
  }

  friend bool operator==(const Booster&, const Booster&) = default;
};

struct Members {
  std::vector<Tree> trees = {};
  std::vector<Booster> boosters = {};
  std::uint64_t team_size = 1;       ///< So many boosters in a row are a team.
  std::uint64_t booster_weight = 1;  ///< For how many trees' votes a booster's counts.

  [[nodiscard]] std::uint64_t weight() const {
    return trees.size() + booster_weight * boosters.size();
  }

  [[nodiscard]] std::size_t teams() const { return boosters.size() / team_size; }
  [[nodiscard]] std::span<const Booster> team(std::size_t index) const {
    return std::span(boosters).subspan(index * team_size, team_size);
  }
  /// What a team adds to a row's sum of votes, given the sum of its logits.
  [[nodiscard]] std::uint64_t team_votes(std::uint64_t logits) const {
    return booster_weight * team_size * team_vote(logits, team_size);
  }

  /// One row's score. sum_leaves(trees) adds up what its leaves in those trees hold.
  template <class SumLeaves>
  [[nodiscard]] double score(const SumLeaves& sum_leaves) const {
    std::uint64_t sum = sum_leaves(std::span<const Tree>(trees));
    for (std::size_t index = 0; index < teams(); ++index) {
      std::uint64_t logits = 0;
      for (const Booster& booster : team(index)) {
        logits += booster.logit(sum_leaves(std::span<const Tree>(booster.trees)));
      }
      sum += team_votes(logits);
    }
    return mean_vote(sum, weight());
  }

  /// The boosters' too.
  [[nodiscard]] std::size_t tree_count() const;
  std::vector<Tree*> all_trees();
};

}  // namespace rocwood
