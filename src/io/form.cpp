#include "io/form.hpp"

#include <limits>

#include "data/ascii.hpp"
#include "data/cells.hpp"

namespace rocwood::reading {
namespace {

bool is_date(std::string_view cell) {
  return parse_date(cell, {DateOrder::kDayFirst}) || parse_date(cell, {DateOrder::kMonthFirst});
}

std::optional<double> number_value(std::string_view cell, const Form& form, Oddities& oddities) {
  const auto number = parse_number(cell, form.decimal);
  if (!number) return form.booleans ? parse_boolean(cell) : std::nullopt;
  if (!form.thousands && cell.find(',') != std::string_view::npos) return std::nullopt;
  oddities.thousands |= number->thousands;
  oddities.percent |= number->percent;
  oddities.currency |= number->currency;
  oddities.limit |= number->limit;
  return number->value;
}

DataError why_unreadable(std::string_view cell, std::string_view column, const Form& form) {
  if (form.kind == Kind::kNumber && is_number(cell)) {
    return msg::other_decimal_mark(column, cell, form.decimal == '.');
  }
  if (form.kind == Kind::kDate && is_date(cell)) return msg::other_date_order(column, cell);
  if (form.kind == Kind::kDate && is_number(cell)) return msg::number_among_dates(column, cell);
  return msg::unreadable_cell(column, cell, form.kind == Kind::kDate, form.guessed);
}

}  // namespace

bool is_number(std::string_view cell) {
  std::optional<Number> number = parse_number(cell, '.');
  if (!number) number = parse_number(cell, ',');
  return number && !number->limit;  // <18 may well be a name
}

bool is_value(std::string_view cell) {
  return has_digit(cell) && (is_number(cell) || is_date(cell));
}

double cell_value(std::string_view cell, const Form& form, const Missing& missing,
                  std::uint64_t line, std::string_view column, Oddities& oddities) {
  std::optional<double> value;
  if (missing.among_numbers(cell)) {
    if (!cell.empty()) oddities.missing_spellings.emplace(cell);
    value = std::numeric_limits<double>::quiet_NaN();
  } else if (form.kind == Kind::kDate) {
    value = parse_date(cell, form.dates, &oddities.guessed_year);
  } else {
    value = number_value(cell, form, oddities);
  }
  if (form.weight && !(value && is_weight(*value))) {
    throw LineError(line, msg::unusable_weight(msg::the_column(column), cell));
  }
  if (value) return *value;
  throw LineError(line, why_unreadable(cell, column, form));
}

void Oddities::add(const Oddities& more) {
  missing_spellings.insert(more.missing_spellings.begin(), more.missing_spellings.end());
  empty_rows += more.empty_rows;
  comments += more.comments;
  thousands |= more.thousands;
  percent |= more.percent;
  currency |= more.currency;
  limit |= more.limit;
  guessed_year = std::max(guessed_year, more.guessed_year);
  guessed_encoding |= more.guessed_encoding;
}

}  // namespace rocwood::reading
