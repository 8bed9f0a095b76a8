// The kernels in Highway's vectors. It compiles this file once for each instruction set.
#include <bit>

#include "base/dispatch.hpp"
#include "members/boost/boost_kernels.hpp"
#include "members/part.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "members/boost/boost_kernels_vector.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rocwood::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
const BoostKernels* vector_boost_kernels() { return nullptr; }
#else

static_assert(std::endian::native == std::endian::little, "sums are read as halves");

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<std::uint8_t> kBytes;
constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr hn::ScalableTag<std::uint32_t> kWords;
constexpr hn::ScalableTag<std::uint64_t> kSums;
constexpr hn::ScalableTag<float> kReals;
using Bytes = hn::Vec<decltype(kBytes)>;
using Ints = hn::Vec<decltype(kInts)>;
using Reals = hn::Vec<decltype(kReals)>;
constexpr std::size_t kLanes = hn::MaxLanes(kInts);
static_assert(kLanes <= kWidestVector);

/// For each byte, the places of its set bits.
[[maybe_unused]] constexpr auto kSetBits = [] {
  std::array<std::array<std::uint8_t, 8>, 256> places = {};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1)
      places[byte][i++] = std::countr_zero(rest);
  }
  return places;
}();

HWY_INLINE Reals real(Ints whole) { return hn::ConvertTo(kReals, whole); }
HWY_INLINE Reals all(float value) { return hn::Set(kReals, value); }
HWY_INLINE Ints all(std::int32_t value) { return hn::Set(kInts, value); }

template <bool kIsConstrained>
HWY_INLINE float rate_cuts_if(const MeritRule rule, const Gradients* lefts, std::size_t count,
                              float* merits) {
  const auto also_left = hn::Set(kSums, rule.also_left);
  const Reals hessian = real(all(hessian_of(rule.node)));
  const Reals gradient = real(all(gradient_of(rule.node)));
  const Ints too_few = all(rule.min_leaf - 1);
  const Ints too_many = all(rows_of(rule.node) - rule.min_leaf + 1);
  Reals best = all(kNoMerit);
  const auto rate = [&](std::size_t i, Ints row_bits) HWY_ATTR {
    const Ints first = hn::BitCast(kInts, hn::LoadU(kSums, lefts + i) + also_left);
    const Ints second = hn::BitCast(kInts, hn::LoadU(kSums, lefts + i + kLanes / 2) + also_left);
    const Ints low = hn::ConcatEven(kInts, second, first);
    const Ints high = hn::ConcatOdd(kInts, second, first);
    const Ints rows = low & row_bits;
    const Ints low_part =
        hn::BitCast(kInts, hn::ShiftRight<kRowCountBits>(hn::BitCast(kWords, low)));
    const Reals on_left =
        real((hn::ShiftLeft<32 - kRowCountBits>(high) | low_part) & all(kMostHessian));
    const Reals left = real(hn::ShiftRight<kGradientShift - 32>(high));
    const Reals a = on_left + all(rule.l2);
    const Reals b = hessian - on_left + all(rule.l2);
    const Reals lean = (gradient - left) * a - left * b;
    auto allowed = hn::RebindMask(kReals, hn::And(rows > too_few, rows < too_many));
    if constexpr (kIsConstrained) {
      allowed = hn::And(allowed, lean * all(rule.direction) >= hn::Zero(kReals));
    }
    const Reals merit = hn::IfThenElse(allowed, lean * lean / (a * b), all(kNoMerit));
    hn::StoreU(merit, kReals, merits + i);
    best = hn::Max(best, merit);
  };
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) rate(i, all(kMostSummedRows));
  // Lanes past the end get no rows, and so no merit.
  if (i < count) rate(i, hn::IfThenElseZero(hn::FirstN(kInts, count - i), all(kMostSummedRows)));
  return hn::GetLane(hn::MaxOfLanes(kReals, best));
}

float rate_cuts(const MeritRule& rule, const Gradients* lefts, std::size_t count, float* merits) {
  return rule.direction == 0 ? rate_cuts_if<false>(rule, lefts, count, merits)
                             : rate_cuts_if<true>(rule, lefts, count, merits);
}

HWY_INLINE Reals lesser_odds(Ints logit) {
  using namespace decay_series;
  const Ints size = hn::Min(hn::Abs(logit), all(std::int32_t{kSureLogit}));
  const Reals halvings = real(size) * all(kHalvingsPerLogit);
  const Ints whole = hn::ConvertTo(kInts, halvings + all(0.5F));
  const Reals rest = (real(whole) - halvings) * all(log_series::kLnTwo);
  Reals series = all(kTerms[5]);
  for (int term = 4; term >= 0; --term) series = all(kTerms[term]) + rest * series;
  return hn::BitCast(kReals,
                     hn::BitCast(kInts, series) - hn::ShiftLeft<log_series::kMantissaBits>(whole));
}

/// Stores the lanes of a mask side by side. Short of AVX-512, Highway 1.0 would copy a table to the
/// stack each time to do so.
template <class Mask>
HWY_INLINE auto packer_for(Mask taken) {
#if HWY_TARGET <= HWY_AVX3
  return [=](Reals values, float* to) HWY_ATTR { hn::CompressStore(values, taken, kReals, to); };
#else
  std::uint8_t bits[8];
  hn::StoreMaskBits(kReals, taken, bits);
  const auto places =
      hn::LoadU(hn::Rebind<std::uint8_t, decltype(kInts)>(), kSetBits[bits[0]].data());
  const auto lanes = hn::IndicesFromVec(kReals, hn::PromoteTo(kInts, places));
  return [=](Reals values, float* to)
             HWY_ATTR { hn::StoreU(hn::TableLookupLanes(values, lanes), kReals, to); };
#endif
}

