// A split: the cut that won a node, in the form that divides rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/forest/kernels.hpp"
#include "members/tree.hpp"

namespace rocwood {

struct Split {
  std::uint32_t feature = 0;
  float gain = 0;
  ClassWeights left = {};

  // For a number:
  std::uint32_t last_left = 0;  ///< The highest code that goes left.
  std::uint32_t gap = 0;  ///< How many codes after it the node lacks. The cut is to be midway.
  bool missing_right = false;

  // For a category:
  std::span<const std::int32_t> levels = {};  ///< The codes that the node holds.
  const std::uint8_t* is_right = nullptr;     ///< By code, for those.

  [[nodiscard]] bool sends_right(const FeatureCoding& coding, std::uint32_t code) const {
    if (coding.categorical) return is_right[code] != 0;
    return code == coding.values ? missing_right : code > last_left;
  }
};

/// The node for a split whose children start at `left`. Any set of levels is added to the tree.
Node make_node(const CodedFeature& feature, const Split& split, std::uint32_t left, Tree& tree);

/// Copies the draws to `to`: those that go left from its start on, and the others from its end
/// back, so that each side's rows stay sorted one way or the other. Returns how many go left.
std::size_t partition(const CodedFeature& feature, const Split& split, const ByteView& codes,
                      std::span<const Draw> draws, Draw* to, const Kernels& kernels);

}  // namespace rocwood
