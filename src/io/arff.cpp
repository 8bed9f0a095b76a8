// Weka's attribute-relation file format.
#include <charconv>

#include "base/limits.hpp"
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

constexpr Dialect kArffDialect = {.arff = true};
constexpr std::string_view kNumericTypes[] = {"numeric", "real", "integer"};

std::string_view take_arff_word(std::string_view& text) {
  const std::string_view word =
      take_while(text, [](char c) { return !is_blank(c) && c != '{' && c != '%'; });
  take_while(text, is_blank);
  return word;
}

/// Removes a quoted field, or else an unquoted one that ends at any of `stops`.
std::string_view take_arff_field(std::string_view& text, std::string_view stops,
                                 std::uint64_t line) {
  take_while(text, is_blank);
  std::size_t length = std::min(text.find_first_of(stops), text.size());
  if (!text.empty() && kArffDialect.is_quote(text[0])) {
    length = 1;
    const std::string doubled(2, text[0]);
    while (length < text.size()) {
      const bool is_escape = text[length] == '\\' || text.substr(length, 2) == doubled;
      if (!is_escape && text[length] == text[0]) break;
      length += is_escape ? 2 : 1;
    }
    if (++length > text.size()) throw LineError(line, msg::arff_quote_unclosed());
  }
  const std::string_view field = text.substr(0, length);
  text.remove_prefix(length);
  take_while(text, is_blank);
  return field;
}

/// From a pattern such as dd/MM/yyyy. One that has days but no months has mm for MM by mistake.
DateStyle style_of(const std::string& pattern, const ReadOptions& options) {
  const std::size_t day = pattern.find('d');
  const std::size_t month = pattern.find('M');
  DateStyle style = {options.date_order, options.first_year};
  if (style.order) return style;
  if (day < pattern.size())
    style.order = day < month ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  if (month < pattern.size() || day > pattern.size()) style.pattern = pattern;
  return style;
}

/// Without its comment. The % of 5% at the end of a field begins none.
std::string_view uncommented(std::string_view text, std::uint64_t line) {
  for (std::string_view rest = text; rest.find('%') < rest.size(); take_prefix(rest, ",")) {
    take_arff_field(rest, ", \t%", line);
    const std::size_t at = text.size() - rest.size();
    if (!take_prefix(rest, "%")) continue;
    const bool is_percent = at > 0 && is_digit(text[at - 1]) && (rest.empty() || rest[0] == ',');
    if (!is_percent) return trimmed(text.substr(0, at));
  }
  return text;
}

/// Removes the weight in braces that may end a row, and gives it.
std::string_view take_weight(std::string_view& row) {
  const std::size_t brace = row.rfind('{');
  if (brace == 0 || brace > row.size() || !row.ends_with('}')) return {};
  const std::string_view weight = trimmed(row.substr(brace + 1, row.size() - brace - 2));
  if (!parse_plain_number(weight)) return {};
  row = trimmed(row.substr(0, brace));
  take_suffix(row, ",");
  return weight;
}

bool has_weights(std::string_view rows, std::uint64_t line) {
  while (!rows.empty()) {
    std::string_view row = uncommented(trimmed(take_line(rows)), ++line);
    if (!take_weight(row).empty()) return true;
  }
  return false;
}

std::size_t count_sparse_rows(std::string_view rows) {
  std::size_t count = 0;
  while (!rows.empty()) count += trimmed(take_line(rows)).starts_with('{') ? 1 : 0;
  return count;
}

void split_dense(std::string_view text, std::string_view stops, std::size_t width,
                 std::uint64_t line, std::vector<SparseField>& fields) {
  fields.clear();
  do {
    fields.push_back({fields.size(), take_arff_field(text, stops, line)});
  } while (take_prefix(text, ",") || !text.empty());
  while (fields.size() > width && fields.back().field.empty()) fields.pop_back();
}

void split_sparse(std::string_view text, std::size_t width, std::uint64_t line,
                  std::vector<SparseField>& fields) {
  const auto malformed = [&] { return LineError(line, msg::arff_sparse_row(width - 1)); };
  if (!take_suffix(text, "}")) throw malformed();
  for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
    const std::string_view digits = take_while(text, is_digit);
    std::size_t column = width;
    std::from_chars(digits.data(), digits.data() + digits.size(), column);
    if (column >= width || take_while(text, is_blank).empty()) throw malformed();
    fields.push_back({column, take_arff_field(text, ",}", line)});
    if (!text.empty() && !take_prefix(text, ",")) throw malformed();
  }
}

