// A node's sums by code in a sparse table, in time that follows the entries of its rows.
//
// Only entries are added up, and the usual code gets what they leave of the node's sums. Every cut
// has one side without that code. So a feature with fewer entries than a leaf needs has no cut, and
// the entries' gradients bound the merit of the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/boost/gradients.hpp"

namespace rocwood {

/// One booster's. A *column* is one of its features that has enough entries, the fullest first.
class SparseSums {
 public:
  SparseSums(const CodedTable& table, std::span<const std::uint32_t> features,
             std::size_t min_leaf);

  /// By column.
  [[nodiscard]] const std::vector<std::uint32_t>& features() const { return features_; }

  /// The length of a histogram, which is all 0 for no rows.
  [[nodiscard]] std::size_t words() const { return first_bins_.back(); }

  /// Whether so many rows take longer to add up again than a histogram takes to clear.
  [[nodiscard]] bool are_many(std::size_t rows) const;

  /// Adds the draws, as a GradientSample has them, and takes them from any parent.
  void add(std::span<const Draw> draws, const Gradients* gradients, Gradients* histogram,
           Gradients* parent) const;
  /// Of a histogram that holds just these draws.
  void clear(std::span<const Draw> draws, Gradients* histogram) const;

  /// Bounds the merits in one node.
  class Bound {
   public:
    Bound(const StepRule& rule, Gradients node, const Gradients* histogram);

    /// False only if the column has no cut whose merit is at least this.
    [[nodiscard]] bool may_reach(std::size_t column, float merit) const {
      return rows_of(totals_[2 * column]) >= min_leaf_ && most_merit(column) >= merit;
    }

   private:
    [[nodiscard]] double most_merit(std::size_t column) const;

    const Gradients* totals_;
    std::int32_t min_leaf_;
    double l2_;
    double both_;  // the two sides' hessians, with their penalties
    double node_gradient_;
    double per_gradient_;
  };

  /// The column's FeatureSums::up_to, which lasts until the next call.
  const Gradients* up_to(std::size_t column, Gradients node, const Gradients* histogram);

 private:
  const CodedTable& table_;
  std::vector<std::uint32_t> features_;
  // A histogram begins with two words for each column: the sums of its entries, and the sum of
  // their gradients without the signs. The columns' bins follow.
  std::vector<std::size_t> first_bins_;
  EntryLists rows_;  // an entry has a column, and its bin in place of a code
  std::vector<Gradients> up_to_;
};

}  // namespace rocwood
