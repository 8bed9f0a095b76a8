#include "members/boost/loss.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "members/part.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRowsDerivedAtOnce = 1 << 15;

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
    : weights_(weights), class_weights_{1, asymmetry}, scale_(fitted.size()) {
  for (std::size_t i = 0; !weights.empty() && i < fitted.size(); ++i) {
    heaviest_ = std::max(heaviest_, weights[fitted[i].row]);
  }
  std::array<double, 2> sums = {};
  for (const Draw draw : fitted) sums[draw.label()] += weight(draw);
  const double mean = (sums[0] + sums[1]) / static_cast<double>(fitted.size());
  for (double& of_class : class_weights_) of_class /= mean;
  prior_ = logit_of_share(sums[1] / (sums[0] + sums[1]));
}

Derivatives BoostLoss::derive(std::span<const Draw> draws, const std::int64_t* logits,
                              Gradients* gradients, Job& job) const {
  struct Piece {
    Gradients sums = {};
    double squares = 0;
  };
  std::vector<Piece> by_piece(pieces(draws.size(), kRowsDerivedAtOnce));
  job.parallel_for(by_piece.size(), [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t first = task * kRowsDerivedAtOnce;
    Piece piece;
    for (const Draw draw :
         draws.subspan(first, std::min(kRowsDerivedAtOnce, draws.size() - first))) {
      const double vote = static_cast<double>(logistic_vote(logits[draw.row])) / kFullVote;
      const double row_weight = weight(draw);
      const double gradient = row_weight * (draw.label() - vote);
      piece.sums += gradients[draw.row] = scale_.of_row(gradient, row_weight * vote * (1 - vote));
      piece.squares += gradient * gradient;
    }
    by_piece[task] = piece;
  });
  Derivatives all;
  for (const Piece& piece : by_piece) {
    all.sums += piece.sums;
    all.dispersion += piece.squares;
  }
  all.dispersion /= scale_.hessian(all.sums);
  return all;
}

double BoostLoss::over(std::span<const Draw> draws, const std::int64_t* logits) const {
  static const Softplus softplus;
  double loss = 0;
  for (const Draw draw : draws) {
    loss += weight(draw) * softplus(draw.label() == 1 ? -logits[draw.row] : logits[draw.row]);
  }
  return loss;
}

}  // namespace rocwood
