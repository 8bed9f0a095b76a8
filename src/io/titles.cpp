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

bool is_unit(const std::string& cell) {
  const bool bracketed = (cell.starts_with('(') && cell.ends_with(')')) ||
                         (cell.starts_with('[') && cell.ends_with(']'));
  return bracketed && !has_digit(cell);
}

bool looks_like_units(const Record& record) {
  return std::ranges::all_of(record.cells, [](const std::string& cell) {
    return cell.empty() || cell == "-" || is_unit(cell);
  });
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
    return !has_values(next) && !looks_like_units(next) && 2 * next.filled() > width &&
           (!is_sparse || next.filled() > record.filled());
  });
}

}  // namespace

std::size_t count_titles(std::span<const Record> records) {
  const std::size_t width = usual_width(records);
  std::size_t count = 0;
  while (count < records.size() && is_title(records.subspan(count), width)) ++count;
  return count;
}

bool starts_with_units(std::span<const Record> records) {
  if (records.empty() || !looks_like_units(records[0])) return false;
  const std::vector<std::string>& cells = records[0].cells;
  return std::ranges::any_of(records, [&](const Record& row) {
    for (std::size_t j = 0; j < std::min(cells.size(), row.cells.size()); ++j) {
      if (is_unit(cells[j]) && is_value(row.cells[j])) return true;
    }
    return false;
  });
}

bool is_total_word(std::string_view cell) { return is_any_word(cell, kTotalWords); }

std::string take_footer(std::string& text, const Dialect& dialect) {
  const auto last = std::find_if(text.rbegin(), text.rend(), [&](char c) {
    return !is_line_end(c) && !is_blank(c) && c != dialect.delimiter;
  });
  const auto start =
      static_cast<std::size_t>(text.rend() - std::find_if(last, text.rend(), is_line_end));
  std::string footer = text.substr(start);
  const std::vector<Record> row = split_records(footer, dialect, 1, 1);
  const bool is_fence = trimmed(footer) == "```";
  const bool may_be_totals =
      start > 0 && !row.empty() && row[0].cells.size() > 1 && is_total_word(row[0].cells[0]);
  if (!is_fence && !may_be_totals) return {};
  if (whole_records(std::string_view(text).substr(0, start), dialect) != start) return {};
  text.resize(start);
  return is_fence ? "" : footer;
}

}  // namespace rocwood::reading
