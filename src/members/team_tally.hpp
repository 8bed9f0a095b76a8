// The tally of a team of boosters. It is used as a Tally is, but is given logits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stats/tally.hpp"

namespace rocwood {

class TeamTally {
 public:
  TeamTally() = default;
  TeamTally(std::size_t rows, std::size_t boosters)
      : votes_(rows, boosters), logit_sums_(rows), labels_(rows, kLeftOut) {}

  /// The rows ascend, and `logits` are as Booster::logit() gives them.
  MemberSums add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                         const std::uint32_t* logits, const std::uint8_t* labels);
  void add_to_members(std::size_t first, std::span<const MemberSums> parts) {
    votes_.add_to_members(first, parts);
  }

  [[nodiscard]] std::span<const std::uint32_t> counts() const { return votes_.counts(); }

  /// The scores are the team's votes, which vary more than the mean of the boosters' own. Every
  /// variance is stretched to match, so that a class's correlation is that of their own votes.
  [[nodiscard]] VoteMoments moments() const;

 private:
  Tally votes_;
  std::vector<std::uint64_t> logit_sums_;
  std::vector<std::uint8_t> labels_;  // kLeftOut for a row without votes
};

}  // namespace rocwood
