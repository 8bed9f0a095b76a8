// The kernels in Highway's vectors. It compiles this file once for each instruction set.
#include "base/dispatch.hpp"
#include "members/forest/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "members/forest/kernels_vector.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rocwood::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
const Kernels* vector_kernels() { return nullptr; }
#else

namespace hn = hwy::HWY_NAMESPACE;
using IntTag = hn::ScalableTag<std::int32_t>;
using RealTag = hn::ScalableTag<float>;
using Ints = hn::Vec<IntTag>;
using Reals = hn::Vec<RealTag>;
constexpr IntTag kInts;
constexpr RealTag kReals;
constexpr std::size_t kLanes = hn::MaxLanes(kInts);
static_assert(kLanes <= kWidestVector);

/// Running sums across the lanes: within each block of four by shifts, then between blocks.
HWY_INLINE Ints running_sums(Ints v) {
  v += hn::ShiftLeftLanes<1>(kInts, v);
  v += hn::ShiftLeftLanes<2>(kInts, v);
  if constexpr (kLanes == 8) {
    v += hn::ConcatLowerLower(kInts, hn::Broadcast<3>(v), hn::Zero(kInts));
  } else {
    for (int reach = 4; reach < static_cast<int>(kLanes); reach *= 2) {
      const Ints source = (hn::Iota(kInts, 0) | hn::Set(kInts, 3)) - hn::Set(kInts, reach);
      const auto lanes = hn::IndicesFromVec(kInts, hn::Max(source, hn::Zero(kInts)));
      v += hn::IfThenZeroElse(source < hn::Zero(kInts), hn::TableLookupLanes(v, lanes));
    }
  }
  return v;
}

HWY_INLINE Ints last_lane(Ints v) {
  if constexpr (kLanes == 8) {
    const Ints block_ends = hn::Broadcast<3>(v);
    return hn::ConcatUpperUpper(kInts, block_ends, block_ends);
  } else {
    return hn::TableLookupLanes(v, hn::IndicesFromVec(kInts, hn::Set(kInts, kLanes - 1)));
  }
}

HWY_INLINE void sum_and_clear(std::int32_t* bins, Ints& before, std::int32_t* left) {
  const Ints sums = running_sums(hn::LoadU(kInts, bins));
  hn::StoreU(hn::Zero(kInts), kInts, bins);
  hn::StoreU(before + sums, kInts, left);
  before += last_lane(sums);
}

void sum_bins(ClassArrays bins, std::size_t count, ClassArrays left) {
  Ints negative = hn::Zero(kInts);
  Ints positive = hn::Zero(kInts);
  for (std::size_t i = 0; i < count; i += kLanes) {
    sum_and_clear(bins.negative + i, negative, left.negative + i);
    sum_and_clear(bins.positive + i, positive, left.positive + i);
  }
}

void sum_by_key(const std::int32_t* keys, ClassArrays weights, std::size_t count,
                ClassArrays left) {
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Ints own = hn::LoadU(kInts, keys + i);
    Ints negative = hn::Zero(kInts);
    Ints positive = hn::Zero(kInts);
    for (std::size_t j = 0; j < count; ++j) {
      const Ints beyond = hn::VecFromMask(kInts, hn::Set(kInts, keys[j]) > own);
      negative += hn::AndNot(beyond, hn::Set(kInts, weights.negative[j]));
      positive += hn::AndNot(beyond, hn::Set(kInts, weights.positive[j]));
    }
    hn::StoreU(negative, kInts, left.negative + i);
    hn::StoreU(positive, kInts, left.positive + i);
  }
}

HWY_INLINE Reals real(Ints weight) { return hn::ConvertTo(kReals, weight); }

