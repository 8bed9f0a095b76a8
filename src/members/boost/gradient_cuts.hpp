// The split of one feature that lowers the loss most, by Newton's approximation: rows whose
// gradients add up to G and hessians to H take the step G / (H + l2), and gain G² / (H + l2)
// (Friedman 2001; Chen and Guestrin 2016).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/coded_table.hpp"
#include "members/boost/gradients.hpp"

namespace rocwood {

struct StepRule {
  GradientScale scale;
  double l2 = 0;
  std::uint64_t min_leaf = 1;
  double dispersion = 1;  ///< See Derivatives.

  [[nodiscard]] double step(const Gradients& sums) const {
    return GradientScale::gradient(sums) / (scale.hessian(sums) + l2);
  }
  [[nodiscard]] double gain(const Gradients& sums) const {
    return GradientScale::gradient(sums) * step(sums);
  }
};

struct GradientCut {
  double gain = 0;  ///< Over the node's own. There is no cut unless it is above 0.
  Gradients left = {};

  // As in Split:
  std::uint32_t feature = 0;
  std::uint32_t last_left = 0;
  bool missing_right = false;
  std::vector<std::int32_t> right_levels = {};
};

/// `bins` has the node's sums for each of the feature's codes. A number must not be wide. The
/// result's `feature` is not set.
GradientCut best_gradient_cut(const CodedFeature& feature, std::span<const Gradients> bins,
                              const Gradients& node, const StepRule& rule);

}  // namespace rocwood
