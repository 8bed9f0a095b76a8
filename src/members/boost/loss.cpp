#include "members/boost/loss.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace rocwood {
namespace {

/// ln(1 + e^x), from a table in single precision, which no library's last bits can change.
class Softplus {
 public:
  Softplus() {
    for (std::size_t i = 0; i < bends_.size(); ++i) {
      const double x = static_cast<double>(i) * kSpacing / kUnitLogit;
      bends_[i] = static_cast<float>(std::log1p(std::exp(-x)));
    }
  }

  double operator()(std::int64_t logit) const {
    const std::int64_t size = std::min(std::abs(logit), kSureLogit);
    const double near = bends_[size / kSpacing];
    const double far = bends_[size / kSpacing + 1];
    return static_cast<double>(std::max<std::int64_t>(logit, 0)) / kUnitLogit + near +
           (far - near) * static_cast<double>(size % kSpacing) / kSpacing;
  }

 private:
  static constexpr std::int64_t kSpacing = 1024;
  std::array<float, kSureLogit / kSpacing + 2> bends_;
};

/// The lowest logit whose vote reaches the share.
std::int64_t logit_of_share(double share) {
  std::int64_t low = -kSureLogit;
  for (std::int64_t high = kSureLogit; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    if (logistic_vote(middle) < share * kFullVote) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

BoostLoss::BoostLoss(std::span<const Draw> fitted, std::span<const double> weights,
                     double asymmetry)
    : weights_(weights), class_weights_{1, asymmetry} {
  for (std::size_t i = 0; !weights.empty() && i < fitted.size(); ++i) {
    heaviest_ = std::max(heaviest_, weights[fitted[i].row]);
  }
  std::array<double, 2> sums = {};
  for (const Draw draw : fitted) sums[draw.label()] += weight(draw);
  const double mean = (sums[0] + sums[1]) / static_cast<double>(fitted.size());
  for (double& of_class : class_weights_) of_class /= mean;
  prior_ = logit_of_share(sums[1] / (sums[0] + sums[1]));
}

template <class Logit>
double BoostLoss::over(std::span<const Draw> draws, const Logit* logits) const {
  static const Softplus softplus;
  double loss = 0;
  for (const Draw draw : draws) {
    loss += weight(draw) * softplus((1 - 2 * std::int64_t{draw.label()}) * logits[draw.row]);
  }
  return loss;
}

template double BoostLoss::over(std::span<const Draw>, const std::int32_t*) const;
template double BoostLoss::over(std::span<const Draw>, const std::int64_t*) const;

}  // namespace rocwood
