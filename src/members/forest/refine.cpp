#include "members/forest/cuts.hpp"

#include <algorithm>

namespace rocwood {

bool CoarseBins::find_promising(const Kernels& kernels, const CutRule& rule, ClassArrays histogram,
                                float to_beat) {
  const ClassWeights missing = histogram[kCoarseBins];
  histogram.set(kCoarseBins, {});
  kernels.sum_bins(histogram, kCoarseBins, {&negative_[1], &positive_[1]});

  const CutRule any_cut = {rule.node, 1, rule.criterion};
  std::array<float, kRoom> gains;
  std::array<float, kCoarseBins> bounds = {};
  const auto bound_from = [&](std::int32_t* negative, std::int32_t* positive) {
    const ClassArrays ends = {negative + 1, positive + 1};
    to_beat = std::max(to_beat, kernels.rate_cuts(rule, ends, kCoarseBins, gains.data()));
    for (const int corner : {0, 1, 2, 3}) {
      kernels.rate_cuts(any_cut, {negative + corner / 2, positive + corner % 2}, kCoarseBins,
                        gains.data());
      for (std::size_t bin = 0; bin < kCoarseBins; ++bin) {
        bounds[bin] = std::max(bounds[bin], gains[bin]);
      }
    }
  };
  bound_from(negative_.data(), positive_.data());
  if (missing.total() > 0) {
    std::array<std::int32_t, kRoom> negative = negative_;
    std::array<std::int32_t, kRoom> positive = positive_;
    for (std::int32_t& weight : negative) weight += missing.negative;
    for (std::int32_t& weight : positive) weight += missing.positive;
    bound_from(negative.data(), positive.data());
  }

  const float least = to_beat - kRoundingRoom * perfect_gain(rule);
  std::uint8_t any = 0;
  for (std::size_t bin = 0; bin < kCoarseBins; ++bin) {
    any |= promising_[bin] = bounds[bin] >= least ? 1 : 0;
  }
  return any != 0;
}

}  // namespace rocwood
