// How the cells of one column are to be read.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "data/values.hpp"
#include "io/errors.hpp"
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
  bool shared = false;  ///< It has several uses, so it is read as text and each is made from that.
  DateStyle dates = {};

  [[nodiscard]] bool is_numeric() const { return kind == Kind::kNumber || kind == Kind::kDate; }
};

/// What was met among the rows that a plain file does not have.
struct Oddities {
  std::set<std::string> missing_spellings;
  std::uint64_t empty_rows = 0;
  std::uint64_t comments = 0;
  bool thousands = false;
  bool percent = false;
  bool currency = false;
  bool limit = false;
  bool guessed_encoding = false;
  int guessed_year = 0;

  void add(const Oddities& more);
};

/// Whether a cell is a number in any convention, and whether it is that or a date.
bool is_number(std::string_view cell);
bool is_value(std::string_view cell);

/// The value of a cell in a numeric column, NaN if it is missing. Throws LineError for a cell that
/// does not fit the form.
double cell_value(std::string_view cell, const Form& form, const Missing& missing,
                  std::uint64_t line, std::string_view column, Oddities& oddities);

}  // namespace rocwood::reading