std::size_t draw_rows(const DrawRule& given, const RowRun& given_run, const DrawnGradients& to) {
  const DrawRule rule = given;  // copies, which no store can change
  const RowRun run = given_run;
  const DrawnGradients drawn = to;
  const Reals one = all(1.0F);
  std::size_t count = 0;
  auto rows = hn::Iota(kWords, run.first);
  for (std::size_t i = 0; i < run.count; i += kLanes, rows += hn::Set(kWords, kLanes)) {
    const Ints logit = hn::LoadU(kInts, run.logits + i);
    const Reals weight = hn::LoadU(kReals, run.weights + i);
    const Reals odds = lesser_odds(logit);
    const Reals likelier = one / (one + odds);
    const Reals other = odds * likelier;
    const auto is_wrong = (logit ^ hn::BitCast(kInts, weight)) < hn::Zero(kInts);
    const Reals error = hn::IfThenElse(hn::RebindMask(kReals, is_wrong), likelier, other);
    const Reals wanted = error * hn::Max(hn::Abs(weight), one) * all(rule.chance_per_gradient);
    const Reals chance = hn::Min(hn::Max(wanted, all(rule.least_chance)), one);

    auto hash = rows + hn::Set(kWords, rule.seed);
    for (const std::uint32_t factor : kRowHashFactors) {
      hash = (hash ^ hn::ShiftRight<16>(hash)) * hn::Set(kWords, factor);
    }
    const Reals lot = real(hn::BitCast(kInts, hn::ShiftRight<32 - kChanceBits>(hash)));
    const auto taken =
        hn::AndNot(weight == hn::Zero(kReals), lot < chance * all(rule.share * (1 << kChanceBits)));
    const Reals scaled = weight / chance;
    const auto pack = packer_for(taken);
    pack(hn::BitCast(kReals, rows), reinterpret_cast<float*>(drawn.rows + count));
    pack(scaled * error, drawn.gradients + count);
    pack(hn::Abs(scaled) * (likelier * other), drawn.hessians + count);
    count += hn::CountTrue(kReals, taken);
  }
  return count;
}

std::size_t divide_rows(const ByteSplit& split, const std::uint8_t* codes, std::size_t count,
                        std::uint8_t* exits) {
  constexpr std::size_t kByteLanes = hn::MaxLanes(kBytes);
  const std::size_t whole = count / kByteLanes * kByteLanes;
  const Bytes from = hn::Set(kBytes, split.from);
  const Bytes change = hn::Set(kBytes, split.from ^ split.to);
  std::size_t moved = 0;
  // `failure` is 0 where a code passes.
  const auto divide = [&](const auto& failure) HWY_ATTR {
    for (std::size_t i = 0; i < whole; i += kByteLanes) {
      const Bytes exit = hn::LoadU(kBytes, exits + i);
      const auto moves =
          ((exit ^ from) | failure(hn::LoadU(kBytes, codes + i))) == hn::Zero(kBytes);
      hn::StoreU(exit ^ hn::IfThenElseZero(moves, change), kBytes, exits + i);
      moved += hn::CountTrue(kBytes, moves);
    }
  };
  if (split.is_set) {
    alignas(16) static constexpr std::uint8_t kBitOf[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    const Bytes bit_of = hn::LoadDup128(kBytes, kBitOf);
    const Bytes low = hn::LoadDup128(kBytes, split.bits.data());
    const Bytes high = hn::LoadDup128(kBytes, split.bits.data() + 16);
    divide([=](Bytes code) HWY_ATTR {
      const Bytes place = hn::ShiftRight<3>(code) & hn::Set(kBytes, 15);
      const Bytes byte =
          hn::IfThenElse(hn::TestBit(code, hn::Set(kBytes, 128)), hn::TableLookupBytes(high, place),
                         hn::TableLookupBytes(low, place));
      return hn::AndNot(byte, hn::TableLookupBytes(bit_of, code & hn::Set(kBytes, 7)));
    });
  } else {
    const Bytes first = hn::Set(kBytes, split.first);
    const Bytes span = hn::Set(kBytes, split.last - split.first);
    divide([=](Bytes code) HWY_ATTR { return hn::SaturatedSub(code - first, span); });
  }
  return moved +
         portable_boost_kernels().divide_rows(split, codes + whole, count - whole, exits + whole);
}

const BoostKernels* vector_boost_kernels() {
  static const BoostKernels kernels = {hwy::TargetName(HWY_TARGET), rate_cuts, draw_rows,
                                       divide_rows};
  return &kernels;
}

#endif
}  // namespace
}  // namespace rocwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rocwood {

HWY_EXPORT(vector_boost_kernels);

const std::vector<const BoostKernels*>& available_boost_kernels() {
  static const auto available = list_kernels(
      [] { return HWY_DYNAMIC_DISPATCH(vector_boost_kernels)(); }, portable_boost_kernels());
  return available;
}

const BoostKernels& default_boost_kernels() { return choose_kernels(available_boost_kernels()); }

}  // namespace rocwood
#endif
