// Putting a chart's values together. drawing.cpp draws them.
#include "report/html/chart.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rocwood::report::html {

void Series::add(double x, std::optional<double> y) {
  if (y) points.push_back({x, *y});
}

void Series::add(double x, const Estimate& y) {
  points.push_back({x, y.value});
  band.insert(band.begin(), {x, y.low});
  band.push_back({x, y.high});
}

std::string shade(std::size_t index, std::size_t count) {
  return "shade" + std::to_string(count > 1 ? index * (kShades - 1) / (count - 1) : 0);
}

std::vector<std::size_t> spaced_indexes(std::size_t count) {
  const std::size_t shown = std::min(count, kShades);
  std::vector<std::size_t> indexes(shown);
  for (std::size_t i = 1; i < shown; ++i) indexes[i] = i * (count - 1) / (shown - 1);
  return indexes;
}

Series diagonal(std::string name) { return {std::move(name), "muted dotted", {{0, 0}, {1, 1}}}; }

std::vector<Point> histogram_outline(const std::vector<double>& heights, double from, double to) {
  std::vector<Point> outline;
  const auto edge = [&](std::size_t bin) {
    return std::lerp(from, to, static_cast<double>(bin) / static_cast<double>(heights.size()));
  };
  for (std::size_t bin = 0; bin < heights.size(); ++bin) {
    outline.push_back({edge(bin), heights[bin]});
    outline.push_back({edge(bin + 1), heights[bin]});
  }
  return outline;
}

void share_range(const std::vector<Chart*>& charts, Axis Chart::*axis) {
  const auto coordinate = axis == &Chart::x ? &Point::x : &Point::y;
  std::vector<double> values;
  for (const Chart* chart : charts) {
    for (const Series& series : chart->series) {
      for (const Point& point : series.points) values.push_back(point.*coordinate);
      for (const Point& point : series.band) values.push_back(point.*coordinate);
    }
  }
  if (values.empty()) return;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  for (Chart* chart : charts) chart->*axis = covering(chart->*axis, *least, *most);
}

}  // namespace rocwood::report::html
