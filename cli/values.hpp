// A flag's text as a value, the same in any locale. Ranges are for the library to check.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "rocwood/options.hpp"

namespace rocwood::cli {

/// Each throws OptionError with what to give instead, as a Setter does.
std::int64_t whole_number(const std::string& text);
std::uint64_t natural_number(const std::string& text);
double real_number(const std::string& text);
double share(const std::string& text);   ///< 0.01 or 1%.
Amount amount(const std::string& text);  ///< 1 is a count; 1.0 and 100% are shares.
MaxFeatures split_dimension(const std::string& text);
std::optional<std::int64_t> depth_limit(const std::string& text);
std::string some_text(const std::string& text);

/// The parts between commas. A part's own comma is written \, and an empty text has no parts.
std::vector<std::string> comma_list(const std::string& text);

[[noreturn]] void refuse_choice(const std::vector<std::string>& choices);

template <class T, class Parse>
Setter store(T& target, Parse parse) {
  return [&target, parse](const std::string& text) { target = parse(text); };
}

/// For a switch.
template <class T>
Setter set_to(T& target, bool value) {
  return [&target, value](const std::string& /*text*/) { target = value; };
}

/// Adds a comma_list() to `target`, so that the flag may be repeated.
Setter append_to(std::vector<std::string>& target);

/// A parser for store() that takes one of the given words.
template <class T>
auto one_of(std::vector<std::pair<std::string, T>> choices) {
  return [choices = std::move(choices)](const std::string& text) {
    std::vector<std::string> words;
    for (const auto& [word, value] : choices) {
      if (word == text) return value;
      words.push_back(word);
    }
    refuse_choice(words);
  };
}

}  // namespace rocwood::cli
