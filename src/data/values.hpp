// What text says: numbers, dates, levels, labels and names as programs and people write them.
#pragma once

#include <string_view>

#include "rocwood/table.hpp"

namespace rocwood::reading {

/// A sign, digits, a decimal mark and an exponent, or inf or nan, and nothing else.
std::optional<double> parse_plain_number(std::string_view text, char decimal = '.');

struct Number {
  double value = 0;
  bool thousands = false;
  bool percent = false;
  bool currency = false;
  bool limit = false;
};

/// Also 1,234.5, 1 234,5, $12, 12 %, (12) and 12-. The value is that of the plain spelling, to the
/// last bit: 7% is 0.07. A detection limit such as <5 is the next double on that side.
std::optional<Number> parse_number(std::string_view text, char decimal);

/// 1 for true and 0 for false, in any letter case.
std::optional<double> parse_boolean(std::string_view text);

struct DateStyle {
  std::optional<DateOrder> order = {};          ///< With none, a date that needs one is not read.
  std::optional<std::int64_t> first_year = {};  ///< Of the hundred that two digits stand for.
  std::string pattern = {};                     ///< Java's, which is tried first: yyyyMMdd.
};

/// Seconds since 1970 for a date, with or without a time; since midnight for a time alone. A time
/// with no zone is taken as UTC. `guessed_year` is raised to any year whose century was guessed.
std::optional<double> parse_date(std::string_view text, const DateStyle& style = {},
                                 int* guessed_year = nullptr);

/// Says how two-digit years were read, given the latest of them, or 0 for none.
void notice_century(int guessed_year, std::vector<Notice>& notices);

/// What the spellings of one value have in common, so that 3, 3.0 and 3e0 agree. Long ids that a
/// double cannot tell apart stay apart.
std::string level_key(std::string_view cell, char decimal);

/// What labels of one class have in common, whatever their case, spaces or spelling of a number.
std::string label_key(std::string_view label);

/// A name as it is compared when no exact match exists: without case, padding or a comment mark.
std::string loose_name(std::string_view name);

/// In lower case, without accents, and with plain forms of wide letters, dashes and apostrophes.
std::string plain_letters(std::string_view text);

/// The spellings of a missing value.
class Missing {
 public:
  /// The usual spellings, or else only the given ones. An empty cell is always missing.
  explicit Missing(const std::optional<std::vector<std::string>>& given = {});

  [[nodiscard]] bool among_text(std::string_view cell) const;

  /// "none" or "-" may be a level, but is not a number or a date.
  [[nodiscard]] bool among_numbers(std::string_view cell) const;

  /// The given spellings that are numbers, such as -999, which match by value.
  [[nodiscard]] const std::vector<double>& codes() const { return codes_; }
  [[nodiscard]] bool is_code(double value) const;

  [[nodiscard]] bool is_given() const { return given_.has_value(); }

 private:
  std::optional<std::vector<std::string>> given_;
  std::vector<double> codes_;
};

}  // namespace rocwood::reading
