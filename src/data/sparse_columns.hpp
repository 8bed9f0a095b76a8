// Sparse columns: how they are made, and what they may cost.
//
// An *entry* is a cell that is stored. No entry holds its column's fill, so stored zeros and zeros
// that were left out cannot differ anywhere beyond this point.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "rocwood/table.hpp"

namespace rocwood {

inline bool is_same_number(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

/// Makes columns that share one owner of their entries.
class SparseColumns {
 public:
  SparseColumns(std::size_t rows, std::shared_ptr<const void> owner);

  /// `stored` ascends, and no value is the fill.
  [[nodiscard]] Column column(std::span<const std::uint32_t> stored, const float* values,
                              double fill) const;
  [[nodiscard]] Column column(std::span<const std::uint32_t> stored, const double* values,
                              double fill) const;

  /// One that owns its entries, of which it drops those that are the fill.
  static Column owning(std::string name, std::size_t rows, std::vector<std::uint32_t> stored,
                       std::vector<double> values, double fill);

 private:
  std::size_t rows_;
  std::shared_ptr<const void> shared_;
};

/// Calls visit(row, value) for each entry of a sparse column.
template <class Visit>
void for_each_entry(const Column& column, const Visit& visit) {
  const std::span rows = column.stored_rows();
  if (rows.empty()) return;
  const Column values = column.stored_values();
  for (std::size_t i = 0; i < rows.size(); ++i) visit(rows[i], values.number(i));
}

/// Calls visit(entry, place) for each place in `rows` whose row has an entry. The entries' rows
/// ascend, and where `rows` do too, most need no search.
template <class Entries, class RowOf, class Visit>
void for_each_match(const Entries& entries, std::span<const std::uint32_t> rows, RowOf row_of,
                    const Visit& visit) {
  const auto row_at = [&](std::size_t entry) { return std::invoke(row_of, entries[entry]); };
  std::size_t next = 0;
  for (std::uint32_t place = 0; place < rows.size() && !entries.empty(); ++place) {
    const std::uint32_t row = rows[place];
    if (next > 0 && row_at(next - 1) >= row) next = 0;
    if (next < entries.size() && row_at(next) < row) {
      next = std::ranges::lower_bound(entries.begin() + static_cast<std::ptrdiff_t>(next),
                                      entries.end(), row, {}, row_of) -
             entries.begin();
    }
    if (next < entries.size() && row_at(next) == row) visit(next++, place);
  }
}

/// The places among a sparse column's entries of those in `count` rows from `first` on.
std::pair<std::size_t, std::size_t> entries_in(const Column& column, std::size_t first,
                                               std::size_t count);

/// A dense copy of a sparse column, of the same type.
Column expanded(const Column& column);

/// Replaces each of the sparse columns by a copy of the given rows, which must exist.
void select_sparse(std::span<Column> columns, std::span<const std::uint32_t> rows);

/// How many cells a column holds in memory.
inline std::size_t stored_cells(const Column& column) {
  return column.is_sparse()     ? column.stored_rows().size()
         : column.stride() == 0 ? 0
                                : column.rows();
}

/// Whether so few cells are quicker to read as entries than as a dense table of bytes.
inline bool are_few_cells(std::size_t stored, std::size_t rows, std::size_t columns) {
  constexpr std::size_t kCellsPerEntry = 20;
  return stored * kCellsPerEntry < rows * columns;
}

/// The least memory that some work on a sparse table takes.
struct SparseCost {
  std::size_t per_nonzero;
  std::size_t per_column;
};
inline constexpr SparseCost kCostOfHolding = {8, sizeof(Column)};
inline constexpr SparseCost kCostOfTraining = {24, 600};

/// Throws DataError if the table is past a limit, or the process may not have the memory.
void require_room(std::size_t rows, std::size_t columns, std::size_t nonzeros, SparseCost cost);

}  // namespace rocwood
