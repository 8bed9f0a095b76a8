// Charts as plain values, drawn as SVG. They need no script, so they print and survive e-mail.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/html/markup.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report::html {

// A chart's axis: its range, and where its ticks fall.

enum class Unit { kNumber, kPercent, kCount, kDate };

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

/// Seconds since 1970, from the start of one day to that of another.
Axis date_axis(std::string title, double least, double most);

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

struct Point {
  double x = 0;
  double y = 0;
};

/// How a series is drawn; any of them together.
enum Marks { kLine = 1, kDots = 2, kArea = 4 };

struct Series {
  std::string name;   ///< In the legend, unless it is empty.
  std::string style;  ///< Classes of assets/chart.css: a colour, and perhaps dashed or dotted.
  std::vector<Point> points = {};
  int marks = kLine;
  std::vector<Point> band = {};  ///< The outline of an interval around it.
  bool on_request = false;       ///< Hidden until the reader ticks its name in the legend.

  /// Adds the point if it is defined.
  void add(double x, std::optional<double> y);
  /// Adds the point, with its interval in the band. x must rise.
  void add(double x, const Estimate& y);
};

/// A named range of the x axis.
struct Zone {
  std::string name;
  double from = 0;
  double to = 0;
  bool shaded = false;
};

/// A mark that follows the page's slider.
struct Cursor {
  bool upright = false;  ///< A line across the chart, in place of a ring.
  std::vector<std::optional<Point>> stops = {};
  std::size_t now = 0;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series = {};
  std::string caption = {};
  std::vector<Zone> zones = {};
  Cursor cursor = {};
};

/// The style of one of up to kShades ordered series: the later, the lighter.
inline constexpr std::size_t kShades = 5;
std::string shade(std::size_t index, std::size_t count);

/// Up to kShades evenly spread indexes below `count`, with the first and the last.
std::vector<std::size_t> spaced_indexes(std::size_t count);

/// The line along which y equals x, for a series that only guides the eye.
Series diagonal(std::string name);

/// The outline of a histogram whose equal bins run from `from` to `to`.
std::vector<Point> histogram_outline(const std::vector<double>& heights, double from, double to);

/// Gives the charts one range on this axis, so that they compare at a glance.
void share_range(const std::vector<Chart*>& charts, Axis Chart::*axis);

/// Empty for a chart without points.
Markup figure(Chart chart);
/// Something else in the place of a chart.
Markup figure(std::string_view title, const Markup& body);
Markup side_by_side(const Markup& figures);

/// Side by side where there is room. A chart without points is left out.
Markup draw(const std::vector<Chart>& charts);

}  // namespace rocwood::report::html
