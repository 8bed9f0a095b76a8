// Numbers as programs and people write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rocwood::reading {

/// A sign, digits, a decimal mark and an exponent, or inf or nan, and nothing else.
std::optional<double> parse_plain_number(std::string_view text, char decimal = '.');

struct Number {
  double value = 0;
  bool thousands = false;
  bool percent = false;
  bool currency = false;
};

/// Also 1,234.5, 1 234,5, $12, 12 %, (12) and 12-. The value is that of the plain spelling, to the
/// last bit: 7% is 0.07.
std::optional<Number> parse_number(std::string_view text, char decimal);

/// 1 for true and 0 for false, in any letter case.
std::optional<double> parse_boolean(std::string_view text);

/// One spelling for a level that is a number, so that 3, 3.0 and 3e0 agree. Long ids that a double
/// cannot tell apart stay apart. Other text is returned as it is.
std::string level_spelling(std::string_view text, char decimal);

}  // namespace rocwood::reading
