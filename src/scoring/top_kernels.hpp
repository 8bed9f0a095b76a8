// Takes a tile of rows through the top of a tree (packed_tree.hpp), for each instruction set.
//
// The kernels work on *bitmaps*, which have a bit for each row of a tile. Row r has bit r / 64 of
// byte r % 64, so that vectors of codes become bits, and bits become exits, without changing lanes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rocwood {

/// A block holds each slot's codes side by side for this many rows.
inline constexpr std::size_t kTileRows = 512;
/// Each split waits for its parent's bitmap, so two tiles go through a top side by side.
inline constexpr std::size_t kTopRows = 2 * kTileRows;

struct alignas(64) Bitmap {
  std::array<std::uint8_t, kTileRows / 8> bytes;
};

inline constexpr std::size_t kMostExitBits = 11;
inline constexpr std::size_t kMostTopSplits = (1 << kMostExitBits) - 1;
inline constexpr std::size_t kDeepestTop = 125;
/// The kernels read so many words of every set, so a longer set cannot be in the top.
inline constexpr std::size_t kTopSetWords = 4;

/// What a bitmap says of each row's code in one slot.
struct CodeTest {
  enum Kind : std::uint8_t { kAbove, kLowHalfAbove, kInSet };

  std::uint32_t slot;
  std::uint32_t operand;  ///< A code below 255, or where a set of bits begins.
  Kind kind;
};

// Number the exits from left to right, and let B(k) be the rows whose exit is k or beyond. A split
// over the exits from `from` to before `to`, whose right side begins at k, has
//
//   B(k) = B(to) | (B(from) & goes right).
//
// Between k - 1 and k just one bit of the Gray code changes, so each bit of a row's exit, in that
// code, is the exclusive or of some B(k). Only the B(k) of a split's ancestors are kept.

/// Every field is a distance in bytes, to spare the kernels a product.
struct TopSplit {
  /// A row goes right if it is in the first of these bitmaps, or in both of the others.
  std::array<std::uint32_t, 3> tests;
  // Among the kept bitmaps, which begin with that of no row and that of every row:
  std::uint16_t from;
  std::uint16_t to;
  std::uint16_t own;
  std::uint16_t exit_bit;  ///< Among the bitmaps of the exits' bits.
};

struct Tile {
  const std::uint8_t* codes;
  std::size_t slot_size;  ///< A multiple of a bitmap's bytes, as the address of the codes is.
  std::size_t rows;
};

struct TopKernel {
  std::string_view name;

  /// A bitmap for each test, in which only the tile's rows count.
  void (*test_codes)(std::span<const CodeTest> tests, const std::uint32_t* sets, const Tile& tile,
                     Bitmap* bitmaps);

  /// The exits, which have so many bits, of up to kTopRows rows. It may do more rows. `bitmaps` has
  /// an equal share for each of their tiles.
  void (*find_exits)(std::span<const TopSplit> splits, std::size_t exit_bits,
                     std::span<const Bitmap> bitmaps, std::size_t rows, std::uint16_t* exits);
};

const TopKernel& portable_top_kernel();

/// All that this processor can run, fastest first and the portable one last.
const std::vector<const TopKernel*>& available_top_kernels();

/// The fastest, or the one that the environment variable ROCWOOD_KERNELS names.
const TopKernel& default_top_kernel();

}  // namespace rocwood
