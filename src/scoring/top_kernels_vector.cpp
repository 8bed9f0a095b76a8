// Highway compiles this file once for each instruction set.
#include <algorithm>
#include <bit>

#include "base/dispatch.hpp"
#include "scoring/top_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scoring/top_kernels_vector.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rocwood::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
const TopKernel* vector_top_kernel() { return nullptr; }
#else

static_assert(std::endian::native == std::endian::little, "sets are read as bytes");

namespace hn = hwy::HWY_NAMESPACE;
using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;
constexpr ByteTag kBytes;
constexpr std::size_t kByteLanes = hn::MaxLanes(kBytes);

/// Not 0 where the code's bit is set in the 16 bytes that `levels` repeats.
HWY_INLINE Bytes bit_in(Bytes levels, Bytes code) {
  alignas(16) static constexpr std::uint8_t kBitOf[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes byte = hn::TableLookupBytes(levels, hn::ShiftRight<3>(code) & hn::Set(kBytes, 15));
  return byte & hn::TableLookupBytes(hn::LoadDup128(kBytes, kBitOf), code & hn::Set(kBytes, 7));
}

/// Takes kVectors vectors of rows through the top, with their exits in registers.
template <std::size_t kVectors>
HWY_INLINE void cross_rows(std::span<const TopSplit> splits, const std::uint32_t* sets,
                           const std::uint8_t* rows, std::uint8_t* exits) {
  Bytes at[kVectors];
  for (Bytes& exit : at) exit = hn::Zero(kBytes);
  Bytes right_exit = hn::Zero(kBytes);
  for (const TopSplit& split : splits) {
    right_exit += hn::Set(kBytes, 1);
    const Bytes exit = hn::Set(kBytes, split.exit);
    const std::uint8_t* codes = rows + split.slot * kTileRows;
    // `evidence` is not 0 where a row goes right. A new exit is above all earlier ones.
    const auto divide = [&](std::size_t v, Bytes evidence) HWY_ATTR {
      const auto moves = hn::AndNot(evidence == hn::Zero(kBytes), at[v] == exit);
      at[v] = hn::Max(at[v], hn::IfThenElseZero(moves, right_exit));
    };
    if (split.is_set) {
      // This may take words of the next set too, which no code of this feature reads.
      const Bytes levels =
          hn::LoadDup128(kBytes, reinterpret_cast<const std::uint8_t*>(sets + split.operand));
      for (std::size_t v = 0; v < kVectors; ++v) {
        divide(v, bit_in(levels, hn::LoadU(kBytes, codes + v * kByteLanes)));
      }
    } else {
      const Bytes last_left = hn::Set(kBytes, static_cast<std::uint8_t>(split.operand));
      for (std::size_t v = 0; v < kVectors; ++v) {
        divide(v, hn::SaturatedSub(hn::LoadU(kBytes, codes + v * kByteLanes), last_left));
      }
    }
  }
  for (std::size_t v = 0; v < kVectors; ++v) hn::StoreU(at[v], kBytes, exits + v * kByteLanes);
}

void find_exits(std::span<const TopSplit> splits, const std::uint32_t* sets,
                const std::uint8_t* tile, std::size_t rows, std::uint8_t* exits) {
  constexpr std::size_t kMany = std::min<std::size_t>(8, kTileRows / kByteLanes);
  std::size_t done = 0;
  for (; done + kMany * kByteLanes * 3 / 4 < rows; done += kMany * kByteLanes) {
    cross_rows<kMany>(splits, sets, tile + done, exits + done);
  }
  for (; done < rows; done += 2 * kByteLanes)
    cross_rows<2>(splits, sets, tile + done, exits + done);
}

const TopKernel* vector_top_kernel() {
  static const TopKernel kernel = {hwy::TargetName(HWY_TARGET), find_exits};
  return &kernel;
}

#endif
}  // namespace rocwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rocwood {
namespace {

void find_exits_portably(std::span<const TopSplit> splits, const std::uint32_t* sets,
                         const std::uint8_t* __restrict tile, std::size_t rows,
                         std::uint8_t* __restrict exits) {
  std::fill_n(exits, rows, 0);
  std::uint8_t right_exit = 0;
  for (const TopSplit split : splits) {
    ++right_exit;
    const std::uint8_t* codes = tile + split.slot * kTileRows;
    for (std::size_t row = 0; row < rows; ++row) {
      const std::uint8_t code = codes[row];
      const bool right = split.is_set ? (sets[split.operand + code / 32] >> code % 32 & 1) != 0
                                      : code > static_cast<std::uint8_t>(split.operand);
      exits[row] = right && exits[row] == split.exit ? right_exit : exits[row];
    }
  }
}

}  // namespace

HWY_EXPORT(vector_top_kernel);

const std::vector<const TopKernel*>& available_top_kernels() {
  static constexpr TopKernel kPortable = {"portable", find_exits_portably};
  static const auto available =
      list_kernels([] { return HWY_DYNAMIC_DISPATCH(vector_top_kernel)(); }, kPortable);
  return available;
}

const TopKernel& default_top_kernel() { return choose_kernels(available_top_kernels()); }

}  // namespace rocwood
#endif
