#include "model/training_set.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/catalogue/rows.hpp"
#include "base/catalogue/species.hpp"
#include "base/catalogue/training.hpp"
#include "base/notices.hpp"
#include "data/sparse_columns.hpp"
#include "model/row_screening.hpp"
#include "stats/analysis.hpp"
#include "stats/blocks.hpp"
#include "stats/periods.hpp"

namespace rocwood {
namespace {

/// Marks the rows that no tree may draw, or none if there are none.
std::vector<std::uint8_t> undrawable_rows(const LabelledRows& rows) {
  if (rows.weights.empty() && rows.sampling_weights.empty()) return rows.held_out;
  std::vector<std::uint8_t> marks = rows.held_out;
  marks.resize(rows.labels.size());
  for (std::size_t row = 0; row < marks.size(); ++row) {
    if (rows.labels[row] == kLeftOut) marks[row] = 1;
  }
  return marks;
}

void require_room_to_train(const Table& table) {
  std::size_t nonzeros = 0;
  for (const Column& column : table.columns()) nonzeros += column.stored_rows().size();
  if (nonzeros > 0) require_room(table.rows(), table.columns().size(), nonzeros, kCostOfTraining);
}

/// Keeps copies together, and warns of whatever else would mislead the figures.
void screen_rows(const Dataset& data, const TrainOptions& options, ScreenedColumns& screened,
                 LabelledRows& rows, Job& job) {
  const std::vector<Column>& columns = screened.descriptive;
  const auto add = [&](std::optional<Notice> notice) {
    if (notice) screened.notices.push_back(std::move(*notice));
  };
  add(keep_copies_together(columns, options.copies, rows, job));
  if (options.oob || options.decision.holdout) add(notice_interpolation(columns, rows.view(), job));
  append(screened.notices, notice_dates(columns, data.conventions.date_columns, rows.view()));
}

/// With only one, no block could be left out of a bag.
void require_two_blocks(const Dataset& data, const LabelledRows& rows) {
  if (count_rows(rows.view()).all_units > 1) return;
  if (!choose_block_size(data.coordinates, rows.labels)) throw msg::one_place();
  const std::vector<std::uint32_t> blocks = blocks_of(data.coordinates, rows.block_size);
  throw msg::one_block(rows.block_size, !data.groups.empty() && std::ranges::max(blocks) > 0);
}

/// Marks the rows of the periods, but for those whose group began in rows that their model sees.
std::vector<std::uint8_t> forward_rows(const LabelledRows& rows, std::span<const double> starts,
                                       bool one_model, std::vector<Notice>& notices) {
  std::vector<double> group_starts(group_limit(rows.view()), HUGE_VAL);
  for (std::size_t row = 0; row < rows.groups.size(); ++row) {
    double& start = group_starts[rows.groups[row]];
    if (rows.labels[row] != kLeftOut) start = std::min(start, rows.times[row]);
  }
  std::vector<std::uint8_t> marks(rows.labels.size());
  std::uint64_t recurring = 0;
  for (std::size_t row = 0; row < marks.size(); ++row) {
    if (rows.labels[row] == kLeftOut || rows.times[row] < starts[0]) continue;
    const double unseen_from = starts[one_model ? 0 : rows.periods[row]];
    marks[row] = rows.groups.empty() || group_starts[rows.groups[row]] >= unseen_from ? 1 : 0;
    recurring += 1 - marks[row];
  }
  if (recurring > 0) notices.push_back(msg::recurring_groups(recurring));
  return marks;
}

struct Periods {
  std::vector<double> starts;
  std::vector<std::uint8_t> forward;
};

/// The periods are the holdout if there is one, and otherwise the later half of the rows.
Periods cut_later_rows(const DecisionOptions& decision, LabelledRows& rows,
                       std::vector<Notice>& notices) {
  Periods cut = {period_starts(rows.view(), decision.holdout.value_or(0.5), decision.periods), {}};
  rows.periods = periods_of(rows.times, cut.starts);
  cut.forward = forward_rows(rows, cut.starts, decision.holdout.has_value(), notices);
  std::vector<std::uint8_t> earlier(rows.labels.size());
  for (std::size_t row = 0; row < earlier.size(); ++row) {
    earlier[row] = rows.times[row] < cut.starts[0] ? 1 : 0;
    if (decision.holdout)
      rows.held_out.push_back(rows.labels[row] == kLeftOut ? 0 : 1 - earlier[row]);
  }
  for (const int label : {0, 1}) {
    const RowCounts before = count_rows(rows.view(), earlier);
    const bool is_early = before.rows[label] > 0;
    if (is_early && count_rows(rows.view(), cut.forward).rows[label] > 0) continue;
    throw msg::class_in_one_span(class_name(label), is_early, before.rows[0] + before.rows[1],
                                 rows.view().has_own_groups());
  }
  return cut;
}

}  // namespace

Schema make_schema(const Dataset& data, std::vector<std::string> names, const CodedTable& table) {
  Schema schema = {.features = {},
                   .classes = data.classes,
                   .label_column = data.label_column,
                   .groups_column = data.groups_column,
                   .conventions = data.conventions,
                   .time_column = data.time_column,
                   .sampling_weights_column = data.sampling_weights_column,
                   .segments_column = data.segments_column,
                   .amounts_column = data.amounts_column,
                   .coordinate_columns = data.coordinate_columns};
  schema.features.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const CodedFeature& coded = table.features()[i];
    if (coded.direction > 0) schema.increasing.push_back(names[i]);
    if (coded.direction < 0) schema.decreasing.push_back(names[i]);
    schema.features.push_back({std::move(names[i]), data.features.columns()[i].is_categorical(),
                               coded.levels, !coded.is_constant()});
  }
  return schema;
}

