// Exact splits at nearly the cost of binned ones.
//
// A wide feature also has coarse codes of one byte. The cuts inside a coarse bin lie in a box, from
// the class weights before the bin to those after it. Both gains are convex in these weights, so
// no such cut beats the best corner of its box, and few bins need sorting.
#pragma once

#include <array>
#include <cstdint>

#include "data/coded_table.hpp"
#include "members/forest/kernels.hpp"

namespace rocwood {

class CoarseBins {
 public:
  /// Reads and clears the histogram of coarse codes, and marks the bins whose cuts may be the best
  /// of the feature and gain as much as `to_beat`. Says whether there are any.
  bool find_promising(const Kernels& kernels, const CutRule& rule, ClassArrays histogram,
                      float to_beat);

  [[nodiscard]] bool is_promising(std::uint8_t bin) const { return promising_[bin] != 0; }
  [[nodiscard]] ClassWeights before(std::uint8_t bin) const {
    return {negative_[bin], positive_[bin]};
  }

 private:
  static constexpr std::size_t kRoom = kByteCodes + kWidestVector;

  alignas(64) std::array<std::int32_t, kRoom> negative_ = {};
  alignas(64) std::array<std::int32_t, kRoom> positive_ = {};
  std::array<std::uint8_t, kByteCodes> promising_ = {};
};

}  // namespace rocwood
