// The layout of delimited text.
#include <unordered_set>

#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

/// Excel's way to name the delimiter is a first line such as sep=;
std::optional<char> take_sep_line(TextStream& stream, std::string_view head) {
  std::string_view line = take_line(head);
  if (take_prefix(line, "\"")) take_suffix(line, "\"");
  if (line.size() != 5 || !is_word(line.substr(0, 4), "sep=")) return std::nullopt;
  if (std::string_view(",;|\t ").find(line[4]) == std::string_view::npos) return std::nullopt;
  stream.skip_lines(1);
  return line[4];
}

bool column_is_empty(std::span<const Record> rows, std::size_t column) {
  return std::all_of(rows.begin(), rows.end(), [&](const Record& row) {
    return column >= row.cells.size() || row.cells[column].empty();
  });
}

bool first_cells_differ(std::span<const Record> rows) {
  std::unordered_set<std::string_view> seen;
  return std::all_of(rows.begin(), rows.end(), [&](const Record& row) {
    return !row.cells[0].empty() && seen.insert(row.cells[0]).second;
  });
}

/// The header's cells, lined up with the rows' cells.
std::vector<std::string> aligned_names(Record header, std::span<const Record> rows,
                                       const ReadOptions& options) {
  std::vector<std::string>& names = header.cells;
  const std::size_t width = usual_width(rows);
  if (width > 0 && names.size() == width + 1 && names[0] == "#") names.erase(names.begin());
  // R's write.table() has no name for its row names. With one row, a stray delimiter is likelier.
  if (names.size() + 1 == width && !column_is_empty(rows, names.size()) &&
      options.row_names.value_or(rows.size() > 1 && first_cells_differ(rows))) {
    names.insert(names.begin(), "");
  }
  return names;
}

void name_columns(std::vector<std::string> names, const ReadOptions& options, Layout& layout,
                  std::vector<Notice>& notices) {
  while (names.size() > 1 && names.back().empty() &&
         column_is_empty(layout.sample, names.size() - 1)) {
    names.pop_back();
    ++layout.empty_columns;
  }
  const bool first_is_unnamed = layout.has_header && (names[0].empty() || names[0] == "Unnamed: 0");
  layout.has_row_names =
      options.row_names.value_or(first_is_unnamed && first_cells_differ(layout.sample));
  if (layout.has_row_names && !options.row_names) notices.push_back(msg::row_names());
  set_names(layout, std::move(names), notices);
}

/// Removes the titles from the sample, and says whether a header follows them. A line with the
/// names that are asked for is no title, and without a header neither is one as wide as a row.
bool skip_titles(std::vector<Record>& rows, const ReadOptions& options, const Expected& expected,
                 std::vector<Notice>& notices) {
  const std::size_t width = usual_width(rows);
  auto first =
      rows.begin() + (options.skip_lines ? 0 : static_cast<std::ptrdiff_t>(count_titles(rows)));
  if (!has_expected_name(*first, expected)) {
    first = std::find_if(rows.begin(), first, [&](const Record& row) {
      return row.cells.size() == width && has_expected_name(row, expected);
    });
  }
  const bool has_header =
      options.header ? *options.header : starts_with_header({first, rows.end()}, expected, notices);
  first = std::find_if(rows.begin(), first, [&](const Record& row) {
    return !has_header && row.cells.size() == width && !row.cells[0].starts_with("# ");
  });
  if (first != rows.begin()) notices.push_back(msg::titles_skipped(first->line - 1));
  rows.erase(rows.begin(), first);
  return has_header;
}

/// Whether some row would fall apart if its quotes were plain text.
bool shows_quoting(std::span<const Record> rows, char delimiter) {
  const std::string marks = {delimiter, '\n'};
  const std::size_t width = usual_width(rows);
  return std::ranges::any_of(rows, [&](const Record& row) {
    return !row.is_doubtful && row.cells.size() == width &&
           std::ranges::any_of(row.cells, [&](const std::string& cell) {
             return cell.find_first_of(marks) < cell.size();
           });
  });
}

bool knows_total_as_level(const Schema& schema, const std::string& column) {
  return std::ranges::any_of(schema.features, [&](const Feature& feature) {
    return std::ranges::any_of(feature.levels, is_total_word) &&
           loose_name(feature.name) == loose_name(column);
  });
}

}  // namespace

Layout csv_layout(TextStream& stream, const ReadOptions& given, const Expected& expected,
                  std::vector<Notice>& notices) {
  ReadOptions options = given;
  const std::optional<char> named_delimiter = take_sep_line(stream, stream.peek(1));
  if (!options.delimiter) options.delimiter = named_delimiter;

  std::string head = stream.peek(kHeadBytes);
  Layout layout = {.dialect = guess_dialect(head, options, expected, notices)};
  if (!options.skip_lines && expected.schema == nullptr) take_footer(head, layout.dialect);
  std::vector<Record>& rows = layout.sample;
  rows = split_records(head, layout.dialect, stream.skipped_lines() + 1, kSampleRows);
  if (rows.empty()) throw msg::empty_file();
  layout.has_header = skip_titles(rows, options, expected, notices);
  layout.trusts_quotes = options.quote.has_value();
  layout.uses_quotes = options.quote || shows_quoting(rows, layout.dialect.delimiter);

  std::uint64_t lines_above = rows[0].line - 1;
  std::vector<std::string> names(rows[0].cells.size());
  if (layout.has_header) {
    const std::size_t header_rows =
        !options.skip_lines && starts_with_units(std::span(rows).subspan(1)) ? 2 : 1;
    if (header_rows == 2) notices.push_back(msg::units_skipped(rows[1].line));
    const Record& last = rows[header_rows - 1];
    Scanner scanner(std::string_view(head).substr(last.offset), layout.dialect, last.line);
    scanner.record();
    if (last.is_doubtful && !layout.uses_quotes) {
      throw LineError(last.line, msg::quote_joins_rows(scanner.line() - last.line));
    }
    lines_above = scanner.line() - 1;
    names = aligned_names(rows[0], std::span(rows).subspan(header_rows), options);
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(header_rows));
  }
  stream.skip_lines(lines_above - stream.skipped_lines());
  name_columns(std::move(names), options, layout, notices);
  layout.may_have_totals =
      !options.skip_lines &&
      !(expected.schema != nullptr && knows_total_as_level(*expected.schema, layout.names[0]));
  // What follows a misplaced quote may be the inside of a cell.
  rows.erase(std::ranges::find_if(rows, &Record::is_doubtful), rows.end());
  std::erase_if(rows, [&](const Record& row) { return row.cells.size() < layout.names.size(); });
  return layout;
}

}  // namespace rocwood::reading
