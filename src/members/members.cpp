#include "members/members.hpp"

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

std::size_t Members::tree_count() const {
  std::size_t count = trees.size();
  for (const Booster& booster : boosters) count += booster.trees.size();
  return count;
}

std::vector<Tree*> Members::all_trees() {
  std::vector<Tree*> all;
  all.reserve(tree_count());
  for (Tree& tree : trees) all.push_back(&tree);
  for (Booster& booster : boosters) {
    for (Tree& tree : booster.trees) all.push_back(&tree);
  }
  return all;
}

}  // namespace rocwood
