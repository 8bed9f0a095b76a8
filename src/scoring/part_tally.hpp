// The tally of one part's votes, which is given its members' outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "members/part.hpp"
#include "stats/votes.hpp"

namespace rocwood {

class PartTally {
 public:
  PartTally() = default;
  PartTally(Link link, std::size_t rows, std::size_t members);

  [[nodiscard]] Link link() const { return link_; }

  /// As Tally's, for rows that ascend.
  MemberSums add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                         const std::uint32_t* outputs, const std::uint8_t* labels);

  /// The scores are the part's votes, which through a link vary more than the mean of the members'
  /// own. Every variance is scaled to match, so that a class's correlation is that of their own.
  [[nodiscard]] VoteMoments moments() const;

  Tally votes;  ///< Those that each member would cast alone.

 private:
  Link link_ = Link::kIdentity;
  // Both are empty when the outputs are votes.
  std::vector<std::uint64_t> output_sums_;
  std::vector<std::uint8_t> labels_;  // kLeftOut for a row without votes
};

}  // namespace rocwood
