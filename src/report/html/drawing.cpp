// A chart as SVG. Its size in these units is about its size in pixels on a phone.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/html/chart.hpp"

namespace rocwood::report::html {
namespace {

constexpr double kChartWidth = 400;
constexpr double kChartHeight = 290;
constexpr double kPlotTop = 20;
constexpr double kPlotBottom = kChartHeight - 42;
constexpr double kPlotRight = kChartWidth - 16;
constexpr double kLetterWidth = 7.5;
constexpr double kLeastTickRoom = 5;  // letters
constexpr double kAxisTitleRoom = 24;
constexpr std::string_view kRing = "M-5,0a5,5 0 1 0 10,0a5,5 0 1 0-10,0";
constexpr std::string_view kOffThePage = "-9999,0";

std::string pixels(double value) { return fmt::format("{:.1f}", value); }

/// Turns a chart's values into places.
class Plot {
 public:
  explicit Plot(const Chart& chart) : chart_(chart) {
    double letters = kLeastTickRoom;
    for (const Tick& tick : ticks_of(chart.y)) {
      letters = std::max(letters, static_cast<double>(tick.label.size()));
    }
    left_ = kAxisTitleRoom + kLetterWidth * letters;
  }

  [[nodiscard]] double left() const { return left_; }
  [[nodiscard]] double x(double value) const {
    return std::lerp(left_, kPlotRight, place_on(chart_.x, value));
  }
  [[nodiscard]] double y(double value) const {
    return std::lerp(kPlotBottom, kPlotTop, place_on(chart_.y, value));
  }
  [[nodiscard]] std::string at(const Point& point) const {
    return pixels(x(point.x)) + ',' + pixels(y(point.y));
  }

  [[nodiscard]] std::string line(const std::vector<Point>& points) const {
    std::string path;
    for (const Point& point : points) path += (path.empty() ? "M" : " ") + at(point);
    return path;
  }

  /// Strokes of no length, whose caps are the dots.
  [[nodiscard]] std::string dots(const std::vector<Point>& points) const {
    std::string path;
    for (const Point& point : points) path += fmt::format("M{}h0", at(point));
    return path;
  }

  [[nodiscard]] std::string area(std::vector<Point> points) const {
    points.push_back({points.back().x, chart_.y.from});
    points.push_back({points.front().x, chart_.y.from});
    return line(points);
  }

 private:
  const Chart& chart_;
  double left_ = 0;
};

Markup backdrop_of(const Chart& chart, const Plot& plot) {
  const Axis& x = chart.x;
  const Axis& y = chart.y;
  Markup backdrop;
  for (const Zone& zone : chart.zones) {
    const double width = plot.x(zone.to) - plot.x(zone.from);
    const bool has_room = width >= kLetterWidth * static_cast<double>(zone.name.size());
    backdrop += fill("zone", {{"style", zone.shaded ? "shaded" : ""},
                              {"outline", plot.area({{zone.from, y.to}, {zone.to, y.to}})},
                              {"x", pixels(plot.x(zone.from) + width / 2)},
                              {"y", pixels(kPlotTop)},
                              {"label", has_room ? zone.name : ""}});
  }
  const auto add_tick = [&](std::string_view kind, const Point& from, const Point& to,
                            const std::string& label) {
    backdrop += fill(kind, {{"line", plot.line({from, to})},
                            {"x", pixels(plot.x(from.x))},
                            {"y", pixels(plot.y(from.y))},
                            {"label", label}});
  };
  for (const auto& [at, label] : ticks_of(x)) add_tick("x-tick", {at, y.from}, {at, y.to}, label);
  for (const auto& [at, label] : ticks_of(y)) add_tick("y-tick", {x.from, at}, {x.to, at}, label);
  return backdrop;
}

Markup mark(std::string_view kind, const Series& series, const std::string& path) {
  return fill("mark", {{"style", fmt::format("{} {}", kind, series.style)}, {"path", path}});
}

Markup marks_of(const Series& series, const Plot& plot) {
  Markup marks;
  if (!series.band.empty()) marks += mark("band", series, plot.line(series.band));
  if ((series.marks & kArea) != 0) marks += mark("band", series, plot.area(series.points));
  if ((series.marks & kLine) != 0) marks += mark("line", series, plot.line(series.points));
  if ((series.marks & kDots) != 0) marks += mark("dots", series, plot.dots(series.points));
  return series.on_request ? fill("on-request", {{"marks", marks}}) : marks;
}

Markup key_of(const Series& series) {
  if (series.name.empty()) return {};
  Markup marks;
  if ((series.marks & kArea) != 0) marks += mark("band", series, "M1,6H25V12H1");
  if ((series.marks & kLine) != 0) marks += mark("line", series, "M1,6H25");
  if ((series.marks & kDots) != 0) marks += mark("dots", series, "M13,6h0");
  return fill(series.on_request ? "key-to-tick" : "key", {{"marks", marks}, {"name", series.name}});
}

Markup cursor_of(const Cursor& cursor, const Plot& plot) {
  if (cursor.stops.empty()) return {};
  const auto place = [&](const std::optional<Point>& stop) {
    if (!stop) return std::string(kOffThePage);
    return cursor.upright ? pixels(plot.x(stop->x)) : plot.at(*stop);
  };
  std::string stops;
  for (const std::optional<Point>& stop : cursor.stops) stops += place(stop) + '|';
  const std::string upright = fmt::format("M0,{}V{}", kPlotTop, kPlotBottom);
  return fill("cursor", {{"style", cursor.upright ? "cursor" : "cursor ring"},
                         {"path", cursor.upright ? upright : kRing},
                         {"now", place(cursor.stops.at(cursor.now))},
                         {"stops", stops}});
}

}  // namespace

Markup figure(Chart chart) {
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  if (chart.series.empty()) return {};
  for (const auto axis : {&Chart::x, &Chart::y}) {
    if ((chart.*axis).from == (chart.*axis).to) share_range({&chart}, axis);
  }
  const Plot plot(chart);
  Markup marks;
  Markup legend;
  for (const Series& series : chart.series) {
    marks += marks_of(series, plot);
    legend += key_of(series);
  }
  return fill(
      "chart",
      {{"title", chart.title},
       {"width", pixels(kChartWidth)},
       {"height", pixels(kChartHeight)},
       {"x_title", chart.x.title},
       {"y_title", chart.y.title},
       {"x_middle", pixels((plot.left() + kPlotRight) / 2)},
       {"y_middle", pixels((kPlotTop + kPlotBottom) / 2)},
       {"frame", fmt::format("M{},{}V{}H{}", plot.left(), kPlotTop, kPlotBottom, kPlotRight)},
       {"backdrop", backdrop_of(chart, plot)},
       {"marks", marks + cursor_of(chart.cursor, plot)},
       {"legend", legend},
       {"caption", chart.caption}});
}

Markup figure(std::string_view title, const Markup& body) {
  return fill("figure", {{"title", title}, {"body", body}});
}

Markup side_by_side(const Markup& figures) {
  return figures.html().empty() ? figures : fill("charts", {{"items", figures}});
}

Markup draw(const std::vector<Chart>& charts) {
  Markup figures;
  for (const Chart& chart : charts) figures += figure(chart);
  return side_by_side(figures);
}

}  // namespace rocwood::report::html
