// The option table for R, and R's values into it.
#pragma once

#include <cmath>

#include "call.hpp"

namespace rocwood::r {

inline cpp11::sexp option_table(Call& /*call*/) {
  cpp11::writable::list rows;
  each_option([&](const char* task, const Option& option) {
    rows.push_back(cpp11::writable::list(
        {"task"_nm = task, "name"_nm = argument_name(option.name), "group"_nm = option.group,
         "is_list"_nm = option.is_list, "is_switch"_nm = option.type == Option::Type::kSwitch,
         "is_share"_nm = option.type == Option::Type::kShare,
         "is_count"_nm = option.placeholder == "N", "of_method"_nm = option.method.has_value()}));
  });
  return static_cast<SEXP>(rows);
}

/// `given` is a list of `values` that options.R has checked, and whether they are `shares`.
inline std::vector<OptionValue> option_values(const Option& option, SEXP given) {
  const SEXP values = field(given, "values");
  const bool are_shares = field<bool>(given, "shares");
  std::vector<OptionValue> all;
  if (TYPEOF(values) == LGLSXP) {
    for (const cpp11::r_bool truth : cpp11::logicals(values)) all.emplace_back(truth == TRUE);
  } else if (TYPEOF(values) == STRSXP) {
    for (const std::string word : cpp11::strings(values)) {
      all.push_back(word == "none" && !option.is_list ? OptionValue() : word);
    }
  } else {
    // R writes 500 as a double.
    for (const double number : doubles_in(values)) {
      const bool is_whole =
          !are_shares && number == std::floor(number) && std::abs(number) < 0x1p63;
      all.push_back(is_whole ? OptionValue(static_cast<std::int64_t>(number)) : number);
    }
  }
  return all;
}

/// Sets those of `options` that the call has values for.
template <class Options>
Options read_options(const Call& call, Options options = {}) {
  for (const Option& option : options_of(options)) {
    if constexpr (std::is_same_v<Options, TrainOptions>) {
      if (option.method.value_or(options.method) != options.method) continue;
    }
    const SEXP given = field(call.get("options"), argument_name(option.name).c_str());
    if (given == R_NilValue) continue;
    option.set(option_values(option, given));
    option.check();
  }
  return options;
}

inline Control control_of(Call& call) { return read_options(call, call.control()); }

}  // namespace rocwood::r
