// The sparse format of LIBSVM and SVMlight: a label, then INDEX:VALUE for each value that is not 0.
#include <charconv>

#include "base/limits.hpp"
#include "data/sparse_columns.hpp"
#include "data/values.hpp"
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kSniffedLibsvmRows = 100;
constexpr std::uint64_t kLinesPerCheck = 1024;

struct IndexedValue {
  std::size_t index;
  std::string_view value;
};

/// One line. Its label is empty if it has none, as rows to be scored need not.
class LibsvmLine {
 public:
  explicit LibsvmLine(std::string_view line) : rest_(trimmed(line.substr(0, line.find('#')))) {
    std::string_view ahead = rest_;
    const std::string_view first = take_token(ahead);
    if (first.find(':') != std::string_view::npos) return;
    label_ = first;
    rest_ = ahead;
  }

  [[nodiscard]] std::string_view label() const { return label_; }

  /// Nothing at the end of the line, or at a token that is not INDEX:VALUE.
  std::optional<IndexedValue> next() {
    if (rest_.starts_with("qid:")) take_token(rest_);
    std::string_view ahead = rest_;
    std::string_view token = take_token(ahead);
    const std::string_view digits = take_while(token, is_digit);
    if (digits.empty() || !take_prefix(token, ":") || token.empty()) return std::nullopt;
    std::size_t index = limits::kColumns;  // stays so if it overflows
    std::from_chars(digits.data(), digits.data() + digits.size(), index);
    rest_ = ahead;
    return IndexedValue{index, token};
  }

  /// What next() could not read.
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  static std::string_view take_token(std::string_view& text) {
    const std::string_view token = take_while(text, [](char c) { return !is_blank(c); });
    take_while(text, is_blank);
    return token;
  }

  std::string_view rest_;
  std::string_view label_;
};

struct IndexRange {
  std::size_t first = 1;
  std::size_t last = 0;
};

IndexRange range_in_file(TextStream& stream, Job& job) {
  IndexRange range;
  std::uint64_t lines = 0;
  std::uint64_t entries = 0;
  for (std::string_view rest = stream.peek_all(); !rest.empty();) {
    if (++lines % kLinesPerCheck == 0) job.check();
    LibsvmLine line(take_line(rest));
    while (const auto entry = line.next()) {
      if (entry->index >= limits::kColumns - 1) {
        throw LineError(stream.skipped_lines() + lines,
                        msg::over_limit(limits::kColumns, "columns"));
      }
      ++entries;
      range = {std::min(range.first, entry->index), std::max(range.last, entry->index)};
    }
  }
  require_room(lines, range.last, entries, kCostOfTraining);
  return range;
}

std::string libsvm_name(std::size_t index) { return "feature_" + std::to_string(index); }

IndexRange range_in_training(const Schema& schema) {
  const std::vector<std::string>& columns = schema.conventions.columns;
  for (const std::size_t first : {0, 1}) {
    if (columns.size() > 1 && columns[1] == libsvm_name(first)) {
      return {first, first + columns.size() - 2};
    }
  }
  throw msg::libsvm_not_trained();
}

}  // namespace

bool looks_like_libsvm(std::string_view head) {
  bool has_entries = false;
  for (std::size_t rows = 0; !head.empty() && rows < kSniffedLibsvmRows; ++rows) {
    LibsvmLine line(take_line(head));
    while (const auto entry = line.next()) {
      if (!parse_plain_number(entry->value)) return false;
      has_entries = true;
    }
    const bool has_word = !line.label().empty() && !parse_plain_number(line.label());
    if (!line.rest().empty() || has_word) return has_entries;
  }
  return has_entries;
}

Layout libsvm_layout(TextStream& stream, const ReadOptions& options, const Schema* schema, Job& job,
                     std::vector<Notice>& notices) {
  const IndexRange range = schema ? range_in_training(*schema) : range_in_file(stream, job);
  Layout layout = {.format = FileFormat::kLibsvm,
                   .dialect = {.delimiter = ' ', .quote = kNoQuote},
                   .names = {"label"},
                   .is_sparse = true,
                   .first_index = range.first,
                   .declared = {{.kind = Kind::kText}},
                   .absent_fields = {""}};
  for (std::size_t index = range.first; index <= range.last; ++index) {
    layout.names.push_back(libsvm_name(index));
    layout.declared.push_back({.kind = Kind::kNumber});
    layout.absent_fields.emplace_back("0");
  }
  if (!options.format) notices.push_back(msg::read_as_libsvm());
  return layout;
}

void split_libsvm_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields) {
  std::string_view rest = scanner.rest();
  LibsvmLine line(take_line(rest));
  fields.push_back({0, line.label()});
  while (const auto entry = line.next()) {
    if (entry->index < layout.first_index) {
      throw LineError(scanner.line(), msg::libsvm_index_0());
    }
    const std::size_t feature = entry->index - layout.first_index;
    if (feature < layout.names.size() - 1) fields.push_back({feature + 1, entry->value});
  }
  if (!line.rest().empty()) {
    throw LineError(scanner.line(), msg::libsvm_entry(line.rest()));
  }
  scanner.skip_line();
}

}  // namespace rocwood::reading
