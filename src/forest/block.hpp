// A block of rows in the form that trees read (tree.hpp), small enough to stay in cache while
// every tree walks it. Code is uint8_t when all features are narrow, else uint32_t.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "forest/bag.hpp"
#include "forest/tree.hpp"

namespace rocwood {

/// The two slots of a feature with this code. Codes from `values` on are missing.
template <class Code>
void set_slots(Code* slots, std::uint32_t code, std::uint32_t values, bool categorical) {
  constexpr std::uint32_t kHighest =
      std::min<std::uint32_t>(std::numeric_limits<Code>::max(), Node::kLargestOperand);
  const bool missing = code >= values;
  slots[0] = static_cast<Code>(missing ? (categorical ? values : 0) : code);
  slots[1] = static_cast<Code>(missing ? kHighest : code);
}

template <class Code>
class Block {
 public:
  /// A leaf reads slot 0, so there is one even without features.
  static std::size_t slots_for(std::size_t features) {
    return std::max<std::size_t>(2 * features, 1);
  }

  /// How many of these rows to take at once: what fits the cache, but few enough to occupy every
  /// thread if there is work for them. It is a whole number of words of RowBits.
  static std::size_t rows_for(std::size_t rows, std::size_t features, const Job& job) {
    constexpr std::size_t kBlockBytes = 256 << 10;
    const std::size_t fitting = kBlockBytes / (slots_for(features) * sizeof(Code));
    const std::size_t most = std::clamp<std::size_t>(fitting, 256, 8192);
    const std::size_t blocks = pieces(pieces(rows, most), job.threads()) * job.threads();
    return pieces(pieces(rows, blocks), kRowsPerWord) * kRowsPerWord;
  }

  void reshape(std::size_t rows, std::size_t features) {
    stride_ = slots_for(features);
    slots_.make_room(rows * stride_);
    if (features == 0) std::fill_n(slots_.data(), rows, 0);
  }

  template <class Source>
  void set_feature(std::size_t feature, std::span<const Source> codes, std::uint32_t values,
                   bool categorical) {
    const std::size_t stride = stride_;
    Code* slots = slots_.data() + 2 * feature;
    for (std::size_t row = 0; row < codes.size(); ++row) {
      set_slots(slots + row * stride, codes[row], values, categorical);
    }
  }

  [[nodiscard]] const Code* row(std::size_t index) const { return slots_.data() + index * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  Buffer<Code> slots_;
  std::size_t stride_ = 0;
};

}  // namespace rocwood
