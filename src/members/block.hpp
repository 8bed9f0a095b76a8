// A block of rows in the form that trees read (tree.hpp), small enough to stay in cache while
// every tree walks it. Code is uint8_t when all features are narrow, else uint32_t.
//
// It is a run of tiles. A tile holds kRows rows' codes for slot 0, then for slot 1, and so on.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "members/bag.hpp"
#include "members/crown.hpp"
#include "members/tree.hpp"
#include "stats/tally.hpp"

namespace rocwood {

/// What the first and the second slot of a feature hold for a missing value.
template <class Code>
constexpr std::array<Code, 2> missing_slots(std::uint32_t values, bool categorical) {
  return {static_cast<Code>(categorical ? values : 0),
          std::min<std::uint32_t>(std::numeric_limits<Code>::max(), Node::kLargestOperand)};
}

/// Cells that lie by row are read a feature at a time, so these rows' should stay in cache. With
/// fewer, each feature's coder would be fetched too often.
inline constexpr std::size_t kRowsCodedAtOnce = 4 * kTileRows;

template <class Code, std::size_t kRows = kTileRows>
class Block {
 public:
  /// How many of these rows to take at once: few enough to stay in cache and to occupy every
  /// thread, but enough to repay fetching each tree. It is a multiple of kRowsPerWord.
  static std::size_t rows_for(std::size_t rows, std::size_t features, std::span<const Tree> trees,
                              const Job& job) {
    constexpr std::size_t kNearCache = 512 << 10;
    constexpr std::size_t kFarCache = 4 << 20;
    constexpr std::size_t kBytesPerNode = 16 * sizeof(Node);
    constexpr std::size_t kSumsOfRow = 32;
    static_assert(kFarCache / kSumsOfRow <= Tally::kMostRowsAtOnce);
    const std::size_t nodes = trees.empty() ? 0 : trees.front().nodes.size();
    const std::size_t bytes = std::clamp(nodes * kBytesPerNode, kNearCache, kFarCache);
    const std::size_t row_bytes = slots_for(features) * sizeof(Code) + kSumsOfRow;
    const std::size_t fewest = std::clamp(kFarCache / row_bytes, kRows, kRowsCodedAtOnce);
    const std::size_t most = std::max(bytes / row_bytes, fewest);
    const std::size_t blocks = pieces(pieces(rows, most), job.threads()) * job.threads();
    // A part of a tile takes the memory of a whole one.
    const std::size_t unit = fewest == kRows ? kRows : kRowsPerWord;
    return pieces(pieces(rows, blocks), unit) * unit;
  }

  void reshape(std::size_t rows, std::size_t features) {
    const std::size_t tiles = pieces(rows, kRows);
    tile_size_ = slots_for(features) * kRows;
    slots_.make_room(tiles * tile_size_);
    if (features == 0) std::fill_n(slots_.data(), tiles * tile_size_, 0);
  }

  /// Sets the rows from `first` on, which begins a tile. Codes from `values` on are missing.
  template <class Source>
  void set_feature(std::size_t feature, std::span<const Source> codes, std::uint32_t values,
                   bool categorical, std::size_t first = 0) {
    const auto [first_missing, second_missing] = missing_slots<Code>(values, categorical);
    const auto last = static_cast<Source>(values - 1);
    for (std::size_t index = 0; index * kRows < codes.size(); ++index) {
      const Source* __restrict source = codes.data() + index * kRows;
      Code* __restrict slots = &slots_[(first / kRows + index) * tile_size_ + 2 * feature * kRows];
      const std::size_t count = std::min(kRows, codes.size() - index * kRows);
      for (std::size_t row = 0; row < count; ++row) {
        const auto code = static_cast<Code>(source[row]);
        slots[row] = source[row] > last ? first_missing : code;
        slots[kRows + row] = source[row] > last ? second_missing : code;
      }
    }
  }

  /// The row's code in slot 0. Each further slot is kRows on.
  [[nodiscard]] const Code* row(std::size_t index) const {
    return &slots_[index / kRows * tile_size_ + index % kRows];
  }

 private:
  /// A leaf reads slot 0, so there is one even without features.
  static std::size_t slots_for(std::size_t features) {
    return std::max<std::size_t>(2 * features, 1);
  }

  Buffer<Code> slots_;
  std::size_t tile_size_ = 0;
};

}  // namespace rocwood
