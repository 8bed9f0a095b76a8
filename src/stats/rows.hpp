// What the statistics know about rows, besides their votes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stats/votes.hpp"

namespace rocwood {

struct RowFacts {
  std::span<const std::uint8_t> labels;         ///< 0, 1 or kLeftOut.
  std::span<const std::uint32_t> groups = {};   ///< None, or ids below the number of rows.
  std::span<const std::uint8_t> held_out = {};  ///< None, or 1 for a row that no tree drew.
};

/// Renumbers any group ids from 0, in order of first appearance.
std::vector<std::uint32_t> dense_groups(std::span<const std::uint32_t> groups);

/// One mark per row: 1 for about `share` of each class, in whole groups. It looks only at labels,
/// groups and the seed, and leaves some of each class to train on. Throws DataError if it cannot
/// put both classes on both sides.
std::vector<std::uint8_t> choose_held_out(const RowFacts& rows, double share, std::uint64_t seed);

}  // namespace rocwood
