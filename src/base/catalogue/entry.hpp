// The catalogue words every notice. Each header in this folder lists those of one subject:
//
//   WARNING(few_rows, (side, rows), "The {side:plain} class has only {rows#row}.");
//
// The first word is the stable code, and the function that makes the notice: msg::few_rows("x", 3).
// For an error it gives the exception to throw. A pattern may hold these:
//
//   {name}            A count with commas, a number, text or a list in quotes, or an option.
//   {name:plain}      Text without quotes, or a count without commas.
//   {name:percent}    A share as a percentage.
//   {name:12}         A list of which so many are shown, and not just five.
//   {name#row}        "1 row" or "3 rows".
//   {name?this|that}  The first for true, for 1 or for a list of one, and otherwise the second.
//   {--max-far}       An option as the front end spells it. {--sampling per-class} has a value.
//   {tune()}          A command as the front end spells it, or else by its name.
//   [clause]          Left out if an argument in it is empty, or the front end lacks an option in
//   it.
//   \{                The character itself.
//
// An argument may be another notice, whose words and arguments then become part of this one. A
// CLAUSE exists only for that. It has no code, so around a notice it keeps that notice's.
// Saved models hold their notices with the patterns, so add to this syntax and change none of it.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <string_view>
#include <utility>

#include "rocwood/error.hpp"
#include "rocwood/notice.hpp"

namespace rocwood::msg {

/// What may be given for an argument.
struct Given {
  Given(std::nullopt_t /*none*/) {}
  Given(std::same_as<bool> auto truth) : value(truth) {}
  template <std::integral Count>
  requires(!std::same_as<Count, bool>) Given(Count count)
      : value(static_cast<std::int64_t>(count)) {}
  Given(double number) : value(number) {}
  Given(const std::convertible_to<std::string_view> auto& text) : value(std::string(text)) {}
  Given(std::vector<std::string> list) : value(std::move(list)) {}
  Given(OptionName option) : value(std::move(option)) {}
  Given(Notice notice) : inner(std::move(notice)) {}
  template <class T>
  Given(const std::optional<T>& maybe) : Given(maybe ? Given(*maybe) : Given(std::nullopt)) {}

  Argument::Value value;
  std::optional<Notice> inner;
};

struct Entry {
  std::string_view code;
  Severity severity;
  std::string_view names;  ///< "(side, rows)".
  std::string_view pattern;

  [[nodiscard]] constexpr std::size_t arity() const {
    return names == "()" ? 0 : 1 + std::ranges::count(names, ',');
  }

  /// Whether the pattern uses no other arguments than the entry has.
  [[nodiscard]] constexpr bool is_sound() const {
    for (std::size_t at = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2 : 1) {
      if (pattern[at] != '{' || pattern[at + 1] == '-') continue;
      const std::string_view rest = pattern.substr(at + 1);
      const std::string_view word = rest.substr(0, rest.find_first_of("}:#?"));
      if (!word.ends_with("()") && !has(word)) return false;
    }
    return true;
  }

  [[nodiscard]] constexpr std::string_view name(std::size_t index) const {
    std::string_view rest = names.substr(1);
    for (; index > 0; --index) rest.remove_prefix(rest.find(' ') + 1);
    return rest.substr(0, rest.find_first_of(",)"));
  }

  [[nodiscard]] constexpr bool has(std::string_view argument) const {
    for (std::size_t index = 0; index < arity(); ++index) {
      if (name(index) == argument) return true;
    }
    return false;
  }

  [[nodiscard]] Notice with(std::initializer_list<Given> arguments) const;
};

#define ROCWOOD_ENTRY(Result, severity, function, code, names, pattern)                          \
  template <class... Arguments>                                                                  \
  [[nodiscard]] Result function(const Arguments&... arguments) {                                 \
    static constexpr Entry kEntry = {code, Severity::severity, names, pattern};                  \
    static_assert(kEntry.is_sound() && kEntry.arity() == sizeof...(Arguments), #function names); \
    return Result(kEntry.with({Given(arguments)...}));                                           \
  }                                                                                              \
  static_assert(true)

#define DATA_ERROR(code, names, text) ROCWOOD_ENTRY(DataError, kError, code, #code, #names, text)
#define FILE_ERROR(code, names, text) ROCWOOD_ENTRY(FileError, kError, code, #code, #names, text)
#define OPTION_ERROR(code, names, text) \
  ROCWOOD_ENTRY(OptionError, kError, code, #code, #names, text)
#define WARNING(code, names, text) ROCWOOD_ENTRY(Notice, kWarning, code, #code, #names, text)
#define NOTE(code, names, text) ROCWOOD_ENTRY(Notice, kNote, code, #code, #names, text)
#define ADVICE(code, names, text) ROCWOOD_ENTRY(Notice, kAdvice, code, #code, #names, text)
#define CLAUSE(function, names, text) ROCWOOD_ENTRY(Notice, kNote, function, "", #names, text)

}  // namespace rocwood::msg
