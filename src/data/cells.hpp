// From a source's column to numbers, categories or labels. Each distinct cell is looked at once,
// however many rows have it.
#pragma once

#include <cmath>
#include <set>
#include <unordered_map>

#include "base/job.hpp"
#include "base/limits.hpp"
#include "data/values.hpp"
#include "rocwood/error.hpp"
#include "rocwood/source.hpp"

namespace rocwood::reading {

/// How one source's cells are read, and what there is to say about them. The defaults are for
/// values in memory, which are exact; a file has only spellings of its values.
struct Reading {
  explicit Reading(const Control& control = {}) : job(control) {}

  [[nodiscard]] bool is_missing(const Cell& cell) const {
    if (!cell.type) return missing.among_text(cell.text);
    return cell.type == ColumnType::kNumber && missing.is_code(cell.number);
  }

  /// Lets the job stop within a loop over cells.
  void check(std::size_t step) {
    if (step % (1 << 14) == 0) job.check();
  }

  Job job;
  bool is_file = false;  ///< Its cells may repeat, since fields differ in quotes and padding.
  bool labels_by_spelling = false;  ///< Whether Yes is yes and 1 is "1", as when text names them.
  char decimal = '.';
  Missing missing = Missing(std::vector<std::string>());
  bool missing_hides_levels = false;  ///< Whether a model's level, such as NA, can be missing.
  ClassChoice classes;

  std::vector<Notice> notices;
  std::set<std::string> missing_levels;  ///< The spellings that were met.
  int guessed_year = 0;                  ///< The latest that had two digits.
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
  KnownLevels() = default;

  /// Both must outlive this.
  KnownLevels(std::span<const std::string> levels, const Conventions& trained)
      : levels_(levels), trained_(&trained) {}

  /// The level that `cell` stands for, or null.
  [[nodiscard]] const std::string* find(const Cell& cell, char decimal);

 private:
  using Index = std::unordered_map<std::string, const std::string*>;

  std::span<const std::string> levels_;
  const Conventions* trained_ = nullptr;
  Index by_spelling_;  // these two are made on first use
  Index by_value_;
};

/// What a column is taken to be in training.
ColumnType type_of(const Cells& column, Reading& reading);

/// How text in memory spells numbers and dates: plainly, unless a file set other conventions.
struct Notation {
  DateStyle dates = {};
  std::optional<char> decimal = {};
};

Column numbers_from(const Cells& column, ColumnType type, Reading& reading,
                    const Notation& notation = {});

/// Codes stay as they are spelled: 042 is not 0042, and 1.1 is not 1.10.
Column categories_from(Cells column, KnownLevels& known, Reading& reading);

/// Warns if two of a file's codes are the same number, and says whether they are.
bool warn_of_equal_codes(const Cells& column, Reading& reading);

inline constexpr std::uint8_t kOtherClass = 2;
Labels labels_from(const Cells& column, Reading& reading);

inline bool is_weight(double value) { return std::isfinite(value) && value >= 0; }
inline bool is_amount(double value) { return !(value < 0 || value > limits::kAmount); }

}  // namespace rocwood::reading
