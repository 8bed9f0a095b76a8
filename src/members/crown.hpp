// A tree's crown: the splits that more than about one row in a hundred reaches.
//
// One vector instruction tests dozens of rows, so it is cheaper to put every row through each of
// these splits than to follow each row's own path through them. A row's *exit* is a byte that names
// the node it has reached. At first all rows are at exit 0, the root. Split k of the crown divides
// the rows of one exit: those that go left keep it, and the others move to exit k + 1.
// The crown changes how fast a tree is walked, and never the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "members/tree.hpp"

namespace rocwood {

/// A block holds each slot's codes side by side for this many rows.
inline constexpr std::size_t kTileRows = 256;

struct CrownSplit {
  std::uint32_t slot;
  std::uint8_t exit;
  std::uint8_t last_left;
  bool is_set;
  alignas(16) std::array<std::uint8_t, 16> right_levels;  ///< A bit for each, if is_set.
};

/// A crown laid out for the kernels.
class Crown {
 public:
  static constexpr std::size_t kMostSplits = 255;
  static constexpr std::uint32_t kMostCodesInSet = 128;

  /// For a tree whose codes fit a byte.
  void lay_out(const Tree& tree);

  [[nodiscard]] std::span<const CrownSplit> splits() const { return {splits_.data(), count_}; }
  [[nodiscard]] std::uint32_t node_at(std::uint8_t exit) const { return nodes_[exit]; }

 private:
  std::array<CrownSplit, kMostSplits> splits_;
  std::array<std::uint32_t, kMostSplits + 1> nodes_;
  std::size_t count_ = 0;
};

/// Whether a split on a feature with this many levels (0 for a number) can be in a crown.
constexpr bool fits_crown(std::uint32_t levels) { return levels < Crown::kMostCodesInSet; }

/// Tree::crown, given the share of rows that reaches each node: 0 for one that cannot be in it.
std::vector<std::uint8_t> choose_crown(const Tree& tree, std::span<const float> reach);

}  // namespace rocwood
