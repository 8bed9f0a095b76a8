#include "members/derived/residuals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/sort.hpp"

namespace rocwood {
namespace {

/// Added to a class's hessians, which shrinks the step of a small one.
constexpr double kClassPenalty = 2;

/// The shares of the values that lie below each range's upper edge. Outliers get ranges to
/// themselves.
constexpr std::array kRangeShares = {0.015, 0.04, 0.08, 0.14, 0.22, 0.31, 0.4,  0.5,
                                     0.6,   0.69, 0.78, 0.86, 0.92, 0.96, 0.985};
constexpr std::size_t kValuesForRanges = 512;

}  // namespace

RowClasses classes_by_keys(const RowClasses& first, const RowClasses& second) {
  RowClasses both = {first.ids, first.count * second.count, true};
  if (both.count <= both.ids.size()) {
    for (std::size_t i = 0; i < both.ids.size(); ++i) {
      both.ids[i] = first.ids[i] * second.count + second.ids[i];
    }
    return both;
  }
  KeyIndex index(both.ids.size());
  for (std::size_t i = 0; i < both.ids.size(); ++i) {
    both.ids[i] = index.add(first.ids[i] * second.count + second.ids[i]);
  }
  both.count = index.keys().size();
  return both;
}

RowClasses classes_by_range(std::span<const double> values) {
  std::vector<double> some;
  for (std::size_t i = 0; i < values.size() && some.size() < kValuesForRanges; ++i) {
    if (!std::isnan(values[i])) some.push_back(values[i]);
  }
  sort_values(some);
  std::array<double, kRangeShares.size()> edges = {};
  for (std::size_t i = 0; i < edges.size() && !some.empty(); ++i) {
    edges[i] = some[static_cast<std::size_t>(kRangeShares[i] * static_cast<double>(some.size()))];
  }
  RowClasses classes = {std::vector<std::uint16_t>(values.size()), edges.size() + 2};
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::size_t below = 0;
    for (std::size_t step = (edges.size() + 1) / 2; step > 0; step /= 2) {
      below += step * static_cast<std::size_t>(edges[below + step - 1] < values[i]);
    }
    classes.ids[i] = std::isnan(values[i]) ? edges.size() + 1 : below;
  }
  return classes;
}

Residuals::Residuals(const OrderedRows& sample, std::vector<PilotFit::Row> derivatives)
    : sample_(sample), rows_(std::move(derivatives)), steps_(rows_.size()) {}

void Residuals::step_by_earlier(const RowClasses& classes) {
  sums_.assign(classes.count, {0, kClassPenalty});
  sample_.for_each_unit([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) steps_[i] = sums_[classes.ids[i]].step();
    for (std::size_t i = first; i < end; ++i) sums_[classes.ids[i]] += rows_[i];
  });
}

void Residuals::sum_by_class(const RowClasses& classes) {
  sums_.assign(classes.count, {0, kClassPenalty});
  for (std::size_t i = 0; i < rows_.size(); ++i) sums_[classes.ids[i]] += rows_[i];
}

// Either way this asks how well the rows before a row foretell its residual, which a class that
// merely fits noise does not.
double Residuals::gain(const RowClasses& classes) {
  step_by_earlier(classes);
  double agreement = 0;
  double variance = 0;
  sample_.for_each_unit([&](std::size_t first, std::size_t end) {
    double own = 0;
    for (std::size_t i = first; i < end; ++i) own += rows_[i].gradient * steps_[i];
    agreement += own;
    variance += own * own;
  });
  return agreement > 0 && variance > 0 ? agreement * agreement / variance : 0;
}

void Residuals::remove(const RowClasses& classes) {
  if (classes.by_key) {
    step_by_earlier(classes);
  } else {
    sum_by_class(classes);
    for (std::size_t i = 0; i < rows_.size(); ++i) steps_[i] = sums_[classes.ids[i]].step();
  }
  PilotFit::Row along = {0, kClassPenalty};
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    along += {rows_[i].gradient * steps_[i], rows_[i].hessian * steps_[i] * steps_[i]};
  }
  const double length = std::max(along.step(), 0.0);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i].gradient -= rows_[i].hessian * length * steps_[i];
  }
}

}  // namespace rocwood
