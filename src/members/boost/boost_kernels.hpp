// The inner loops of growing a booster, for each instruction set.
//
// All kernels give the same bits: they use only whole numbers and single-precision +, -, * and / in
// a fixed order. boost_kernels_portable.cpp shows what each one computes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "members/boost/gradients.hpp"
#include "members/forest/kernels.hpp"

namespace rocwood {

/// Of a cut that is not allowed.
inline constexpr float kNoMerit = -HUGE_VALF;

/// With a and b the two sides' hessians plus the penalty, a cut's *merit* is
/// (right gradient × a - left gradient × b)² / (a b). Within a node it rises in step with the gain,
/// and unlike the gain it is no small difference of large numbers.
struct MeritRule {
  Gradients node;
  Gradients also_left;
  float l2;
  std::int32_t min_leaf;
  float direction;  ///< The right side's step less the left's may not have the other sign.
};

inline float merit_of_cut(const MeritRule& rule, Gradients up_to_cut) {
  const Gradients left = up_to_cut + rule.also_left;
  const Gradients right = rule.node - left;
  const float a = static_cast<float>(hessian_of(left)) + rule.l2;
  const float b = static_cast<float>(hessian_of(right)) + rule.l2;
  const float lean =
      static_cast<float>(gradient_of(right)) * a - static_cast<float>(gradient_of(left)) * b;
  const bool allowed =
      std::min(rows_of(left), rows_of(right)) >= rule.min_leaf && lean * rule.direction >= 0;
  return allowed ? lean * lean / (a * b) : kNoMerit;
}

/// How a tree draws its rows. gradient_sample.hpp explains it.
struct DrawRule {
  std::uint32_t seed;
  float chance_per_gradient;
  float least_chance;
  float share;  ///< Every row's chance is also multiplied by this.
};

/// Some consecutive rows, as many as a multiple of kWidestVector.
struct RowRun {
  std::uint32_t first;
  std::size_t count;
  const std::int32_t* logits;
  const float* weights;  ///< Below 0 for a negative row, and 0 for one that may not be drawn.
};

/// Each has room for all the rows of a run.
struct DrawnGradients {
  std::uint32_t* rows;
  float* gradients;
  float* hessians;
};

/// Of the rows whose *exit*, a byte, is `from`, those whose code passes the test get the exit `to`.
struct ByteSplit {
  std::uint8_t from;
  std::uint8_t to;
  bool is_set;
  std::uint8_t first;  ///< Unless it is a set, the codes from this one to `last` pass.
  std::uint8_t last;
  std::array<std::uint8_t, 32> bits;
};

struct BoostKernels {
  std::string_view name;

  /// Writes each cut's merit, and returns the largest.
  float (*rate_cuts)(const MeritRule& rule, const Gradients* lefts, std::size_t count,
                     float* merits);

  /// Lists the drawn rows, with their derivatives over their chances, and returns how many.
  std::size_t (*draw_rows)(const DrawRule& rule, const RowRun& run, const DrawnGradients& drawn);

  /// Returns how many rows moved.
  std::size_t (*divide_rows)(const ByteSplit& split, const std::uint8_t* codes, std::size_t count,
                             std::uint8_t* exits);
};

const BoostKernels& portable_boost_kernels();

/// All that this processor can run, fastest first and the portable ones last.
const std::vector<const BoostKernels*>& available_boost_kernels();

/// The fastest, or those that the environment variable ROCWOOD_KERNELS names.
const BoostKernels& default_boost_kernels();

/// e^-x = 2^-n e^t, where n is the whole number nearest to x / ln 2. Six terms of its series give
/// e^t to 3e-6.
namespace decay_series {
inline constexpr float kHalvingsPerLogit = 1.44269504F / 65536;
inline constexpr float kTerms[] = {1, 1, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120};
}  // namespace decay_series

/// A row's random number is a hash of its index: twice, a shift, an exclusive or and a product.
inline constexpr std::uint32_t kRowHashFactors[] = {0x7feb352d, 0x846ca68b};
inline constexpr int kChanceBits = 24;

}  // namespace rocwood
