// What a row of the option table is made of.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/names.hpp"
#include "base/types.hpp"
#include "rocwood/option_table.hpp"

namespace rocwood::spec {

// The values that an option takes.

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
  /// One more number, outside the intervals, and what it means.
  std::optional<std::pair<double, std::string_view>> special = {};
  std::string_view reason = {};  ///< Why the range ends where it does.
  OptionValue none = {};         ///< What none stands for, where the field cannot be empty.

  /// A copy with one more field set.
  template <class T>
  [[nodiscard]] Domain with(T Domain::*field, std::type_identity_t<T> value) const {
    Domain changed = *this;
    changed.*field = std::move(value);
    return changed;
  }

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

// Binds a row of the option table to a field of any type.

template <class T>
void read_field(const T& field, const Domain& domain, std::vector<OptionValue>& values) {
  if constexpr (kIs<std::vector, T>) {
    for (const auto& item : field) read_field(item, domain, values);
  } else if constexpr (kIs<std::optional, T>) {
    if (field) read_field(*field, domain, values);
    if (!field && !kIs<std::vector, typename T::value_type>) values.emplace_back();
  } else if constexpr (kIs<std::variant, T>) {
    std::visit([&](auto held) { read_field(held, domain, values); }, field);
  } else if constexpr (std::is_enum_v<T>) {
    values.emplace_back(std::string(domain.words.at(static_cast<std::size_t>(field))));
  } else if constexpr (std::is_same_v<T, char>) {
    values.emplace_back(std::string(1, field));
  } else if constexpr (std::is_same_v<T, int>) {
    values.emplace_back(std::int64_t{field});
  } else {
    values.emplace_back(field);
  }
}

/// A value of a simple type: false if the field cannot hold it.
template <class T>
bool write_simple(T& field, const Domain& domain, const OptionValue& value) {
  return std::visit(
      [&]<class Held>(const Held& held) {
        constexpr bool kIsCount = std::is_integral_v<Held> && !std::is_same_v<Held, bool>;
        if constexpr (std::is_same_v<T, Held> || (std::is_same_v<T, double> && kIsCount)) {
          field = static_cast<T>(held);
          return true;
        } else if constexpr (std::is_enum_v<T> && std::is_same_v<Held, std::string>) {
          const auto found = std::ranges::find(domain.words, held);
          field = static_cast<T>(found - domain.words.begin());
          return found != domain.words.end();
        } else if constexpr (std::is_same_v<T, char> && std::is_same_v<Held, std::string>) {
          const std::size_t index = std::ranges::find(domain.words, held) - domain.words.begin();
          field = index < domain.words.size() ? domain.characters[index] : held[0];
          return index < domain.words.size() || held.size() == 1;
        } else if constexpr (std::is_integral_v<T> && sizeof(T) > 1 && kIsCount) {
          field = static_cast<T>(held);
          return std::in_range<T>(held);
        } else {
          return false;
        }
      },
      value);
}

/// False if the field cannot hold the value. A list gets one more item.
template <class T>
bool write_field(T& field, const Domain& domain, const OptionValue& value) {
  if constexpr (kIs<std::vector, T>) {
    return write_field(field.emplace_back(), domain, value);
  } else if constexpr (kIs<std::optional, T>) {
    if (value.index() > 0) return write_field(field ? *field : field.emplace(), domain, value);
    field.reset();
    return true;
  } else if constexpr (kIs<std::variant, T>) {
    return write_simple(field.template emplace<0>(), domain, value) ||
           write_simple(field.template emplace<std::int64_t>(), domain, value) ||
           write_simple(field.template emplace<double>(), domain, value);
  } else {
    return write_simple(field, domain, value);
  }
}

/// Empties the field if it is a list, and says whether it is.
template <class T>
bool clear_list(T& field) {
  if constexpr (kIs<std::optional, T>) {
    if constexpr (kIs<std::vector, typename T::value_type>) return clear_list(field.emplace());
  } else if constexpr (kIs<std::vector, T>) {
    field.clear();
  }
  return kIs<std::vector, T>;
}

[[noreturn]] void refuse(std::string_view name, const Domain& domain, const OptionValue& value,
                         bool in_list);

/// A table in the making. The rows that follow a section() belong to it.
class Rows {
 public:
  void section(std::string title, std::string group = {}, std::optional<Method> method = {});

  template <class T>
  void add(T& field, const char* name, const char* parameter, const Domain& domain,
           const char* help, const char* details = "") {
    T spare = {};
    Option option = {name,     parameter, "",      help,        details,           "",
                     section_, group_,    method_, domain.type, clear_list(spare), {},
                     {},       {}};
    option.get = [&field, domain] {
      std::vector<OptionValue> values;
      read_field(field, domain, values);
      return values;
    };
    option.set = [&field, name, domain](const std::vector<OptionValue>& values) {
      const bool is_list = clear_list(field);
      for (const OptionValue& value : values) {
        const OptionValue& meant = value.index() > 0 ? value : domain.none;
        if (!write_field(field, domain, meant)) refuse(name, domain, value, is_list);
      }
    };
    finish(std::move(option), domain);
  }

  /// Removes the rows of options that something else settles.
  void drop(std::initializer_list<std::string_view> names);

  std::vector<Option> take() { return std::move(options_); }

 private:
  void finish(Option option, const Domain& domain);

  std::vector<Option> options_;
  std::string section_;
  std::string group_;
  std::optional<Method> method_;
};

}  // namespace rocwood::spec
