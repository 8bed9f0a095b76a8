// Dates and times as ordered values.
#include <array>
#include <chrono>

#include "base/catalogue/columns.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

constexpr int kMinuteSeconds = 60;
constexpr int kHourSeconds = 60 * kMinuteSeconds;
constexpr double kDaySeconds = 24 * kHourSeconds;
constexpr int kUsualFirstYear = 1969;     // 69 is 1969 and 68 is 2068, as in POSIX
constexpr int kFirstDoubtfulYear = 2030;  // not from the clock, lest a model depend on the day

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

/// Or only `width` digits, where nothing parts it from the next.
std::optional<DatePart> take_date_part(std::string_view& text, std::size_t width = SIZE_MAX) {
  std::size_t count = 0;
  const std::string_view digits =
      take_while(text, [&](char c) { return is_digit(c) && count++ < width; });
  if (digits.size() == 3 || digits.size() > 4) return std::nullopt;
  if (!digits.empty()) return DatePart{small_integer(digits), digits.size()};
  const std::string_view name = take_while(text, is_letter);
  for (std::size_t month = 0; month < kMonthNames.size() && name.size() >= 3; ++month) {
    if (is_word(name, kMonthNames[month].substr(0, name.size()))) {
      return DatePart{static_cast<int>(month) + 1};
    }
  }
  return std::nullopt;
}

struct Date {
  DatePart year = {1970, 4};
  DatePart month = {1, 1};
  DatePart day = {1, 1};
};

std::optional<double> midnight_of(Date parts, const DateStyle& style, int* guessed_year) {
  auto& [year, month, day] = parts;
  if (year.digits < 2 || month.digits > 2 || day.is_name() || day.digits > 2) return std::nullopt;
  if (year.digits == 2) {
    const int first = std::clamp<std::int64_t>(style.first_year.value_or(kUsualFirstYear), 0, 9900);
    year.value = first + (year.value + 100 - first % 100) % 100;
    if (guessed_year && !style.first_year) *guessed_year = std::max(*guessed_year, year.value);
  }
  const auto date = std::chrono::year(year.value) / month.value / day.value;
  if (!date.ok()) return std::nullopt;
  return kDaySeconds * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<Date> take_date(std::string_view& text, std::optional<DateOrder> order) {
  const auto is_separator = [](char c) {
    return c == '-' || c == '/' || c == '.' || c == ' ' || c == ',';
  };
  const auto first = take_date_part(text);
  const std::string_view separator = take_while(text, is_separator);
  const auto second = take_date_part(text);
  const std::string_view next_separator = take_while(text, is_separator);
  const auto third = take_date_part(text);
  if (!first || !second || !third) return std::nullopt;
  if (first->is_name()) return Date{*third, *first, *second};
  if (!second->is_name() && (separator != next_separator || separator == " " || separator == ",")) {
    return std::nullopt;
  }
  if (first->digits == 4) return Date{*first, *second, *third};
  if (second->is_name()) return Date{*third, *second, *first};

  // 1.2.10 is more likely a version than a date.
  const bool padded = first->digits == 2 && second->digits == 2;
  if (third->digits == 2 && separator != "/" && !padded) return std::nullopt;
  if (!order && first->value != second->value) return std::nullopt;
  return order == DateOrder::kDayFirst ? Date{*third, *second, *first}
                                       : Date{*third, *first, *second};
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

/// A date and the seconds since its midnight, as a pattern of Java's SimpleDateFormat finds them.
class PatternReader {
 public:
  explicit PatternReader(std::string_view text) : text_(text) {}

  bool read(std::string_view pattern) {
    for (bool is_quoted = false; !pattern.empty();) {
      const char letter = pattern[0];
      const std::string_view run = take_while(pattern, [&](char c) { return c == letter; });
      const bool is_packed = pattern.find_first_of("yMdHhkKmsS") == 0;
      if (letter == '\'') {
        is_quoted = is_quoted != (run.size() % 2 == 1);
        if (run.size() > 1 && !take_prefix(text_, "'")) return false;
      } else if (is_quoted || !is_letter(letter)
                     ? !take_prefix(text_, run)
                     : !read_field(letter, is_packed ? run.size() : SIZE_MAX)) {
        return false;
      }
    }
    return text_.empty();
  }

  Date date;
  double seconds = 0;

 private:
  bool read_field(char letter, std::size_t width) {
    if (letter == 'E') return !take_while(text_, is_letter).empty();  // the day of the week
    if (letter == 'S') {
      const std::string_view digits = take_while(text_, is_digit);
      seconds += parse_plain_number("0." + std::string(digits)).value_or(0);
      return !digits.empty();
    }
    if (letter == 'a') {
      const std::string_view half = take_while(text_, is_letter);
      seconds += (hour_ % 12 - hour_ + (is_word(half, "pm") ? 12 : 0)) * kHourSeconds;
      return is_word(half, "pm") || is_word(half, "am");
    }
    if (lower(letter) == 'z' || letter == 'X') {
      const auto offset = zone_offset(take_while(text_, [](char c) { return c != ' '; }));
      seconds -= offset.value_or(0);
      return offset.has_value();
    }
    const auto part = take_date_part(text_, width);
    if (!part) return false;
    if (const std::size_t at = std::string_view("yMd").find(letter); at < 3) {
      *std::array{&date.year, &date.month, &date.day}[at] = *part;
      return true;
    }
    const bool is_hour = lower(letter) == 'h' || lower(letter) == 'k';
    if (is_hour) hour_ = part->value;
    seconds += part->value * (is_hour ? kHourSeconds : letter == 'm' ? kMinuteSeconds : 1);
    return is_hour || letter == 'm' || letter == 's';
  }

  std::string_view text_;
  int hour_ = 0;
};

}  // namespace

std::optional<double> parse_date(std::string_view text, const DateStyle& style, int* guessed_year) {
  if (PatternReader found(text); !style.pattern.empty() && found.read(style.pattern)) {
    const auto midnight = midnight_of(found.date, style, guessed_year);
    if (midnight) return *midnight + found.seconds;
  }
  if (const auto time = time_of_day(text, false)) return time;
  const auto date = take_date(text, style.order);
  const auto midnight = date ? midnight_of(*date, style, guessed_year) : std::nullopt;
  if (!midnight || text.empty()) return midnight;
  if (!take_prefix(text, "T") && !take_prefix(text, ", ") && !take_prefix(text, " ")) {
    return std::nullopt;
  }
  const auto time = time_of_day(trimmed(text), true);
  if (!time) return std::nullopt;
  return *midnight + *time;
}

void notice_century(int guessed_year, std::vector<Notice>& notices) {
  if (guessed_year == 0) return;
  notices.push_back(guessed_year < kFirstDoubtfulYear ? msg::short_years()
                                                      : msg::century_in_doubt(guessed_year));
}

}  // namespace rocwood::reading
