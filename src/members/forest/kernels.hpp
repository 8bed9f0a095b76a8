// The inner loops of the split search, for each instruction set.
//
// A *cut* is a way to divide a node, known here only by the weight of each class on its left.
// All kernels give the same bits: sums are whole numbers, and gains use only single-precision
// +, -, * and / in a fixed order. kernels_portable.cpp shows what each one computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "members/bag.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

/// Kernels may read and write their arrays up to the next multiple of this many entries.
inline constexpr std::size_t kWidestVector = 16;

/// The gain of a cut that leaves a side too light. Every other gain is at least 0.
inline constexpr float kNoGain = -1;

/// A weight for each class and entry.
struct ClassArrays {
  std::int32_t* negative;
  std::int32_t* positive;

  [[nodiscard]] ClassWeights operator[](std::size_t i) const { return {negative[i], positive[i]}; }
  void set(std::size_t i, ClassWeights weights) const {
    negative[i] = weights.negative;
    positive[i] = weights.positive;
  }
};

/// What the cuts of one node are judged by.
struct CutRule {
  ClassWeights node;
  std::int32_t lightest_side;
  Criterion criterion;
};

/// A node with few draws, whose weight fits a byte. Most nodes are such. Up to kWidestVector draws
/// past the last, the first is repeated without weight.
struct LightNode {
  static constexpr std::size_t kMostDraws = 48;
  static constexpr std::int32_t kHeaviest = UINT8_MAX;

  std::size_t draws = 0;
  std::array<std::size_t, kMostDraws> offsets = {};  ///< Of their codes in a column.
  /// Twice over, a byte for a negative's weight and one for a positive's.
  std::array<std::uint32_t, kMostDraws> weights = {};
};

/// One feature's cuts in a light node: cut i is at draw i's code.
struct alignas(64) LightCuts {
  std::array<float, LightNode::kMostDraws> gains;
  std::array<std::int16_t, LightNode::kMostDraws> codes;
  std::array<std::uint16_t, LightNode::kMostDraws> left;  ///< A byte for each class.

  static ClassWeights unpack(std::uint32_t weights) {
    return {static_cast<std::uint8_t>(weights), static_cast<std::uint8_t>(weights >> 8)};
  }
};

/// A cut's place, and the lowest code that it sends right.
struct FoundCut {
  std::uint32_t place;
  std::uint32_t next_code;
};

/// How many of a node's first draws went to each side.
struct Divided {
  std::size_t left = 0;
  std::size_t right = 0;
};

struct Kernels {
  std::string_view name;

  /// left[i] is the sum of bins 0 to i. The bins, which are 0 from `count` on, are cleared.
  void (*sum_bins)(ClassArrays bins, std::size_t count, ClassArrays left);

  /// left[i] is the sum of the weights whose key is at most keys[i]. It compares all pairs, which
  /// beats sorting for a few dozen.
  void (*sum_by_key)(const std::int32_t* keys, ClassArrays weights, std::size_t count,
                     ClassArrays left);

  /// Writes each cut's gain, and returns the largest.
  float (*rate_cuts)(const CutRule& rule, ClassArrays left, std::size_t count, float* gains);

  /// The first place of a gain that is there.
  std::size_t (*find_gain)(const float* gains, float gain);

  /// Begins partition() of members/split.hpp for 16 draws or more, and leaves the rest to that,
  /// which is its plain twin. Those go right whose code is one of the `width` from `first` on.
  Divided (*divide)(const std::uint8_t* column, std::size_t stride, std::uint32_t first,
                    std::uint32_t width, std::span<const Draw> draws, Draw* to);

  /// Sets each class's half of `sums` to its draws' rows of codes times their weights, and takes
  /// those from `rest`. A half is a multiple of kWidestVector long, and the numbers wrap around.
  void (*sum_rows)(const std::uint8_t* codes, std::size_t stride, std::span<const Draw> draws,
                   std::span<std::uint16_t> sums, std::uint16_t* rest);

  // The rest are for Gini gains only.

  /// sum_bins() and then rate_cuts(), with both classes in one lane where they fit.
  float (*rate_bins)(const CutRule& rule, ClassArrays bins, std::size_t count, ClassArrays left,
                     float* gains);

  /// Reads each draw's code from the column, then does as sum_by_key() and rate_cuts().
  float (*rate_draws)(const CutRule& rule, const LightNode& node, const std::uint8_t* column,
                      LightCuts& cuts);

  /// Of the cuts with this gain, the first, or with `by_code` the one at the lowest code.
  FoundCut (*find_cut)(const LightCuts& cuts, std::size_t count, float gain, bool by_code);
};

const Kernels& portable_kernels();

/// All that this processor can run, fastest first and the portable ones last.
const std::vector<const Kernels*>& available_kernels();

/// The fastest, or those that the environment variable ROCWOOD_KERNELS names.
const Kernels& default_kernels();

/// The fall in Gini impurity, times half the square of the node's weight.
inline float gini_gain(ClassWeights node, ClassWeights left) {
  const auto real = [](std::int32_t weight) { return static_cast<float>(weight); };
  const float lean =
      real(left.negative) * real(node.positive) - real(left.positive) * real(node.negative);
  return lean * lean / (real(left.total()) * real(node.total() - left.total()));
}

/// As Kernels::rate_cuts() for one Gini gain, and without a branch.
inline float rate_one_cut(const CutRule& rule, ClassWeights left) {
  const std::array gains = {kNoGain, gini_gain(rule.node, left)};
  const std::int32_t lighter = std::min(left.total(), rule.node.total() - left.total());
  return gains[lighter >= rule.lightest_side ? 1 : 0];
}

/// The gain of a cut that parts the two classes: the node's impurity, in the units of its gains.
float perfect_gain(const CutRule& rule);

/// ln(m) = z (2 + z² (2/3 + z² (2/5 + z² 2/7))) with z = (m - 1) / (m + 1), to 3e-8 for m within
/// a factor of √2 of 1. The system's logarithm differs between platforms; this does not.
namespace log_series {
inline constexpr std::int32_t kRootHalfBits = 0x3f3504f3;
inline constexpr int kMantissaBits = 23;
inline constexpr float kLnTwo = 0.69314718F;
inline constexpr float kTerms[] = {2.0F, 2.0F / 3, 2.0F / 5, 2.0F / 7};
}  // namespace log_series

}  // namespace rocwood
