// A chart's axis: its range, and where its ticks fall.
#pragma once

#include <string>
#include <vector>

namespace rocwood::report::html {

enum class Unit { kNumber, kPercent, kCount };

struct Axis {
  std::string title;
  Unit unit = Unit::kNumber;
  double from = 0;  ///< Equal ends ask for a range that fits the chart's series.
  double to = 0;
  bool logarithmic = false;  ///< Then `from` is a power of ten.
};

/// From 0% to 100%.
Axis share_axis(std::string title);

/// Shares from the power of ten at or below `least` to 100%.
Axis log_share_axis(std::string title, double least);

/// The axis with a round range that holds `least` and `most`.
Axis covering(Axis axis, double least, double most);

/// From 0 at the axis's start to 1 at its end. A value beyond either end lies on it.
double place_on(const Axis& axis, double value);

struct Tick {
  double value = 0;
  std::string label;
};

/// At most seven or so, at round values.
std::vector<Tick> ticks_of(const Axis& axis);

}  // namespace rocwood::report::html
