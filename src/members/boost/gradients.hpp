// The loss's first two derivatives, added up over rows, and the cuts that they favour.
//
// They are small whole numbers that share one word with the number of rows (Shi et al. 2022). So
// one addition adds all three, a sum is the same in any order, and a node's sums minus one child's
// are exactly the other child's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/coded_table.hpp"

namespace rocwood {

/// From its lowest bit up: the rows, the hessian, and the gradient with its sign turned, which is
/// above 0 where the logit should rise.
using Gradients = std::uint64_t;

inline constexpr int kRowCountBits = 20;
inline constexpr int kHessianBits = 21;
inline constexpr int kGradientShift = kRowCountBits + kHessianBits;

/// The most that the sums of a whole tree can hold.
inline constexpr std::int32_t kMostSummedRows = (1 << kRowCountBits) - 1;
inline constexpr std::int32_t kMostHessian = (1 << kHessianBits) - 1;
inline constexpr std::int32_t kMostGradient = (1 << (63 - kGradientShift)) - 1;

constexpr Gradients gradients_of_row(std::int32_t gradient, std::int32_t hessian) {
  return static_cast<Gradients>(gradient) << kGradientShift |
         static_cast<Gradients>(hessian) << kRowCountBits | 1;
}
constexpr std::int32_t rows_of(Gradients sums) {
  return static_cast<std::int32_t>(sums & kMostSummedRows);
}
constexpr std::int32_t hessian_of(Gradients sums) {
  return static_cast<std::int32_t>(sums >> kRowCountBits & kMostHessian);
}
constexpr std::int32_t gradient_of(Gradients sums) {
  return static_cast<std::int32_t>(static_cast<std::int64_t>(sums) >> kGradientShift);
}

// By Newton's approximation, rows whose gradients add up to G and hessians to H take the step
// G / (H + l2), and lower the loss by their *gain* G² / (H + l2) (Friedman 2001; Chen and Guestrin
// 2016).

struct StepRule {
  /// What 1 stands for in this tree's sums.
  double gradient_unit = 1;
  double hessian_unit = 1;
  double l2 = 1;  ///< At least the hessian's unit.
  std::int32_t min_leaf = 1;
  /// The squared gradients over the hessians: about what a split gains by chance.
  double dispersion = 1;

  [[nodiscard]] double weight(Gradients sums) const { return hessian_of(sums) * hessian_unit + l2; }
  [[nodiscard]] double step(Gradients sums) const {
    return gradient_of(sums) * gradient_unit / weight(sums);
  }
  [[nodiscard]] double gain(Gradients sums) const {
    return gradient_of(sums) * gradient_unit * step(sums);
  }
};

/// The penalty in the hessian's unit, as merits have it.
float merit_penalty(const StepRule& rule);

struct GradientCut {
  double gain = 0;  ///< Over the node's own. There is no cut unless it is above 0.
  Gradients left = 0;

  // As in Split:
  std::uint32_t feature = 0;
  std::uint32_t last_left = 0;
  bool missing_right = false;
  std::vector<std::int32_t> right_levels = {};
};

/// One feature in one node.
struct FeatureSums {
  const CodedFeature& feature;  ///< A number must not be wide.
  /// For each code, the sums of the rows up to it. Kernels may read kWidestVector further.
  const Gradients* up_to;
  /// If it is given, from [0, 1), only the cut that lies so far along the allowed ones is tried.
  std::optional<double> place = {};
};

struct BoostKernels;

/// Finds the cuts of one node's features.
class GradientCutter {
 public:
  GradientCutter(const BoostKernels& kernels, const StepRule& rule, Gradients node);

  /// Orders features as their best cuts' gains would, and is quicker to find. It is -infinity
  /// for a feature without a cut.
  [[nodiscard]] float merit(const FeatureSums& sums) const;

  /// The result's `feature` is not set.
  [[nodiscard]] GradientCut best_cut(const FeatureSums& sums) const;

 private:
  struct Choice;
  struct Levels;

  [[nodiscard]] Choice choose(std::span<const Gradients> lefts, Gradients also_left, int direction,
                              std::optional<double> place, bool locate) const;
  [[nodiscard]] Choice choose_number(const FeatureSums& sums, bool locate) const;
  [[nodiscard]] Levels order_levels(const FeatureSums& sums) const;
  [[nodiscard]] double gain_by_chance(std::size_t levels) const;
  [[nodiscard]] double gain_of(Gradients left) const;
  [[nodiscard]] GradientCut cut_numbers(const FeatureSums& sums) const;
  [[nodiscard]] GradientCut cut_levels(const FeatureSums& sums) const;

  const BoostKernels& kernels_;
  const StepRule& rule_;
  Gradients node_;
  float l2_;  // in the hessian's unit
};

}  // namespace rocwood
