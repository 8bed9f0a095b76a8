// Seeded tables for tests.
#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "rocwood/table.hpp"
#include "support/support.hpp"

namespace rocwood::test {

inline constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

inline Column numbers_from(std::string name, std::size_t rows,
                           const std::function<double(std::size_t)>& value) {
  std::vector<double> values(rows);
  for (std::size_t row = 0; row < rows; ++row) values[row] = value(row);
  return Column::numbers(std::move(name), std::move(values));
}

inline std::vector<std::uint8_t> labels_from(std::size_t rows,
                                             const std::function<bool(std::size_t)>& is_positive) {
  std::vector<std::uint8_t> labels(rows);
  for (std::size_t row = 0; row < rows; ++row) labels[row] = is_positive(row) ? 1 : 0;
  return labels;
}

/// Every kind of column, of which "smooth", "gappy" and "colour" bear on a noisy label.
/// "code" has too many levels for a byte if `many_levels`.
inline Dataset mixed_dataset(std::size_t rows, std::uint64_t seed, bool many_levels = false) {
  Random random(seed);
  const auto sometimes = [&](double value) { return random.below(6) == 0 ? kGap : value; };
  const auto level = [&](std::uint64_t levels) {
    return static_cast<double>(random.below(levels));
  };
  const Column smooth = numbers_from("smooth", rows, [&](auto) { return normal(random); });
  const Column gappy = numbers_from("gappy", rows, [&](auto) { return sometimes(normal(random)); });
  const Column steps = numbers_from("steps", rows, [&](auto) { return level(5); });
  const Column colour = numbers_from("colour", rows, [&](auto) { return sometimes(level(6)); });
  const Column code =
      numbers_from("code", rows, [&](auto) { return level(many_levels ? 400 : 70); });
  Dataset data;
  data.features = Table({smooth, gappy, steps, colour.as_categories(), code.as_categories()});
  data.labels = labels_from(rows, [&](std::size_t row) {
    const double from_gappy = std::isnan(gappy.number(row)) ? 1 : gappy.number(row) / 2;
    const double from_colour = std::fmod(colour.number(row), 2) == 1 ? 1 : 0;
    return 1.5 * smooth.number(row) + from_gappy + from_colour + normal(random) > 1.5;
  });
  return data;
}

}  // namespace rocwood::test
