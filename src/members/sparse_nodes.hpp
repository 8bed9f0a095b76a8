// How a tree's nodes read a sparse table, in time that follows a column's entries.
//
// Each row bears the *mark* of its node. When a node is split, the side of the usual code keeps the
// mark, so only the rows with an entry get a new one. This changes how fast a tree grows, and never
// the tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/split.hpp"

namespace rocwood {

/// One feature in one node, as a dense table of its own: the draws' rows are places in the codes.
struct NodeColumn {
  std::span<const Draw> draws;
  ByteView bytes;
  const std::uint32_t* words;  ///< The full codes, where the bytes of a wide number are coarse.
};

/// One thread's marks. A node's draws must be in the order of their rows, one way or the other.
class SparseNodes {
 public:
  /// `table` is sparse.
  explicit SparseNodes(const CodedTable& table);

  void start_tree(std::span<const Draw> draws);
  void enter(std::span<const Draw> draws, ClassWeights weights);

  void prefetch(std::uint32_t feature) const {
    if (may_have(feature)) __builtin_prefetch(codes_.by_column[feature].data());
  }

  /// Finds the node's entries of a feature. False if it has none, and the feature is narrow.
  bool gather(std::uint32_t feature) {
    found_ = 0;
    if (may_have(feature)) {
      find_entries(feature);
      if (found_ == 0 && ++vain_looks_ > looks_per_listing_) list_features();
    }
    return found_ > 0 || (!is_wide_.empty() && is_wide_[feature]);
  }

  /// The weight of the draws whose entries were just gathered.
  [[nodiscard]] ClassWeights gathered_weights() const;

  /// The feature that was just gathered. Unless `every_draw` is needed, in the node's order, one
  /// draw of each class stands for all that have the usual code.
  NodeColumn column(std::uint32_t feature, bool every_draw);

  /// As rocwood::partition() does for the node, and it marks the rows.
  std::size_t partition(const Split& split, Draw* to);

 private:
  struct Row {
    std::uint32_t mark;
    std::uint32_t label_and_weight;
  };

  [[nodiscard]] bool may_have(std::uint32_t feature) const {
    return listed_mark_ == 0 || (features_[feature / 64] >> feature % 64 & 1) != 0;
  }
  [[nodiscard]] bool descends() const { return draws_.front().row > draws_.back().row; }
  void find_entries(std::uint32_t feature);
  void list_features();

  const CodedTable& table_;
  const SparseCodes& codes_;
  std::vector<bool> is_wide_;  // empty if no feature is
  std::size_t entries_per_row_;
  std::vector<Row> rows_;
  std::uint32_t marks_ = 0;

  // Of the node:
  std::span<const Draw> draws_;
  ClassWeights weights_;
  std::uint32_t mark_ = 0;
  std::size_t looks_per_listing_ = 0;

  // Most columns have nothing in a small node. Once looking at such columns has cost as much as a
  // pass over the node's rows, it lists the features that they have. Its descendants use the list.
  std::vector<std::uint64_t> features_;  // a bit for each
  std::uint32_t listed_mark_ = 0;        // of the node that made the list, if that still holds
  std::uint32_t marks_when_listed_ = 0;
  std::size_t vain_looks_ = 0;

  // Of the feature:
  Buffer<Entry> entries_;  // by rising row
  std::size_t found_ = 0;
  Buffer<Draw> own_draws_;
  Buffer<std::uint8_t> bytes_;
  Buffer<std::uint32_t> words_;
};

}  // namespace rocwood
