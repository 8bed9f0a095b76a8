// The ROC curve of a set of scores, and the areas under it. Only equal scores are tied.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rocwood {

// Scores in order, as the statistics read them: one for each row, or each with a count of rows.

/// Each class's scores, ascending, indexed by label.
using SortedScores = std::array<std::vector<double>, 2>;

/// A view of one class's scores, ascending. An *entry* is one score, of one row or of many.
class RankedClass {
 public:
  /// `ends` has the rows up to and with each entry, or is empty if each entry is one row. `weights`
  /// has their sampling weights added up in the same way, or is empty if each row weighs 1.
  RankedClass(std::span<const double> entries, std::span<const std::uint64_t> ends = {},
              std::span<const double> weights = {})
      : entries_(entries), ends_(ends), weights_(weights) {}
  RankedClass(const std::vector<double>& scores) : entries_(scores) {}

  [[nodiscard]] std::span<const double> entries() const { return entries_; }
  [[nodiscard]] std::uint64_t rows_before(std::size_t entry) const {
    return ends_.empty() || entry == 0 ? entry : ends_[entry - 1];
  }

  /// These four see rows, not entries.
  [[nodiscard]] std::uint64_t size() const { return rows_before(entries_.size()); }
  [[nodiscard]] std::uint64_t count_below(double score) const {
    return rows_before(std::ranges::lower_bound(entries_, score) - entries_.begin());
  }
  [[nodiscard]] std::uint64_t count_up_to(double score) const {
    return rows_before(std::ranges::upper_bound(entries_, score) - entries_.begin());
  }
  [[nodiscard]] double operator[](std::uint64_t rank) const {
    return entries_[ends_.empty() ? rank : std::ranges::upper_bound(ends_, rank) - ends_.begin()];
  }

  /// Rates are ratios of these.
  [[nodiscard]] double weight_before(std::size_t entry) const {
    if (weights_.empty() || entry == 0) return static_cast<double>(rows_before(entry));
    return weights_[entry - 1];
  }
  [[nodiscard]] double weight_of(std::size_t entry) const {
    return weight_before(entry + 1) - weight_before(entry);
  }
  [[nodiscard]] double weight() const { return weight_before(entries_.size()); }
  [[nodiscard]] bool is_weighted() const { return !weights_.empty(); }

  /// The rows of equal weight that would be worth as much (Kish 1965). There must be some.
  [[nodiscard]] double effective_rows() const;
  /// The mean score. There must be some.
  [[nodiscard]] double mean() const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] double front() const { return entries_.front(); }
  [[nodiscard]] double back() const { return entries_.back(); }

 private:
  std::span<const double> entries_;
  std::span<const std::uint64_t> ends_;
  std::span<const double> weights_;
};

/// A view of both classes, indexed by label.
struct RankedScores : std::array<RankedClass, 2> {
  RankedScores(RankedClass negatives, RankedClass positives) : array{negatives, positives} {}
  RankedScores(const SortedScores& sorted) : array{sorted[0], sorted[1]} {}
};

/// Leaves out NaN scores and kLeftOut rows and, given a mask, the rows where it is 0.
SortedScores sort_scores(std::span<const double> scores, std::span<const std::uint8_t> labels,
                         std::span<const std::uint8_t> mask = {});

/// How many of one class's scores are above the threshold.
std::uint64_t count_flagged(RankedClass sorted, double threshold);

/// FAR for the negatives' scores and DET for the positives'. There must be some.
double share_flagged(RankedClass sorted, double threshold);

/// The scores in each of so many equal bins from 0 to 1. A bin holds its lower edge.
std::vector<std::uint64_t> score_histogram(RankedClass sorted, std::size_t bins);

/// A straight piece of the ROC curve, as weights by label: a run of one class, or one tied score.
struct RocStep : std::array<double, 2> {
  double lowest = 0;  ///< Of its scores.
  double highest = 0;
};

/// The curve from the highest score down. It has at most two steps per row of the smaller class,
/// and one more.
std::vector<RocStep> roc_steps(const RankedScores& sorted);

/// A range of the ROC curve: FAR in [0, width], or the miss rate in [0, width].
struct RocEnd {
  enum Side { kLowFar, kLowMiss };
  Side side = kLowFar;
  double width = 1;
};

/// The mean of DET over the low-FAR end, or of 1 - FAR over the low-miss end; by default, the AUC.
/// Both classes must have scores.
double roc_area(const RankedScores& sorted, RocEnd end = {});

/// The same area, and the influence on it of a row of weight 1 in each step and class. The area's
/// sampling error is, to first order, the sum of all rows' influences; for the AUC they are
/// DeLong's.
struct AreaInfluence {
  double area = 0;
  std::vector<std::array<double, 2>> by_step;
};
AreaInfluence area_influence(std::span<const RocStep> steps, RocEnd end);

// The area under any range of a ROC curve.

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
