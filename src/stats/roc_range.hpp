// The area under any range of a ROC curve.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "stats/roc.hpp"

namespace rocwood {

/// A range of the ROC curve, of some length. Its area is the mean of DET over FAR in [from, to],
/// or of 1 - FAR over miss rates in [from, to]. The default is the whole curve.
struct RocRange {
  RocEnd::Side side = RocEnd::kLowFar;
  double from = 0;
  double to = 1;
};

/// A ROC curve in rows, with the area under it up to each corner.
class RunningCurve {
 public:
  RunningCurve() = default;
  explicit RunningCurve(std::span<const RocStep> steps);

  void add(double negatives, double positives) {
    const Corner last = corners_.back();
    corners_.push_back({{last.rows[0] + negatives, last.rows[1] + positives},
                        last.area + negatives * (last.rows[1] + positives / 2)});
  }
  void clear() { corners_.resize(1); }

  /// The curve must have rows of both classes.
  [[nodiscard]] double mean_over(const RocRange& range) const;

 private:
  struct Corner {
    std::array<double, 2> rows = {};
    double area = 0;
  };

  /// The first point of the curve at which so many rows of the class are flagged.
  [[nodiscard]] Corner at(int label, double rows) const;

  std::vector<Corner> corners_ = {Corner{}};
};

}  // namespace rocwood
