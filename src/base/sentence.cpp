// Fills in the patterns of catalogue/entry.hpp. A saved model may bring any pattern, so none fails.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/catalogue/entry.hpp"
#include "base/text.hpp"

namespace rocwood {
namespace {

/// Removes and gives the pattern up to the first of `ends` outside any brackets, and drops that.
std::string_view take_until(std::string_view& pattern, std::string_view ends) {
  std::size_t at = 0;
  for (int depth = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2 : 1) {
    if (depth == 0 && ends.find(pattern[at]) != std::string_view::npos) break;
    depth +=
        (pattern[at] == '{' || pattern[at] == '[') - (pattern[at] == '}' || pattern[at] == ']');
  }
  const std::string_view taken = pattern.substr(0, at);
  pattern.remove_prefix(std::min(at + 1, pattern.size()));
  return taken;
}

bool is_one(const Argument::Value& value) {
  const auto* list = std::get_if<std::vector<std::string>>(&value);
  return list != nullptr
             ? list->size() == 1
             : value == Argument::Value(true) || value == Argument::Value(std::int64_t{1});
}

struct Words {
  std::string text = {};
  bool complete = true;  ///< False if an argument was empty, or the front end lacks an option.
};

class Writer {
 public:
  Writer(const Notice& notice, const Spelling& spelling) : notice_(notice), spelling_(spelling) {}

  [[nodiscard]] Words fill(std::string_view pattern) const {
    Words words;
    while (!pattern.empty()) {
      const char next = pattern.front();
      pattern.remove_prefix(1);
      if (next == '[') {
        const Words clause = fill(take_until(pattern, "]"));
        if (clause.complete) words.text += clause.text;
      } else if (next == '{') {
        const Words part = placeholder(take_until(pattern, "}"));
        words.text += part.text;
        words.complete &= part.complete;
      } else if (next == '\\' && !pattern.empty()) {
        words.text += pattern.front();
        pattern.remove_prefix(1);
      } else {
        words.text += next;
      }
    }
    return words;
  }

 private:
  [[nodiscard]] Words option(std::string_view name, std::string_view value) const {
    const std::string flag = fmt::format("--{}{}{}", name, value.empty() ? "" : " ", value);
    const std::string own = spelling_ ? spelling_(name, value) : flag;
    return {own.empty() ? flag : own, !own.empty()};
  }

  [[nodiscard]] Words placeholder(std::string_view inside) const {
    if (inside.starts_with("--")) {
      inside.remove_prefix(2);
      const std::string_view name = take_until(inside, " ");
      return option(name, inside);
    }
    if (inside.ends_with("()")) {
      const std::string own = spelling_ ? spelling_(inside, "") : "";
      return {own.empty() ? std::string(inside.substr(0, inside.size() - 2)) : own};
    }
    const std::size_t mark = std::min(inside.find_first_of(":#?"), inside.size());
    const auto found =
        std::ranges::find(notice_.arguments, inside.substr(0, mark), &Argument::name);
    if (found == notice_.arguments.end()) return {"", false};
    std::string_view style = inside.substr(mark);
    if (!style.starts_with('?')) return show(found->value, style);
    style.remove_prefix(1);
    const std::string_view first = take_until(style, "|");
    return fill(is_one(found->value) ? first : style);
  }

  [[nodiscard]] Words show(const Argument::Value& value, std::string_view style) const {
    if (const auto* count = std::get_if<std::int64_t>(&value)) {
      if (style == ":plain" || *count < 0) return {std::to_string(*count)};
      return {style.starts_with('#') ? counted(*count, style.substr(1)) : with_commas(*count)};
    }
    if (const auto* number = std::get_if<double>(&value)) {
      return {style == ":percent" ? fmt::format("{:.3g}%", 100 * *number) : number_text(*number)};
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
      if (style == ":raw") return {*text};
      return {style == ":plain" ? printable(*text) : quote(*text), !text->empty()};
    }
    if (const auto* list = std::get_if<std::vector<std::string>>(&value)) {
      std::size_t most = 5;
      if (!style.empty()) std::from_chars(style.data() + 1, style.data() + style.size(), most);
      return {quote_list(*list, most), !list->empty()};
    }
    if (const auto* name = std::get_if<OptionName>(&value)) return option(name->name, "");
    return {"", false};
  }

  const Notice& notice_;
  const Spelling& spelling_;
};

}  // namespace

std::string sentence(const Notice& notice, const Spelling& spelling) {
  std::string text = Writer(notice, spelling).fill(notice.pattern).text;
  if (notice.count > 1) {
    text.insert(text.size() - (text.ends_with('.') ? 1 : 0),
                fmt::format(" (and {} more like it)", with_commas(notice.count - 1)));
  }
  return text;
}

Notice msg::Entry::with(std::initializer_list<Given> arguments) const {
  Notice notice = {std::string(code), severity, {}, 1, std::string(pattern)};
  std::size_t index = 0;
  for (const auto& [value, inner] : arguments) {
    const std::string argument(name(index++));
    if (!inner) {
      notice.arguments.push_back({argument, value});
      continue;
    }
    const std::string place = "{" + argument + "}";
    notice.pattern.replace(notice.pattern.find(place), place.size(), inner->pattern);
    std::ranges::copy(inner->arguments, std::back_inserter(notice.arguments));
    if (notice.code.empty())
      std::tie(notice.code, notice.severity) = std::tie(inner->code, inner->severity);
  }
  return notice;
}

}  // namespace rocwood
