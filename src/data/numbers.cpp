// Numbers as programs and people write them.
#include <fast_float/fast_float.h>

#include <cmath>

#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

constexpr std::string_view kCurrencySigns[] = {"US$", "R$", "$", "€",   "£",
                                               "¥",   "₹",  "₩", "₽", "₺"};
constexpr std::string_view kMinusSigns[] = {"-", "\u2212", "\u2013"};
constexpr std::string_view kAtMostOrLeast[] = {"<=", ">=", "≤", "≥"};
constexpr std::string_view kGroupMarks[] = {" ", "\u00a0", "\u202f", "\u2009", "'", "\u2019"};

/// Removes the first of `signs` that `take` finds in `text`.
bool take_any(std::string_view& text, std::span<const std::string_view> signs,
              decltype(take_prefix)* take = take_prefix) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return take(text, sign); });
}

/// Removes what stands around the digits, and says whether the number is negative.
bool take_signs(std::string_view& text, Number& number) {
  if (is_digit(text.front()) && is_digit(text.back())) return false;  // the commonest case
  bool negative = text.starts_with('(') && text.ends_with(')');
  if (negative) text = text.substr(1, text.size() - 2);
  negative = negative || take_any(text, kMinusSigns);
  number.currency = take_any(text, kCurrencySigns) || take_any(text, kCurrencySigns, take_suffix);
  number.percent = !number.currency && take_suffix(text, "%");
  take_suffix(text, "\u202f");
  text = trimmed(text);
  negative = negative || take_any(text, kMinusSigns) || take_suffix(text, "-");
  if (!negative) take_prefix(text, "+");
  return negative;
}

/// Moves the digits before the decimal mark to `plain`. False if they are wrongly grouped.
bool take_whole_part(std::string_view& text, char decimal, std::string& plain, Number& number) {
  const std::string_view other_mark = decimal == '.' ? "," : ".";
  std::string_view group = take_while(text, is_digit);
  const bool may_lead = !group.empty() && group.size() <= 3 && group[0] != '0';
  plain += group;
  while (take_prefix(text, other_mark) || take_any(text, kGroupMarks)) {
    group = take_while(text, is_digit);
    const bool lakh = group.size() == 2 && decimal == '.' && text.starts_with(',');  // 12,34,567
    if (!may_lead || (group.size() != 3 && !lakh)) return false;
    plain += group;
    number.thousands = true;
  }
  return true;
}

}  // namespace

std::optional<double> parse_plain_number(std::string_view text, char decimal) {
  if (take_prefix(text, "+") && text.starts_with('-')) return std::nullopt;
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal));
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  return value;
}

std::optional<Number> parse_number(std::string_view text, char decimal) {
  if (const auto value = parse_plain_number(text, decimal)) return Number{*value};
  if (!has_digit(text)) return std::nullopt;
  const bool reaches = take_any(text, kAtMostOrLeast);
  const int side = reaches ? 0 : take_prefix(text, "<") ? -1 : take_prefix(text, ">") ? 1 : 0;
  Number number = {.limit = reaches || side != 0};
  if (number.limit) text = trimmed(text);
  std::string plain = take_signs(text, number) ? "-" : "";
  if (text.empty() || !(is_digit(text[0]) || text[0] == decimal)) return std::nullopt;
  if (!take_whole_part(text, decimal, plain, number)) return std::nullopt;
  plain += text;
  if (number.percent) plain += "e-2";
  const auto value = parse_plain_number(plain, decimal);
  if (!value) return std::nullopt;
  number.value = side == 0 ? *value : std::nextafter(*value, side * HUGE_VAL);
  return number;
}

std::optional<double> parse_boolean(std::string_view text) {
  if (is_word(text, "true")) return 1;
  if (is_word(text, "false")) return 0;
  return std::nullopt;
}

}  // namespace rocwood::reading
