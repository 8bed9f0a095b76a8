// The options as data, for a front end to build its flags, parameters and help from.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rocwood/compare.hpp"
#include "rocwood/diagnose.hpp"
#include "rocwood/monitor.hpp"
#include "rocwood/read.hpp"
#include "rocwood/study.hpp"
#include "rocwood/threshold.hpp"
#include "rocwood/tune.hpp"

namespace ROCWOOD_API rocwood {

/// None, a truth, a whole number, a number, or a word. Only the largest seeds are unsigned.
using OptionValue =
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string>;

/// One option, bound to a field of a struct that must outlive it.
struct Option {
  enum class Type { kSwitch, kNumber, kShare, kText };

  std::string name;              ///< Its flag without the dashes, such as "max-far".
  std::string parameter;         ///< Its name in Python, or empty if Python lacks it.
  std::string placeholder;       ///< What help calls its value, such as "N". Empty for a switch.
  std::string help;              ///< A few words.
  std::string details;           ///< Further sentences, for a reference.
  std::string takes;             ///< Such as "a whole number from 1 to 1,000".
  std::string section;           ///< The title that help lists it under.
  std::string group;             ///< The field of TrainOptions that holds it, if it is nested.
  std::optional<Method> method;  ///< The only method that it applies to.
  Type type = Type::kNumber;     ///< A number or a share may also be a word, such as "sqrt".
  bool is_list = false;          ///< Otherwise it has exactly one value.

  /// Before any set(), this gives the default.
  std::function<std::vector<OptionValue>()> get;
  /// Throws OptionError for a value of another type.
  std::function<void(const std::vector<OptionValue>&)> set;
  /// Throws OptionError for a value out of range, as validate() does.
  std::function<void()> check;
};

/// TrainOptions has "method" first, and then the options of every method, whose names may repeat.
std::vector<Option> options_of(TrainOptions& options);
std::vector<Option> options_of(TuneOptions& options);
std::vector<Option> options_of(DiagnoseOptions& options);
std::vector<Option> options_of(CompareOptions& options);
std::vector<Option> options_of(ThresholdOptions& options);
std::vector<Option> options_of(MonitorOptions& options);
std::vector<Option> options_of(SplitDimensionOptions& options);
std::vector<Option> options_of(ClassSamplingOptions& options);
std::vector<Option> options_of(OneSidedNoiseOptions& options);
std::vector<Option> options_of(ColumnRoles& options);
std::vector<Option> options_of(ReadOptions& options);
std::vector<Option> options_of(Control& options);

/// A value as a user would type it: a share of 1 is "1.0", and none is "none".
std::string value_text(const OptionValue& value);

}  // namespace rocwood
