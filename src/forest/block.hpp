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
#include "forest/crown.hpp"
#include "forest/tree.hpp"

namespace rocwood {

/// What the first and the second slot of a feature hold for a missing value.
template <class Code>
constexpr std::array<Code, 2> missing_slots(std::uint32_t values, bool categorical) {
  return {static_cast<Code>(categorical ? values : 0),
          std::min<std::uint32_t>(std::numeric_limits<Code>::max(), Node::kLargestOperand)};
}

template <class Code, std::size_t kRows = kTileRows>
class Block {
 public:
  /// How many of these rows to take at once: what fits the cache, but few enough to occupy every
  /// thread. It is a whole number of tiles.
  static std::size_t rows_for(std::size_t rows, std::size_t features, const Job& job) {
    constexpr std::size_t kBlockBytes = 512 << 10;
    const std::size_t fitting = kBlockBytes / (slots_for(features) * sizeof(Code));
    const std::size_t most = std::clamp<std::size_t>(fitting, kRows, 8192);
    const std::size_t blocks = pieces(pieces(rows, most), job.threads()) * job.threads();
    return pieces(pieces(rows, blocks), kRows) * kRows;
  }

  void reshape(std::size_t rows, std::size_t features) {
    tiles_ = pieces(rows, kRows);
    tile_size_ = slots_for(features) * kRows;
    slots_.make_room(tiles_ * tile_size_);
    if (features == 0) std::fill_n(slots_.data(), tiles_ * tile_size_, 0);
  }

  /// Codes from `values` on are missing.
  template <class Source>
  void set_feature(std::size_t feature, std::span<const Source> codes, std::uint32_t values,
                   bool categorical) {
    const auto [first_missing, second_missing] = missing_slots<Code>(values, categorical);
    const auto last = static_cast<Source>(values - 1);
    for (std::size_t index = 0; index < tiles_; ++index) {
      const Source* __restrict source = codes.data() + index * kRows;
      Code* __restrict slots = &slots_[index * tile_size_ + 2 * feature * kRows];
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
  std::size_t tiles_ = 0;
  std::size_t tile_size_ = 0;
};

}  // namespace rocwood
