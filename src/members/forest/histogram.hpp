// Histograms: the weight of each class in each bin of a feature, over the draws of a node.
// Most of the time of a large fit is spent here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/forest/kernels.hpp"

namespace rocwood {

/// Histograms of several features' byte codes. Whoever reads one must clear it.
class Histograms {
 public:
  /// One pass over the draws fills this many: each draw is read once, and updates of different
  /// features overlap even when rows keep hitting the same bin.
  static constexpr std::size_t kMostFeatures = 8;

  void fill(const ByteView& codes, std::span<const std::uint32_t> features,
            std::span<const Draw> draws);

  /// The histogram of the feature at this place in the last fill.
  ClassArrays operator[](std::size_t place) { return {bins_[place][0], bins_[place][1]}; }

 private:
  template <std::size_t kFeatures>
  void fill_exactly(const ByteView& codes, const std::uint32_t* features,
                    std::span<const Draw> draws);

  // The padding keeps equal bins of different features out of each other's cache sets.
  alignas(64) std::int32_t bins_[kMostFeatures][2][kByteCodes + kWidestVector] = {};
};

/// The same for the full codes of one wide feature.
void fill_wide_histogram(const std::uint32_t* codes, std::span<const Draw> draws, ClassArrays bins);

}  // namespace rocwood
