// The cuts of all binary features at once, for a table that has mostly such features.
//
// A vector adds a row's codes of many features faster than a node reads those that it draws. And of
// two children only the smaller is added up: the other has the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/forest/kernels.hpp"

namespace rocwood {

/// One thread's. A node's *level* is how often its path went left, so when nodes come depth first
/// and left before right, no two that are open share one.
class BinarySums {
 public:
  BinarySums(std::size_t features, const Kernels& kernels)
      : kernels_(kernels), width_(pieces(features, kWidestVector) * kWidestVector) {}

  static bool repays(const CodedTable& table, std::size_t binary, std::size_t max_features) {
    constexpr std::size_t kAddedForOneRead = 20;
    const std::size_t features = table.features().size();
    return table.by_row().feature_stride == 1 &&
           features * features <= kAddedForOneRead * max_features * binary;
  }

  void start_tree() {
    for (Level& level : levels_) level.is_known = false;
  }

  /// Turns to a node, unless its sums would not fit 16 bits.
  bool enter(std::size_t level, std::span<const Draw> draws, ClassWeights weights,
             const ByteView& by_row) {
    while (levels_.size() < level + 2) levels_.push_back({std::vector<std::uint16_t>(2 * width_)});
    level_ = level;
    by_row_ = by_row;
    Level& own = levels_[level];
    if (!own.is_known && weights.total() <= UINT16_MAX) {
      add_up(draws, own, levels_[level + 1]);
      own.is_known = true;
    }
    ones_ = own.ones.data();
    return own.is_known;
  }

  /// The weights of the node's draws that have code 1.
  [[nodiscard]] ClassWeights ones(std::uint32_t feature) const {
    return {ones_[feature], ones_[width_ + feature]};
  }

  /// Prepares for the children of the last node.
  void divide(std::span<const Draw> left, std::span<const Draw> right) {
    Level& own = levels_[level_];
    Level& next = levels_[level_ + 1];
    next.is_known = own.is_known;
    if (!own.is_known) return;
    const bool left_is_smaller = left.size() < right.size();
    add_up(left_is_smaller ? left : right, next, own);
    if (!left_is_smaller) std::swap(own.ones, next.ones);
  }

 private:
  struct Level {
    std::vector<std::uint16_t> ones;  // by class, then by feature
    bool is_known = false;
  };

  void add_up(std::span<const Draw> draws, Level& sums, Level& rest) const {
    kernels_.sum_rows(by_row_.codes, by_row_.row_stride, draws, sums.ones, rest.ones.data());
  }

  const Kernels& kernels_;
  std::size_t width_;
  std::vector<Level> levels_;
  std::size_t level_ = 0;
  ByteView by_row_ = {};
  const std::uint16_t* ones_ = nullptr;
};

}  // namespace rocwood
