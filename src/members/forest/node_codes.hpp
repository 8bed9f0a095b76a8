// Where a node reads its rows' byte codes.
//
// A node with many of a table's rows reads it by column. As nodes shrink, ever less of each cache
// line is theirs. A small one then reads by row. A large one copies its rows into a table of its
// own, which its descendants read by column again, and may copy from in turn.
// This changes how fast a tree grows, and never the tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "data/coded_table.hpp"
#include "members/bag.hpp"

namespace rocwood {

/// One thread's copies. Nodes must come depth first, since a new copy replaces its predecessor.
class NodeCodes {
 public:
  NodeCodes(const CodedTable& table, std::size_t max_features);

  /// The codes for a node whose ancestors made so many `copies`. If it makes another, it counts
  /// that, and gives the draws their rows in it.
  ByteView view_for(std::span<Draw> draws, std::uint32_t& copies);
  [[nodiscard]] const ByteView& by_row(std::uint32_t copies) const {
    return sources_[copies].by_row;
  }

 private:
  struct Source {
    std::size_t rows = 0;
    ByteView by_column = {};
    ByteView by_row = {};
    Buffer<std::uint8_t> memory = {};
  };

  void copy_rows(const ByteView& by_row, std::span<Draw> draws, Source& copy) const;

  std::size_t features_;
  double sparse_share_;  // of a source's rows; a node with fewer touches less memory by row
  bool can_copy_;
  std::vector<Source> sources_;  // the table, then the copies
};

}  // namespace rocwood
