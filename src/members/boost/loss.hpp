// The loss that a booster lowers: the logistic loss, weighted by row and by class.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/job.hpp"
#include "members/bag.hpp"
#include "members/boost/gradients.hpp"

namespace rocwood {

struct Derivatives {
  Gradients sums = {};
  /// The squared gradients over the hessians: about what a split gains by chance.
  double dispersion = 0;
};

/// Logits and gradients are indexed by row.
class BoostLoss {
 public:
  /// `weights` may be empty. They are scaled to a mean of 1 over `fitted`, which is not empty.
  BoostLoss(std::span<const Draw> fitted, std::span<const double> weights, double asymmetry);

  [[nodiscard]] const GradientScale& scale() const { return scale_; }

  /// The one logit that suits the fitted rows best.
  [[nodiscard]] std::int64_t prior() const { return prior_; }

  /// Sets the gradients of some of the fitted rows.
  Derivatives derive(std::span<const Draw> draws, const std::int64_t* logits, Gradients* gradients,
                     Job& job) const;

  /// The sum over any rows.
  [[nodiscard]] double over(std::span<const Draw> draws, const std::int64_t* logits) const;

 private:
  [[nodiscard]] double weight(Draw draw) const {
    const double of_class = class_weights_[draw.label()];
    return weights_.empty() ? of_class : weights_[draw.row] / heaviest_ * of_class;
  }

  std::span<const double> weights_;
  double heaviest_ = 0;  // dividing by it keeps sums of weights finite
  std::array<double, 2> class_weights_;
  GradientScale scale_;
  std::int64_t prior_ = 0;
};

}  // namespace rocwood
