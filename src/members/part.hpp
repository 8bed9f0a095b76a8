// The parts of a model, and how their members' votes make a score.
//
// Each member gives a row an *output*. A forest's tree gives the vote in its leaf. A booster's
// trees hold *steps* instead, which add up to a logit. The part's *link* turns the mean of its
// members' outputs into the vote that each of them casts, and the score is the weighted mean of
// those votes.
//
// Boosters' own votes near 0 are skewed, so the mean of ten is mostly higher than that of the two
// that score a row out of bag. Averaging votes, not logits, would break the promise on a rare
// class.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "members/tree.hpp"
#include "rocwood/parts.hpp"
#include "stats/votes.hpp"

namespace rocwood {

// A *logit* is the log of the odds of a vote. Logits are whole numbers, so they add in any order.

/// A logit of 1 in fixed point.
inline constexpr std::int64_t kUnitLogit = 1 << 16;
/// From this logit on the vote is kFullVote, and from its negative down it is 0.
inline constexpr std::int64_t kSureLogit = 16 * kUnitLogit;
/// A step or a logit is stored plus this, which gives it the range of a vote.
inline constexpr std::int64_t kNoStep = kFullVote / 2;
static_assert(kFullVote * kVoteUnit == 1 && kUnitLogit * kLogitUnit == 1 &&
              kSureLogit * kLogitUnit == kLargestLogit);

/// 1 / (1 + e^-logit), rounded to a vote. No logit comes near enough to a tie in that rounding for
/// the last bits of e^x to matter, so the votes are the same everywhere.
std::uint32_t logistic_vote(std::int64_t logit);

struct Booster {
  std::uint32_t start = kNoStep;  ///< The step that comes before the trees'.
  std::vector<Tree> trees = {};

  friend bool operator==(const Booster&, const Booster&) = default;
};

using Forest = std::vector<Tree>;
using Boosters = std::vector<Booster>;

/// The sum of the votes of so many members, given that of their outputs. A mean logit rounds down.
inline std::uint64_t sum_of_votes(Link link, std::uint64_t outputs, std::uint64_t members) {
  if (link == Link::kIdentity) return outputs;
  return members * logistic_vote(static_cast<std::int64_t>(outputs / members) - kNoStep);
}

/// A member of any kind, as scoring sees it. It borrows the trees.
struct Member {
  Link link;
  std::uint32_t start;
  std::span<const Tree> trees;

  Member(const Tree& tree) : link(Link::kIdentity), start(0), trees(&tree, 1) {}
  Member(const Booster& booster)
      : link(Link::kLogistic), start(booster.start), trees(booster.trees) {}

  /// Given the sum of what a row's leaves hold. A logit goes no further than kSureLogit.
  [[nodiscard]] std::uint32_t output(std::uint64_t leaves) const {
    if (link == Link::kIdentity) return static_cast<std::uint32_t>(leaves);
    const auto sum = static_cast<std::int64_t>(start + leaves - kNoStep * trees.size());
    return static_cast<std::uint32_t>(std::clamp(sum, kNoStep - kSureLogit, kNoStep + kSureLogit));
  }
};

template <class Kind>
std::vector<Member> members_of(const Kind& members) {
  return {members.begin(), members.end()};
}

std::size_t count_nodes(std::span<const Member> members);

struct Part {
  /// Never empty. The model file stores the place of the kind, so add new kinds at the end.
  std::variant<Forest, Boosters> held;
  std::uint64_t member_weight = 1;  ///< How many votes each member's counts for.

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Member member(std::size_t index) const;
  [[nodiscard]] std::vector<Member> members() const;
  [[nodiscard]] std::uint64_t weight() const { return member_weight * size(); }

  /// Adds all its trees to the list.
  void list_trees(std::vector<Tree*>& trees);

  /// Takes the other's members and says so, if one part of them all would score as the two do.
  bool absorb(Part& other);

  friend bool operator==(const Part&, const Part&) = default;
};

/// How many votes make a score.
std::uint64_t weight_of(std::span<const Part> parts);

}  // namespace rocwood
