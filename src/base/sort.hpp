// Vectorised sorting, ascending. The values must not be NaN.
#pragma once

#include <cstdint>
#include <span>

namespace rocwood {

void sort_values(std::span<float> values);
void sort_values(std::span<double> values);
void sort_values(std::span<std::uint64_t> values);

}  // namespace rocwood
