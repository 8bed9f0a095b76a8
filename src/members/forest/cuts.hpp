// All the ways in which one feature can divide one node.
//
// Each code that the node holds gives a cut: the draws up to that code go left. Numbers are in the
// order of their codes, and levels in the order of their share of positives in this node, which
// is known to hold the best of all subsets (Breiman et al. 1984).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/random.hpp"
#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/forest/kernels.hpp"
#include "members/sparse_nodes.hpp"

namespace rocwood {

// Exact splits at nearly the cost of binned ones.
//
// A wide feature also has coarse codes of one byte. The cuts inside a coarse bin lie in a box, from
// the class weights before the bin to those after it. Both gains are convex in these weights, so
// no such cut beats the best corner of its box, and few bins need sorting.

/// Gains are rounded, so a box stays in the running if it comes this close, as a share of the
/// perfect gain.
inline constexpr float kRoundingRoom = 1e-5F;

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

/// Room for a weight per class and entry.
class ClassBuffer {
 public:
  explicit ClassBuffer(std::size_t size)
      : negative_(size + kWidestVector), positive_(size + kWidestVector) {}
  ClassArrays arrays() { return {negative_.data(), positive_.data()}; }
  ClassWeights operator[](std::size_t i) const { return {negative_[i], positive_[i]}; }

 private:
  Buffer<std::int32_t> negative_;
  Buffer<std::int32_t> positive_;
};

struct Cuts {
  explicit Cuts(std::size_t most)
      : codes(most + kWidestVector),
        ranks(most + kWidestVector),
        left(2 * most),
        gains(2 * most + kWidestVector) {}

  std::uint32_t feature = 0;
  std::size_t count = 0;
  bool one_per_bin = false;    ///< Then cut i is at code i, whether the node holds it or not.
  Buffer<std::int32_t> codes;  ///< Otherwise cut i is at codes[i], in any order.
  Buffer<std::int32_t> ranks;  ///< Of levels: those of rank at most ranks[i] go left.

  /// The missing numbers in the node. If there are any, cut count + i is cut i with them on the
  /// left. A missing level is a level like any other.
  ClassWeights missing;
  ClassBuffer left;
  Buffer<float> gains;

  [[nodiscard]] std::size_t total() const { return missing.total() > 0 ? 2 * count : count; }
  [[nodiscard]] std::uint32_t code(std::size_t i) const { return one_per_bin ? i : codes[i]; }

  /// The lowest code from `from` on that the node holds, or a number above all codes.
  [[nodiscard]] std::uint32_t next_code(std::uint32_t from) const;
};

/// Lists cuts by whichever way is cheapest for the size of the node.
class CutLister {
 public:
  /// Up to this many draws, comparing all pairs can beat a histogram.
  static constexpr std::size_t kFewDraws = 32;

  CutLister(const CodedTable& table, const Kernels& kernels);

  /// The most cuts that a feature of this table can have.
  static std::size_t most_cuts(const CodedTable& table);

  /// Turns to another node. With `shuffle`, levels are in an order drawn from it.
  void enter(std::span<const Draw> draws, const CutRule& rule, const ByteView& codes,
             Random* shuffle);

  /// In a sparse table, each feature comes with its own draws and codes.
  void read_from(const NodeColumn& column) {
    draws_ = column.draws;
    codes_ = column.bytes;
    words_ = column.words;
  }

  [[nodiscard]] std::size_t node_draws() const { return node_draws_; }

  /// Of cuts that gain the same, pairs give the first draw's, and bins that of the lowest code.
  [[nodiscard]] bool prefers_pairs(const CodedFeature& feature) const {
    return node_draws_ * node_draws_ <
           std::min<std::size_t>(4 * feature.values + 32, kFewDraws * kFewDraws + 1);
  }

  /// Whether the cuts follow the order of the node's draws, and not just their sums by code.
  [[nodiscard]] bool needs_every_draw(const CodedFeature& feature) const {
    return feature.categorical ? feature.codes() > node_draws_ : prefers_pairs(feature);
  }

  /// Whether list() needs the histogram of this feature's byte codes.
  [[nodiscard]] bool needs_histogram(const CodedFeature& feature) const {
    if (feature.categorical) return !feature.is_wide();
    return feature.is_wide() ? prefers_refining(feature) : !prefers_pairs(feature);
  }

  /// Fills `cuts` for its feature, and clears the histogram if one was needed. Unless the order is
  /// random, it may leave out cuts that are not the feature's best, and returns false if it finds
  /// that none gains as much as `to_beat`.
  bool list(ClassArrays histogram, float to_beat, Cuts& cuts);

 private:
  /// Up to this many draws, sorting them all beats finding out which need it.
  static constexpr std::size_t kSortedDraws = 96;

  [[nodiscard]] bool prefers_refining(const CodedFeature& feature) const {
    return node_draws_ > kSortedDraws && shuffle_ == nullptr && feature.direction == 0;
  }

  [[nodiscard]] const std::uint32_t* words_of(const CodedFeature& feature) const {
    return words_ != nullptr ? words_ : feature.wide_codes.data();
  }

  ClassArrays wide_histogram(const CodedFeature& feature);
  void list_by_bin(const CodedFeature& feature, ClassArrays histogram, Cuts& cuts) const;
  void list_by_pairs(const CodedFeature& feature, Cuts& cuts);
  void list_by_sorting(const CodedFeature& feature, bool promising_only, Cuts& cuts);
  void list_levels(const CodedFeature& feature, ClassArrays histogram, Cuts& cuts);
  void rank_levels(Cuts& cuts);

  const CodedTable& table_;
  const Kernels& kernels_;
  std::span<const Draw> draws_;
  std::size_t node_draws_ = 0;
  const std::uint32_t* words_ = nullptr;
  CutRule rule_ = {};
  ByteView codes_ = {};
  Random* shuffle_ = nullptr;
  ClassBuffer draw_weights_;  // of a node with few draws, once they are needed
  bool has_draw_weights_ = false;
  ClassBuffer level_weights_;
  std::vector<std::int32_t> wide_bins_;
  Buffer<std::uint64_t> sorted_;
  CoarseBins coarse_;
};

}  // namespace rocwood
