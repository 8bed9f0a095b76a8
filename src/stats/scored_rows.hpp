// A set of scored rows, sorted once for all the figures that are drawn from it.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "stats/roc.hpp"
#include "stats/rows.hpp"

namespace rocwood {

/// Where about this share of a class is flagged, so many of its rows are worth one independent
/// trial. With a factor of 0, the share has no interval.
struct DesignEffect {
  double share = 0;
  double factor = 1;
};

/// It borrows its arguments.
class ScoredRows {
 public:
  /// The rows that have a label and a score and, given a mask, a 1 in it.
  ScoredRows(std::span<const double> scores, const RowFacts& rows,
             std::span<const std::uint8_t> mask = {});

  /// Rows that are known only by how many have each score, as in RankedClass. They have
  /// no facts, and for_each() visits none.
  ScoredRows(SortedScores entries, std::array<std::vector<std::uint64_t>, 2> ends,
             std::array<std::vector<double>, 2> weights = {},
             std::array<std::vector<DesignEffect>, 2> effects = {});

  /// The same rows with other labels and sampling weights.
  [[nodiscard]] ScoredRows recast(std::span<const std::uint8_t> labels,
                                  std::span<const double> weights) const;

  /// Some of these rows, taken to be independent of each other.
  [[nodiscard]] ScoredRows ungrouped(std::span<const std::uint8_t> mask) const;

  [[nodiscard]] RankedScores sorted() const {
    return {{sorted_[0], ends_[0], weights_[0]}, {sorted_[1], ends_[1], weights_[1]}};
  }
  [[nodiscard]] SortedScores take_sorted() && { return std::move(sorted_); }
  [[nodiscard]] const std::vector<RocStep>& steps() const { return steps_; }
  [[nodiscard]] std::uint64_t rows(int label) const { return sorted()[label].size(); }
  [[nodiscard]] bool has_both_classes() const { return rows(0) > 0 && rows(1) > 0; }

  /// The share of positives in use: `given`, or else the share here.
  [[nodiscard]] double prevalence(std::optional<double> given) const {
    return given.value_or(sorted()[1].weight() / (sorted()[0].weight() + sorted()[1].weight()));
  }

  /// The factor on the positives' weights that gives the rows this prevalence, if they have both
  /// classes.
  [[nodiscard]] double odds_shift(std::optional<double> prevalence) const {
    if (!prevalence || !has_both_classes()) return 1;
    return *prevalence / (1 - *prevalence) * sorted()[0].weight() / sorted()[1].weight();
  }

  /// The nearest factor that these rows were given, or else 1.
  [[nodiscard]] double design_effect(int label, double share) const;

  [[nodiscard]] double score(std::size_t row) const { return scores_[row]; }
  [[nodiscard]] const RowFacts& facts() const { return facts_; }
  [[nodiscard]] bool weighted() const { return !facts_.sampling_weights.empty(); }
  [[nodiscard]] double weight(std::size_t row) const {
    return weighted() ? facts_.sampling_weights[row] : 1;
  }
  [[nodiscard]] bool grouped() const { return group_limit_ > 0; }
  [[nodiscard]] std::size_t group_limit() const { return group_limit_; }

  /// The groups that have a row of the class or, without groups, its rows.
  [[nodiscard]] std::uint64_t units(int label) const { return units_[label]; }
  /// No more than that, and fewer if unequal weights make the class's rows worth fewer.
  [[nodiscard]] double effective_units(int label) const {
    return std::min(static_cast<double>(units(label)), sorted()[label].effective_rows());
  }

  /// Calls visit(row, label, score), in the order of the rows.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t row = 0; row < scores_.size(); ++row) {
      if (facts_.labels[row] == kLeftOut || std::isnan(scores_[row])) continue;
      if (mask_.empty() || mask_[row] != 0) visit(row, int{facts_.labels[row]}, scores_[row]);
    }
  }

 private:
  void sort_with_weights();
  void count_units();

  std::span<const double> scores_;
  RowFacts facts_ = {};
  std::span<const std::uint8_t> mask_;
  SortedScores sorted_;
  std::array<std::vector<std::uint64_t>, 2> ends_;
  std::array<std::vector<double>, 2> weights_;
  std::array<std::vector<DesignEffect>, 2> effects_;
  std::vector<RocStep> steps_;
  std::size_t group_limit_ = 0;
  std::array<std::uint64_t, 2> units_ = {};
};

/// A copy of the scored rows of one segment, or of one period.
struct Slice {
  std::vector<std::uint32_t> rows;  ///< Their places among all rows.
  std::vector<double> scores;
  std::vector<std::uint8_t> labels;
  std::vector<std::uint32_t> groups;
  std::vector<double> sampling_weights;
  std::vector<std::uint32_t> periods;
  bool groups_are_copies = false;

  /// It borrows from this slice.
  [[nodiscard]] ScoredRows scored() const;
};

/// `keys` has each row's segment or period. There is a slice for every key up to the largest.
std::vector<Slice> slice_by(const ScoredRows& rows, std::span<const std::uint32_t> keys);

/// The segments that have a row, whether or not it has a score, in byte order of their names.
struct SegmentSlices {
  explicit SegmentSlices(const ScoredRows& rows);

  std::vector<std::string> names;
  std::vector<Slice> slices;
};

/// The periods that have a scored row, each taken for rows without times.
std::vector<Slice> period_slices(const ScoredRows& rows);

/// They borrow from the slices.
std::vector<ScoredRows> scored_slices(std::span<const Slice> slices);

}  // namespace rocwood
