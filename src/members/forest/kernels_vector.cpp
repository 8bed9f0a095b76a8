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

/// Gini gains of weights that are exact as floats.
template <class Tag>
class SmallGini {
 public:
  explicit SmallGini(const CutRule& rule)
      : negative_(hn::Set(kTag, static_cast<float>(rule.node.negative))),
        positive_(hn::Set(kTag, static_cast<float>(rule.node.positive))),
        lightest_(hn::Set(kTag, static_cast<float>(rule.lightest_side))),
        best_(hn::Set(kTag, kNoGain)) {}

  template <class Weights>
  HWY_INLINE void rate(Weights negatives, Weights positives, float* gains) {
    const auto negative = hn::ConvertTo(kTag, negatives);
    const auto positive = hn::ConvertTo(kTag, positives);
    const auto on_left = negative + positive;
    const auto on_right = negative_ + positive_ - on_left;
    const auto lean = negative * positive_ - positive * negative_;
    const auto gain = hn::IfThenElse(hn::Min(on_left, on_right) < lightest_, hn::Set(kTag, kNoGain),
                                     lean * lean / (on_left * on_right));
    hn::StoreU(gain, kTag, gains);
    best_ = hn::Max(best_, gain);
  }

  [[nodiscard]] float best() const { return hn::GetLane(hn::MaxOfLanes(kTag, best_)); }

 private:
  static constexpr Tag kTag = {};

  hn::Vec<Tag> negative_;
  hn::Vec<Tag> positive_;
  hn::Vec<Tag> lightest_;
  hn::Vec<Tag> best_;
};

// Two short loops overlap their rounds better than one long one. The bins from `count` on are
// empty, so their cuts repeat the last.
float rate_bins(const CutRule& rule, ClassArrays bins, std::size_t count, ClassArrays left,
                float* gains) {
  if (rule.node.total() > INT16_MAX) {
    sum_bins(bins, count, left);
    return rate_cuts(rule, left, count, gains);
  }
  Ints before = hn::Zero(kInts);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Ints own = running_sums(hn::LoadU(kInts, bins.negative + i) |
                                  hn::ShiftLeft<16>(hn::LoadU(kInts, bins.positive + i)));
    hn::StoreU(hn::Zero(kInts), kInts, bins.negative + i);
    hn::StoreU(hn::Zero(kInts), kInts, bins.positive + i);
    const Ints sums = before + own;
    hn::StoreU(sums & hn::Set(kInts, UINT16_MAX), kInts, left.negative + i);
    hn::StoreU(hn::ShiftRight<16>(sums), kInts, left.positive + i);
    before += last_lane(own);
  }
  SmallGini<RealTag> gini(rule);
  for (std::size_t i = 0; i < count; i += kLanes) {
    gini.rate(hn::LoadU(kInts, left.negative + i), hn::LoadU(kInts, left.positive + i), gains + i);
  }
  return gini.best();
}

// A light node is read in eights, whatever the vectors' length.
using EightTag = hn::CappedTag<std::int32_t, 8>;
constexpr EightTag kEight;
constexpr std::size_t kEightLanes = hn::MaxLanes(kEight);

/// The codes code_of(first), code_of(first + 1) and so on, in lanes of 16 bits. It goes lane by
/// lane, since a vector that is loaded from separate stores must wait for them all.
template <class Tag, class CodeOf>
HWY_INLINE hn::Vec<Tag> gather_codes(Tag tag, std::size_t first, CodeOf code_of) {
  if constexpr (hn::MaxLanes(tag) > 8) {
    const hn::Half<Tag> half;
    return hn::Combine(tag, gather_codes(half, first + hn::MaxLanes(half), code_of),
                       gather_codes(half, first, code_of));
  } else {
    auto codes = hn::Zero(hn::Repartition<std::uint8_t, Tag>());
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) codes = hn::InsertLane(codes, 2 * i, code_of(first + i));
    return hn::BitCast(tag, codes);
  }
}

constexpr std::size_t kDrawsAtOnce = kEightLanes / 2;

/// By a bit for each draw that goes right: the order of the lanes that has the left draws first,
/// and then the right ones backwards.
struct Division {
  alignas(32) std::array<std::array<std::int32_t, kEightLanes>, 1 << kDrawsAtOnce> lanes = {};

