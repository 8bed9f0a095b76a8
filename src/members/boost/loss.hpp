// The loss that a booster lowers: the logistic loss, weighted by row and by class.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "members/bag.hpp"
#include "members/part.hpp"

namespace rocwood {

struct Derivatives {
  double gradient = 0;  ///< With its sign turned: above 0 where the logit should rise.
  double hessian = 0;

  [[nodiscard]] double step() const { return gradient / hessian; }
  void operator+=(const Derivatives& other) {
    gradient += other.gradient;
    hessian += other.hessian;
  }
};

class BoostLoss {
 public:
  /// `weights` may be empty. They are scaled to a mean of 1 over `fitted`, which is not empty.
  BoostLoss(std::span<const Draw> fitted, std::span<const double> weights, double asymmetry);

  /// The one logit that suits the fitted rows best.
  [[nodiscard]] std::int64_t prior() const { return prior_; }

  /// The hessian is a little above 0 at least.
  [[nodiscard]] Derivatives derivatives(Draw draw, std::int64_t logit) const {
    const double vote = static_cast<double>(logistic_vote(logit)) / kFullVote;
    const double own = weight(draw);
    return {own * (draw.label() - vote), own * vote * (1 - vote) + kLeastHessian};
  }

  /// The sum over any rows. The logits are by row.
  template <class Logit>
  [[nodiscard]] double over(std::span<const Draw> draws, const Logit* logits) const;

  [[nodiscard]] double weight(Draw draw) const {
    const double of_class = class_weights_[draw.label()];
    return weights_.empty() ? of_class : weights_[draw.row] / heaviest_ * of_class;
  }

 private:
  static constexpr double kLeastHessian = 0x1p-30;

  std::span<const double> weights_;
  double heaviest_ = 0;  // dividing by it keeps sums of weights finite
  std::array<double, 2> class_weights_;
  std::int64_t prior_ = 0;
};

}  // namespace rocwood
