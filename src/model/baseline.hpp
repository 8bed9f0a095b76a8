// What a model remembers of its training rows, to tell when new rows are unlike them. Its size does
// not depend on the number of rows.
//
// Here a cell is a double: a number, or a level's place in the schema. NaN is missing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fields.hpp"
#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "model/fingerprint.hpp"
#include "model/labelled_rows.hpp"
#include "rocwood/model.hpp"

namespace rocwood {

inline constexpr std::size_t kBaselineBins = 16;

template <class T>
T nearest(double value) {
  constexpr double kMost = std::numeric_limits<T>::max();
  return static_cast<T>(std::clamp(value, -kMost, kMost));
}

struct FeatureBaseline {
  /// Rising. A number's bin b ends at cuts[b]; a category's is that level alone. One more bin has
  /// all other values.
  std::vector<double> cuts = {};
  std::vector<double> typical = {};  ///< A value of each bin.
  /// Of all rows: each bin's, and then the missing cells'. None for a feature that is not used,
  /// nor for any but the commonest of a great many that are nearly always 0 or missing.
  std::vector<double> shares = {};
  double low = 0;  ///< A number's range.
  double high = 0;
  /// The share of new values that chance alone puts out of that range, or in unseen levels.
  double novel = 0;
  double design_effect = 1;  ///< So many grouped rows tell as much of it as one independent row.

  [[nodiscard]] bool is_known() const { return !shares.empty(); }
  [[nodiscard]] std::size_t bins() const { return cuts.size() + 1; }
  /// An end of the range is inside it as a float too.
  [[nodiscard]] bool is_out_of_range(double value) const {
    return (value < low && value != nearest<float>(low)) ||
           (value > high && value != nearest<float>(high));
  }
};

struct Baseline {
  std::vector<FeatureBaseline> features = {};  ///< As in the schema. None in a model of format 1.
  double rows = 0;         ///< How many equally weighted rows the shares are worth.
  double empty_share = 0;  ///< Of the rows, those with every known feature missing.

  /// Some numeric features, and rank_correlations() of them. Two columns with one distribution
  /// differ only in these.
  std::vector<std::uint64_t> correlated = {};
  std::vector<std::int64_t> correlations = {};

  std::string digest = {};  ///< Empty if no one process saw all rows.
};

template <>
inline constexpr auto kFields<FeatureBaseline> =
    std::tuple{field("cuts", &FeatureBaseline::cuts, false),
               field("typical", &FeatureBaseline::typical, false),
               field("shares", &FeatureBaseline::shares, false),
               field("low", &FeatureBaseline::low, false),
               field("high", &FeatureBaseline::high, false),
               field("novel", &FeatureBaseline::novel, false),
               field("design_effect", &FeatureBaseline::design_effect, false)};

template <>
inline constexpr auto kFields<Baseline> =
    std::tuple{field("features", &Baseline::features, false),
               field("rows", &Baseline::rows, false),
               field("empty_share", &Baseline::empty_share, false),
               field("correlated", &Baseline::correlated, false),
               field("correlations", &Baseline::correlations, false),
               field("digest", &Baseline::digest, false)};

/// `table` and `rows` are those of `data`. With a prevalence, the classes are weighted to it.
Baseline make_baseline(const Dataset& data, const CodedTable& table, const LabelledRows& rows,
                       const Schema& schema, std::optional<double> prevalence, Job& job);

/// Throws DataError unless make_baseline() could have given it for this schema.
void require_sound(const Baseline& baseline, const Schema& schema);

inline bool is_missing_cell(const Column& column, std::size_t row) {
  return column.is_categorical() ? column.indexes()[row] < 0 : std::isnan(column.number(row));
}

/// The cells of a column of the feature's kind. An unseen level's is the number of levels.
std::vector<double> cells_of(const Column& column, const Feature& feature);

/// Each cell's bin. That of a missing cell is baseline.bins().
std::vector<std::uint32_t> bins_of(std::span<const double> cells, const FeatureBaseline& baseline,
                                   bool categorical);

/// Each number's rank among the training rows, from -100 to 100, or 0 if it is missing.
std::vector<std::int16_t> ranks_of(std::span<const double> cells, const FeatureBaseline& baseline);

/// In hundredths: that of lists i and j, for j < i, is at i (i - 1) / 2 + j.
std::vector<std::int64_t> rank_correlations(std::span<const std::vector<std::int16_t>> ranks);
inline constexpr std::size_t kCorrelatedRows = 2048;
inline constexpr std::size_t kMostCorrelated = 40;

/// Counts, in a sample of the table, the rows that are out of range or empty. Feature i is its
/// column places[i].
void count_strange_rows(const Table& table, std::span<const std::size_t> places,
                        const Baseline& baseline, const Schema& schema, Surprises& surprises);

/// None unless they are many.
std::optional<Notice> strange_rows_warning(const Surprises& surprises, const Schema& schema);

}  // namespace rocwood
