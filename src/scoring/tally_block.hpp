// Adds some members' votes on a block of rows to a tally, however the votes are found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "scoring/part_tally.hpp"

namespace rocwood {

/// The rows of a table that get votes in a tally. Both lists of bits are RowBits (members/bag.hpp).
struct TalliedRows {
  std::span<const std::uint8_t> labels;
  std::span<const std::uint64_t> scored;
  /// For one member after another, the rows that it may not vote on. It may be empty.
  std::span<const std::uint64_t> in_bag = {};
};

/// The places of some members in a tally.
struct MemberRange {
  std::size_t first;
  std::size_t count;
};

/// Gives a member's outputs by row of the block. Only those of the chosen rows are read.
using BlockOutputs =
    std::function<const std::uint32_t*(std::size_t member, std::span<const std::uint32_t> chosen)>;

/// Adds the members' votes on `count` rows from `first` on, which begins a word of RowBits.
void tally_block(const TalliedRows& rows, std::size_t first, std::size_t count, MemberRange members,
                 PartTally& tally, const BlockOutputs& outputs_of);

}  // namespace rocwood
