// Turning a column that was read as text into what it is wanted as. Each distinct field is looked
// at once, however many rows have it.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "io/rows.hpp"

namespace rocwood::reading {

/// A distinct field of a column.
struct Distinct {
  std::string cell;
  std::uint64_t first_line;
  std::uint64_t rows;
};

/// In the order of the column's codes.
std::vector<Distinct> distinct_cells(const RawColumn& raw, TableFile& file);

/// The levels that a model was trained on, so that a cell spelled otherwise still finds its own.
class KnownLevels {
 public:
  explicit KnownLevels(const std::vector<std::string>& levels = {});

  /// The level that `cell` stands for, or null.
  [[nodiscard]] const std::string* find(const std::string& cell, char decimal) const;

 private:
  std::unordered_set<std::string> exact_;
  std::unordered_map<std::string, std::string> respelled_;
};

Column categories_from(const RawColumn& raw, std::string name, const KnownLevels& known,
                       TableFile& file);

/// Also takes a column that was read as numbers.
Column numbers_from(const RawColumn& raw, std::string name, const Form& form, TableFile& file);

/// One id per row. Throws LineError for a row with no group.
std::vector<std::uint32_t> groups_from(const RawColumn& raw, const std::string& name,
                                       TableFile& file);

/// Each row's cell, with nothing changed but its quotes.
std::vector<std::string> text_from(const RawColumn& raw, const Dialect& dialect);

/// Per row, the entry of `values` for its field.
template <class T>
std::vector<T> per_row(const RawColumn& raw, const std::vector<T>& values) {
  std::vector<T> rows(raw.codes.size());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = values[raw.codes[row]];
  return rows;
}

}  // namespace rocwood::reading
