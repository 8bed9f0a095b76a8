// What exports put around a table: titles and comments above it, units below its header, and
// totals after it.
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

/// A title padded with delimiters is told from a sparse row by a header within this many records.
constexpr std::size_t kMostPaddedTitles = 20;

constexpr std::string_view kTotalWords[] = {"total", "totals", "total:", "grand total", "sum"};

bool has_values(const Record& record) {
  return std::any_of(record.cells.begin(), record.cells.end(), is_value);
}

/// `records` starts with the one in question.
bool is_title(std::span<const Record> records, std::size_t width) {
  const Record& record = records[0];
  const std::size_t size = record.cells.size();
  if (records.size() == 1 || is_value(record.cells[0])) return false;
  // R leaves the row names out of the header, and NumPy puts a # before it.
  const bool marked_header = size == width + 1 && record.cells[0] == "#";
  const bool may_be_header = size == width || (size + 1 == width && size > 1) || marked_header;
  const bool is_sparse = record.filled() == 1 || 2 * record.filled() <= width;
  if (!may_be_header && (is_sparse || is_comment(record))) return true;
  if (!is_sparse && !is_comment(record)) return false;

  const auto below = records.subspan(1, std::min(records.size() - 1, kMostPaddedTitles));
  const bool is_all_text = std::none_of(below.begin(), below.end(), has_values);
  if (is_all_text && !is_sparse) return false;
  if (size == 1 && width > 1 && has_values(below[0])) return true;
  return std::any_of(below.begin(), below.end(), [&](const Record& next) {
    return !has_values(next) && !is_units_row(next) && 2 * next.filled() > width &&
           (!is_sparse || next.filled() > record.filled());
  });
}

/// A first cell such as Total may be a level, but then other rows have it too.
bool is_totals_row(std::string_view line, std::string_view above, const Dialect& dialect) {
  if (dialect.delimiter == kNoDelimiter) return false;
  std::string_view first = take_while(line, [&](char c) { return !dialect.is_delimiter(c); });
  if (take_prefix(first, "\"")) take_suffix(first, "\"");
  if (line.empty() || above.empty() || !is_any_word(trimmed(first), kTotalWords)) return false;
  while (!above.empty()) {
    std::string_view other = take_line(above);
    take_prefix(other, "\"");
    if (other.starts_with(first)) return false;
  }
  return true;
}

}  // namespace

std::size_t count_titles(std::span<const Record> records) {
  const std::size_t width = usual_width(records);
  std::size_t count = 0;
  while (count < records.size() && is_title(records.subspan(count), width)) ++count;
  return count;
}

bool is_units_row(const Record& record) {
  return std::all_of(record.cells.begin(), record.cells.end(), [](const std::string& cell) {
    const bool bracketed = (cell.starts_with('(') && cell.ends_with(')')) ||
                           (cell.starts_with('[') && cell.ends_with(']'));
    return cell.empty() || cell == "-" || (bracketed && !has_digit(cell));
  });
}

void remove_footer(std::string& text, const Dialect& dialect, std::vector<Notice>& notices) {
  const auto last = std::find_if(text.rbegin(), text.rend(), [&](char c) {
    return !is_line_end(c) && !is_blank(c) && c != dialect.delimiter;
  });
  const auto start =
      static_cast<std::size_t>(text.rend() - std::find_if(last, text.rend(), is_line_end));
  const std::string_view above = std::string_view(text).substr(0, start);
  std::string_view below = std::string_view(text).substr(start);
  const std::string_view line = take_line(below);
  const bool is_totals = is_totals_row(line, above, dialect);
  if ((!is_totals && trimmed(line) != "```") || whole_records(above, dialect) != start) return;
  if (is_totals) notices.push_back(msg::totals_skipped(line));
  text.resize(start);
}

}  // namespace rocwood::reading
