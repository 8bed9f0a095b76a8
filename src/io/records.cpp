#include "io/records.hpp"

#include "base/limits.hpp"
#include "io/form.hpp"

namespace rocwood::reading {
namespace {

/// Whether the quote at `at` begins a field, given that it is not inside a quoted one.
bool opens_field(std::string_view text, std::size_t at, const Dialect& dialect) {
  while (at > 0 && is_blank(text[at - 1]) && !dialect.is_delimiter(text[at - 1])) --at;
  return at == 0 || dialect.is_delimiter(text[at - 1]) || is_line_end(text[at - 1]);
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const char mark = text[opening];
  std::size_t at = text.find(mark, opening + 1);
  while (at < text.size() - 1 && text[at + 1] == mark) at = text.find(mark, at + 2);
  return at;
}

/// Just after the last line end in [from, end), or 0.
std::size_t last_line_start(std::string_view text, std::size_t from, std::size_t end) {
  while (end > from && !is_line_end(text[end - 1])) --end;
  return end > from ? end : 0;
}

/// Just after the last line end outside quotes, or 0. `from` must be outside quotes.
std::size_t last_record_start(std::string_view text, std::size_t from, const Dialect& dialect) {
  std::size_t start = 0;
  while (from < text.size()) {
    std::size_t opening = text.find(dialect.quote, from);
    while (opening < text.size() && !opens_field(text, opening, dialect)) {
      opening = text.find(dialect.quote, opening + 1);
    }
    start = std::max(start, last_line_start(text, from, std::min(opening, text.size())));
    if (opening >= text.size()) break;
    from = std::min(closing_quote(text, opening), text.size()) + 1;
  }
  return start;
}

/// A lone quote that cannot open a field either closes one or is plain text. Either way, what
/// follows it is outside quotes. Gives 0 if there is no such quote.
std::size_t last_point_outside_quotes(std::string_view text, const Dialect& dialect) {
  const char mark = dialect.quote;
  if (text.find(mark) == std::string_view::npos) return 0;
  for (std::size_t after = text.size() - 1; after >= 2; --after) {
    const bool is_lone = text[after - 1] == mark && text[after - 2] != mark && text[after] != mark;
    if (is_lone && !opens_field(text, after - 1, dialect)) return after;
  }
  return 0;
}

char unescaped(char c) { return c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c; }

/// The cells of one line, if its quotes are plain text.
std::vector<std::string> plain_cells(Scanner& lines) {
  std::vector<std::string> cells;
  for (const std::string_view field : lines.record()) cells.emplace_back(trimmed(field));
  return cells;
}

}  // namespace

void Scanner::pass_quoted() {
  const std::uint64_t opened = line_;
  const char mark = *at_++;
  while (true) {
    pass_plain_bytes(mark);
    if (at_ == end_) throw LineError(opened, msg::misplaced_quote(true));
    if (is_line_end(*at_)) {
      pass_line_end();
    } else if (*at_++ == mark) {
      if (*at_ != mark) break;
      ++at_;
    }
  }
  while (is_blank(*at_) && !dialect_.is_delimiter(*at_)) ++at_;
  if (!dialect_.is_delimiter(*at_) && !is_line_end(*at_)) {
    throw LineError(opened, msg::misplaced_quote(false));
  }
}

std::vector<std::string_view> Scanner::record() {
  std::vector<std::string_view> fields;
  do {
    if (fields.size() == limits::kColumns) {
      throw LineError(line_, msg::over_limit(limits::kColumns, "columns"));
    }
    fields.push_back(field());
  } while (next_field());
  return fields;
}

std::string unquoted(std::string_view field, const Dialect& dialect) {
  std::string_view inner = field;
  take_while(inner, is_blank);
  if (inner.empty() || !dialect.is_quote(inner[0])) return std::string(field);
  const char mark = inner[0];
  inner = inner.substr(1, inner.rfind(mark) - 1);
  std::string text;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    const bool escape = inner[i] == mark || (dialect.arff && inner[i] == '\\');
    text += escape && i + 1 < inner.size() ? unescaped(inner[++i]) : inner[i];
  }
  return text;
}

std::string cell_text(std::string_view field, const Dialect& dialect) {
  std::string text = unquoted(field, dialect);
  std::size_t size = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_space = take_prefix(rest, "\xc2\xa0");
    if (!is_space && rest.starts_with("\r\n")) rest.remove_prefix(1);
    text[size++] = is_space ? ' ' : rest[0] == '\r' ? '\n' : rest[0];
    if (!is_space) rest.remove_prefix(1);
  }
  const std::string_view cell = trimmed({text.data(), size});
  if (cell.size() == text.size()) return text;
  return std::string(cell);
}

bool joins_rows(std::string_view record, std::size_t width, const Dialect& dialect,
                bool uses_quotes) {
  Scanner lines(record, {.delimiter = dialect.delimiter, .quote = kNoQuote});
  const std::vector<std::string> first = plain_cells(lines);
  if (lines.done() || first.size() != width || width == 1) return false;
  std::vector<std::string> last;
  std::size_t rows = 1;
  for (; !lines.done(); rows += last.size() == width) last = plain_cells(lines);
  if (last.size() != width) return false;
  // Prose has commas but no tabs, so two lines of it are rows only if their numbers line up.
  std::ptrdiff_t alike = 0;
  for (std::size_t j = 0; j < width; ++j) {
    if (Missing().among_numbers(first[j]) || Missing().among_numbers(last[j])) continue;
    const int values = (is_value(first[j]) ? 1 : 0) + (is_value(last[j]) ? 1 : 0);
    alike += values == 2 ? 1 : -values;
  }
  if (uses_quotes) return rows > 2 && alike > 0;
  return rows > 2 || dialect.delimiter == '\t' || alike > 0;
}

std::size_t whole_records(std::string_view text, const Dialect& dialect) {
  if (dialect.arff || dialect.quote == kNoQuote) return last_line_start(text, 0, text.size());
  // One thread cuts all the chunks, so it follows the quotes of only their last part if it can.
  const std::size_t shortcut =
      last_point_outside_quotes(text.substr(0, text.size() / 16 * 15), dialect);
  const std::size_t whole = last_record_start(text, shortcut, dialect);
  return whole > 0 || shortcut == 0 ? whole : last_record_start(text, 0, dialect);
}

std::size_t Record::filled() const {
  return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
}

std::vector<Record> split_records(std::string_view text, const Dialect& dialect,
                                  std::uint64_t first_line, std::size_t most) {
  std::vector<Record> records;
  Scanner scanner(text, dialect, first_line);
  while (!scanner.done() && records.size() < most) {
    const std::string_view rest = scanner.rest();
    Record record = {scanner.line(), text.size() - rest.size(), {}};
    try {
      const std::vector<std::string_view> fields = scanner.record();
      record.cells.reserve(fields.size());
      for (const std::string_view field : fields) record.cells.push_back(cell_text(field, dialect));
      record.is_doubtful = scanner.line() > record.line + 1 &&
                           joins_rows(scanner.since(rest), fields.size(), dialect);
    } catch (const LineError&) {
      Scanner line(rest, {.delimiter = dialect.delimiter, .quote = kNoQuote}, record.line);
      record.cells = plain_cells(line);
      record.is_misquoted = record.is_doubtful = true;
      scanner = Scanner(line.rest(), dialect, line.line());
    }
    if (record.filled() > 0) records.push_back(std::move(record));
  }
  return records;
}

}  // namespace rocwood::reading
