// Telling a header from a first row.
#include <unordered_set>

#include "data/values.hpp"
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kComparedRows = 200;

/// A shorter run of 0, 1, 2 may well be a row.
constexpr std::size_t kFewestCountedNames = 4;

/// Counts of columns, by how their first cell compares with those below.
struct HeaderSigns {
  std::size_t word_over_values = 0;
  std::size_t values = 0;
  std::size_t recurring_words = 0;
  std::size_t words = 0;
};

HeaderSigns compare_with_rows(const Record& first, std::span<const Record> rows) {
  const Missing missing;
  HeaderSigns signs;
  for (std::size_t j = 0; j < first.cells.size(); ++j) {
    const std::string& cell = first.cells[j];
    if (is_value(cell) || parse_plain_number(cell)) {
      ++signs.values;
    } else if (!missing.among_numbers(cell)) {
      std::ptrdiff_t surplus_of_values = 0;
      bool recurs = false;
      for (const Record& row : rows) {
        if (j >= row.cells.size() || missing.among_numbers(row.cells[j])) continue;
        surplus_of_values += is_value(row.cells[j]) ? 1 : -1;
        recurs |= row.cells[j] == cell;
      }
      ++signs.words;
      signs.recurring_words += recurs;
      signs.word_over_values += !recurs && surplus_of_values > 0;
    }
  }
  return signs;
}

/// 0, 1, 2, ... are the names that pandas gives to unnamed columns. The label's may follow.
bool counts_from_zero(const Record& record) {
  std::span<const std::string> cells = record.cells;
  if (cells[0].empty()) cells = cells.subspan(1);
  std::size_t count = 0;
  while (count < cells.size() && cells[count] == std::to_string(count)) ++count;
  const bool label_follows = count + 1 == cells.size() && !is_value(cells.back());
  return count >= kFewestCountedNames && (count == cells.size() || label_follows);
}

}  // namespace

bool has_expected_name(const Record& record, const Expected& expected) {
  std::unordered_set<std::string> cells;
  for (const std::string& cell : record.cells) cells.insert(loose_name(cell));
  const auto is_there = [&](const std::string& name) {
    return !name.empty() && cells.contains(loose_name(name));
  };
  const std::vector<std::string>& names = expected.names;
  // A number may be a position, or a value. Only a model's full set of names is beyond chance.
  if (expected.schema != nullptr && names.size() > 1 &&
      std::all_of(names.begin(), names.end(), is_there)) {
    return true;
  }
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    return !is_value(name) && name != "last" && name != "first" && is_there(name);
  });
}

bool starts_with_header(std::span<const Record> records, const Expected& expected,
                        std::vector<Notice>& notices) {
  const Record& first = records[0];
  if (has_expected_name(first, expected)) return true;
  const HeaderSigns signs =
      compare_with_rows(first, records.subspan(1, std::min(records.size() - 1, kComparedRows)));
  if (signs.word_over_values > 0 || counts_from_zero(first)) {
    if (signs.values > 0) notices.push_back(msg::header_has_numbers(first.line));
    return true;
  }
  if (signs.values == 0 && 2 * signs.recurring_words < signs.words &&
      !(expected.schema && was_headerless(*expected.schema))) {
    notices.push_back(msg::header_guessed(first.line));
    return true;
  }
  if (expected.schema == nullptr) notices.push_back(msg::no_header());
  return false;
}

}  // namespace rocwood::reading
