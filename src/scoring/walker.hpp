// Takes rows from the root to their leaves.
//
// Vector kernels take all rows through the tree's top. Below it, one step is three loads that
// wait for each other, so the walker moves several rows in lockstep, without a branch. Every few
// steps it drops the rows that have arrived, and it takes on the next tile's when few are left. So
// the codes that it reads are those that the kernels have just brought into the nearest cache.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "scoring/packed_tree.hpp"

namespace rocwood {

// A block of rows in the form that packed trees read, small enough to stay in cache while every
// tree walks it. Its codes are bytes when all features are narrow, and else words.
//
// It is a run of tiles. A tile holds kRows rows' codes for slot 0, then for slot 1, and so on. A
// block of fewer rows has one shorter tile.

/// Cells that lie by row are read a feature at a time, so these rows' should stay in cache. With
/// fewer, each feature's coder would be fetched too often.
inline constexpr std::size_t kRowsCodedAtOnce = 2 * kTileRows;

template <std::size_t kRows = kTileRows>
class Block {
 public:
  /// A leaf reads slot 0, so there is one even without features.
  static std::size_t bytes_per_row(std::size_t features, bool wide) {
    return std::max<std::size_t>(2 * features, 1) * (wide ? sizeof(std::uint32_t) : 1);
  }

  void reshape(std::size_t rows, std::size_t features, bool wide) {
    wide_ = wide;
    slot_size_ = std::min(kRows, pieces(rows, sizeof(Bitmap)) * sizeof(Bitmap));
    tile_size_ = bytes_per_row(features, false) * slot_size_;
    const std::size_t words =
        pieces(pieces(rows, kRows) * slot_size_ * bytes_per_row(features, wide), 4);
    slots_.make_room(words);
    if (features == 0) std::fill_n(slots_.data(), words, 0);
  }

  /// Sets the rows from `first` on, which begins a tile. Codes from `values` on are missing.
  template <class Source>
  void set_feature(std::size_t feature, std::span<const Source> codes, std::uint32_t values,
                   bool categorical, std::size_t first = 0) {
    const std::size_t start = first / kRows * tile_size_ + 2 * feature * slot_size_;
    if (wide_) return fill(slots_.data() + start, codes, values, categorical);
    fill(reinterpret_cast<std::uint8_t*>(slots_.data()) + start, codes, values, categorical);
  }

  [[nodiscard]] bool is_wide() const { return wide_; }
  [[nodiscard]] std::size_t slot_size() const { return slot_size_; }

  /// The row's code in slot 0. Each further slot is slot_size() on.
  template <class Code>
  [[nodiscard]] const Code* row(std::size_t index) const {
    return reinterpret_cast<const Code*>(slots_.data()) + index / kRows * tile_size_ +
           index % kRows;
  }

 private:
  template <class Code, class Source>
  void fill(Code* tile, std::span<const Source> codes, std::uint32_t values,
            bool categorical) const {
    const auto first_missing = static_cast<Code>(categorical ? values : 0);
    const auto second_missing = static_cast<Code>(PackedNode::kLargestOperand);
    const auto last = static_cast<Source>(values - 1);
    for (std::size_t index = 0; index * kRows < codes.size(); ++index) {
      const Source* __restrict source = codes.data() + index * kRows;
      Code* __restrict slots = tile + index * tile_size_;
      Code* __restrict seconds = slots + slot_size_;
      const std::size_t count = std::min(kRows, codes.size() - index * kRows);
      for (std::size_t row = 0; row < count; ++row) {
        const auto code = static_cast<Code>(source[row]);
        slots[row] = source[row] > last ? first_missing : code;
        seconds[row] = source[row] > last ? second_missing : code;
      }
    }
  }

  Buffer<std::uint32_t> slots_;
  std::size_t slot_size_ = 0;
  std::size_t tile_size_ = 0;
  bool wide_ = false;
};

/// One thread's. The rows that it is given are rows of the block, and ascend.
class Walker {
 public:
  /// Turns to some trees, and to the first `count` rows of a block, whose codes must then stay.
  void start(const SharedTests& shared, const Block<>& block, std::size_t count);

  /// Sets values[row] to that of its leaf, for each of the rows.
  void find_leaves(const PackedTree& tree, std::span<const std::uint32_t> rows,
                   std::uint32_t* values);

  /// Adds that value to sums[row] instead, and for those rows alone.
  void add_leaves(const PackedTree& tree, std::span<const std::uint32_t> rows, std::uint64_t* sums);

 private:
  /// The exits from the tree's top, for up to kTopRows rows from the tile that begins at `first`.
  void find_exits(const PackedTree& tree, std::size_t first, std::uint16_t* exits);
  template <class Visit>
  void for_each_tile(const PackedTree& tree, std::span<const std::uint32_t> rows,
                     const Visit& visit);
  template <class Use>
  void take_exits(const PackedTree& tree, std::span<const std::uint32_t> rows, const Use& use);
  template <class Code>
  void walk_on(const PackedTree& tree, std::span<const std::uint32_t> rows, std::uint32_t* values);

  const TopKernel& kernel_ = default_top_kernel();
  const SharedTests* shared_ = nullptr;
  const Block<>* block_ = nullptr;
  std::size_t count_ = 0;
  Buffer<Bitmap> bitmaps_;  // tile after tile
  Buffer<std::uint32_t> values_;
};

}  // namespace rocwood
