// From a source's column to numbers, categories or labels. Each distinct cell is looked at once,
// however many rows have it.
#pragma once

#include <cmath>
#include <set>
#include <unordered_map>

#include "base/job.hpp"
#include "data/values.hpp"
#include "rocwood/error.hpp"
#include "rocwood/source.hpp"

namespace rocwood::reading {

/// How one source's cells are read, and what there is to say about them. The defaults are for
/// values in memory, which are exact; a file has only spellings of its values.
struct Reading {
  explicit Reading(const Control& control = {}) : job(control) {}

  [[nodiscard]] bool is_missing(const Cell& cell) const {
    return !cell.type && missing.among_text(cell.text);
  }

  /// Lets the job stop within a loop over cells.
  void check(std::size_t step) {
    if (step % (1 << 14) == 0) job.check();
  }

  Job job;
  bool merges_spellings = false;    ///< Whether 3 and 3.0 are one level.
  bool labels_by_spelling = false;  ///< Whether Yes is yes and 1 is "1", as when text names them.
  char decimal = '.';
  Missing missing = Missing(std::vector<std::string>());
  bool missing_hides_levels = false;  ///< Whether a model's level, such as NA, can be missing.
  ClassChoice classes;

  std::vector<Notice> notices;
  std::set<std::string> missing_levels;  ///< The spellings that were met.
  bool has_respelled = false;
};

/// A source's column, checked. No index is -1, and a cell that no row has is empty.
struct Cells : SourceColumn {
  Cells(const Source& source, std::size_t position, std::optional<ColumnType> wanted);

  /// The column by its name, or else by its role.
  [[nodiscard]] Notice subject(const char* role) const;

  /// `fault` at the first place of a cell.
  [[nodiscard]] DataError at(std::size_t cell, const DataError& fault) const;

  /// Per row, the entry of `values` for its cell.
  template <class T>
  [[nodiscard]] std::vector<T> per_row(const std::vector<T>& values) const {
    std::vector<T> all(indexes.size());
    for (std::size_t row = 0; row < all.size(); ++row) all[row] = values[indexes[row]];
    return all;
  }

  std::string name;
  std::vector<std::uint64_t> rows;  ///< Per cell.
};

/// The levels that a model was trained on, so that a cell spelled otherwise still finds its own.
class KnownLevels {
 public:
  explicit KnownLevels(std::span<const std::string> levels = {}) : levels_(levels) {}

  /// The level that `cell` stands for, or null.
  [[nodiscard]] const std::string* find(const std::string& cell, char decimal);

 private:
  std::span<const std::string> levels_;
  std::unordered_map<std::string, const std::string*> by_spelling_;  // made on first use
};

/// What a column is taken to be in training.
ColumnType type_of(const Cells& column, Reading& reading);

Column numbers_from(const Cells& column, ColumnType type, std::optional<DateOrder> order = {});
Column categories_from(Cells column, KnownLevels& known, Reading& reading);

inline constexpr std::uint8_t kOtherClass = 2;
Labels labels_from(const Cells& column, Reading& reading);

inline bool is_weight(double value) { return std::isfinite(value) && value >= 0; }

}  // namespace rocwood::reading
