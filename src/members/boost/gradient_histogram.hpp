// A node's sums by code, for each feature that the tree has drawn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "data/coded_table.hpp"
#include "members/bag.hpp"

namespace rocwood {

/// Where each feature's bins lie in a histogram, and which features one pass over the rows fills.
///
/// A bin holds the sum of the rows' values *up to* its code, since that is what a cut sends left.
/// The values are words that wrap around, so they may hold signed numbers or Gradients.
class HistogramPlan {
 public:
  struct Column {
    std::uint32_t feature;
    std::size_t first_bin;
    std::size_t bins;
  };
  /// Places among the columns.
  struct Pass {
    std::size_t first;
    std::size_t count;
    std::size_t first_lane;
    std::size_t lanes;
  };
  /// What one update for each row serves: a column, or several of few codes whose combinations fit
  /// a byte together.
  struct Lane {
    std::size_t bins;
    std::uint32_t first;  ///< Its first column. next_in_lane_ leads to the others.
    std::uint32_t last;
    const std::uint8_t* joint_codes = nullptr;  ///< By row, if it has several.
  };

  /// The passes are even, and occupy so many threads if there are enough features.
  HistogramPlan(const CodedTable& table, std::span<const std::uint32_t> features,
                std::size_t threads);

  /// Lets features of few codes share lanes, if that repays combining their codes for nodes below a
  /// root of so many draws. `memory` must outlive the plan. No sum changes.
  void join_columns(std::size_t draws, Buffer<std::uint8_t>& memory, Job& job);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  [[nodiscard]] std::size_t bins() const { return bins_; }

  /// Sets the pass's bins, for a dense table. `values` are those of the draws, in their order.
  void fill(Pass pass, std::span<const Draw> draws, const std::uint64_t* values,
            std::uint64_t* histogram) const;

  /// The same for all passes, and for a table of either layout.
  void fill_all(std::span<const Draw> draws, const std::uint64_t* values, std::uint64_t* histogram,
                Job& job) const;

  /// Takes the pass's bins of `child` from those of `parent`.
  void subtract(Pass pass, const std::uint64_t* child, std::uint64_t* parent) const;

 private:
  void plan_passes(std::size_t most_lanes, std::size_t most_joint_bins);
  void spread_lane(const Lane& lane, std::uint64_t* bins, std::uint64_t* histogram) const;

  const CodedTable& table_;
  std::vector<Column> columns_;
  std::vector<Pass> passes_;
  std::vector<Lane> lanes_;
  std::vector<std::uint32_t> next_in_lane_;  // by column
  std::size_t bins_ = 0;
};

}  // namespace rocwood
