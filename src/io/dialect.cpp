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
  std::vector<Record> records;
  try {
    records = split_records(head, dialect, 1, kSniffedRecords);
  } catch (const LineError&) {
    return 0;
  }
  const std::size_t width = usual_width(records);
  if (width < 2) return 0;
  const bool may_be_misread = dialect.delimiter == ' ' && head.find(dialect.quote) > head.size();
  return std::count_if(records.begin(), records.end(), [&](const Record& record) {
    return record.cells.size() == width &&
           !(may_be_misread &&
             std::any_of(record.cells.begin(), record.cells.end(), holds_other_delimiter));
  });
}

/// Whether a field begins with `mark` and a field ends with it.
bool has_quoted_fields(std::string_view head, char delimiter, char mark) {
  bool opens = false;
  bool closes = false;
  Scanner scanner(head, {.delimiter = delimiter, .quote = kNoQuote});
  while (!scanner.done()) {
    const std::string_view field = trimmed(scanner.field());
    opens |= field.starts_with(mark);
    closes |= field.ends_with(mark);
    scanner.next_field();
  }
  return opens && closes;
}

struct Candidate {
  Dialect dialect;
  std::size_t agreeing;
};

Candidate best_quote(std::string_view head, char delimiter, std::optional<char> given) {
  const auto with = [&](char mark) {
    const Dialect dialect = {.delimiter = delimiter, .quote = mark};
    return Candidate{dialect, agreeing_records(head, dialect)};
  };
  const Candidate usual = with(given.value_or('"'));
  if (given || head.find('\'') == std::string_view::npos ||
      !has_quoted_fields(head, delimiter, '\'') || has_quoted_fields(head, delimiter, '"')) {
    return usual;
  }
  const Candidate single = with('\'');
  return single.agreeing >= usual.agreeing ? single : usual;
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
  Candidate best = {{.quote = options.quote.value_or('"')}, 0};
  if (options.delimiter) {
    best = best_quote(head, *options.delimiter, options.quote);
  } else if (starts_with_lone_name(head, expected)) {
    best.dialect.delimiter = kNoDelimiter;
  } else {
    std::string_view name;
    for (const Delimiter& delimiter : kDelimiters) {
      if (head.find(delimiter.mark) == std::string_view::npos) continue;
      const Candidate candidate = best_quote(head, delimiter.mark, options.quote);
      if (candidate.agreeing <= best.agreeing) continue;
      best = candidate;
      name = delimiter.name;
    }
    if (best.dialect.delimiter != ',') {
      notices.push_back(msg::delimiter_guessed(name));
    }
  }
  if (!options.quote && best.dialect.quote == '\'') {
    notices.push_back(msg::single_quotes());
  }
  return best.dialect;
}

}  // namespace rocwood::reading
