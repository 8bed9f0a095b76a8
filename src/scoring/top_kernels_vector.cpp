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

static_assert(std::endian::native == std::endian::little, "sets and exits are taken as bytes");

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

constexpr std::size_t kBitmapBytes = sizeof(Bitmap);
constexpr std::size_t kVectors = kBitmapBytes / kByteLanes;

void test_codes(std::span<const CodeTest> tests, const std::uint32_t* sets, const Tile& tile,
                Bitmap* bitmaps) {
  const std::size_t end = (tile.rows + kBitmapBytes - 1) / kBitmapBytes * kBitmapBytes;
  for (const CodeTest test : tests) {
    const std::uint8_t* codes = tile.codes + test.slot * tile.slot_size;
    // Doubling a byte makes room for the next bit, and taking away a mask sets it.
    const auto gather = [&](const auto& mask_of) HWY_ATTR {
      Bytes found[kVectors];
      for (Bytes& bits : found) bits = hn::Zero(kBytes);
      for (std::size_t first = end; first > 0;) {
        first -= kBitmapBytes;
        for (std::size_t v = 0; v < kVectors; ++v) {
          found[v] += found[v] - mask_of(hn::Load(kBytes, codes + first + v * kByteLanes));
        }
      }
      for (std::size_t v = 0; v < kVectors; ++v)
        hn::Store(found[v], kBytes, &bitmaps->bytes[v * kByteLanes]);
    };
    if (test.kind == CodeTest::kInSet) {
      // This may take words of the next set too, which no code of this feature reads.
      const Bytes levels =
          hn::LoadDup128(kBytes, reinterpret_cast<const std::uint8_t*>(sets + test.operand));
      gather([=](Bytes code) HWY_ATTR {
        return hn::Not(hn::VecFromMask(kBytes, bit_in(levels, code) == hn::Zero(kBytes)));
      });
    } else {
      const Bytes read = hn::Set(kBytes, test.kind == CodeTest::kAbove ? 0xff : 0x0f);
      const Bytes least = hn::Set(kBytes, static_cast<std::uint8_t>(test.operand + 1));
      gather([=](Bytes code) HWY_ATTR {
        return hn::VecFromMask(kBytes, hn::Min(code & read, least) == least);
      });
    }
    ++bitmaps;
  }
}

/// Turns a tile's bitmaps of the exits' bits, which lie `stride` bytes apart, into its exits.
HWY_INLINE void collect_exits(const std::uint8_t* bits, std::size_t stride, std::size_t exit_bits,
                              std::size_t rows, std::uint16_t* exits) {
  for (std::size_t first = 0; first < rows; first += kBitmapBytes) {
    const Bytes own_bit = hn::Set(kBytes, 1 << first / kBitmapBytes);
    const auto collect = [&](std::size_t lowest, std::size_t end, Bytes* found) HWY_ATTR {
      for (std::size_t v = 0; v < kVectors; ++v) found[v] = hn::Zero(kBytes);
      for (std::size_t bit = end; bit-- > lowest;) {
        for (std::size_t v = 0; v < kVectors; ++v) {
          const Bytes byte = hn::Load(kBytes, bits + bit * stride + v * kByteLanes);
          found[v] += found[v] - hn::VecFromMask(kBytes, hn::TestBit(byte, own_bit));
        }
      }
    };
    Bytes low[kVectors];
    Bytes high[kVectors];
    collect(0, std::min<std::size_t>(exit_bits, 8), low);
    collect(8, exit_bits, high);
    for (std::size_t v = 0; v < kVectors; ++v) {
      hn::StoreInterleaved2(low[v], high[v], kBytes,
                            reinterpret_cast<std::uint8_t*>(exits + first + v * kByteLanes));
    }
  }
}

template <std::size_t kTiles>
HWY_NOINLINE void find_in_tiles(std::span<const TopSplit> splits, std::size_t exit_bits,
                                std::span<const Bitmap> bitmaps, std::size_t rows,
                                std::uint16_t* exits) {
  // In these, the tiles' bitmaps take turns.
  constexpr std::size_t kStride = kTiles * kBitmapBytes;
  alignas(64) std::uint8_t kept[(kDeepestTop + 3) * kStride];
  alignas(64) std::uint8_t bits[kMostExitBits * kStride];
  for (std::size_t i = 0; i < kStride; i += kByteLanes) {
    hn::Store(hn::Zero(kBytes), kBytes, kept + i);
    hn::Store(hn::Set(kBytes, 0xff), kBytes, kept + kStride + i);
  }
  for (std::size_t i = 0; i < sizeof bits; i += kByteLanes)
    hn::Store(hn::Zero(kBytes), kBytes, bits + i);
  for (const TopSplit& split : splits) {
    const auto [first, second, third] = split.tests;
    const std::uint8_t* const from = kept + kTiles * split.from;
    const std::uint8_t* const to = kept + kTiles * split.to;
    std::uint8_t* const own = kept + kTiles * split.own;
    std::uint8_t* const exit_bit = bits + kTiles * split.exit_bit;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kStride; i += kByteLanes) {
      const std::uint8_t* tests =
          bitmaps[i / kBitmapBytes * (bitmaps.size() / kTiles)].bytes.data() + i % kBitmapBytes;
      const auto at = [](const std::uint8_t* bytes) HWY_ATTR { return hn::Load(kBytes, bytes); };
      const Bytes right = at(tests + first) | (at(tests + second) & at(tests + third));
      const Bytes found = at(to + i) | (at(from + i) & right);
      hn::Store(found, kBytes, own + i);
      hn::Store(found ^ at(exit_bit + i), kBytes, exit_bit + i);
    }
  }
  for (std::size_t tile = 0; tile < kTiles; ++tile) {
    collect_exits(bits + tile * kBitmapBytes, kStride, exit_bits,
                  std::min(kTileRows, rows - tile * kTileRows), exits + tile * kTileRows);
  }
}

void find_exits(std::span<const TopSplit> splits, std::size_t exit_bits,
                std::span<const Bitmap> bitmaps, std::size_t rows, std::uint16_t* exits) {
  (rows > kTileRows ? find_in_tiles<2> : find_in_tiles<1>)(splits, exit_bits, bitmaps, rows, exits);
}

const TopKernel* vector_top_kernel() {
  static const TopKernel kernel = {hwy::TargetName(HWY_TARGET), test_codes, find_exits};
  return &kernel;
}

#endif
}  // namespace rocwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rocwood {

HWY_EXPORT(vector_top_kernel);

const std::vector<const TopKernel*>& available_top_kernels() {
  static const auto available =
      list_kernels([] { return HWY_DYNAMIC_DISPATCH(vector_top_kernel)(); }, portable_top_kernel());
  return available;
}

const TopKernel& default_top_kernel() { return choose_kernels(available_top_kernels()); }

}  // namespace rocwood
#endif
