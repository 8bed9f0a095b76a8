// Splitting delimited text. A record is one row, on one line unless a quoted cell spans several.
// A field is a cell as the file has it, with its quotes and padding.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data/ascii.hpp"
#include "data/eight_bytes.hpp"

namespace rocwood::reading {

inline constexpr char kNoQuote = '\0';
inline constexpr char kNoDelimiter = '\n';  ///< Of a file with one column.

struct Dialect {
  char delimiter = ',';  ///< ' ' is any run of spaces and tabs.
  char quote = '"';
  bool arff = false;  ///< Either kind of quote, backslash escapes, and no line ends in a cell.

  [[nodiscard]] bool is_quote(char c) const {
    return arff ? c == '"' || c == '\'' : c == quote && c != kNoQuote;
  }
  [[nodiscard]] bool is_delimiter(char c) const {
    return delimiter == ' ' ? is_blank(c) : c == delimiter;
  }
};

/// Walks the fields of text that ends with a line end.
class Scanner {
 public:
  Scanner(std::string_view text, const Dialect& dialect, std::uint64_t line = 1)
      : at_(text.data()), end_(text.data() + text.size()), dialect_(dialect), line_(line) {}

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  /// What has been passed since rest() was `earlier`.
  [[nodiscard]] std::string_view since(std::string_view earlier) const {
    return {earlier.data(), at_};
  }

  /// Moves within the current line.
  void move_to(const char* at) { at_ = at; }

  void skip_line() {
    while (!is_line_end(*at_)) ++at_;
    pass_line_end();
  }

  /// Moves to the end of the field that starts here, and returns it.
  std::string_view field() {
    const char* start = at_;
    while (is_padding(*at_)) ++at_;
    if (dialect_.is_quote(*at_)) {
      pass_quoted();
    } else {
      pass_unquoted();
    }
    return {start, at_};
  }

  /// Moves from the end of a field to the start of the next. False if that begins a new record.
  bool next_field() {
    if (dialect_.delimiter == ' ') {
      while (is_blank(*at_)) ++at_;
      if (!is_line_end(*at_)) return true;
    } else if (!is_line_end(*at_)) {
      ++at_;
      return true;
    }
    pass_line_end();
    return false;
  }

  /// The fields of the record that starts here.
  std::vector<std::string_view> record();

 private:
  [[nodiscard]] bool is_padding(char c) const {
    return c == ' ' || (c == '\t' && dialect_.delimiter != '\t');
  }

  void pass_line_end() {
    if (*at_++ == '\r' && at_ != end_ && *at_ == '\n') ++at_;
    ++line_;
  }

  /// Skips bytes that are neither `mark` nor a control character, short of the text's last few.
  void pass_plain_bytes(char mark) {
    for (int passed = 8; passed == 8 && end_ - at_ >= 8; at_ += passed) {
      passed = bytes_before(load_word(at_), mark);
    }
  }

  void pass_unquoted() {
    pass_plain_bytes(dialect_.delimiter);
    while (!dialect_.is_delimiter(*at_) && !is_line_end(*at_)) ++at_;
  }

  void pass_quoted();

  const char* at_;
  const char* end_;
  Dialect dialect_;
  std::uint64_t line_;
};

/// A field's cell: without quotes, escapes or padding, and with one spelling of space and line end.
std::string cell_text(std::string_view field, const Dialect& dialect);

/// A field's cell with nothing changed but its quotes and escapes.
std::string unquoted(std::string_view field, const Dialect& dialect);

/// Whether a record of several lines may as well be several rows with two stray quotes among them.
/// That takes stronger signs if other cells show that the file `uses_quotes`.
bool joins_rows(std::string_view record, std::size_t width, const Dialect& dialect,
                bool uses_quotes = false);

/// Where the last whole record of `text` ends, or 0. `text` starts with a record.
std::size_t whole_records(std::string_view text, const Dialect& dialect);

/// A record that was split to learn the form of the file.
struct Record {
  std::uint64_t line = 0;
  std::size_t offset = 0;
  std::vector<std::string> cells;
  bool is_misquoted = false;  ///< Its quotes are misplaced, and were taken as text.
  bool is_doubtful = false;   ///< It is misquoted, or its quotes join rows.

  [[nodiscard]] std::size_t filled() const;  ///< Cells that are not empty.
};

/// Up to `most` records that are not empty.
std::vector<Record> split_records(std::string_view text, const Dialect& dialect,
                                  std::uint64_t first_line, std::size_t most);

}  // namespace rocwood::reading
