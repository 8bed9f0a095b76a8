// The cuts of plain features (split_search.hpp) in a light node (kernels.hpp).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/forest/kernels.hpp"

namespace rocwood {

/// A cut, and the codes that the node holds next to it on either side.
struct PlainCut {
  ClassWeights left;
  std::uint32_t low;
  std::uint32_t high;
};

class LightSearch {
 public:
  explicit LightSearch(const Kernels& kernels) : kernels_(kernels) {}

  /// Turns to a node, unless it is not light.
  bool enter(std::span<const Draw> draws, const CutRule& rule, const ByteView& codes) {
    const std::size_t count = draws.size();
    if (count > LightNode::kMostDraws || rule.node.total() > LightNode::kHeaviest) return false;
    node_.draws = count;
    rule_ = rule;
    codes_ = codes;
    const std::size_t end = count <= 8 ? 8 : pieces(count, kWidestVector) * kWidestVector;
    const std::size_t stride = codes.row_stride;
    for (std::size_t first = 0; first < end; first += 8) {
#pragma GCC unroll 8
      for (std::size_t j = 0; j < 8; ++j) {
        const std::size_t inside = -static_cast<std::size_t>(first + j < count);
        const Draw draw = draws[(first + j) & inside];
        node_.offsets[first + j] = draw.row * stride;
        node_.weights[first + j] = (0x10001U * draw.weight() << 8 * draw.label()) & inside;
      }
    }
    return true;
  }

  /// The feature's best gain. `turn` must rise from call to call in a node.
  float rate(std::uint32_t feature, bool is_binary, std::size_t turn) {
    last_turn_ = turn;
    if (is_binary) return rate_one_cut(rule_, weights_of_zeros(feature));
    return kernels_.rate_draws(rule_, node_, codes_.feature(feature), cuts_[turn % kKept]);
  }

  /// The cut with the gain that rate() gave. `by_code` is as for Kernels::find_cut().
  PlainCut best_cut(std::uint32_t feature, bool is_binary, std::size_t turn, float gain,
                    bool by_code) {
    if (is_binary) return {weights_of_zeros(feature), 0, 1};
    if (last_turn_ - turn >= kKept) rate(feature, false, turn);
    const LightCuts& cuts = cuts_[turn % kKept];
    const auto [place, next] = kernels_.find_cut(cuts, node_.draws, gain, by_code);
    return {LightCuts::unpack(cuts.left[place]), static_cast<std::uint32_t>(cuts.codes[place]),
            next};
  }

 private:
  /// The cuts of the last so many features are kept. Choosing room by who has won so far would make
  /// each feature wait for the last.
  static constexpr std::size_t kKept = 16;

  [[nodiscard]] ClassWeights weights_of_zeros(std::uint32_t feature) const {
    const std::uint8_t* column = codes_.feature(feature);
    std::uint32_t ones = 0;
    for (std::size_t first = 0; first < node_.draws; first += 8) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i) {
        ones += column[node_.offsets[first + i]] * node_.weights[first + i];
      }
    }
    return rule_.node - LightCuts::unpack(ones);
  }

  const Kernels& kernels_;
  CutRule rule_ = {};
  ByteView codes_ = {};
  LightNode node_;
  std::size_t last_turn_ = 0;
  std::array<LightCuts, kKept> cuts_ = {};
};

}  // namespace rocwood
