// The spellings of a missing value, and what those of one level, label or name have in common.
#include <cmath>

#include "base/text.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

constexpr char32_t kNoCharacter = 0x110000;

/// Exact, because Na is an element and Nan a name.
constexpr std::string_view kMissingAnywhere[] = {"?",    "NA",   "N/A",  "n/a",  "NaN", "nan",
                                                 "NULL", "null", "#N/A", "<NA>", "\\N", "NaT"};

/// In any letter case.
constexpr std::string_view kMissingAmongNumbers[] = {
    "na", "n/a", "n.a.",    "nan",     "-nan",   "null",  "none",  "nil",    "missing", ".",
    "-",  "--",  "#div/0!", "#value!", "#null!", "#num!", "#ref!", "#name?", "\u2013",  "\u2014"};

char32_t lower_letter(char32_t code) {
  const bool latin = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code <= 0xde && code != 0xd7);
  const bool greek = code >= 0x391 && code <= 0x3a9;
  const bool cyrillic = code >= 0x410 && code <= 0x42f;
  return latin || greek || cyrillic ? code + 0x20 : code;
}

char32_t plain_letter(char32_t code) {
  constexpr std::u32string_view kUnaccented = U"aaaaaaæceeeeiiiiðnooooo÷ouuuuyþy";  // from 0xe0
  if (code >= 0x300 && code <= 0x36f) return kNoCharacter;                          // an accent
  if (code >= 0xff01 && code <= 0xff5e) code -= 0xff01 - '!';                       // full width
  code = lower_letter(code);
  return code >= 0xe0 && code <= 0xff ? kUnaccented[code - 0xe0] : code;
}

/// With each character replaced. Bytes that are not UTF-8 stay.
std::string respelled(std::string_view text, char32_t (*replace)(char32_t)) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    char32_t code = unsigned_byte(text[0]) & (length == 1 ? 0x7fU : 0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) code = code << 6 | (unsigned_byte(text[i]) & 0x3f);
    if (length == 0) {
      result += text[0];
    } else if (replace(code) != kNoCharacter) {
      append_utf8(replace(code), result);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace

void append_utf8(char32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

std::string level_spelling(std::string_view text, char decimal) {
  const auto value = has_digit(text) ? parse_plain_number(text, decimal) : std::nullopt;
  if (!value || !std::isfinite(*value)) return std::string(text);
  if (std::abs(*value) < 0x1p53) return number_text(*value);

  std::string_view rest = text;
  if (!take_prefix(rest, "+")) take_prefix(rest, "-");
  take_while(rest, [](char c) { return c == '0'; });
  const std::string_view digits = take_while(rest, is_digit);
  if (rest.starts_with(decimal)) rest.remove_prefix(1);
  if (rest.find_first_not_of('0') != std::string_view::npos) return number_text(*value);
  return (*value < 0 ? "-" : "") + std::string(digits);
}

std::string level_key(std::string_view cell, char decimal) {
  if (const auto truth = parse_boolean(cell)) return *truth == 1 ? "true" : "false";
  return level_spelling(trimmed(cell), decimal);
}

std::string label_key(std::string_view label) {
  label = trimmed(label);
  for (const char decimal : {'.', ','}) {
    if (has_digit(label) && parse_plain_number(label, decimal))
      return level_spelling(label, decimal);
  }
  if (label.size() > 1) take_suffix(label, ".");  // C4.5's files end each row with one
  return respelled(label, lower_letter);
}

std::string loose_name(std::string_view name) {
  take_prefix(name, "#");
  return respelled(trimmed(name), lower_letter);
}

std::string plain_letters(std::string_view text) { return respelled(text, plain_letter); }

Missing::Missing(const std::optional<std::vector<std::string>>& given) : given_(given) {
  if (!given_) return;
  for (std::string& spelling : *given_) {
    spelling = std::string(trimmed(spelling));
    if (const auto code = parse_plain_number(spelling)) codes_.push_back(*code);
  }
}

bool Missing::among_text(std::string_view cell) const {
  if (cell.empty()) return true;
  if (!given_)
    return std::count(std::begin(kMissingAnywhere), std::end(kMissingAnywhere), cell) > 0;
  if (std::count(given_->begin(), given_->end(), cell) > 0) return true;
  const auto value = codes_.empty() ? std::nullopt : parse_plain_number(cell);
  return value && is_code(*value);
}

bool Missing::among_numbers(std::string_view cell) const {
  if (!given_ && !cell.empty() && is_digit(cell.back())) return false;  // the commonest case
  return among_text(cell) || (!given_ && is_any_word(cell, kMissingAmongNumbers));
}

bool Missing::is_code(double value) const {
  return std::find(codes_.begin(), codes_.end(), value) != codes_.end();
}

}  // namespace rocwood::reading
