// What a short run of a booster leaves unexplained, and how much of it a derived feature explains.
//
// A *gain* is a squared z score: about 1 or less by chance, whatever the rows and their weights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "members/derived/fitting.hpp"

namespace rocwood {

/// Divides a sample's rows into classes, by their keys or by ranges of a value.
struct RowClasses {
  std::vector<std::uint16_t> ids;  ///< By row.
  std::size_t count = 0;
  bool by_key = false;
};

/// So many rows' classes can be numbered in 16 bits.
inline constexpr std::size_t kMostSampledRows = 1 << 14;

RowClasses classes_by_keys(const RowClasses& first, const RowClasses& second);
RowClasses classes_by_range(std::span<const double> values);

class Residuals {
 public:
  /// `sample` must outlive it. The derivatives are those of its rows, in their order.
  Residuals(const OrderedRows& sample, std::vector<PilotFit::Row> derivatives);

  [[nodiscard]] double gain(const RowClasses& classes);

  /// Takes out what the classes explain, so that others gain only by what they add.
  void remove(const RowClasses& classes);

 private:
  /// Sets each row's step to that of the earlier rows with its key, as a share would tell it.
  void step_by_earlier(const RowClasses& classes);
  void sum_by_class(const RowClasses& classes);

  const OrderedRows& sample_;
  std::vector<PilotFit::Row> rows_;
  std::vector<PilotFit::Row> sums_;
  std::vector<double> steps_;
};

}  // namespace rocwood