  constexpr Division() {
    for (std::size_t sides = 0; sides < lanes.size(); ++sides) {
      for (std::size_t draw = 0, lefts = 0, end = kDrawsAtOnce; draw < kDrawsAtOnce; ++draw) {
        const bool right = (sides >> draw & 1) != 0;
        const std::size_t place = right ? --end : lefts++;
        lanes[sides][2 * place] = static_cast<std::int32_t>(2 * draw);
        lanes[sides][2 * place + 1] = static_cast<std::int32_t>(2 * draw + 1);
      }
    }
  }
};

template <class Stride>
HWY_INLINE Divided divide_by(const std::uint8_t* column, Stride stride, std::uint32_t first,
                             std::uint32_t width, std::span<const Draw> draws, Draw* to) {
  static constexpr Division kDivision;
  const hn::CappedTag<std::int16_t, 8> halves;
  const hn::RebindToUnsigned<EightTag> words;
  const auto below = hn::Set(halves, static_cast<std::int16_t>(first - 1));
  const auto end = hn::Set(halves, static_cast<std::int16_t>(first + width));
  std::size_t left = 0;
  const Draw* next = draws.data();
  Draw* end_minus_left = to + draws.size();
  const auto sides_from = [&](const Draw* eight) HWY_ATTR {
    const auto codes =
        gather_codes(halves, 0, [&](std::size_t i) { return column[eight[i].row * stride]; });
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(halves, hn::And(codes > below, codes < end), bits.data());
    return std::size_t{bits[0]};
  };
  // Each vector is written whole to both ends, so it stops while those are still apart. The sides
  // are found a round early, so that no store waits for its address.
  for (std::size_t coming = sides_from(next); end_minus_left - to >= 16; next += 8) {
    const std::size_t bits = std::exchange(coming, sides_from(next + 8));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 8; i += kDrawsAtOnce) {
      const std::size_t sides = bits >> i & (kDivision.lanes.size() - 1);
      const auto order = hn::SetTableIndices(words, kDivision.lanes[sides].data());
      const auto divided = hn::TableLookupLanes(hn::LoadU(words, &next[i].row), order);
      end_minus_left -= kDrawsAtOnce;
      hn::StoreU(divided, words, &to[left].row);
      hn::StoreU(divided, words, &end_minus_left[left].row);
      left += kDrawsAtOnce - hwy::PopCount(sides);
    }
  }
  return {left, static_cast<std::size_t>(next - draws.data()) - left};
}

Divided divide(const std::uint8_t* column, std::size_t stride, std::uint32_t first,
               std::uint32_t width, std::span<const Draw> draws, Draw* to) {
  using One = std::integral_constant<std::size_t, 1>;
  return stride == 1 ? divide_by(column, One(), first, width, draws, to)
                     : divide_by(column, stride, first, width, draws, to);
}

void sum_rows(const std::uint8_t* codes, std::size_t stride, std::span<const Draw> draws,
              std::span<std::uint16_t> sums, std::uint16_t* rest) {
  constexpr hn::CappedTag<std::uint16_t, kWidestVector> kHalves;
  constexpr hn::Rebind<std::uint8_t, decltype(kHalves)> kCodes;
  constexpr std::size_t kStep = hn::MaxLanes(kHalves);
  const std::size_t width = sums.size() / 2;
  std::ranges::fill(sums, 0);
  for (const Draw draw : draws) {
    const std::uint8_t* row = codes + draw.row * stride;
    std::uint16_t* own = &sums[draw.label() * width];
    const auto weight = hn::Set(kHalves, static_cast<std::uint16_t>(draw.weight()));
    for (std::size_t j = 0; j < width; j += kStep) {
      const auto added = hn::PromoteTo(kHalves, hn::LoadU(kCodes, row + j)) * weight;
      hn::StoreU(hn::LoadU(kHalves, own + j) + added, kHalves, own + j);
    }
  }
  for (std::size_t j = 0; j < sums.size(); j += kStep) {
    hn::StoreU(hn::LoadU(kHalves, rest + j) - hn::LoadU(kHalves, &sums[j]), kHalves, rest + j);
  }
}

template <class Half>
HWY_INLINE hn::Vec<EightTag> load_halves(const Half* halves) {
  return hn::PromoteTo(kEight, hn::LoadU(hn::Rebind<Half, EightTag>(), halves));
}

