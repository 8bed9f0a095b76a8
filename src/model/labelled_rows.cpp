#include "model/labelled_rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/catalogue/columns.hpp"
#include "base/catalogue/options.hpp"
#include "base/catalogue/rules.hpp"
#include "base/catalogue/species.hpp"
#include "base/limits.hpp"
#include "data/cells.hpp"
#include "data/roles.hpp"
#include "stats/blocks.hpp"
#include "stats/periods.hpp"

namespace rocwood {
namespace {

/// Only their ratios matter, and these cannot overflow when squared.
void scale_sampling_weights(LabelledRows& rows) {
  std::vector<double>& weights = rows.sampling_weights;
  const auto odd = std::ranges::find_if_not(weights, reading::is_weight);
  if (odd != weights.end()) {
    throw msg::unusable_sampling_weight(msg::the_row(odd - weights.begin() + 1), *odd);
  }
  // A lighter row would vanish from the sums of weights.
  constexpr double kLightest = 1e-12;
  const double largest = weights.empty() ? 0 : std::ranges::max(weights);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0) rows.labels[row] = kLeftOut;
    weights[row] = weights[row] == 0 ? 0 : std::max(weights[row] / largest, kLightest);
  }
}

void check_segments_and_times(const LabelledRows& rows) {
  for (std::size_t row = 0; row < rows.segments.size(); ++row) {
    if (rows.segments[row] < rows.segment_names.size()) continue;
    throw msg::bad_segment(row + 1, rows.segment_names.size());
  }
  if (const std::size_t count = count_segments(rows.view()); count > limits::kSegments) {
    throw msg::too_many_segments(count, limits::kSegments);
  }
  for (std::size_t row = 0; row < rows.times.size(); ++row) {
    if (!std::isfinite(rows.times[row])) throw msg::missing_time(msg::the_row(row + 1), "");
  }
}

/// A group that lies in several blocks joins them.
void group_by_blocks(const Coordinates& places, std::optional<double> side, LabelledRows& rows) {
  if (!rows.times.empty()) throw msg::coordinates_with_time();
  for (const std::vector<double>& axis : places) {
    const auto bad = std::ranges::find_if_not(axis, reading::is_coordinate);
    if (bad != axis.end())
      throw msg::unusable_coordinate(msg::the_row(bad - axis.begin() + 1), *bad);
  }
  rows.block_size = side ? *side : choose_block_size(places, rows.labels).value_or(1);
  std::vector<std::uint32_t> blocks = blocks_of(places, rows.block_size);
  JoinedGroups joined(blocks.size());
  std::vector<std::optional<std::uint32_t>> first_blocks(rows.groups.size());
  for (std::size_t row = 0; row < rows.groups.size(); ++row) {
    if (rows.labels[row] == kLeftOut) continue;
    std::optional<std::uint32_t>& first = first_blocks[rows.groups[row]];
    first = first.value_or(blocks[row]);
    joined.join(*first, blocks[row]);
  }
  rows.groups = joined.renumber(std::move(blocks));
}

}  // namespace

LabelledRows::LabelledRows(const Dataset& data, std::optional<double> side)
    : labels(data.labels),
      weights(data.weights),
      classes(data.classes),
      sampling_weights(data.sampling_weights),
      segments(data.segments),
      segment_names(data.segment_names),
      times(data.times),
      times_are_dates(data.times_are_dates),
      amounts(data.amounts) {
  if (data.features.columns().empty()) throw msg::table_without_features();
  const std::size_t rows = data.features.rows();
  if (rows == 0) throw msg::table_without_rows();
  if (rows > limits::kRows || data.features.columns().size() > limits::kColumns) {
    throw msg::table_too_large(limits::kRows, limits::kColumns);
  }
  const auto require_one_per_row = [rows](std::size_t count, std::string_view noun) {
    if (count != rows) throw msg::not_one_per_row(count, noun, rows);
  };
  require_one_per_row(labels.size(), "label");
  if (!weights.empty()) require_one_per_row(weights.size(), "weight");
  if (!sampling_weights.empty()) require_one_per_row(sampling_weights.size(), "sampling weight");
  if (!segments.empty()) require_one_per_row(segments.size(), "segment");
  if (!times.empty()) require_one_per_row(times.size(), "time");
  if (!amounts.empty()) require_one_per_row(amounts.size(), "amount");
  if (const auto bad = std::ranges::find_if_not(amounts, reading::is_amount);
      bad != amounts.end()) {
    throw msg::unusable_amount(msg::the_row(bad - amounts.begin() + 1), *bad);
  }
  if (!data.groups.empty()) {
    require_one_per_row(data.groups.size(), "group id");
    groups = dense_groups(data.groups);
  }

  const auto odd = std::find_if(labels.begin(), labels.end(), [](auto label) { return label > 1; });
  if (odd != labels.end()) throw msg::label_not_0_or_1(odd - labels.begin() + 1, *odd);
  leave_out_weightless();
  scale_sampling_weights(*this);
  if (!weights.empty() || !sampling_weights.empty()) require_weight(count_rows({labels}));
  check_segments_and_times(*this);
  if (data.coordinates[0].empty() && data.coordinates[1].empty()) return;
  for (const std::vector<double>& axis : data.coordinates)
    require_one_per_row(axis.size(), "coordinate");
  group_by_blocks(data.coordinates, side, *this);
}

void LabelledRows::leave_out_weightless() {
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (!reading::is_weight(weights[row])) {
      throw msg::unusable_weight(msg::the_row(row + 1), weights[row]);
    }
    if (weights[row] == 0) labels[row] = kLeftOut;
  }
}

void LabelledRows::require_both_classes() const {
  rocwood::require_both_classes(count_rows({labels}), classes,
                                !weights.empty() || !sampling_weights.empty());
}

void LabelledRows::require_columns(const DecisionOptions& decision) const {
  if (decision.every_segment && segments.empty()) {
    throw msg::needs_column(OptionName{"every-segment"}, OptionName{"segments"});
  }
  if (decision.block_size && block_size == 0) {
    throw msg::needs_column(OptionName{"block-size"}, OptionName{"coordinates"});
  }
  if (decision.periods && times.empty()) {
    throw msg::needs_column(OptionName{"periods"}, OptionName{"time"});
  }
}

void LabelledRows::cut_into_periods(const DecisionOptions& decision, bool at_most) {
  if (!times.empty())
    periods = periods_of(times, period_starts(view(), 1, decision.periods, at_most));
}

TrainingRows LabelledRows::view() const {
  return {{labels, groups, held_out, sampling_weights, segments, segment_names, times, periods,
           times_are_dates, groups_are_copies, amounts, block_size},
          weights,
          classes};
}

void require_weight(const RowCounts& counts) {
  if (counts.all_units == 0) throw msg::all_weights_zero();
}

void require_both_classes(const RowCounts& counts, const ClassLabels& classes, bool weighted) {
  for (const int label : {0, 1}) {
    if (counts.rows[label] > 0) continue;
    throw msg::class_without_rows(weighted, label == 1 ? classes.positive : classes.negative);
  }
}

}  // namespace rocwood
