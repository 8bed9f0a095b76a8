// A node's sums by code, for each feature that the tree has drawn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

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
  };

  /// The passes are even, and occupy so many threads if there are enough features.
  HistogramPlan(const CodedTable& table, std::span<const std::uint32_t> features,
                std::size_t threads);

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
  const CodedTable& table_;
  std::vector<Column> columns_;
  std::vector<Pass> passes_;
  std::size_t bins_ = 0;
};

}  // namespace rocwood