HWY_INLINE Reals series_log(Reals x) {
  using namespace log_series;
  const Ints bits = hn::BitCast(kInts, x);
  const Ints exponent = hn::ShiftRight<kMantissaBits>(bits - hn::Set(kInts, kRootHalfBits));
  const Reals mantissa = hn::BitCast(kReals, bits - hn::ShiftLeft<kMantissaBits>(exponent));
  const Reals z = (mantissa - hn::Set(kReals, 1)) / (mantissa + hn::Set(kReals, 1));
  const Reals zz = z * z;
  Reals series = hn::Set(kReals, kTerms[3]);
  for (int term = 2; term >= 0; --term) series = hn::Set(kReals, kTerms[term]) + zz * series;
  return real(exponent) * hn::Set(kReals, kLnTwo) + z * series;
}

HWY_INLINE Reals order_of(Ints negative, Ints positive) {
  const Reals per_weight = hn::Set(kReals, 1) / real(negative + positive);
  return real(negative) * series_log(real(negative) * per_weight) +
         real(positive) * series_log(real(positive) * per_weight);
}

template <Criterion kCriterion>
HWY_INLINE float rate_cuts_by(const CutRule& rule, ClassArrays left, std::size_t count,
                              float* gains) {
  const Ints all_negative = hn::Set(kInts, rule.node.negative);
  const Ints all_positive = hn::Set(kInts, rule.node.positive);
  const Ints too_light = hn::Set(kInts, rule.lightest_side - 1);
  const Reals none = hn::Set(kReals, kNoGain);
  const Reals node_order = order_of(all_negative, all_positive);
  Ints still_to_rate = hn::Set(kInts, static_cast<std::int32_t>(count)) - hn::Iota(kInts, 0);
  Reals best = none;
  for (std::size_t i = 0; i < count; i += kLanes) {
    // Lanes past the end get no weight, and so no gain.
    const auto inside = still_to_rate > hn::Zero(kInts);
    still_to_rate -= hn::Set(kInts, kLanes);
    const Ints negative = hn::IfThenElseZero(inside, hn::LoadU(kInts, left.negative + i));
    const Ints positive = hn::IfThenElseZero(inside, hn::LoadU(kInts, left.positive + i));
    const Ints on_left = negative + positive;
    const Ints on_right = all_negative + all_positive - on_left;
    Reals gain;
    if constexpr (kCriterion == Criterion::kGini) {
      const Reals lean = real(negative) * real(all_positive) - real(positive) * real(all_negative);
      gain = lean * lean / (real(on_left) * real(on_right));
    } else {
      const Reals right_order = order_of(all_negative - negative, all_positive - positive);
      gain = hn::Max(order_of(negative, positive) + right_order - node_order, hn::Zero(kReals));
    }
    const auto allowed = hn::RebindMask(kReals, hn::Min(on_left, on_right) > too_light);
    gain = hn::IfThenElse(allowed, gain, none);
    hn::StoreU(gain, kReals, gains + i);
    best = hn::Max(best, gain);
  }
  return hn::GetLane(hn::MaxOfLanes(kReals, best));
}

float rate_cuts(const CutRule& rule, ClassArrays left, std::size_t count, float* gains) {
  return rule.criterion == Criterion::kGini
             ? rate_cuts_by<Criterion::kGini>(rule, left, count, gains)
             : rate_cuts_by<Criterion::kEntropy>(rule, left, count, gains);
}

std::size_t find_gain(const float* gains, float gain) {
  for (std::size_t i = 0;; i += kLanes) {
    const auto found = hn::LoadU(kReals, gains + i) == hn::Set(kReals, gain);
    if (!hn::AllFalse(kReals, found)) return i + hn::FindKnownFirstTrue(kReals, found);
  }
}

const Kernels* vector_kernels() {
  static const Kernels kernels = {hwy::TargetName(HWY_TARGET), sum_bins, sum_by_key, rate_cuts,
                                  find_gain};
  return &kernels;
}

#endif
}  // namespace rocwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rocwood {

HWY_EXPORT(vector_kernels);

const std::vector<const Kernels*>& available_kernels() {
  static const auto available =
      list_kernels([] { return HWY_DYNAMIC_DISPATCH(vector_kernels)(); }, portable_kernels());
  return available;
}

const Kernels& default_kernels() { return choose_kernels(available_kernels()); }

}  // namespace rocwood
#endif
