#include <algorithm>
#include <bit>
#include <utility>

#include "members/forest/kernels.hpp"

namespace rocwood {
namespace portable {
namespace {

void sum_bins(ClassArrays bins, std::size_t count, ClassArrays left) {
  ClassWeights sum;
  for (std::size_t i = 0; i < count; ++i) {
    sum.negative += std::exchange(bins.negative[i], 0);
    sum.positive += std::exchange(bins.positive[i], 0);
    left.set(i, sum);
  }
}

void sum_by_key(const std::int32_t* keys, ClassArrays weights, std::size_t count,
                ClassArrays left) {
  for (std::size_t i = 0; i < count; ++i) {
    ClassWeights sum;
    for (std::size_t j = 0; j < count; ++j) {
      sum.negative += keys[j] <= keys[i] ? weights.negative[j] : 0;
      sum.positive += keys[j] <= keys[i] ? weights.positive[j] : 0;
    }
    left.set(i, sum);
  }
}

float real(std::int32_t weight) { return static_cast<float>(weight); }

float series_log(float x) {
  using namespace log_series;
  const auto bits = std::bit_cast<std::int32_t>(x);
  const std::int32_t exponent = (bits - kRootHalfBits) >> kMantissaBits;
  const auto mantissa = std::bit_cast<float>(bits - (exponent << kMantissaBits));
  const float z = (mantissa - 1) / (mantissa + 1);
  const float zz = z * z;
  const float series = kTerms[0] + zz * (kTerms[1] + zz * (kTerms[2] + zz * kTerms[3]));
  return real(exponent) * kLnTwo + z * series;
}

/// Minus the entropy of a side, times its weight. The series is finite at 0, so 0 ln 0 is 0.
float order_of(ClassWeights side) {
  const float per_weight = 1 / real(side.total());
  return real(side.negative) * series_log(real(side.negative) * per_weight) +
         real(side.positive) * series_log(real(side.positive) * per_weight);
}

/// The fall in entropy, times the node's weight.
float entropy_gain(ClassWeights node, ClassWeights left) {
  return std::max(order_of(left) + order_of(node - left) - order_of(node), 0.0F);
}

float rate_cuts(const CutRule& rule, ClassArrays left, std::size_t count, float* gains) {
  const auto gain = rule.criterion == Criterion::kGini ? gini_gain : entropy_gain;
  float best = kNoGain;
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t lighter = std::min(left[i].total(), rule.node.total() - left[i].total());
    gains[i] = lighter >= rule.lightest_side ? gain(rule.node, left[i]) : kNoGain;
    best = std::max(best, gains[i]);
  }
  return best;
}

std::size_t find_gain(const float* gains, float gain) {
  std::size_t place = 0;
  while (gains[place] != gain) ++place;
  return place;
}

}  // namespace
}  // namespace portable

const Kernels& portable_kernels() {
  static constexpr Kernels kPortable = {"portable", portable::sum_bins, portable::sum_by_key,
                                        portable::rate_cuts, portable::find_gain};
  return kPortable;
}

float perfect_gain(const CutRule& rule) {
  if (rule.criterion == Criterion::kEntropy) return -portable::order_of(rule.node);
  return portable::real(rule.node.negative) * portable::real(rule.node.positive);
}

}  // namespace rocwood
