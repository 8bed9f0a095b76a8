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
    while (length < text.size() && text[length] != text[0]) length += text[length] == '\\' ? 2 : 1;
    if (++length > text.size()) throw LineError(line, msg::arff_quote_unclosed());
  }
  const std::string_view field = text.substr(0, length);
  text.remove_prefix(length);
  take_while(text, is_blank);
  return field;
}

/// From a pattern such as dd/MM/yyyy.
std::optional<DateOrder> pattern_order(std::string_view pattern) {
  if (pattern.find('d') == std::string_view::npos) return std::nullopt;
  return pattern.find('d') < pattern.find('M') ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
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
    form.date_order = options.date_order ? options.date_order : pattern_order(text);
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
  set_names(layout, std::move(layout.names), notices);
  if (!options.format) notices.push_back(msg::read_as_arff());
  return layout;
}

void split_arff_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields) {
  std::string_view rest = scanner.rest();
  std::string_view text = trimmed(take_line(rest));
  const auto malformed = [&] {
    return LineError(scanner.line(), msg::arff_sparse_row(layout.names.size() - 1));
  };
  if (!take_prefix(text, "{") || !take_suffix(text, "}")) throw malformed();
  for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
    const std::string_view digits = take_while(text, is_digit);
    std::size_t column = layout.names.size();
    std::from_chars(digits.data(), digits.data() + digits.size(), column);
    if (column >= layout.names.size() || take_while(text, is_blank).empty()) throw malformed();
    fields.push_back({column, take_arff_field(text, ",}", scanner.line())});
    if (!text.empty() && !take_prefix(text, ",")) throw malformed();
  }
  scanner.skip_line();
}

}  // namespace rocwood::reading