void require_used_feature(const Schema& schema, std::size_t kept) {
  if (std::ranges::any_of(schema.features, &Feature::used)) return;
  throw msg::no_usable_feature(kept < schema.features.size());
}

Notice with_advice_on_records(Notice refusal, const TrainOptions& options) {
  const auto has = [&](const auto& is_it) { return std::ranges::any_of(refusal.arguments, is_it); };
  const auto is_of_positives = [](const Argument& each) {
    return each == Argument{"side", std::string("positive")};
  };
  const auto allows_a_tenth = [](const Argument& each) {
    const double* rate = std::get_if<double>(&each.value);
    return each.name == "lowest" && rate != nullptr && *rate <= 0.1;
  };
  const bool of_records = options.unlabeled && refusal.code == "too_few_for_promise" &&
                          has(is_of_positives) && !has(allows_a_tenth);
  return of_records ? msg::or_tenth_percentile(refusal) : refusal;
}

TrainingSet prepare_training_set(Dataset data, const TrainOptions& options, Job& job) {
  require_room_to_train(data.features);
  LabelledRows rows(data, options.decision.block_size);
  rows.require_both_classes();
  rows.require_columns(options.decision);
  ScreenedColumns screened = screen_columns(data, job);
  if (rows.block_size > 0) require_two_blocks(data, rows);
  if (rows.block_size > 0 && !data.groups.empty()) screened.notices.push_back(msg::blocks_joined());
  screen_rows(data, options, screened, rows, job);
  Periods periods;
  if (!rows.times.empty()) {
    periods = cut_later_rows(options.decision, rows, screened.notices);
  } else if (options.decision.holdout) {
    rows.held_out = choose_held_out(rows.view(), *options.decision.holdout, options.seed);
  }
  RowFacts deciding = rows.view();
  if (!rows.times.empty()) deciding.held_out = periods.forward;
  try {
    require_enough_rows(deciding, options.decision);
  } catch (const DataError& error) {
    Notice refusal = error.notice();
    if (rows.copies > 0) refusal = msg::copies_count_once(rows.copies, refusal);
    if (rows.block_size > 0) refusal = msg::groups_are_blocks(refusal, rows.block_size);
    throw DataError(with_advice_on_records(std::move(refusal), options));
  }

  const bool boosts = options.method == Method::kBoost;
  const std::int64_t max_bins = boosts ? options.boost.max_bins : options.forest.max_bins;
  CodedTable table(screened.table, max_bins, undrawable_rows(rows), job);
  for (const auto& [feature, direction] : screened.directions) table.constrain(feature, direction);
  Schema schema = make_schema(data, std::move(screened.names), table);
  require_used_feature(schema, screened.kept);
  Baseline baseline = make_baseline(data, table, rows, schema, options.decision.prevalence, job);
  DerivedTable derived;
  if (boosts && options.boost.max_derived > 0) {
    const BoostPlan plan = {options.boost, {}, 0, options.seed, options.oob};
    derived = DerivedTable(screened.table, table, rows.view(), plan, job);
  }
  data.features = {};
  prepend(screened.notices, notices_of(data));
  return {std::move(rows),
          std::move(table),
          std::move(schema),
          screened.kept,
          std::move(screened.notices),
          std::move(data.source_rows),
          std::move(periods.starts),
          std::move(periods.forward),
          std::make_shared<const Baseline>(std::move(baseline)),
          std::move(derived)};
}

}  // namespace rocwood
