#include "stats/roc.hpp"

#include <cmath>

#include "base/sort.hpp"
#include "stats/votes.hpp"

namespace rocwood {
namespace {

/// Of the class's first `left` entries, takes the last ones that pass the test, and weighs them.
template <class Test>
double take_highest(RankedClass scores, std::size_t& left, double& lowest, Test test) {
  const double weight = scores.weight_before(left);
  while (left > 0 && test(scores.entries()[left - 1])) lowest = scores.entries()[--left];
  return weight - scores.weight_before(left);
}

}  // namespace

double RankedClass::effective_rows() const {
  if (!is_weighted()) return weight();
  double squares = 0;
  for (std::size_t i = 0; i < entries_.size(); ++i) squares += weight_of(i) * weight_of(i);
  return weight() * weight() / squares;
}

double RankedClass::mean() const {
  double sum = 0;
  for (std::size_t i = 0; i < entries_.size(); ++i) sum += weight_of(i) * entries_[i];
  // The clamp gives equal scores exactly their own mean, and so no variance.
  return std::clamp(sum / weight(), front(), back());
}

SortedScores sort_scores(std::span<const double> scores, std::span<const std::uint8_t> labels,
                         std::span<const std::uint8_t> mask) {
  SortedScores sorted;
  if (mask.empty()) {
    for (const int label : {0, 1}) {
      sorted[label].reserve(std::count(labels.begin(), labels.end(), label));
    }
  }
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (labels[row] == kLeftOut || std::isnan(scores[row])) continue;
    if (mask.empty() || mask[row] != 0) sorted[labels[row]].push_back(scores[row]);
  }
  for (std::vector<double>& of_class : sorted) sort_values(of_class);
  return sorted;
}

std::uint64_t count_flagged(RankedClass sorted, double threshold) {
  return sorted.size() - sorted.count_up_to(threshold);
}

double share_flagged(RankedClass sorted, double threshold) {
  const auto entries = sorted.entries();
  const std::size_t clear = std::ranges::upper_bound(entries, threshold) - entries.begin();
  return (sorted.weight() - sorted.weight_before(clear)) / sorted.weight();
}

std::vector<std::uint64_t> score_histogram(RankedClass sorted, std::size_t bins) {
  std::vector<std::uint64_t> counts;
  std::uint64_t counted = 0;
  for (std::size_t bin = 1; bin < bins; ++bin) {
    const double edge = static_cast<double>(bin) / static_cast<double>(bins);
    counts.push_back(sorted.count_below(edge) - counted);
    counted += counts.back();
  }
  counts.push_back(sorted.size() - counted);
  return counts;
}

std::vector<RocStep> roc_steps(const RankedScores& sorted) {
  std::array left = {sorted[0].entries().size(), sorted[1].entries().size()};
  const auto top = [&](int label) {
    return left[label] == 0 ? -HUGE_VAL : sorted[label].entries()[left[label] - 1];
  };
  std::vector<RocStep> steps;
  while (left[0] > 0 || left[1] > 0) {
    const double top_negative = top(0);
    const double top_positive = top(1);
    const bool tied = top_negative == top_positive;
    const auto above = [tied](double rival) {
      return [tied, rival](double score) { return tied ? score == rival : score > rival; };
    };
    RocStep& step = steps.emplace_back();
    step.highest = std::max(top_negative, top_positive);
    step[0] = take_highest(sorted[0], left[0], step.lowest, above(top_positive));
    step[1] = take_highest(sorted[1], left[1], step.lowest, above(top_negative));
  }
  return steps;
}

double roc_area(const RankedScores& sorted, RocEnd end) {
  return area_influence(roc_steps(sorted), end).area;
}

// The low-miss end is the low-FAR end of the mirrored problem: swap the classes, and walk up from
// the lowest score. So x counts the rows of the class whose errors are limited, and y the others.
AreaInfluence area_influence(std::span<const RocStep> steps, RocEnd end) {
  const bool mirrored = end.side == RocEnd::kLowMiss;
  const std::size_t x_label = mirrored ? 1 : 0;
  const std::size_t y_label = 1 - x_label;
  double x_rows = 0;
  double y_rows = 0;
  for (const RocStep& step : steps) {
    x_rows += step[x_label];
    y_rows += step[y_label];
  }
  const double x_cut = end.width * x_rows;

  // A y row adds the length from its step to the cut. An x row takes away the height from its step
  // to the curve's height at the cut, which is known only after the walk.
  AreaInfluence result{.by_step = std::vector<std::array<double, 2>>(steps.size())};
  double x = 0;
  double y = 0;
  double area = 0;
  std::size_t walked = 0;
  const auto index = [&](std::size_t i) { return mirrored ? steps.size() - 1 - i : i; };
  for (; walked < steps.size() && x < x_cut; ++walked) {
    const double dx = steps[index(walked)][x_label];
    const double dy = steps[index(walked)][y_label];
    const double inside = x + dx <= x_cut ? 1 : (x_cut - x) / dx;
    std::array<double, 2>& influence = result.by_step[index(walked)];
    influence[y_label] = inside * (x_cut - x - inside * dx / 2);
    influence[x_label] = inside * (y + inside * dy / 2) + (1 - inside) * (y + inside * dy);
    area += dy * influence[y_label];
    x += dx;
    y += inside * dy;
  }
  for (; walked < steps.size(); ++walked) result.by_step[index(walked)][x_label] = y;

  const double whole = x_cut * y_rows;
  const double x_mean = (area + (x_rows - x_cut) * y) / x_rows;
  const double y_mean = area / y_rows;
  for (std::array<double, 2>& influence : result.by_step) {
    influence[x_label] = (influence[x_label] - x_mean) / whole;
    influence[y_label] = (influence[y_label] - y_mean) / whole;
  }
  result.area = std::min(area / whole, 1.0);
  return result;
}

RunningCurve::RunningCurve(std::span<const RocStep> steps) {
  for (const RocStep& step : steps) add(step[0], step[1]);
}

double RunningCurve::mean_over(const RocRange& range) const {
  const auto [negatives, positives] = corners_.back().rows;
  const double whole = (range.to - range.from) * negatives * positives;
  if (range.side == RocEnd::kLowFar) {
    const double area = at(0, range.to * negatives).area - at(0, range.from * negatives).area;
    return std::clamp(area / whole, 0.0, 1.0);
  }
  const auto area_to_the_left = [this](double detected) {
    const Corner point = at(1, detected);
    return point.rows[0] * point.rows[1] - point.area;
  };
  const double area =
      area_to_the_left((1 - range.from) * positives) - area_to_the_left((1 - range.to) * positives);
  return std::clamp(1 - area / whole, 0.0, 1.0);
}

RunningCurve::Corner RunningCurve::at(int label, double rows) const {
  const auto end = std::partition_point(corners_.begin(), corners_.end() - 1,
                                        [&](const Corner& c) { return c.rows[label] < rows; });
  if (end == corners_.begin()) return *end;
  const Corner& start = *(end - 1);
  const double part = (rows - start.rows[label]) / (end->rows[label] - start.rows[label]);
  const double dx = part * (end->rows[0] - start.rows[0]);
  const double dy = part * (end->rows[1] - start.rows[1]);
  return {{start.rows[0] + dx, start.rows[1] + dy}, start.area + dx * (start.rows[1] + dy / 2)};
}

}  // namespace rocwood
