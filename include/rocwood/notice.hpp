// Errors, warnings, notes and advice as values, so that a program can tell them apart and each
// front end can word them with its own names for the options.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

enum class Severity { kError, kWarning, kNote, kAdvice };

/// An option, by its flag without the leading dashes, such as "max-far".
struct OptionName {
  std::string name;

  bool operator==(const OptionName&) const = default;
};

struct Argument {
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string,
                             std::vector<std::string>, OptionName>;

  std::string name;
  Value value = {};

  bool operator==(const Argument&) const = default;
};

struct Notice {
  /// It keeps its meaning in every version. A sentence that came without one has the code "text".
  std::string code;
  Severity severity = Severity::kNote;
  std::vector<Argument> arguments = {};
  std::uint64_t count = 1;   ///< Above 1, it stands for so many of its code, and shows the first.
  std::string pattern = {};  ///< What sentence() fills in. It may change in any version.

  bool operator==(const Notice&) const = default;
};

/// How a front end writes an option, with a value unless that is empty. It gives an empty string
/// for an option that the front end lacks. Without a function, options are written as flags.
/// It is also asked for commands, as in "tune()", which keep their names if it gives nothing.
using Spelling = std::function<std::string(std::string_view option, std::string_view value)>;

/// The notice in words that are safe for a terminal.
std::string sentence(const Notice& notice, const Spelling& spelling = {});

}  // namespace rocwood
