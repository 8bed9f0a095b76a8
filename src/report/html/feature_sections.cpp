#include "report/html/feature_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/catalogue/advice.hpp"
#include "base/importance.hpp"
#include "base/member_traits.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/html/blocks.hpp"
#include "report/html/chart.hpp"

namespace rocwood::report::html {
namespace {

constexpr std::size_t kFeaturesDrawn = 20;
constexpr double kNoBar = std::numeric_limits<double>::min();
/// A feature whose highest point is so many times its middle one gets a logarithmic axis.
constexpr double kSkewForLogAxis = 8;
/// The share of a chart's height that the spread of the rows may take.
constexpr double kSpreadHeight = 0.3;

/// A name as messages cut it short, without their quotes.
std::string short_name(const std::string& name) {
  const std::string quoted = quote(name);
  return quoted.substr(1, quoted.size() - 2);
}

/// An axis for these rising numbers, which it scales so that its ticks' labels stay short.
Axis response_axis(std::vector<double>& numbers, bool is_date) {
  if (is_date) {
    constexpr double kFarthestDate = 2e11;
    for (double& number : numbers) number = std::clamp(number, -kFarthestDate, kFarthestDate);
    return date_axis("Date", numbers.front(), numbers.back());
  }
  Axis axis = {"Value"};
  const double size = std::max(std::abs(numbers.front()), std::abs(numbers.back()));
  if (size >= 1e5 || (size < 0.01 && size > 1e-300)) {
    const double power = 3 * std::floor(std::log10(size) / 3);
    for (double& number : numbers) number /= std::pow(10.0, power);
    axis.title = power == 3   ? "Value, in thousands"
                 : power == 6 ? "Value, in millions"
                              : fmt::format("Value, in units of 1e{}", power);
  }
  const bool skewed = numbers.back() > kSkewForLogAxis * numbers[numbers.size() / 2];
  if (!skewed || numbers.front() < 0.001) return covering(axis, numbers.front(), numbers.back());
  return {axis.title + ", log scale", Unit::kNumber,
          std::pow(10.0, std::floor(std::log10(numbers.front()))),
          std::pow(10.0, std::ceil(std::log10(numbers.back()))), true};
}

/// A histogram along the foot of the chart. A point's rows are taken to lie evenly around it.
Series spread_of(const Chart& chart, const std::vector<double>& numbers,
                 const std::vector<ResponsePoint>& points) {
  constexpr std::size_t kBars = 32;
  constexpr double kThinnest = 1e-9;
  const Axis& x = chart.x;
  const auto place = [&](std::size_t i) { return kBars * place_on(x, numbers[i]); };
  std::vector<double> heights(kBars);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    // Those of a point at an end reach as far out as in, if the axis has room.
    const double before = i > 0 ? place(i - 1) : 2 * place(0) - place(1);
    const double after = i + 1 < numbers.size() ? place(i + 1) : 2 * place(i) - place(i - 1);
    const double from = std::clamp((before + place(i)) / 2, 0.0, kBars - kThinnest);
    const double to = std::max(std::min<double>((place(i) + after) / 2, kBars), from + kThinnest);
    for (std::size_t bar = 0; bar < kBars; ++bar) {
      const auto start = static_cast<double>(bar);
      const double overlap = std::min(to, start + 1) - std::max(from, start);
      heights[bar] += points[i].share * std::max(overlap, 0.0) / (to - from);
    }
  }
  const double tallest = std::max(std::ranges::max(heights), kNoBar);
  Series spread = {"Spread of the rows", "muted", histogram_outline(heights, 0, 1), kArea};
  for (Point& point : spread.points) {
    point.x = x.logarithmic ? x.from * std::pow(x.to / x.from, point.x)
                            : std::lerp(x.from, x.to, point.x);
    point.y = point.y / tallest * kSpreadHeight * chart.y.to;
  }
  return spread;
}

Markup curve_figure(const Response& response, std::vector<double> numbers, const Axis& scores) {
  Chart chart = {.title = short_name(response.feature),
                 .x = response_axis(numbers, response.is_date),
                 .y = scores};
  Series curve = {"Mean score", "primary", {}, kLine | kDots};
  for (std::size_t i = 0; i < numbers.size(); ++i) curve.add(numbers[i], response.points[i].score);
  chart.series = {spread_of(chart, numbers, response.points), curve};
  if (const ResponsePoint& last = response.points.back(); !last.number) {
    chart.series.push_back({fmt::format("If missing ({} of rows)", percent(last.share)),
                            "secondary dashed",
                            {{chart.x.from, last.score}, {chart.x.to, last.score}}});
  }
  return figure(chart);
}

Markup level_figure(const Response& response, const Axis& scores) {
  if (response.points.empty()) return {};
  std::vector<std::vector<Markup>> rows = {{Markup("Value"), Markup("Mean score"), Markup("Rows")}};
  for (const ResponsePoint& point : response.points) {
    const std::string value = point.level    ? short_name(*point.level)
                              : point.number ? time_text(*point.number, response.is_date)
                                             : "(missing)";
    rows.push_back(
        {value, bar(small_figure(point.score, scores.to / 10), point.score / scores.to, "primary"),
         bar(percent(point.share), point.share, "muted")});
  }
  return figure(short_name(response.feature), table("Its commonest values.", rows, "bars"));
}

Markup driver_figure(const ErrorDrivers& drivers, const Margins& margins, bool positives) {
  if (drivers.features.empty()) return {};
  const auto gap = [](const Driver& driver) {
    return driver.in_errors - driver.in_correct.value_or(0);
  };
  std::vector<std::vector<Markup>> rows = {
      {Markup("Feature"), Markup("Difference"), Markup("Errors"), Markup("Correct")}};
  const double longest = std::max(std::abs(gap(drivers.features[0])), kNoBar);
  for (const Driver& driver : drivers.features) {
    rows.push_back({short_name(driver.feature),
                    bar(small_figure(gap(driver), longest, true), std::abs(gap(driver)) / longest,
                        positives ? "positive" : "negative"),
                    small_figure(driver.in_errors, longest, true),
                    small_figure(driver.in_correct, longest, true)});
  }
  const std::string caption = fmt::format(
      "On {}s, strength is {} and correlation {}. The sample has {} and {}.",
      positives ? "positive" : "negative", decimal(margins.strength), decimal(margins.correlation),
      counted(drivers.errors, "error"), counted(drivers.correct, "correct row"));
  return figure(positives ? "What holds misses down" : "What pushes false alarms up",
                table(caption, rows, "bars drivers"));
}

}  // namespace

