#include "scoring/top_kernels.hpp"

#include <algorithm>

namespace rocwood {
namespace {

constexpr std::size_t kBitmapBytes = sizeof(Bitmap);

void test_codes(std::span<const CodeTest> tests, const std::uint32_t* sets, const Tile& tile,
                Bitmap* bitmaps) {
  for (const CodeTest test : tests) {
    Bitmap found = {};
    for (std::size_t row = 0; row < tile.rows; ++row) {
      const std::uint8_t code = tile.codes[test.slot * tile.slot_size + row];
      const bool passes = test.kind == CodeTest::kInSet
                              ? (sets[test.operand + code / 32] >> code % 32 & 1) != 0
                              : (test.kind == CodeTest::kAbove ? code : code % 16U) > test.operand;
      found.bytes[row % kBitmapBytes] |= (passes ? 1 : 0) << row / kBitmapBytes;
    }
    *bitmaps++ = found;
  }
}

void find_in_tile(std::span<const TopSplit> splits, std::size_t exit_bits, const Bitmap* bitmaps,
                  std::size_t rows, std::uint16_t* exits) {
  std::array<Bitmap, kDeepestTop + 3> kept;
  kept[0].bytes.fill(0);
  kept[1].bytes.fill(0xff);
  std::array<Bitmap, kMostExitBits> bits = {};
  for (const TopSplit split : splits) {
    const auto test = [&](int which) {
      return bitmaps[split.tests[which] / kBitmapBytes].bytes.data();
    };
    Bitmap own;
    for (std::size_t i = 0; i < kBitmapBytes; ++i) {
      const int right = test(0)[i] | (test(1)[i] & test(2)[i]);
      own.bytes[i] = kept[split.to / kBitmapBytes].bytes[i] |
                     (kept[split.from / kBitmapBytes].bytes[i] & right);
    }
    kept[split.own / kBitmapBytes] = own;
    for (std::size_t i = 0; i < kBitmapBytes; ++i)
      bits[split.exit_bit / kBitmapBytes].bytes[i] ^= own.bytes[i];
  }
  std::fill_n(exits, rows, 0);
  for (std::size_t bit = 0; bit < exit_bits; ++bit) {
    for (std::size_t row = 0; row < rows; ++row) {
      exits[row] |= (bits[bit].bytes[row % kBitmapBytes] >> row / kBitmapBytes & 1) << bit;
    }
  }
}

void find_exits(std::span<const TopSplit> splits, std::size_t exit_bits,
                std::span<const Bitmap> bitmaps, std::size_t rows, std::uint16_t* exits) {
  find_in_tile(splits, exit_bits, bitmaps.data(), std::min(rows, kTileRows), exits);
  if (rows <= kTileRows) return;
  find_in_tile(splits, exit_bits, &bitmaps[bitmaps.size() / 2], rows - kTileRows,
               exits + kTileRows);
}

}  // namespace

const TopKernel& portable_top_kernel() {
  static constexpr TopKernel kPortable = {"portable", test_codes, find_exits};
  return kPortable;
}

}  // namespace rocwood
