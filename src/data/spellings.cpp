// The spellings of a missing value, and what those of one level, label or name have in common.
#include <utf8proc.h>

#include <cmath>

#include "base/text.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

/// Exact, because Na is an element and Nan a name.
constexpr std::string_view kMissingAnywhere[] = {"?",    "NA",   "N/A",  "n/a",  "NaN", "nan",
                                                 "NULL", "null", "#N/A", "<NA>", "\\N", "NaT"};

/// In any letter case.
constexpr std::string_view kMissingAmongNumbers[] = {
    "na", "n/a", "n.a.",    "nan",     "-nan",   "null",  "none",  "nil",    "missing", ".",
    "-",  "--",  "#div/0!", "#value!", "#null!", "#num!", "#ref!", "#name?", "\u2013",  "\u2014"};

/// Text that is not UTF-8 stays as it is.
std::string folded(std::string_view text, int form = UTF8PROC_COMPOSE) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | form));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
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

}  // namespace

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
  return folded(label);
}

std::string loose_name(std::string_view name) {
  take_prefix(name, "#");
  return folded(trimmed(name));
}

std::string plain_letters(std::string_view text) {
  std::string plain = folded(text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_LUMP);
  // Only U+0300 to U+033F: the marks of other scripts are vowels, and make another word.
  for (std::size_t at = 0; (at = plain.find('\xcc', at)) < plain.size();) plain.erase(at, 2);
  return plain;
}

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