/// `text` is what follows @attribute.
void declare_attribute(std::string_view text, std::uint64_t line, const ReadOptions& options,
                       Layout& layout) {
  if (layout.names.size() == limits::kColumns) {
    throw LineError(line, msg::over_limit(limits::kColumns, "attributes"));
  }
  layout.names.push_back(cell_text(take_arff_field(text, " \t{", line), kArffDialect));
  Form form = {.kind = Kind::kText};
  std::string_view absent = "?";
  if (take_prefix(text, "{")) {
    absent = take_arff_field(text, ",}", line);
  } else if (const std::string_view type = take_arff_word(text); is_any_word(type, kNumericTypes)) {
    form.kind = Kind::kNumber;
    absent = "0";
  } else if (is_word(type, "date")) {
    form.kind = Kind::kDate;
    form.dates = style_of(cell_text(take_arff_field(text, "%", line), kArffDialect), options);
  } else if (!is_word(type, "string")) {
    throw LineError(line, msg::arff_type(layout.names.back(), type));
  }
  layout.declared.push_back(form);
  layout.absent_fields.emplace_back(absent);
}

/// Reads one line of the header, and says whether it was the last.
bool read_declaration(std::string_view text, std::uint64_t line, const ReadOptions& options,
                      Layout& layout) {
  text = trimmed(text);
  if (text.empty() || text[0] == '%') return false;
  const std::string_view keyword = take_arff_word(text);
  if (is_word(keyword, "@attribute")) {
    declare_attribute(text, line, options, layout);
  } else if (keyword.starts_with('@') && !is_word(keyword, "@relation") &&
             !is_word(keyword, "@data") && !is_word(keyword, "@inputs") &&
             !is_word(keyword, "@outputs")) {
    throw LineError(line, msg::arff_keyword(keyword));
  }
  return is_word(keyword, "@data");
}

}  // namespace

bool looks_like_arff(std::string_view head) {
  while (!head.empty()) {
    std::string_view line = trimmed(take_line(head));
    if (!line.empty() && line[0] != '%') return is_word(take_arff_word(line), "@relation");
  }
  return false;
}

Layout arff_layout(TextStream& stream, const ReadOptions& options, std::vector<Notice>& notices) {
  Layout layout = {.format = FileFormat::kArff, .dialect = kArffDialect};
  for (bool at_data = false; !at_data;) {
    const std::string head = stream.peek(kHeadBytes);
    if (head.empty()) throw msg::arff_incomplete("@data");
    std::uint64_t lines = 0;
    for (std::string_view rest = head; !rest.empty() && !at_data;) {
      at_data =
          read_declaration(take_line(rest), stream.skipped_lines() + ++lines, options, layout);
    }
    stream.skip_lines(lines);
  }
  if (layout.names.empty()) throw msg::arff_incomplete("@attribute");
  const std::string first_rows = stream.peek(kHeadBytes);
  layout.fewest_rows = count_sparse_rows(first_rows);
  layout.is_sparse = layout.fewest_rows > 0;
  layout.has_weights = has_weights(first_rows, stream.skipped_lines());
  if (layout.has_weights) {
    declare_attribute("instance_weight numeric", 0, options, layout);
    notices.push_back(msg::arff_weights());
  }
  set_names(layout, std::move(layout.names), notices);
  if (!options.format) notices.push_back(msg::read_as_arff());
  return layout;
}

void split_arff_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields) {
  std::string_view rest = scanner.rest();
  const std::uint64_t line = scanner.line();
  std::string_view text = uncommented(trimmed(take_line(rest)), line);
  const std::string_view weight = take_weight(text);
  if (!weight.empty() && !layout.has_weights) throw LineError(line, msg::arff_late_weight());
  const std::size_t width = layout.names.size() - (layout.has_weights ? 1 : 0);
  if (take_prefix(text, "{")) {
    split_sparse(trimmed(text), width, line, fields);
  } else {
    // Spaces and tabs part cells too, but many files leave a phrase between commas unquoted.
    split_dense(text, ",", width, line, fields);
    if (fields.size() < width) split_dense(text, ", \t", width, line, fields);
    if (fields.size() != width) {
      throw LineError(line,
                      msg::row_width_differs(fields.size(), width, fields.size() > width, false));
    }
  }
  if (layout.has_weights) fields.push_back({width, weight.empty() ? "1" : weight});
  scanner.skip_line();
}

}  // namespace rocwood::reading
