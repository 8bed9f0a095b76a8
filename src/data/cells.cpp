#include "data/cells.hpp"

#include <limits>

#include "base/catalogue/columns.hpp"
#include "base/text.hpp"
#include "data/ascii.hpp"
#include "data/dictionary.hpp"
#include "data/sparse_columns.hpp"

namespace rocwood {

Cell number_cell(double value) { return {number_text(value), ColumnType::kNumber, value}; }

Cell read_cell(std::string text) {
  const std::optional<double> number = reading::parse_plain_number(text);
  if (number) return {std::move(text), ColumnType::kNumber, *number};
  const std::optional<double> date = reading::parse_date(text);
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

std::optional<double> number_in(const Cell& cell, std::optional<char> decimal) {
  if (cell.type)
    return cell.type != ColumnType::kCategory ? std::optional(cell.number) : std::nullopt;
  std::string_view text = cell.text;
  skip_spaces(text);
  if (const auto number = decimal ? parse_number(trimmed(text), *decimal) : std::nullopt) {
    return number->value;
  }
  const std::string_view word = take_while(text, [](char c) { return c > ' ' && c <= '~'; });
  skip_spaces(text);
  if (!text.empty()) return std::nullopt;
  return decimal && parse_boolean(word) ? parse_boolean(word) : parse_plain_number(word);
}

std::optional<double> date_in(const Cell& cell, const DateStyle& style, int* year = nullptr) {
  if (!cell.type) return parse_date(trimmed(cell.text), style, year);
  return cell.type == ColumnType::kDate ? std::optional(cell.number) : std::nullopt;
}

/// The decimal mark that most cells show, as in a file, and failing that the `usual` one.
char decimal_shown(std::span<const Cell> cells, char usual) {
  std::ptrdiff_t points = 0;
  for (const Cell& cell : cells) {
    if (cell.type) continue;
    const std::string_view text = trimmed(cell.text);
    points += (parse_number(text, '.') ? 1 : 0) - (parse_number(text, ',') ? 1 : 0);
  }
  return points == 0 ? usual : points > 0 ? '.' : ',';
}

/// Whether `text` is its `value` as a program writes it, which has lost any spelling of its own.
bool is_plainly_spelled(std::string text, const std::string& value, char decimal) {
  if (!parse_plain_number(text, decimal)) return true;
  std::ranges::replace(text, decimal, '.');
  return text == value || text == value + ".0";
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

const std::string* KnownLevels::find(const Cell& cell, char decimal) {
  if (levels_.empty()) return nullptr;
  const bool as_spelled = trained_->from_file;
  const bool keeps_codes_apart = trained_->exact_ids;
  if (by_spelling_.empty()) {
    // Scoring one row must not take time for each level, so try their usual order first.
    const auto place = std::ranges::lower_bound(levels_, cell.text);
    if (place != levels_.end() && *place == cell.text) return &*place;
    const char mark = trained_->decimal == "," ? ',' : '.';
    for (const std::string& level : levels_) {
      by_spelling_.emplace(level, &level);
      const auto [entry, is_new] = by_value_.emplace(level_key(level, mark), &level);
      if (!is_new && keeps_codes_apart) entry->second = nullptr;
    }
  }
  const auto in = [](const Index& index, const std::string& key) {
    const auto found = index.find(key);
    return found == index.end() ? nullptr : found->second;
  };
  const std::string text(as_spelled ? trimmed(cell.text) : cell.text);
  const std::string value = level_key(text, decimal);
  const std::string* level = in(by_spelling_, text);
  if (!level && !as_spelled) level = in(by_spelling_, value);
  if (!level && (!keeps_codes_apart || is_plainly_spelled(text, value, decimal))) {
    level = in(by_value_, value);
  }
  const bool may_be_rounded = !trained_->exact_ids && cell.type == ColumnType::kNumber;
  return level || !may_be_rounded ? level : in(by_spelling_, number_text(cell.number));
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

Column numbers_from(const Cells& column, ColumnType type, Reading& reading,
                    const Notation& notation) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  // A file's own codes are gone by now. These are a model's, among numbers in memory.
  const Missing& missing = reading.missing;
  const bool has_codes =
      notation.decimal && type == ColumnType::kNumber && !missing.codes().empty();
  const auto decoded = [&](double value) {
    return has_codes && missing.is_code(value) ? kNone : value;
  };
  std::vector<double> values;
  if (column.numbers) {
    if (!has_codes) return column.numbers->renamed(column.name);
    const Column& given = *column.numbers;
    const auto read = [&](double value) {
      const auto is_rounded = [&](double code) { return static_cast<float>(code) == value; };
      const bool is_code =
          given.type() == Column::Type::kFloat && std::ranges::any_of(missing.codes(), is_rounded);
      return is_code ? kNone : decoded(value);
    };
    const Column stored = given.is_sparse() ? given.stored_values() : given;
    for (std::size_t i = 0; i < stored.rows(); ++i) values.push_back(read(stored.number(i)));
    if (!given.is_sparse()) return Column::numbers(column.name, std::move(values));
    return SparseColumns::owning(column.name, given.rows(),
                                 {given.stored_rows().begin(), given.stored_rows().end()},
                                 std::move(values), read(given.fill()));
  }
  // Dates may come as their seconds, but not among dates as text.
  const bool dates =
      type == ColumnType::kDate && std::ranges::any_of(column.cells, [&](const Cell& cell) {
        return !cell.type && date_in(cell, notation.dates);
      });
  std::optional<char> decimal = notation.decimal;
  if (decimal) decimal = decimal_shown(column.cells, *decimal);
  for (const Cell& cell : column.cells) {
    const bool is_missing =
        is_empty(cell) || (decimal && !cell.type && missing.among_numbers(trimmed(cell.text)));
    const std::optional<double> value = is_missing ? kNone
                                        : dates
                                            ? date_in(cell, notation.dates, &reading.guessed_year)
                                            : number_in(cell, decimal);
    if (!value) {
      throw column.at(values.size(), msg::type_differs_from_training(
                                         column.name, type == ColumnType::kDate, cell.text));
    }
    values.push_back(decoded(*value));
  }
  return Column::numbers(column.name, column.per_row(values));
}

Column categories_from(Cells column, KnownLevels& known, Reading& reading) {
  Dictionary keys;
  std::vector<std::string> levels;
  std::vector<std::int32_t> places(column.cells.size(), -1);
  bool has_respelled = false;
  for (std::size_t i = 0; i < places.size(); ++i) {
    reading.check(i);
    const std::string& cell = column.cells[i].text;
    const std::string* const known_level = known.find(column.cells[i], reading.decimal);
    if (reading.is_missing(column.cells[i]) &&
        (!known_level || reading.missing_hides_levels || cell.empty())) {
      if (!cell.empty()) reading.missing_levels.insert(cell);
      continue;
    }
    const std::string& level = known_level ? *known_level : cell;
    // TRUE and True are no codes, but what different programs write for one value.
    places[i] = !reading.is_file       ? static_cast<std::int32_t>(levels.size())
                : parse_boolean(level) ? keys.add(level_key(level, '.'), 0)
                                       : keys.add(level, 0);
    if (std::cmp_equal(places[i], levels.size())) levels.push_back(level);
    if (reading.is_file && level != cell && !std::exchange(has_respelled, true)) {
      reading.notices.push_back(msg::levels_by_value(cell, level, column.name));
    }
  }
  for (std::int32_t& index : column.indexes) index = places[index];
  return Column::categories(std::move(column.name), std::move(column.indexes), std::move(levels));
}

bool warn_of_equal_codes(const Cells& column, Reading& reading) {
  Dictionary values;  // with the place of a cell where its line would be
  for (std::size_t i = 0; reading.is_file && i < column.cells.size(); ++i) {
    reading.check(i);
    const Cell& cell = column.cells[i];
    if (!parse_plain_number(cell.text, reading.decimal) || reading.is_missing(cell)) continue;
    const Cell& first =
        column.cells[values.first_line(values.add(level_key(cell.text, reading.decimal), i))];
    if (first.text == cell.text) continue;
    reading.notices.push_back(msg::equal_codes(column.name, first.text, cell.text));
    return true;
  }
  return false;
}

}  // namespace reading
}  // namespace rocwood
