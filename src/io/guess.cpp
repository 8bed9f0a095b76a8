#include "io/guess.hpp"

#include <cmath>

#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

/// Words are strays among numbers when they are at most one cell in kCellsPerStray, or when a few
/// distinct words stand among many distinct numbers.
constexpr std::uint64_t kCellsPerStray = 20;
constexpr std::size_t kFewWords = 3;
constexpr std::size_t kManyValues = 20;

const Conventions kUntrained;

std::optional<double> value_of(const std::optional<Number>& number) {
  return number ? std::optional(number->value) : std::nullopt;
}

/// Counts a cell's two readings, and gives one that fits.
std::optional<double> weigh(std::optional<double> first, std::optional<double> second,
                            std::string_view cell, std::uint64_t line, Evidence& evidence) {
  if (first && !second) ++evidence.first;
  if (second && !first) ++evidence.second;
  if (first && second && *first != *second && evidence.doubtful.empty()) {
    evidence.doubtful = cell;
    evidence.doubtful_line = line;
  }
  return first ? first : second;
}

/// A column follows most of its own cells; failing those, the other columns if they all agree.
template <class T>
std::optional<T> choose(const Evidence& own, const Evidence& others, T first, T second) {
  if (own.is_shown()) return own.first >= own.second ? first : second;
  if ((others.first > 0) != (others.second > 0)) return others.first > 0 ? first : second;
  return std::nullopt;
}

}  // namespace

void Survey::add(std::string_view cell, std::uint64_t line, const Missing& missing,
                 std::uint64_t count) {
  if (missing.among_numbers(cell)) return;
  std::optional<double> value;
  if (has_digit(cell)) {
    const std::optional<Number> by_point = parse_number(cell, '.');
    const std::optional<Number> by_comma = parse_number(cell, ',');
    value = weigh(value_of(by_point), value_of(by_comma), cell, line, decimal);
    if (value) {
      numbers += count;
      if ((by_point ? by_point : by_comma)->limit) limits += count;
    } else {
      value = weigh(parse_date(cell, {DateOrder::kDayFirst}),
                    parse_date(cell, {DateOrder::kMonthFirst}), cell, line, date_order);
      if (value) dates += count;
    }
  } else if (parse_boolean(cell)) {
    booleans += count;
    return;
  } else if (parse_plain_number(cell)) {  // infinity
    numbers += count;
    return;
  }
  if (!value) {
    words += count;
    if (some_words.size() <= kFewWords) some_words.insert(std::string(cell));
  } else if (some_values.size() <= kManyValues && !std::isnan(*value)) {
    some_values.insert(*value);
  }
}

Kind Survey::kind() const {
  if (booleans > 0 && booleans == filled()) return Kind::kNumber;
  if (limits > 0 && limits == numbers && dates == 0) return Kind::kText;  // bands: <30 and >30
  const std::uint64_t values = std::max(numbers, dates);
  const std::uint64_t others = filled() - values;
  const bool are_strays = others * kCellsPerStray <= filled() || (others == 1 && values > 1) ||
                          (some_values.size() > kManyValues && some_words.size() <= kFewWords);
  if (values == 0 || !are_strays) return Kind::kText;
  return numbers >= dates ? Kind::kNumber : Kind::kDate;
}

Guesser::Guesser(const ReadOptions& options, char delimiter, const Schema* schema)
    : options_(options),
      trained_(schema ? schema->conventions : kUntrained),
      delimiter_(delimiter) {}

void Guesser::learn(const Survey& survey, Kind kind) {
  if (kind != Kind::kNumber && kind != Kind::kDate) return;
  const Evidence& own = kind == Kind::kNumber ? survey.decimal : survey.date_order;
  Evidence& all = kind == Kind::kNumber ? decimal_ : date_order_;
  if (own.is_shown()) ++(own.first >= own.second ? all.first : all.second);
}

std::optional<char> Guesser::decimal_for(const Evidence& own) const {
  if (options_.decimal) return options_.decimal;
  if (const auto mark = choose(own, decimal_, '.', ',')) return mark;
  // 1.234 is taken at face value, unless there is a sign of the countries where it is a thousand.
  const bool has_point = own.doubtful.find('.') != std::string::npos;
  if (has_point && delimiter_ != ';' && decimal_.second == 0) return '.';
  return std::nullopt;
}

std::optional<DateOrder> Guesser::order_for(const Evidence& own) const {
  if (options_.date_order) return options_.date_order;
  return choose(own, date_order_, DateOrder::kDayFirst, DateOrder::kMonthFirst);
}

bool Guesser::is_in_doubt(const Survey& survey, Kind kind) const {
  if (kind == Kind::kNumber)
    return !survey.decimal.doubtful.empty() && !decimal_for(survey.decimal);
  return kind == Kind::kDate && !survey.date_order.doubtful.empty() &&
         !order_for(survey.date_order);
}

Form Guesser::number_form(const Survey& survey, const ColumnConventions& own,
                          std::vector<Notice>& notices) const {
  const Evidence& shown = survey.decimal;
  const std::string& usual = own.decimal.empty() ? trained_.decimal : own.decimal;
  std::optional<char> mark = decimal_for(shown);
  if (!usual.empty() && !options_.decimal && !shown.is_shown() &&
      (!own.decimal.empty() || !decimal())) {
    const char trained = usual == "," ? ',' : '.';
    if (std::exchange(mark, trained) != trained && !shown.doubtful.empty()) {
      notices.push_back(msg::decimal_mark_of_training(shown.doubtful, mark == '.'));
    }
  } else if (mark == ',' && !options_.decimal) {
    notices.push_back(msg::decimal_comma());
  }
  return {.kind = Kind::kNumber,
          .decimal = mark.value_or('.'),
          .thousands = mark.has_value(),
          .booleans = survey.booleans > survey.numbers};
}

Form Guesser::date_form(const Evidence& shown, const ColumnConventions& own,
                        std::vector<Notice>& notices) const {
  DateStyle style = {order_for(shown), options_.first_year};
  if (options_.date_order) return {.kind = Kind::kDate, .dates = style};
  if (!own.date_pattern.empty()) {
    style = {std::nullopt, style.first_year, own.date_pattern};
  } else if (!shown.is_shown() && (own.date_order || !style.order)) {
    style.order = own.date_order ? own.date_order : trained_.date_order;
    if (style.order && !shown.doubtful.empty()) {
      notices.push_back(
          msg::date_order_of_training(shown.doubtful, style.order == DateOrder::kDayFirst));
    }
  } else {
    notices.push_back(msg::date_order_guessed(style.order == DateOrder::kDayFirst));
  }
  return {.kind = Kind::kDate, .dates = style};
}

Form Guesser::settle(const Survey& survey, Kind kind, std::string_view column,
                     const ColumnConventions& own, std::vector<Notice>& notices) const {
  const bool of_numbers = kind == Kind::kNumber;
  const Evidence& shown = of_numbers ? survey.decimal : survey.date_order;
  Form form = of_numbers ? number_form(survey, own, notices) : date_form(shown, own, notices);
  if (shown.doubtful.empty() || form.thousands || form.dates.order || !form.dates.pattern.empty()) {
    return form;
  }
  throw LineError(shown.doubtful_line, of_numbers
                                           ? msg::decimal_mark_in_doubt(column, shown.doubtful)
                                           : msg::date_order_in_doubt(column, shown.doubtful));
}

}  // namespace rocwood::reading
