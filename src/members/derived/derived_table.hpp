// A training table with the derived features of all its boosters after its own columns.
//
// Each booster chooses and fits its features from its own bag, so a row that it scores out of bag
// has had no say in them. Such a row holds the value that a new row would get. A row of the bag
// holds one that was computed without it. A booster splits on no other booster's features.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "members/derived/fitting.hpp"

namespace rocwood {

class DerivedTable {
 public:
  DerivedTable() = default;
  /// `coded` was made from `table`. It serves any boosters with the plan's bags.
  DerivedTable(const Table& table, const CodedTable& coded, const TrainingRows& rows,
               const BoostPlan& plan, Job& job);

  /// The longer table, or the one that it was made from if nothing was derived.
  [[nodiscard]] const CodedTable& table_or(const CodedTable& coded) const {
    return table_ ? *table_ : coded;
  }
  [[nodiscard]] std::span<const Derivation> derivations() const { return derivations_; }
  /// For each booster, the features that it splits on, or none if the plan derives none. Boosters
  /// with other bags would score rows whose labels they had read, so that is a logic_error.
  [[nodiscard]] std::span<const std::vector<std::uint32_t>> features_for(
      const BoostPlan& plan) const;

  /// The code that derivation `index` gives a new row, which has the cells of `row` but for the
  /// donor's in one feature.
  [[nodiscard]] std::uint32_t code(std::size_t index, std::size_t row, std::size_t donor,
                                   std::uint32_t donated) const;

  /// A row's own cell in a feature that some derivation comes from.
  [[nodiscard]] double source_cell(std::size_t row, std::uint32_t feature) const {
    return cells_.at(row, feature);
  }

  /// Some rows of the longer table, as new rows would be coded. There must be a longer table.
  [[nodiscard]] CodedTable as_new_rows(std::span<const std::uint32_t> rows, Job& job) const;

 private:
  TrainingCells cells_;
  BagPlan bags_;
  std::vector<Derivation> derivations_;
  std::vector<std::vector<std::uint32_t>> features_by_member_;
  std::optional<CodedTable> table_;
};

}  // namespace rocwood
