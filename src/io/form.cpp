#include "io/form.hpp"

#include <cmath>
#include <limits>

#include "io/dates.hpp"
#include "io/numbers.hpp"

namespace rocwood::reading {
namespace {

std::optional<double> number_value(std::string_view cell, const Form& form, Oddities& oddities) {
  const auto number = parse_number(cell, form.decimal);
  if (!number) return form.booleans ? parse_boolean(cell) : std::nullopt;
  if (!form.thousands && cell.find(',') != std::string_view::npos) return std::nullopt;
  oddities.thousands |= number->thousands;
  oddities.percent |= number->percent;
  oddities.currency |= number->currency;
  return number->value;
}

std::string why_unreadable(std::string_view cell, const Form& form) {
  if (form.kind == Kind::kNumber && (parse_number(cell, '.') || parse_number(cell, ','))) {
    return fmt::format(
        "but its decimal mark was taken to be a {}. Correct the cell, or name the mark with "
        "--decimal point or --decimal comma",
        form.decimal == '.' ? "point" : "comma");
  }
  const bool is_date =
      parse_date(cell, DateOrder::kDayFirst) || parse_date(cell, DateOrder::kMonthFirst);
  if (form.kind == Kind::kDate && is_date) {
    return "whose order of day and month the rows above do not bear out. Correct the cell, or give "
           "--date-order dmy or --date-order mdy";
  }
  return fmt::format(
      "which is not {}. Correct the cell, or name it in --missing if it means that "
      "there is no value{}",
      form.kind == Kind::kDate ? "a date such as 2024-01-31" : "a number",
      form.guessed ? ", or name the column in --categorical or --ignore" : "");
}

}  // namespace

double cell_value(std::string_view cell, const Form& form, const Missing& missing, Place place,
                  Oddities& oddities) {
  std::optional<double> value;
  if (missing.among_numbers(cell)) {
    oddities.add_missing(cell);
    value = std::numeric_limits<double>::quiet_NaN();
  } else if (form.kind == Kind::kDate) {
    value = parse_date(cell, form.date_order);
  } else {
    value = number_value(cell, form, oddities);
  }
  if (form.weight && !(value && std::isfinite(*value) && *value >= 0)) {
    throw LineError(place.line,
                    fmt::format("the weight in column {} is {}; --weights needs a number, 0 or "
                                "more, in every row",
                                quote(place.column), cell.empty() ? "empty" : quote(cell)));
  }
  if (value) return *value;
  throw LineError(place.line, fmt::format("column {} has {}, {}", quote(place.column), quote(cell),
                                          why_unreadable(cell, form)));
}

void Oddities::add(const Oddities& more) {
  missing_spellings.insert(more.missing_spellings.begin(), more.missing_spellings.end());
  empty_rows += more.empty_rows;
  comments += more.comments;
  thousands |= more.thousands;
  percent |= more.percent;
  currency |= more.currency;
  guessed_encoding |= more.guessed_encoding;
}

void Oddities::add_missing(std::string_view spelling) {
  if (!spelling.empty()) missing_spellings.insert(std::string(spelling));
}

void Oddities::describe(const Missing& missing, Remarks& remarks) const {
  if (guessed_encoding)
    remarks.note("text that is not UTF-8 was read as Windows-1252 (--encoding)");
  if (!missing.is_given() && !missing_spellings.empty()) {
    const std::vector<std::string> spellings(missing_spellings.begin(), missing_spellings.end());
    remarks.note(fmt::format("read {} as missing (--missing)", quote_list(spellings)));
  }
  if (!respelled_level.empty())
    remarks.note("read levels by their value, such as " + respelled_level);
  if (thousands) remarks.note("read numbers with marks between their thousands (--decimal)");
  if (percent) remarks.note("read percentages as fractions: 25% is 0.25");
  if (currency) remarks.note("read amounts without their currency signs");
  if (empty_rows > 0) remarks.note("skipped " + counted(empty_rows, "row") + " of empty cells");
  if (comments > 0) remarks.note("skipped " + counted(comments, "comment") + " among the rows");
}

}  // namespace rocwood::reading
