// Dates and times as ordered values.
#include <array>
#include <chrono>

#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

constexpr int kMinuteSeconds = 60;
constexpr int kHourSeconds = 60 * kMinuteSeconds;
constexpr double kDaySeconds = 24 * kHourSeconds;
constexpr int kFirstShortYear = 69;  // 69 is 1969 and 68 is 2068, as in POSIX

constexpr std::array<std::string_view, 12> kMonthNames = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

/// One of the three parts of a date.
struct DatePart {
  int value = 0;
  std::size_t digits = 0;  // 0 for the name of a month

  [[nodiscard]] bool is_name() const { return digits == 0; }
};

int small_integer(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

std::optional<DatePart> take_date_part(std::string_view& text) {
  if (const std::string_view digits = take_while(text, is_digit); !digits.empty()) {
    if (digits.size() == 3 || digits.size() > 4) return std::nullopt;
    return DatePart{small_integer(digits), digits.size()};
  }
  const std::string_view name = take_while(text, is_letter);
  for (std::size_t month = 0; month < kMonthNames.size() && name.size() >= 3; ++month) {
    if (is_word(name, kMonthNames[month].substr(0, name.size()))) {
      return DatePart{static_cast<int>(month) + 1};
    }
  }
  return std::nullopt;
}

std::optional<double> midnight_of(DatePart year, DatePart month, DatePart day) {
  if (year.digits < 2 || month.digits > 2 || day.is_name() || day.digits > 2) return std::nullopt;
  if (year.digits == 2) year.value += year.value < kFirstShortYear ? 2000 : 1900;
  const auto date = std::chrono::year(year.value) / month.value / day.value;
  if (!date.ok()) return std::nullopt;
  return kDaySeconds * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_date(std::string_view& text, std::optional<DateOrder> order) {
  const auto is_separator = [](char c) {
    return c == '-' || c == '/' || c == '.' || c == ' ' || c == ',';
  };
  const auto first = take_date_part(text);
  const std::string_view separator = take_while(text, is_separator);
  const auto second = take_date_part(text);
  const std::string_view next_separator = take_while(text, is_separator);
  const auto third = take_date_part(text);
  if (!first || !second || !third) return std::nullopt;
  if (first->is_name()) return midnight_of(*third, *first, *second);
  if (!second->is_name() && (separator != next_separator || separator == " " || separator == ",")) {
    return std::nullopt;
  }
  if (first->digits == 4) return midnight_of(*first, *second, *third);
  if (second->is_name()) return midnight_of(*third, *second, *first);

  // 1.2.10 is more likely a version than a date.
  const bool padded = first->digits == 2 && second->digits == 2;
  if (third->digits == 2 && separator != "/" && !padded) return std::nullopt;
  if (!order && first->value != second->value) return std::nullopt;
  return order == DateOrder::kDayFirst ? midnight_of(*third, *second, *first)
                                       : midnight_of(*third, *first, *second);
}

/// Two digits below `bound`.
std::optional<int> take_two_digits(std::string_view& text, int bound) {
  const std::string_view digits = text.substr(0, 2);
  if (digits.size() != 2 || !all_digits(digits) || small_integer(digits) >= bound) {
    return std::nullopt;
  }
  text.remove_prefix(2);
  return small_integer(digits);
}

/// Seconds ahead of UTC, for all of `text`.
std::optional<int> zone_offset(std::string_view text) {
  if (!take_prefix(text, "Z") && !take_prefix(text, "UTC")) take_prefix(text, "GMT");
  if (text.empty()) return 0;
  const bool behind = take_prefix(text, "-");
  if (!behind && !take_prefix(text, "+")) return std::nullopt;
  const auto hours = take_two_digits(text, 24);
  take_prefix(text, ":");
  const auto minutes = text.empty() ? 0 : take_two_digits(text, 60);
  if (!hours || !minutes || !text.empty()) return std::nullopt;
  return (behind ? -1 : 1) * (*hours * kHourSeconds + *minutes * kMinuteSeconds);
}

std::optional<double> take_seconds(std::string_view& text) {
  if (!take_prefix(text, ":")) return 0;
  const std::string_view digits =
      take_while(text, [](char c) { return is_digit(c) || c == '.' || c == ','; });
  const auto seconds = parse_plain_number(digits, digits.find(',') < digits.size() ? ',' : '.');
  return seconds && *seconds < kMinuteSeconds + 1 ? seconds : std::nullopt;
}

/// Seconds since midnight. Only a time that follows a date has a zone: 08:00-12:00 is a range.
std::optional<double> time_of_day(std::string_view text, bool may_have_zone) {
  const std::string_view digits = take_while(text, is_digit);
  if (digits.empty() || digits.size() > 2 || !take_prefix(text, ":")) return std::nullopt;
  int hours = small_integer(digits);
  const auto minutes = take_two_digits(text, 60);
  const auto seconds = take_seconds(text);
  if (hours > 24 || !minutes || !seconds) return std::nullopt;

  take_prefix(text, "\u202f");
  text = trimmed(text);
  const bool afternoon = is_word(text.substr(0, 2), "pm");
  if (afternoon || is_word(text.substr(0, 2), "am")) {
    if (hours > 12) return std::nullopt;
    hours = hours % 12 + (afternoon ? 12 : 0);
    text = trimmed(text.substr(2));
  }
  const auto offset = zone_offset(text);
  if (!offset || (!may_have_zone && !text.empty())) return std::nullopt;
  return hours * kHourSeconds + *minutes * kMinuteSeconds - *offset + *seconds;
}

}  // namespace

std::optional<double> parse_date(std::string_view text, std::optional<DateOrder> order) {
  if (const auto time = time_of_day(text, false)) return time;
  const auto midnight = take_date(text, order);
  if (!midnight || text.empty()) return midnight;
  if (!take_prefix(text, "T") && !take_prefix(text, ", ") && !take_prefix(text, " ")) {
    return std::nullopt;
  }
  const auto time = time_of_day(trimmed(text), true);
  if (!time) return std::nullopt;
  return *midnight + *time;
}

}  // namespace rocwood::reading
