// SMOTE makes a row on the line between two near rows of its class. In three or more continuous
// features, real rows do not lie so, unless the features' own form lines up those of both classes.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/catalogue/rows.hpp"
#include "base/sort.hpp"
#include "model/row_screening.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kFewestAxes = 3;
constexpr std::size_t kMostAxes = 16;
constexpr std::size_t kMostColumnsTried = 256;
constexpr std::size_t kSampledValues = 2000;
constexpr std::size_t kFewestDistinctValues = 20;
constexpr std::size_t kFewestRowsToProbe = 40;

constexpr std::size_t kProbes = 64;
/// If none of so many probes lies on a line, the rest are spared.
constexpr std::size_t kFirstProbes = 24;
constexpr std::size_t kNeighbours = 24;
/// Three rows count as lined up only if chance would put them so less often than this.
constexpr double kMostChance = 2e-3;

/// A continuous feature.
struct Axis {
  const Column* column;
  double centre;
  double spread;
  double rounding;  ///< How far rounding may have moved a value, as a share of the spread.
};

std::optional<Axis> axis_of(const Column& column) {
  if (column.is_categorical()) return std::nullopt;
  if (column.is_sparse() && column.stored_rows().size() + 1 < kFewestDistinctValues) {
    return std::nullopt;
  }
  std::vector<double> values;
  for (std::size_t row = 0; row < column.rows(); row += pieces(column.rows(), kSampledValues)) {
    if (!std::isfinite(column.number(row))) return std::nullopt;
    values.push_back(column.number(row));
  }
  sort_values(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.size() < kFewestDistinctValues) return std::nullopt;
  double gap = HUGE_VAL;
  for (std::size_t i = 1; i < values.size(); ++i) gap = std::min(gap, values[i] - values[i - 1]);
  const double centre = values[values.size() / 2];
  const double spread = values[values.size() * 3 / 4] - values[values.size() / 4];
  // The smallest gap shows a fixed number of decimals. The other two allow for floats.
  return Axis{&column, centre, spread,
              std::max({gap / spread, 2e-4, 2e-7 * std::abs(centre) / spread})};
}

/// Some rows of one class, on the axes' own scales.
class Cloud {
 public:
  Cloud(std::span<const Axis> axes, std::span<const std::uint32_t> rows)
      : axes_(axes), rows_(rows.size()), values_(axes.size() * rows.size()) {
    for (std::size_t i = 0; i < rows_; ++i) {
      for (std::size_t j = 0; j < axes.size(); ++j) {
        const double value = (axes[j].column->number(rows[i]) - axes[j].centre) / axes[j].spread;
        // A missing value lies far from all others.
        values_[j * rows_ + i] = static_cast<float>(std::abs(value) < kFar ? value : kFar);
      }
    }
  }

  /// How many of kProbes evenly spaced rows lie between two of their neighbours.
  [[nodiscard]] std::size_t count_lined_up(Job& job) const {
    std::size_t found = 0;
    for (std::size_t probe = 0; probe < kProbes && (found > 0 || probe < kFirstProbes); ++probe) {
      job.check();
      // Made rows often come last, so the first probes are spread over all rows too.
      const std::size_t row = probe * 27 % kProbes * rows_ / kProbes;
      const std::vector<std::size_t> near = neighbours(row);
      bool lined_up = false;
      for (std::size_t a = 0; a < near.size() && !lined_up; ++a) {
        for (std::size_t b = 0; b < a && !lined_up; ++b)
          lined_up = lies_between(row, near[a], near[b]);
      }
      found += lined_up ? 1 : 0;
    }
    return found;
  }

 private:
  static constexpr double kFar = 1e6;

  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t row) const {
    std::vector<float> distances(rows_);
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      const float* values = &values_[j * rows_];
      const float own = values[row];
      for (std::size_t i = 0; i < rows_; ++i) distances[i] += (values[i] - own) * (values[i] - own);
    }
    std::vector<std::size_t> nearest;
    const auto distance = [&](std::size_t i) { return distances[i]; };
    for (std::size_t i = 0; i < rows_; ++i) {
      if (distances[i] == 0) continue;
      if (nearest.size() == kNeighbours && distances[i] >= distances[nearest.back()]) continue;
      nearest.insert(std::ranges::upper_bound(nearest, distances[i], {}, distance), i);
      nearest.resize(std::min(nearest.size(), kNeighbours));
    }
    return nearest;
  }

  [[nodiscard]] bool lies_between(std::size_t row, std::size_t a, std::size_t b) const {
    const auto from_a = [&](std::size_t j, std::size_t to) {
      return (values_[j * rows_ + to] - values_[j * rows_ + a]) / axes_[j].rounding;
    };
    std::size_t longest = 0;
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      const double way = from_a(j, row);
      const double length = from_a(j, b);
      if (way < std::min(length, 0.0) - 1 || way > std::max(length, 0.0) + 1) return false;
      if (std::abs(length) > std::abs(from_a(longest, b))) longest = j;
    }
    const double part = from_a(longest, row) / from_a(longest, b);
    if (!(std::abs(part - 0.5) < 0.47)) return false;
    constexpr double kTolerance = 1.25;
    double chance = 1;
    std::size_t moving = 0;
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      if (std::abs(from_a(j, row) - part * from_a(j, b)) > kTolerance) return false;
      if (j != longest) chance *= 2 * kTolerance / std::max(std::abs(from_a(j, b)), 2 * kTolerance);
      moving += std::abs(from_a(j, b)) > 2 * kTolerance ? 1 : 0;
    }
    // Two features alone line up whenever one is a multiple of the other.
    return moving >= kFewestAxes && chance < kMostChance;
  }

  std::span<const Axis> axes_;
  std::size_t rows_;
  std::vector<float> values_;  // axis by axis
};

}  // namespace

std::optional<Notice> notice_interpolation(std::span<const Column> columns, const RowFacts& rows,
                                           Job& job) {
  std::vector<Axis> axes;
  for (const Column& column : columns.first(std::min(columns.size(), kMostColumnsTried))) {
    if (axes.size() == kMostAxes) break;
    if (const std::optional<Axis> axis = axis_of(column)) axes.push_back(*axis);
  }
  if (axes.size() < kFewestAxes) return std::nullopt;
  std::array<std::vector<std::uint32_t>, 2> classes;
  for (std::uint32_t row = 0; row < rows.labels.size(); ++row) {
    if (rows.labels[row] != kLeftOut) classes[rows.labels[row]].push_back(row);
  }
  for (const int label : {1, 0}) {
    // Nobody oversamples a class until it is much the larger.
    const std::size_t size = classes[label].size();
    std::vector<std::uint32_t> others = classes[1 - label];
    if (size < kFewestRowsToProbe || size > 2 * others.size()) continue;
    const std::size_t found = Cloud(axes, classes[label]).count_lined_up(job);
    if (found < kProbes / 8) continue;
    Random(0, Purpose::kScreening).shuffle(std::span(others));
    others.resize(std::min(others.size(), size));
    if (found < kProbes / 8 + 3 * Cloud(axes, others).count_lined_up(job)) continue;
    return msg::interpolated_rows(class_name(label), found, kProbes);
  }
  return std::nullopt;
}

}  // namespace rocwood
