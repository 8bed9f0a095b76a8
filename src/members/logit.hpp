// A *logit* is the log of the odds of a vote. Logits are whole numbers, so they add in any order.
#pragma once

#include <cstdint>

#include "rocwood/parts.hpp"
#include "stats/tally.hpp"

namespace rocwood {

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

}  // namespace rocwood
