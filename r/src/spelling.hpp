// R's names for the options, which are the flags with underscores.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "rocwood/option_table.hpp"

namespace rocwood::r {

inline std::string argument_name(std::string flag) {
  std::ranges::replace(flag, '-', '_');
  return flag;
}

/// Calls visit(task, option) with the default options of everything that takes any in R.
template <class Visit>
void each_option(const Visit& visit) {
  const auto of = [&](const char* task, auto options) {
    for (const Option& option : options_of(options)) {
      // Those that Python lacks are for files, and a formula does their work.
      if (!option.parameter.empty()) visit(task, option);
    }
  };
  of("train", TrainOptions());
  of("tune", TuneOptions());
  of("threshold", ThresholdOptions());
  of("monitor", MonitorOptions());
  of("columns", ColumnRoles());
  of("running", Control());
}

/// R's Spelling: "max-far" is max_far, "no-oob" is oob = FALSE, and "tune()" is rocwood_tune().
inline std::string as_argument(std::string_view flag, std::string_view value) {
  if (flag.ends_with("()")) return "rocwood_" + std::string(flag);
  static const auto spellings = [] {
    std::map<std::string, std::string, std::less<>> all = {{"details", "print(details = TRUE)"}};
    each_option([&](const char* /*task*/, const Option& option) {
      const std::string name = argument_name(option.name);
      const bool is_switch = option.type == Option::Type::kSwitch;
      all[option.name] = is_switch ? name + " = TRUE" : name;
      if (is_switch) all["no-" + option.name] = name + " = FALSE";
    });
    all["label"] = "the response";
    all["background"] = "background";
    return all;
  }();
  const auto found = spellings.find(flag);
  if (found == spellings.end()) return {};
  return value.empty() ? found->second : found->second + " = \"" + std::string(value) + '"';
}

}  // namespace rocwood::r
