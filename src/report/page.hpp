// Laying out plain text. Everything that is put on a page goes through printable().
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rocwood::report {

using Cells = std::vector<std::string>;

class Page {
 public:
  explicit Page(std::size_t width);

  /// Wrapped words. Empty ones add nothing.
  void paragraph(std::string_view words);

  /// The same, indented, with a short label in the margin.
  void entry(std::string_view label, std::string_view words);

  /// `alignment` has an 'l' or an 'r' for each column. Users' text belongs in the last column,
  /// since the width of a character outside ASCII is up to the terminal.
  void table(std::string_view alignment, const std::vector<Cells>& rows);

  /// One blank line before whatever comes next.
  void gap() { gap_ = !text_.empty(); }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void wrap(std::string margin, std::string_view words);
  void line(std::string_view text);

  std::size_t width_;
  std::string text_;
  bool gap_ = false;
};

}  // namespace rocwood::report
