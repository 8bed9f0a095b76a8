// How the cells of one column are to be read.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "io/missing.hpp"
#include "io/remarks.hpp"
#include "rocwood/table.hpp"

namespace rocwood::reading {

enum class Kind : std::uint8_t { kSkip, kNumber, kDate, kText };

struct Form {
  Kind kind = Kind::kSkip;
  char decimal = '.';
  bool thousands = false;  ///< Whether the decimal mark is sure enough to take 1,234 as a thousand.
  bool booleans = false;   ///< Whether true and false are 1 and 0.
  bool weight = false;     ///< Every cell must be a finite number, 0 or more.
  bool guessed = false;    ///< Whether the user may choose to have it read as categories.
  std::optional<DateOrder> date_order = {};

  [[nodiscard]] bool is_numeric() const { return kind == Kind::kNumber || kind == Kind::kDate; }
};

/// What was met among the rows that a plain file does not have.
struct Oddities {
  std::set<std::string> missing_spellings;
  std::string respelled_level;  ///< The first, in words. Chunks have none.
  std::uint64_t empty_rows = 0;
  std::uint64_t comments = 0;
  bool thousands = false;
  bool percent = false;
  bool currency = false;
  bool guessed_encoding = false;

  void add(const Oddities& more);
  void add_missing(std::string_view spelling);
  void describe(const Missing& missing, Remarks& remarks) const;
};

/// A cell's place, for an error.
struct Place {
  std::uint64_t line;
  std::string_view column;
};

/// The value of a cell in a numeric column, NaN if it is missing. Throws LineError for a cell that
/// does not fit the form.
double cell_value(std::string_view cell, const Form& form, const Missing& missing, Place place,
                  Oddities& oddities);

}  // namespace rocwood::reading
