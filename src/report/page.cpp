#include "report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace rocwood::report {
namespace {

constexpr std::size_t kMargin = 11;
constexpr std::size_t kNarrowest = 40;

std::size_t characters(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

Page::Page(std::size_t width) : width_(std::max(width, kNarrowest)) {}

void Page::paragraph(std::string_view words) { wrap("", words); }

void Page::entry(std::string_view label, std::string_view words) {
  wrap(fmt::format("{:<{}} ", label, kMargin - 1), words);
}

void Page::table(std::string_view alignment, const std::vector<Cells>& rows) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), characters(printable(row[i])));
    }
  }
  for (const Cells& row : rows) {
    std::string text;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - characters(cell), ' ');
      text += alignment[i] == 'r' ? padding + cell : cell + padding;
      text += "  ";
    }
    line(text);
  }
}

void Page::wrap(std::string margin, std::string_view words) {
  if (words.empty()) return;
  const std::size_t indent = margin.size();
  const std::string safe = printable(words);
  std::string text = std::move(margin);
  for (std::size_t start = 0; start < safe.size();) {
    const std::size_t end = std::min(safe.find(' ', start), safe.size());
    const std::string_view word = std::string_view(safe).substr(start, end - start);
    if (text.size() > indent && characters(text) + characters(word) > width_) {
      line(text);
      text.assign(indent, ' ');
    }
    text.append(word).push_back(' ');
    start = end + 1;
  }
  line(text);
}

void Page::line(std::string_view text) {
  if (std::exchange(gap_, false)) text_ += '\n';
  text_.append(text.substr(0, text.find_last_not_of(' ') + 1)).push_back('\n');
}

}  // namespace rocwood::report
