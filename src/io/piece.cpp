#include "io/piece.hpp"

#include <fast_float/fast_float.h>

#include <limits>

#include "data/values.hpp"
#include "io/formats.hpp"

namespace rocwood::reading {
namespace {

class ChunkParser {
 public:
  ChunkParser(std::string_view chunk, const Plan& plan, Piece& piece)
      : plan_(plan),
        layout_(plan.layout),
        dialect_(plan.layout.dialect),
        piece_(piece),
        scanner_(chunk, dialect_) {}

  void parse() {
    while (!scanner_.done()) {
      if (skip_filler()) continue;
      begin_row();
      if (layout_.is_sparse || (dialect_.arff && !at_plain_arff_row())) {
        read_sparse_row();
      } else {
        read_checked_row();
      }
    }
    piece_.lines = scanner_.line() - 1;
  }

 private:
  [[nodiscard]] char first_mark() const {
    std::string_view rest = scanner_.rest();
    take_while(rest, is_blank);
    return rest[0];
  }

  /// Whether the row is CSV too, which is quicker to read.
  [[nodiscard]] bool at_plain_arff_row() const {
    std::string_view rest = scanner_.rest();
    take_while(rest, [](char c) { return unsigned_byte(c) > '\'' && c != '{'; });
    return is_line_end(rest[0]) && !layout_.has_weights;
  }

  /// In CSV, # may also begin a row's first cell.
  [[nodiscard]] bool at_comment() const {
    if (first_mark() != (dialect_.arff ? '%' : '#')) return false;
    if (layout_.format != FileFormat::kCsv) return true;
    std::string_view rest = scanner_.rest();
    const std::string_view line = take_line(rest);
    const std::size_t width = plan_.slots.size();
    if (!line.starts_with("# ")) {
      return width > 1 && dialect_.delimiter != ' ' && line.find(dialect_.delimiter) > line.size();
    }
    // Quotes may carry a row over several lines, so only the whole record shows its width.
    const std::size_t cells = split_records(scanner_.rest(), dialect_, 1, 1)[0].cells.size();
    if (dialect_.delimiter != ' ') return cells < width;
    return cells != width || plan_.slots[0].form.kind != Kind::kText;
  }

  /// Skips a line that is a comment or has only empty cells, and says whether it did.
  bool skip_filler() {
    const char* at = scanner_.rest().data();
    bool has_cells = false;
    for (; !is_line_end(*at); ++at) {
      if (dialect_.is_quote(*at) && at[1] == *at && at[2] != *at && plan_.slots.size() > 1) {
        ++at;
      } else if (*at != dialect_.delimiter && !is_blank(*at) && *at != '\0') {
        break;
      }
      has_cells |= *at == dialect_.delimiter && *at != ' ';
    }
    if (is_line_end(*at)) {
      piece_.oddities.empty_rows += has_cells || plan_.slots.size() == 1;
    } else if (at_comment()) {
      piece_.oddities.comments += layout_.format == FileFormat::kCsv;
    } else {
      return false;
    }
    scanner_.skip_line();
    return true;
  }

  template <class T>
  T* next_row(std::vector<T>& cells, std::size_t width) {
    const std::size_t end = (piece_.rows + 1) * width;
    if (cells.size() < end) cells.resize(2 * end);
    return cells.data() + end - width;
  }

  void begin_row() {
    numbers_ = next_row(piece_.numbers, plan_.numeric_columns.size());
    codes_ = next_row(piece_.codes, plan_.text_columns.size());
    line_ = scanner_.line();
    ++piece_.rows;
  }

  /// The fast path: a plain number that fills its field is converted where it lies.
  bool read_plain_number(const Plan::Slot& slot) {
    const Form& form = slot.form;
    if (form.kind != Kind::kNumber || form.weight || form.decimal == dialect_.delimiter)
      return false;
    const std::string_view rest = scanner_.rest();
    double& value = numbers_[slot.index];
    const auto ends_field = [&](const char* at) {
      return *at == dialect_.delimiter || is_line_end(*at);
    };
    const char* end =
        rest.size() >= kShortNumberBytes ? short_number(rest.data(), form.decimal, value) : nullptr;
    if (end == nullptr || !ends_field(end)) {
      const auto result = fast_float::from_chars_advanced(
          rest.data(), rest.data() + rest.size(), value,
          fast_float::parse_options(fast_float::chars_format::general, form.decimal));
      if (result.ec != std::errc() || !ends_field(result.ptr)) return false;
      end = result.ptr;
    }
    scanner_.move_to(end);
    return true;
  }

  double value_of_field(std::size_t column, std::string_view field) {
    const Form& form = plan_.slots[column].form;
    if (form.kind == Kind::kNumber && !form.weight) {  // spare the commonest cases a copy
      std::string_view bare = trimmed(field);
      if (bare.empty()) return std::numeric_limits<double>::quiet_NaN();
      if (bare.size() > 1 && dialect_.is_quote(bare[0])) bare = bare.substr(1, bare.size() - 2);
      if (const auto value = parse_plain_number(bare, form.decimal)) return *value;
    }
    return cell_value(cell_text(field, dialect_), form, plan_.missing, line_, layout_.names[column],
                      piece_.oddities);
  }

