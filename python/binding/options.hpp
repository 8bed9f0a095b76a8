// The library's options as Python's parameters.
#pragma once

#include "binding.hpp"
#include "rocwood/option_table.hpp"

namespace rocwood::python {

/// Checks only the type. An absent parameter keeps its default.
void read_option(const Option& option, const nb::dict& parameters);

/// A parameter that is no option, or is one of another method, is passed over.
template <class Options>
Options read_options(const nb::dict& parameters) {
  Options options;
  for (const Option& option : options_of(options)) {
    if constexpr (std::is_same_v<Options, TrainOptions>) {
      if (option.method.value_or(options.method) != options.method) continue;
    }
    read_option(option, parameters);
  }
  return options;
}

nb::dict to_parameters(TrainOptions options);

}  // namespace rocwood::python
