// Small operations on text that no locale can change.
#pragma once

#include <algorithm>
#include <string_view>

namespace rocwood::reading {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }
constexpr char32_t unsigned_byte(char c) { return static_cast<unsigned char>(c); }

inline bool has_digit(std::string_view text) {
  return std::any_of(text.begin(), text.end(), is_digit);
}

inline bool all_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

/// Whether `text` is `word`, which is in lower case, in any letter case.
inline bool is_word(std::string_view text, std::string_view word) {
  return std::equal(text.begin(), text.end(), word.begin(), word.end(),
                    [](char a, char b) { return lower(a) == b; });
}

template <class Words>
bool is_any_word(std::string_view text, const Words& words) {
  return std::any_of(std::begin(words), std::end(words),
                     [&](std::string_view word) { return is_word(text, word); });
}

/// Without spaces, line ends and the NULs that fixed-width exports pad with.
inline std::string_view trimmed(std::string_view text) {
  const auto is_padding = [](char c) { return is_blank(c) || is_line_end(c) || c == '\0'; };
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes `prefix` from `text` if it is there, and says whether it was. Most often it is not,
/// which one byte shows without a call to memcmp().
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix.front()) || !text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix.back()) || !text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Removes and returns the characters at the start of `text` that pass `test`.
template <class Test>
std::string_view take_while(std::string_view& text, const Test& test) {
  std::size_t length = 0;
  while (length < text.size() && test(text[length])) ++length;
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

/// Removes the first line and its end from `text`, and returns the line.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = take_while(text, [](char c) { return !is_line_end(c); });
  take_prefix(text, "\r");
  take_prefix(text, "\n");
  return line;
}

}  // namespace rocwood::reading