  void store(std::size_t column, std::string_view field) {
    const Plan::Slot& slot = plan_.slots[column];
    if (slot.form.kind == Kind::kText) {
      codes_[slot.index] = piece_.fields[slot.index].add(field, line_);
    } else if (slot.is_sparse) {
      piece_.values.push_back(value_of_field(column, field));
      piece_.indexes.push_back(static_cast<std::int32_t>(slot.index));
    } else if (slot.form.is_numeric()) {
      numbers_[slot.index] = value_of_field(column, field);
    }
  }

  /// False if the row has too few cells, or too many that are not empty.
  bool read_row() {
    bool has_more = true;
    std::size_t column = 0;
    for (const Plan::Slot& slot : plan_.slots) {
      if (!has_more) return false;
      if (!read_plain_number(slot)) store(column, scanner_.field());
      has_more = scanner_.next_field();
      ++column;
    }
    for (; has_more; has_more = scanner_.next_field()) {
      if (!cell_text(scanner_.field(), dialect_).empty()) return false;
    }
    return true;
  }

  /// A row of the wrong width has cells in the wrong columns. That is the fault to report.
  void read_checked_row() {
    const Scanner start = scanner_;
    bool fits = false;
    try {
      fits = read_row();
    } catch (const LineError&) {
      require_sound(start);
      throw;
    }
    if (!fits || (scanner_.line() > line_ + 1 && !layout_.trusts_quotes)) require_sound(start);
  }

  void require_sound(Scanner row) const {
    const std::size_t width = plan_.slots.size();
    const std::string_view rest = row.rest();
    std::vector<std::string_view> fields = row.record();
    const std::string_view text = row.since(rest);
    if (!layout_.trusts_quotes && joins_rows(text, fields.size(), dialect_, layout_.uses_quotes)) {
      throw LineError(line_, msg::quote_joins_rows(row.line() - line_));
    }
    while (fields.size() > width && cell_text(fields.back(), dialect_).empty()) fields.pop_back();
    if (fields.size() == width) return;
    const bool has_quotes = !layout_.uses_quotes && text.find(dialect_.quote) < text.size();
    throw LineError(
        line_, msg::row_width_differs(fields.size(), width, fields.size() > width, has_quotes));
  }

  void read_sparse_row() {
    listed_.clear();
    (dialect_.arff ? split_arff_row : split_libsvm_row)(scanner_, layout_, listed_);
    is_listed_.resize(plan_.slots.size());
    for (const auto& [column, field] : listed_) {
      if (std::exchange(is_listed_[column], 1) != 0) {
        throw LineError(line_, msg::sparse_value_twice(layout_.names[column]));
      }
      store(column, field);
    }
    for (const auto* columns : {&plan_.numeric_columns, &plan_.text_columns}) {
      for (const std::size_t column : *columns) {
        if (is_listed_[column] == 0) store(column, layout_.absent_fields[column]);
      }
    }
    for (const SparseField& listed : listed_) is_listed_[listed.column] = 0;
    if (!plan_.sparse_columns.empty()) piece_.row_ends.push_back(piece_.values.size());
  }

  const Plan& plan_;
  const Layout& layout_;
  const Dialect dialect_;
  Piece& piece_;
  Scanner scanner_;
  std::uint64_t line_ = 0;  // these three are of the current row
  double* numbers_ = nullptr;
  std::int32_t* codes_ = nullptr;
  std::vector<SparseField> listed_;
  std::vector<std::uint8_t> is_listed_;
};

}  // namespace

Plan::Plan(const Layout& table, const std::vector<Form>& forms, const Missing& spellings)
    : layout(table), missing(spellings) {
  slots.reserve(forms.size());
  for (std::size_t column = 0; column < forms.size(); ++column) {
    const Form form = forms[column].shared ? Form{Kind::kText} : forms[column];
    const bool is_sparse = table.is_sparse && form.kind == Kind::kNumber && !form.weight &&
                           table.absent_fields[column] == "0";
    std::vector<std::size_t>& alike = is_sparse           ? sparse_columns
                                      : form.is_numeric() ? numeric_columns
                                                          : text_columns;
    slots.push_back({form, static_cast<std::uint32_t>(alike.size()), is_sparse});
    if (form.kind != Kind::kSkip) alike.push_back(column);
  }
}

void parse_chunk(std::string_view chunk, const Plan& plan, Piece& piece) {
  piece.rows = 0;
  piece.oddities = {};
  piece.row_ends.clear();
  piece.indexes.clear();
  piece.values.clear();
  piece.fields.resize(plan.text_columns.size());
  for (Dictionary& fields : piece.fields) fields.clear();
  ChunkParser(chunk, plan, piece).parse();
}

}  // namespace rocwood::reading
