// The steps by which one booster gets its derived features. They read no label outside its bag.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "members/boost/booster.hpp"
#include "members/derived/derivation.hpp"

namespace rocwood {

/// The training rows' own values, of which bins would lose the small differences.
class TrainingCells {
 public:
  TrainingCells() = default;
  /// `coded` was made from `table`.
  TrainingCells(const Table& table, const CodedTable& coded);

  [[nodiscard]] double at(std::size_t row, std::uint32_t feature) const {
    return cell_of(columns_[feature], levels_[feature], row);
  }
  [[nodiscard]] auto of_row(std::size_t row) const {
    return [this, row](std::uint32_t feature) { return at(row, feature); };
  }

  /// Lets go of the columns that none of these comes from.
  void keep_sources(std::span<const Derivation> derived);

 private:
  std::vector<Column> columns_;
  std::vector<LevelCoder> levels_;
};

/// A bag's rows in a random order, in which a row may learn from the labels of those before it.
/// A *unit* is a group, or a row if there are no groups. Its rows lie together, and learn nothing
/// from each other.
struct OrderedRows {
  std::vector<Draw> draws;
  std::vector<std::uint32_t> unit_ends;

  /// Calls visit(first, end) with the places of each unit's rows.
  template <class Visit>
  void for_each_unit(const Visit& visit) const {
    std::size_t first = 0;
    for (const std::size_t end : unit_ends) {
      visit(first, end);
      first = end;
    }
  }
};

/// Those that stop the booster's trial come last, so that the trial's own rows never see them.
OrderedRows order_rows(const BoosterRows& rows, std::span<const std::uint32_t> groups,
                       Random& random);

/// For rows with these operands and keys, which are numbered below `keys`.
struct Medians {
  Medians(std::span<const double> operands, std::span<const std::uint32_t> ids, std::size_t keys);

  std::vector<float> by_key;
  std::vector<float> of_others;  ///< By row: that of the other rows with its key.
};

/// A key's share starts from that of all rows, which counts as so many rows of its own.
inline constexpr double kPriorRows = 3;

/// Fills in the feature's statistics from the bag. It returns the values to train on, in the bag's
/// order, which a row has no more part in than a new row has in its own.
std::vector<double> fit_statistics(DerivedFeature& feature, const TrainingCells& cells,
                                   const OrderedRows& bag);

/// For each of these numbers, the few others whose bins go most closely with its own in these rows,
/// as pairs of features. The closest pairs come first, and none is only loosely alike.
std::vector<std::array<std::uint32_t, 2>> alike_numbers(const CodedTable& table,
                                                        std::span<const std::uint32_t> numbers,
                                                        std::span<const Draw> draws);

struct DerivedChoice {
  std::vector<DerivedFeature> features;  ///< Without their statistics.
  std::vector<std::uint32_t> columns;    ///< Those of the table that the booster also splits on.
};

/// Chooses at most `most` features by what they add to a short run of the booster.
DerivedChoice choose_derived(const CodedTable& table, const TrainingCells& cells,
                             const OrderedRows& bag, std::span<const double> weights,
                             std::size_t most, Random random, Job& job);

}  // namespace rocwood
