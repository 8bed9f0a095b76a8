// The defaults of training, found once, since making an option table is much of a small fit.
#pragma once

#include <cstddef>
#include <vector>

#include "rocwood/option_table.hpp"

namespace rocwood {

/// Whether the option, which has this place in the table of some TrainOptions, is at its default.
inline bool is_default(const Option& option, std::size_t place) {
  static const auto usual = [] {
    TrainOptions defaults;
    std::vector<std::vector<OptionValue>> values;
    for (const Option& each : options_of(defaults)) values.push_back(each.get());
    return values;
  }();
  return option.get() == usual[place];
}

}  // namespace rocwood
