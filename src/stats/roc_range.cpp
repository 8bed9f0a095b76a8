#include "stats/roc_range.hpp"

#include <algorithm>

namespace rocwood {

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