Markup importance_section(const Summary& summary, const Wording& wording) {
  const std::vector<Importance> features = by_importance(summary.importances, kFeaturesDrawn);
  if (features.empty()) return {};
  const bool by_class = std::ranges::any_of(features, was_permuted);
  const bool permuted = permutation_of(features[0]).has_value();
  double most_impurity = kNoBar;
  double most_drop = kNoBar;
  for (const Importance& feature : features) {
    most_impurity = std::max(most_impurity, feature.impurity);
    most_drop =
        std::max({most_drop, feature.positive_strength_drop.value_or(0),
                  feature.negative_strength_drop.value_or(0), feature.permutation.value_or(0)});
  }
  const auto drop_bar = [&](std::optional<double> drop, std::string_view colour) {
    return bar(small_figure(drop, most_drop > kNoBar ? most_drop : 1), drop.value_or(0) / most_drop,
               colour);
  };

  const std::string removed = traits_of(summary).removed;
  std::vector<std::vector<Markup>> rows = {{Markup("Feature")}};
  if (by_class) {
    rows[0].insert(rows[0].end(), {Markup("Positives"), Markup("Negatives")});
  } else {
    rows[0].emplace_back(permuted ? "Strength lost" : "Share of " + removed);
  }
  for (const Importance& feature : features) {
    std::vector<Markup>& row = rows.emplace_back(1, short_name(feature.feature));
    if (by_class) {
      row.push_back(drop_bar(feature.positive_strength_drop, "positive"));
      row.push_back(drop_bar(feature.negative_strength_drop, "negative"));
    } else if (permuted) {
      row.push_back(drop_bar(feature.permutation, "primary"));
    } else {
      row.push_back(bar(percent(feature.impurity), feature.impurity / most_impurity, "muted"));
    }
  }
  std::string caption =
      by_class || permuted
          ? fmt::format(
                "The strength that {} when the feature is shuffled among rows that a member "
                "has not seen. Noise gets about 0.",
                by_class ? "each class loses" : "the classes lose on average")
          : fmt::format(
                "Each feature's share of the {} that the model removed in training. It "
                "flatters a feature with many values, even if it is noise.",
                removed);
  if (permuted && !by_class) caption += wording.of(msg::how_to_permute());
  if (summary.importances.size() > features.size()) {
    caption += fmt::format(" These are the first {} of {}.", features.size(),
                           with_commas(summary.importances.size()));
  }
  return section("importance", "What the model relies on", table(caption, rows, "bars"));
}

Markup response_section(const Summary& summary) {
  double highest = 0;
  for (const Response& response : summary.responses) {
    for (const ResponsePoint& point : response.points) highest = std::max(highest, point.score);
  }
  const Axis scores = covering({"Mean score"}, 0, highest);
  Markup figures;
  Markup tables;  // which are shorter, and so stand together
  for (const Response& response : summary.responses) {
    std::vector<double> numbers;
    for (const ResponsePoint& point : response.points) {
      if (point.number) numbers.push_back(*point.number);
    }
    constexpr std::size_t kFewestForCurve = 3;
    if (numbers.size() < kFewestForCurve) {
      tables += level_figure(response, scores);
    } else {
      figures += curve_figure(response, numbers, scores);
    }
  }
  figures += tables;
  if (figures.html().empty()) return {};
  return section(
      "responses", "How the score follows the leading features",
      paragraph("Each curve is the mean score that a sample of the rows would get if all "
                "had that value of the feature, and kept their others. It says little "
                "where rows are few.") +
          side_by_side(figures));
}

Markup driver_section(const Summary& summary) {
  if (!summary.drivers) return {};
  const Markup figures =
      driver_figure(summary.drivers->false_alarms, summary.diagnostics.negative, false) +
      driver_figure(summary.drivers->misses, summary.diagnostics.positive, true);
  if (figures.html().empty()) return {};
  return section("drivers", "What drives each error",
                 paragraph("Each figure is what the feature adds to the score on average (its SHAP "
                           "value), in the errors and in the rows of the same class that the model "
                           "gets right. The difference is its part in the error.") +
                     side_by_side(figures));
}

}  // namespace rocwood::report::html