template <std::size_t kDraws>
HWY_NOINLINE float rate_up_to(const CutRule& rule, const LightNode& node,
                              const std::uint8_t* column, LightCuts& cuts) {
  using Tag = hn::CappedTag<std::int16_t, std::min<std::size_t>(kDraws, 16)>;
  constexpr Tag kHalves;
  constexpr std::size_t kAtOnce = hn::MaxLanes(kHalves);
  constexpr std::size_t kVectors = kDraws / kAtOnce;
  hn::Vec<Tag> own[kVectors];
  hn::Vec<Tag> sums[kVectors];
#pragma GCC unroll 6
  for (std::size_t v = 0; v < kVectors; ++v) {
    own[v] =
        gather_codes(kHalves, v * kAtOnce, [&](std::size_t i) { return column[node.offsets[i]]; });
    hn::StoreU(own[v], kHalves, &cuts.codes[v * kAtOnce]);
    sums[v] = hn::Zero(kHalves);
  }
  for (std::size_t first = 0; first < (kDraws > 16 ? node.draws : kDraws); first += 8) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < 8; ++j) {
      const auto code = hn::Set(kHalves, cuts.codes[first + j]);
      const auto weight = hn::BitCast(
          kHalves, hn::Set(hn::Repartition<std::uint32_t, Tag>(), node.weights[first + j]));
#pragma GCC unroll 6
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[v] += hn::AndNot(hn::VecFromMask(kHalves, code > own[v]), weight);
      }
    }
  }
  const hn::RebindToUnsigned<Tag> bits;
#pragma GCC unroll 6
  for (std::size_t v = 0; v < kVectors; ++v) {
    hn::StoreU(hn::BitCast(bits, sums[v]), bits, &cuts.left[v * kAtOnce]);
  }
  SmallGini<hn::Rebind<float, EightTag> > gini(rule);
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kDraws; i += kEightLanes) {
    const auto left = load_halves(&cuts.left[i]);
    gini.rate(left & hn::Set(kEight, UINT8_MAX), hn::ShiftRight<8>(left), &cuts.gains[i]);
  }
  return gini.best();
}

float rate_draws(const CutRule& rule, const LightNode& node, const std::uint8_t* column,
                 LightCuts& cuts) {
  static constexpr std::array kByEights = {rate_up_to<8>,  rate_up_to<16>, rate_up_to<32>,
                                           rate_up_to<32>, rate_up_to<48>, rate_up_to<48>};
  static_assert(8 * kByEights.size() == LightNode::kMostDraws);
  return kByEights[(node.draws - 1) / 8](rule, node, column, cuts);
}

FoundCut find_cut(const LightCuts& cuts, std::size_t count, float gain, bool by_code) {
  const hn::Rebind<float, EightTag> reals;
  const auto none = hn::Set(kEight, INT32_MAX);
  const auto least = [](auto lanes) { return hn::GetLane(hn::MinOfLanes(kEight, lanes)); };
  const std::size_t end = (count + 7) / 8 * 8;
  const auto code_counts = hn::Set(kEight, by_code ? -1 : 0);
  auto places = hn::Iota(kEight, 0);
  auto first = none;
  for (std::size_t i = 0; i < end; i += kEightLanes) {
    const auto order = (hn::ShiftLeft<8>(load_halves(&cuts.codes[i])) & code_counts) | places;
    const auto has_gain = hn::LoadU(reals, &cuts.gains[i]) == hn::Set(reals, gain);
    first = hn::Min(first, hn::IfThenElse(hn::RebindMask(kEight, has_gain), order, none));
    places += hn::Set(kEight, kEightLanes);
  }
  const std::uint32_t place = least(first) & UINT8_MAX;
  auto next = none;
  for (std::size_t i = 0; i < end; i += kEightLanes) {
    const auto codes = load_halves(&cuts.codes[i]);
    next = hn::Min(next, hn::IfThenElse(codes > hn::Set(kEight, cuts.codes[place]), codes, none));
  }
  return {place, static_cast<std::uint32_t>(least(next))};
}

const Kernels* vector_kernels() {
  static const Kernels kernels = {hwy::TargetName(HWY_TARGET),
                                  sum_bins,
                                  sum_by_key,
                                  rate_cuts,
                                  find_gain,
                                  divide,
                                  sum_rows,
                                  rate_bins,
                                  rate_draws,
                                  find_cut};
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
