// Takes a tile of rows through the top of a tree (packed_tree.hpp), for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rocwood {

/// A block holds each slot's codes side by side for this many rows.
inline constexpr std::size_t kTileRows = 256;

inline constexpr std::size_t kMostTopSplits = 255;
/// The kernels read so many words of every set, so a longer set cannot be in the top.
inline constexpr std::size_t kTopSetWords = 4;

struct TopSplit {
  std::uint32_t slot;
  std::uint32_t operand;  ///< The highest code that goes left, or where the set of bits begins.
  std::uint8_t exit;
  bool is_set;
};

struct TopKernel {
  std::string_view name;

  /// The exit by which each of a tile's first `rows` rows leaves the top. It may do more rows.
  void (*find_exits)(std::span<const TopSplit> splits, const std::uint32_t* sets,
                     const std::uint8_t* tile, std::size_t rows, std::uint8_t* exits);
};

/// All that this processor can run, fastest first and the portable one last.
const std::vector<const TopKernel*>& available_top_kernels();

/// The fastest, or the one that the environment variable ROCWOOD_KERNELS names.
const TopKernel& default_top_kernel();

}  // namespace rocwood
