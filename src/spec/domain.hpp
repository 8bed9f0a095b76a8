// The values that an option takes.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "base/names.hpp"
#include "rocwood/option_table.hpp"

namespace rocwood::spec {

struct Interval {
  double low = 0;
  double high = HUGE_VAL;  ///< Infinity itself is never inside.
  bool open_low = false;
  bool open_high = false;
};

struct Domain {
  Option::Type type = Option::Type::kNumber;
  std::string_view placeholder = {};
  std::optional<Interval> whole = {};
  std::optional<Interval> real = {};
  std::vector<std::string_view> words = {};  ///< For an enum, in the order of its values.
  std::string_view characters = {};          ///< For a character, the one that each word names.
  std::optional<double> special = {};        ///< One more number, outside the intervals.
  std::string_view special_meaning = {};
  std::string_view reason = {};  ///< Why the range ends where it does.
  OptionValue none = {};         ///< What none stands for, where the field cannot be empty.

  [[nodiscard]] Domain or_exactly(double number, std::string_view meaning) const;
  [[nodiscard]] Domain none_is(OptionValue value) const;
  [[nodiscard]] Domain because(std::string_view why) const;

  /// Whether a value of the right type is in range.
  [[nodiscard]] bool contains(const OptionValue& value) const;
  /// "a whole number from 1 to 1,000".
  [[nodiscard]] std::string described() const;
};

inline Domain on_or_off() { return {.type = Option::Type::kSwitch}; }
inline Domain text(std::string_view placeholder) { return {Option::Type::kText, placeholder}; }
inline Domain whole(double low, double high) {
  return {.placeholder = "N", .whole = {{low, high}}};
}

inline Domain number(std::string_view placeholder, Interval interval) {
  return {.placeholder = placeholder, .real = interval};
}

inline Domain share(Interval interval) {
  return {.type = Option::Type::kShare, .placeholder = "SHARE", .real = interval};
}

inline constexpr Interval kBetween0And1 = {0, 1, true, true};
inline constexpr Interval kAbove0To1 = {0, 1, true, false};

/// A count, or a share of those there are.
inline Domain amount(std::vector<std::string_view> words = {}) {
  return {Option::Type::kShare, "N", {{1, limits::kRows}}, kAbove0To1, std::move(words)};
}

inline Domain one_of(std::vector<std::string_view> words, std::string_view characters = {}) {
  return {.type = Option::Type::kText,
          .placeholder = characters.empty() ? "NAME" : "CHAR",
          .words = std::move(words),
          .characters = characters};
}

template <class Enum>
std::vector<std::string_view> names_of() {
  return {kNames<Enum>.begin(), kNames<Enum>.end()};
}

}  // namespace rocwood::spec
