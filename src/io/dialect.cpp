// Finding the delimiter and the quote of delimited text.
#include <map>

#include "data/values.hpp"
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kSniffedRecords = 100;

struct Delimiter {
  char mark;
  std::string_view name;
};

/// A tie goes to the earlier: a comma or a space is likelier than a tab to be part of a cell.
constexpr Delimiter kDelimiters[] = {
    {'\t', "tabs"}, {';', "semicolons"}, {'|', "pipes"}, {',', "commas"}, {' ', "spaces"}};

/// What splitting at spaces leaves of a row that has another delimiter.
bool holds_other_delimiter(const std::string& cell) {
  return cell.find_first_of(",;|") != std::string::npos && !is_number(cell);
}

/// Records that have the usual width, if that is more than one cell.
std::size_t agreeing_records(std::string_view head, const Dialect& dialect) {
  const std::vector<Record> records = split_records(head, dialect, 1, kSniffedRecords);
  const std::size_t width = usual_width(records);
  if (width < 2) return 0;
  const bool may_be_misread = dialect.delimiter == ' ' && head.find(dialect.quote) > head.size();
  return std::ranges::count_if(records, [&](const Record& record) {
    return record.cells.size() == width && !record.is_misquoted &&
           !(may_be_misread && std::ranges::any_of(record.cells, holds_other_delimiter));
  });
}

bool knows_level(const Schema* schema, std::string_view beginning) {
  return schema != nullptr && std::ranges::any_of(schema->features, [&](const Feature& feature) {
           return std::ranges::any_of(feature.levels,
                                      [&](auto& level) { return level.starts_with(beginning); });
         });
}

std::ptrdiff_t ragged_records(std::string_view head, const Dialect& dialect) {
  const std::vector<Record> records = split_records(head, dialect, 1, kSampleRows);
  const std::size_t width = usual_width(records);
  return std::ranges::count_if(records,
                               [&](const Record& row) { return row.cells.size() != width; });
}

/// Whether apostrophes stand around cells as a writer puts them: in any column, around all
/// words or none, all phrases or none, and all that cannot do without. They may join lines
/// only if the table would otherwise be ragged.
bool is_single_quoted(std::string_view head, char delimiter, const Schema* schema) {
  const std::string needs_quotes = {delimiter, '\'', '\n', '\r'};
  std::map<std::pair<std::size_t, int>, bool> quoted;  // by column and kind of cell
  std::vector<std::string_view> enclosed;
  std::size_t rows = 0;
  bool joins_lines = false;
  for (Scanner scanner(head, {delimiter, '\''}); !scanner.done() && rows < kSampleRows;) {
    const std::string_view rest = scanner.rest();
    const std::uint64_t line = scanner.line();
    const std::vector<std::string_view> fields = scanner.record();
    if (joins_rows(scanner.since(rest), fields.size(), {delimiter})) return false;
    joins_lines |= scanner.line() > line + 1;
    rows += fields.size() > 1;
    for (std::size_t j = 0; j < fields.size(); ++j) {
      std::string_view cell = trimmed(fields[j]);
      if (cell.starts_with('"')) return false;
      const bool is_quoted = take_prefix(cell, "'") && take_suffix(cell, "'");
      if (Missing().among_numbers(cell)) continue;
      if (is_quoted) enclosed.push_back(cell);
      const bool is_single = cell.find(' ') > cell.size();
      const int kind = cell.find_first_of(needs_quotes) < cell.size() ? 0 : is_single ? 1 : 2;
      if (rows > 1 && quoted.emplace(std::pair(j, kind), is_quoted).first->second != is_quoted) {
        return false;
      }
    }
  }
  if (enclosed.empty()) return false;
  const std::ptrdiff_t mended =
      ragged_records(head, {delimiter}) - ragged_records(head, {delimiter, '\''});
  const bool is_no_accident = enclosed.size() > 1 || knows_level(schema, enclosed[0]);
  return mended > 0 || (mended == 0 && is_no_accident && !joins_lines);
}

char quote_for(std::string_view head, char delimiter, const Schema* schema) {
  try {
    return head.find('\'') < head.size() && is_single_quoted(head, delimiter, schema) ? '\'' : '"';
  } catch (const LineError&) {
    return '"';
  }
}

/// Comments may outnumber the records that are sniffed. The last one may be the header.
std::string_view from_last_comment(std::string_view head) {
  std::string_view rest = head;
  while (rest.starts_with('#')) {
    head = rest;
    take_line(rest);
  }
  return head;
}

/// A file of one column shows no delimiter, though its cells may hold commas and spaces.
bool starts_with_lone_name(std::string_view head, const Expected& expected) {
  std::string_view line = trimmed(take_line(head));
  if (take_prefix(line, "\"")) take_suffix(line, "\"");
  return expected.names.size() == 1 && loose_name(line) == loose_name(expected.names[0]);
}

}  // namespace

bool is_comment(const Record& record) {
  const std::string& first = record.cells[0];
  return first.starts_with('#') || first.starts_with("//") || first.starts_with('%');
}

std::size_t usual_width(std::span<const Record> records) {
  const bool all_comments = std::all_of(records.begin(), records.end(), is_comment);
  std::map<std::size_t, std::size_t> counts;
  for (const Record& record : records) {
    if (all_comments || !is_comment(record)) ++counts[record.cells.size()];
  }
  std::size_t usual = 0;
  std::size_t most = 0;
  for (const auto& [width, count] : counts) {
    if (count >= most) std::tie(usual, most) = std::pair(width, count);
  }
  return usual;
}

Dialect guess_dialect(std::string_view head, const ReadOptions& options, const Expected& expected,
                      std::vector<Notice>& notices) {
  head = from_last_comment(head);
  std::optional<char> quote = options.quote;
  if (!quote && knows_level(expected.schema, "'")) quote = '"';  // as in '90s, it is text
  Dialect best = {.quote = quote.value_or('"')};
  if (options.delimiter) {
    best = {*options.delimiter,
            quote ? *quote : quote_for(head, *options.delimiter, expected.schema)};
  } else if (starts_with_lone_name(head, expected)) {
    best.delimiter = kNoDelimiter;
  } else {
    std::size_t most = 0;
    std::string_view name;
    for (const auto& [mark, marks] : kDelimiters) {
      if (head.find(mark) == std::string_view::npos) continue;
      const Dialect dialect = {mark, quote ? *quote : quote_for(head, mark, expected.schema)};
      const std::size_t agreeing = agreeing_records(head, dialect);
      if (agreeing > most) std::tie(best, most, name) = std::tuple(dialect, agreeing, marks);
    }
    if (best.delimiter != ',') notices.push_back(msg::delimiter_guessed(name));
  }
  if (!quote && best.quote == '\'') notices.push_back(msg::single_quotes());
  return best;
}

}  // namespace rocwood::reading
