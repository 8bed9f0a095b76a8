// The order in which a tree's nodes draw features.
//
// It holds the features known to be constant in the node, then those drawn for it, then the rest.
// Nodes must come depth first, as a node's constants stay in front for all its descendants.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/random.hpp"

namespace rocwood {

class FeatureOrder {
 public:
  void reset(const std::vector<std::uint32_t>& features) {
    features_ = features;
    size_ = features.size();
    marked_.resize(size_ + 1);
  }

  /// Turns to a node that is to draw so many features.
  void enter(std::uint32_t constants, std::size_t to_draw) {
    drawn_ = undrawn_constants_ = constants_ = constants;
    due_ = static_cast<std::ptrdiff_t>(to_draw);
    marks_ = 0;
  }

  [[nodiscard]] std::uint32_t operator[](std::size_t place) const { return features_[place]; }
  /// The place after the last feature that was drawn.
  [[nodiscard]] std::size_t drawn() const { return drawn_; }
  [[nodiscard]] bool has_more() const { return drawn_ < size_; }
  [[nodiscard]] bool is_due() const { return due_ > 0; }

  /// Known constants take their turn, as they would if they were tried again. False for those.
  bool draw_one(Random& random) {
    --due_;
    const std::size_t others = size_ - drawn_;
    const std::size_t pick = random.below(others + undrawn_constants_);
    if (pick >= others) {
      --undrawn_constants_;
      return false;
    }
    std::swap(features_[drawn_], features_[drawn_ + pick]);
    ++drawn_;
    return true;
  }

  /// Draws up to `most` of those that are due, or else one. False if all were known constants.
  bool draw(std::ptrdiff_t most, Random& random) {
    const std::size_t first = drawn_;
    for (auto count = std::clamp<std::ptrdiff_t>(due_, 1, most); count > 0 && has_more(); --count) {
      draw_one(random);
    }
    return drawn_ > first;
  }

  void mark_constant(std::size_t place, bool is_constant = true) {
    marked_[marks_] = static_cast<std::uint32_t>(place);
    marks_ += is_constant ? 1 : 0;
  }

  /// Moves the marked features to the constants, and says how many those now are.
  std::uint32_t leave() {
    for (std::size_t i = 0; i < marks_; ++i) {
      std::swap(features_[marked_[i]], features_[constants_ + i]);
    }
    return static_cast<std::uint32_t>(constants_ + marks_);
  }

 private:
  std::vector<std::uint32_t> features_;
  std::vector<std::uint32_t> marked_;  // places, ascending
  std::size_t size_ = 0;
  std::size_t constants_ = 0;
  std::size_t undrawn_constants_ = 0;
  std::size_t drawn_ = 0;
  std::ptrdiff_t due_ = 0;
  std::size_t marks_ = 0;
};

}  // namespace rocwood
