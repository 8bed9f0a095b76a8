// Figures that sum up a handful of values, such as one from each trial.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rocwood/summary.hpp"

namespace rocwood::study {

/// There must be values.
double mean_of(std::span<const double> values);

/// None without values.
std::optional<double> median_of(std::vector<double> values);

/// The median of figure(item) over the items that have it; none unless more than half do.
template <class Items, class Figure>
std::optional<double> median_over(const Items& items, const Figure& figure) {
  std::vector<double> values;
  for (const auto& item : items) {
    if (const std::optional<double> value = figure(item)) values.push_back(*value);
  }
  return 2 * values.size() > items.size() ? median_of(std::move(values)) : std::nullopt;
}

/// The mean with Student's interval, cut off at `least` and `most`. It takes two values or more.
Estimate mean_estimate(std::span<const double> values, double confidence, double least,
                       double most);

/// Pearson's correlation; none if either side is constant.
std::optional<double> correlation_of(std::span<const double> x, std::span<const double> y);

/// The chance of so many values above 0 if each sign were a coin's toss. Zeros do not count.
double sign_test(std::span<const double> values);

}  // namespace rocwood::study
