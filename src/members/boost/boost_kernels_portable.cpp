#include "members/boost/boost_kernels.hpp"

#include <algorithm>
#include <bit>

#include "members/part.hpp"

namespace rocwood {
namespace {

float rate_gradient_cuts(const MeritRule& rule, const Gradients* lefts, std::size_t count,
                         float* merits) {
  float best = kNoMerit;
  for (std::size_t i = 0; i < count; ++i) {
    merits[i] = merit_of_cut(rule, lefts[i]);
    best = std::max(best, merits[i]);
  }
  return best;
}

/// The odds of the less likely class.
float lesser_odds(std::int32_t logit) {
  using namespace decay_series;
  const std::int32_t size = std::min<std::int32_t>(std::abs(logit), kSureLogit);
  const float halvings = static_cast<float>(size) * kHalvingsPerLogit;
  const auto whole = static_cast<std::int32_t>(halvings + 0.5F);  // NOLINT: it is never below 0
  const float rest = (static_cast<float>(whole) - halvings) * log_series::kLnTwo;
  float series = kTerms[5];
  for (int term = 4; term >= 0; --term) series = kTerms[term] + rest * series;
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(series) -
                              (whole << log_series::kMantissaBits));
}

std::size_t draw_rows(const DrawRule& rule, const RowRun& run, const DrawnGradients& drawn) {
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < run.count; ++i) {
    const float weight = run.weights[i];
    const float odds = lesser_odds(run.logits[i]);
    const float likelier = 1 / (1 + odds);
    const float other = odds * likelier;
    const float error = (run.logits[i] < 0) != (weight < 0) ? likelier : other;
    const float wanted = error * std::max(std::abs(weight), 1.0F) * rule.chance_per_gradient;
    const float chance = std::min(std::max(wanted, rule.least_chance), 1.0F);

    std::uint32_t hash = run.first + i + rule.seed;
    for (const std::uint32_t factor : kRowHashFactors) hash = (hash ^ hash >> 16) * factor;
    const auto lot = static_cast<float>(hash >> (32 - kChanceBits));
    if (weight == 0 || lot >= chance * (rule.share * (1 << kChanceBits))) continue;
    drawn.rows[count] = run.first + i;
    drawn.gradients[count] = weight / chance * error;
    drawn.hessians[count++] = std::abs(weight / chance) * (likelier * other);
  }
  return count;
}

std::size_t divide_rows(const ByteSplit& split, const std::uint8_t* codes, std::size_t count,
                        std::uint8_t* exits) {
  std::size_t moved = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t code = codes[i];
    const bool passes = split.is_set ? (split.bits[code / 8] >> code % 8 & 1) != 0
                                     : code >= split.first && code <= split.last;
    const bool moves = passes && exits[i] == split.from;
    exits[i] = moves ? split.to : exits[i];
    moved += moves ? 1 : 0;
  }
  return moved;
}

}  // namespace

const BoostKernels& portable_boost_kernels() {
  static constexpr BoostKernels kPortable = {"portable", rate_gradient_cuts, draw_rows,
                                             divide_rows};
  return kPortable;
}

}  // namespace rocwood
