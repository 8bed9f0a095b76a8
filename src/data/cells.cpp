#include "data/cells.hpp"

#include <limits>

#include "base/catalogue/columns.hpp"
#include "base/text.hpp"
#include "data/ascii.hpp"
#include "data/dictionary.hpp"

namespace rocwood {

Cell number_cell(double value) { return {number_text(value), ColumnType::kNumber, value}; }

Cell read_cell(std::string text) {
  const std::optional<double> number = reading::parse_plain_number(text);
  if (number) return {std::move(text), ColumnType::kNumber, *number};
  const std::optional<double> date = reading::parse_date(text, std::nullopt);
  return {std::move(text), date ? ColumnType::kDate : ColumnType::kCategory, date.value_or(0)};
}

namespace reading {
namespace {

/// Text with more distinct numbers than this is more likely a measurement than a set of codes.
constexpr std::size_t kMostNumericLevels = 20;

bool is_empty(const Cell& cell) { return !cell.type && cell.text.empty(); }

void skip_spaces(std::string_view& text) {
  constexpr std::string_view kSpaces =
      " \t\n\v\f\r\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
      "\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";
  while (utf8_length(text) > 0 &&
         kSpaces.find(text.substr(0, utf8_length(text))) < kSpaces.size()) {
    text.remove_prefix(utf8_length(text));
  }
}

std::optional<double> number_in(const Cell& cell) {
  if (cell.type)
    return cell.type != ColumnType::kCategory ? std::optional(cell.number) : std::nullopt;
  std::string_view text = cell.text;
  skip_spaces(text);
  const std::string_view number = take_while(text, [](char c) { return c > ' ' && c <= '~'; });
  skip_spaces(text);
  return text.empty() ? parse_plain_number(number) : std::nullopt;
}

std::optional<double> date_in(const Cell& cell, std::optional<DateOrder> order) {
  if (!cell.type) return parse_date(cell.text, order);
  return cell.type == ColumnType::kDate ? std::optional(cell.number) : std::nullopt;
}

}  // namespace

Cells::Cells(const Source& source, std::size_t position, std::optional<ColumnType> wanted)
    : name(source.names.at(position)) {
  SourceColumn::operator=(source.column(position, wanted));
  const std::size_t size = numbers ? numbers->rows() : indexes.size();
  if (size != source.rows) throw msg::not_one_per_row(size, "cell", source.rows);
  if (numbers && wanted == ColumnType::kCategory) {
    const Column levels = std::exchange(numbers, std::nullopt)->as_categories();
    for (const std::string& level : levels.levels()) cells.push_back(read_cell(level));
    indexes.assign(levels.indexes().begin(), levels.indexes().end());
  }
  const auto given = static_cast<std::int32_t>(cells.size());
  rows.resize(given + 1);
  for (std::int32_t& index : indexes) {
    if (index < -1 || index >= given) throw msg::bad_level_index(name, given, index);
    ++rows[index = index < 0 ? given : index];
  }
  cells.resize(given + (rows.back() > 0 ? 1 : 0));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (rows[i] == 0) cells[i] = {};
  }
}

Notice Cells::subject(const char* role) const {
  return name.empty() ? msg::the_role(OptionName{role}) : msg::the_column(name);
}

DataError Cells::at(std::size_t cell, const DataError& fault) const {
  if (cells[cell].line > 0) return DataError(msg::at_line(cells[cell].line, fault.notice()));
  const auto first = std::ranges::find(indexes, static_cast<std::int32_t>(cell));
  return DataError(msg::at_index(first - indexes.begin(), fault.notice()));
}

const std::string* KnownLevels::find(const std::string& cell, char decimal) {
  if (levels_.empty()) return nullptr;
  if (by_spelling_.empty()) {
    // Scoring one row must not take time for each level, so try their usual order first.
    const auto place = std::ranges::lower_bound(levels_, cell);
    if (place != levels_.end() && *place == cell) return &*place;
    for (const std::string& level : levels_) by_spelling_.emplace(level, &level);
    for (const std::string& level : levels_) by_spelling_.emplace(level_key(level, '.'), &level);
  }
  auto found = by_spelling_.find(cell);
  if (found == by_spelling_.end()) found = by_spelling_.find(level_key(cell, decimal));
  return found == by_spelling_.end() ? nullptr : found->second;
}

ColumnType type_of(const Cells& column, Reading& reading) {
  if (column.type) return *column.type;
  const std::vector<Cell>& cells = column.cells;
  const auto first_not = [&](const auto& test) {
    return std::ranges::find_if(cells, [&](const Cell& c) { return !is_empty(c) && !test(c); });
  };
  const auto other = first_not([](const Cell& cell) { return cell.type == ColumnType::kNumber; });
  if (other == cells.end()) return ColumnType::kNumber;
  if (first_not([](const Cell& cell) { return date_in(cell, {}); }) == cells.end()) {
    return ColumnType::kDate;
  }
  std::size_t numerals = 0;
  std::size_t words = 0;
  for (const Cell& cell : cells) {
    const bool is_numeral = parse_plain_number(cell.text).has_value();
    // A duration is a number too, but among text it is only a level.
    if (cell.type == ColumnType::kNumber && (is_numeral || parse_boolean(cell.text))) {
      throw msg::numbers_among_text(column.name, cell.text, other->text);
    }
    if (!is_empty(cell)) ++(is_numeral ? numerals : words);
  }
  if (numerals > std::max(kMostNumericLevels, words)) {
    const auto word = first_not([](const Cell& cell) { return parse_plain_number(cell.text); });
    reading.notices.push_back(msg::numbers_as_text(column.name, words > 0 ? word->text : ""));
  }
  return ColumnType::kCategory;
}

Column numbers_from(const Cells& column, ColumnType type, std::optional<DateOrder> order) {
  if (column.numbers) return column.numbers->renamed(column.name);
  // Dates may come as their seconds, but not among dates as text.
  const bool dates =
      type == ColumnType::kDate && std::ranges::any_of(column.cells, [&](const Cell& cell) {
        return !cell.type && date_in(cell, order);
      });
  std::vector<double> values;
  for (const Cell& cell : column.cells) {
    const std::optional<double> value = dates ? date_in(cell, order) : number_in(cell);
    if (!value && !is_empty(cell)) {
      throw column.at(values.size(), msg::type_differs_from_training(
                                         column.name, type == ColumnType::kDate, cell.text));
    }
    values.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return Column::numbers(column.name, column.per_row(values));
}

Column categories_from(Cells column, KnownLevels& known, Reading& reading) {
  Dictionary keys;
  std::vector<std::string> levels;
  std::vector<std::int32_t> places(column.cells.size(), -1);
  for (std::size_t i = 0; i < places.size(); ++i) {
    reading.check(i);
    const std::string& cell = column.cells[i].text;
    const std::string* const level = known.find(cell, reading.decimal);
    if (reading.is_missing(column.cells[i]) &&
        (!level || reading.missing_hides_levels || cell.empty())) {
      if (!cell.empty()) reading.missing_levels.insert(cell);
    } else if (!reading.merges_spellings) {
      places[i] = static_cast<std::int32_t>(levels.size());
      levels.push_back(level ? *level : cell);
    } else {
      places[i] = keys.add(level ? *level : level_key(cell, reading.decimal), 0);
      if (levels.size() < keys.size()) {
        levels.push_back(level ? *level : level_spelling(cell, reading.decimal));
      }
      if (!level && cell != levels[places[i]] && !std::exchange(reading.has_respelled, true)) {
        reading.notices.push_back(msg::levels_by_value(cell, levels[places[i]], column.name));
      }
    }
  }
  for (std::int32_t& index : column.indexes) index = places[index];
  return Column::categories(std::move(column.name), std::move(column.indexes), std::move(levels));
}

}  // namespace reading
}  // namespace rocwood
