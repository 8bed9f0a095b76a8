// The inner loops of the split search, for each instruction set.
//
// A *cut* is a way to divide a node, known here only by the weight of each class on its left.
// All kernels give the same bits: sums are whole numbers, and gains use only single-precision
// +, -, * and / in a fixed order. kernels_portable.cpp shows what each one computes.
#pragma once

#include <cstddef>
#include <cstdint>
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
