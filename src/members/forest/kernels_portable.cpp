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

Divided divide(const std::uint8_t* /*column*/, std::size_t /*stride*/, std::uint32_t /*first*/,
               std::uint32_t /*width*/, std::span<const Draw> /*draws*/, Draw* /*to*/) {
  return {};
}

void sum_rows(const std::uint8_t* codes, std::size_t stride, std::span<const Draw> draws,
              std::span<std::uint16_t> sums, std::uint16_t* rest) {
  const std::size_t width = sums.size() / 2;
  std::ranges::fill(sums, 0);
  for (const Draw draw : draws) {
    for (std::size_t j = 0; j < width; ++j) {
      sums[draw.label() * width + j] += codes[draw.row * stride + j] * draw.weight();
    }
  }
  for (std::size_t j = 0; j < sums.size(); ++j) rest[j] -= sums[j];
}

float rate_bins(const CutRule& rule, ClassArrays bins, std::size_t count, ClassArrays left,
                float* gains) {
  sum_bins(bins, count, left);
  return rate_cuts(rule, left, count, gains);
}

float rate_draws(const CutRule& rule, const LightNode& node, const std::uint8_t* column,
                 LightCuts& cuts) {
  for (std::size_t i = 0; i < node.draws; ++i) cuts.codes[i] = column[node.offsets[i]];
  float best = kNoGain;
  for (std::size_t i = 0; i < node.draws; ++i) {
    std::uint32_t sum = 0;
    for (std::size_t j = 0; j < node.draws; ++j) {
      sum += cuts.codes[j] <= cuts.codes[i] ? node.weights[j] : 0;
    }
    cuts.left[i] = static_cast<std::uint16_t>(sum);
    ClassWeights left = LightCuts::unpack(sum);
    best = std::max(best, rate_cuts(rule, {&left.negative, &left.positive}, 1, &cuts.gains[i]));
  }
  return best;
}

FoundCut find_cut(const LightCuts& cuts, std::size_t count, float gain, bool by_code) {
  std::size_t place = find_gain(cuts.gains.data(), gain);
  for (std::size_t i = place; by_code && i < count; ++i) {
    if (cuts.gains[i] == gain && cuts.codes[i] < cuts.codes[place]) place = i;
  }
  std::int16_t next = INT16_MAX;
  for (std::size_t i = 0; i < count; ++i) {
    if (cuts.codes[i] > cuts.codes[place]) next = std::min(next, cuts.codes[i]);
  }
  return {static_cast<std::uint32_t>(place), static_cast<std::uint32_t>(next)};
}

}  // namespace
}  // namespace portable

const Kernels& portable_kernels() {
  static constexpr Kernels kPortable = {
      "portable",           portable::sum_bins, portable::sum_by_key, portable::rate_cuts,
      portable::find_gain,  portable::divide,   portable::sum_rows,   portable::rate_bins,
      portable::rate_draws, portable::find_cut};
  return kPortable;
}

float perfect_gain(const CutRule& rule) {
  if (rule.criterion == Criterion::kEntropy) return -portable::order_of(rule.node);
  return portable::real(rule.node.negative) * portable::real(rule.node.positive);
}

}  // namespace rocwood
