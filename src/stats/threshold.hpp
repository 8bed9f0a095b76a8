// What a model's threshold may be.
#pragma once

#include "rocwood/summary.hpp"

namespace rocwood {

constexpr bool is_threshold(double value) {
  return value == kFlagAll || (value >= 0 && value <= 1);
}

}  // namespace rocwood
