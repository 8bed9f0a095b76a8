// Growing a batch of trees on rows that are drawn from all partitions. Only those rows move.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "distributed/coding.hpp"

namespace rocwood::distributed {

/// Ascending places, in which one that was drawn twice stands twice.
using DrawnRows = std::vector<std::uint32_t>;

/// Such lists, as the gaps between their places: a byte or two for each.
struct PackedLists {
  std::string bytes;

  void add(std::span<const std::uint32_t> ascending);
  [[nodiscard]] std::vector<DrawnRows> unpack() const;
};

struct BatchDraws {
  std::uint64_t first_tree = 0;
  std::uint64_t trees = 0;
  /// For each partition, tree and label: places among the partition's drawable rows of that class.
  std::vector<PackedLists> partitions;
};

/// The most trees whose rows one task should hold at once.
std::uint64_t trees_per_batch(const RowPlan& plan, const Coding& coding);

/// The rows that Sampler would draw, in time and memory that follow the sample and not the table.
BatchDraws draw_batch(const RowPlan& plan, std::uint64_t first_tree, std::uint64_t trees, Job& job);

/// For each tree of the batch, its rows in this partition.
std::vector<DrawnRows> rows_drawn_from(const CodedPartition& partition, const BatchDraws& draws);

/// The rows of one partition that some tree of a batch drew, each once.
struct GatheredRows {
  CodedRows codes;
  std::vector<std::uint8_t> labels;
  std::vector<double> weights;
  PackedLists bags;  ///< For each tree, places among these rows.
};

GatheredRows gather_drawn(const CodedPartition& partition, const BatchDraws& draws);

/// `pieces` are from all partitions, in order.
TreeRange grow_batch(const RowPlan& plan, const Coding& coding, std::uint64_t first_tree,
                     const std::vector<const GatheredRows*>& pieces, Job& job);

}  // namespace rocwood::distributed
