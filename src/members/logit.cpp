#include "members/logit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace rocwood {
namespace {

/// e^-x as the product of two looked-up factors, which is several times faster than std::exp.
class Decay {
 public:
  Decay() {
    for (std::int64_t i = 0; i <= kSureLogit / kFine; ++i) coarse_[i] = exactly(i * kFine);
    for (std::int64_t i = 0; i < kFine; ++i) fine_[i] = exactly(i);
  }

  double operator()(std::uint64_t logit) const {
    return coarse_[logit / kFine] * fine_[logit % kFine];
  }

 private:
  static constexpr std::int64_t kFine = 1024;

  static double exactly(std::int64_t logit) {
    return std::exp(static_cast<double>(-logit) / kUnitLogit);
  }

  std::array<double, kSureLogit / kFine + 1> coarse_;
  std::array<double, kFine> fine_;
};

}  // namespace

std::uint32_t logistic_vote(std::int64_t logit) {
  static const Decay decay;
  const double twice = 2.0 * kFullVote / (1 + decay(std::min(std::abs(logit), kSureLogit)));
  const std::uint32_t likelier = (static_cast<std::uint32_t>(twice) + 1) / 2;
  return logit < 0 ? kFullVote - likelier : likelier;
}

}  // namespace rocwood
