#include "model/training_set.hpp"

#include <algorithm>
#include <utility>

#include "base/catalogue/training.hpp"
#include "base/notices.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

/// Marks the rows that no tree may draw, or none if there are none.
std::vector<std::uint8_t> undrawable_rows(const LabelledRows& rows) {
  if (rows.weights.empty()) return rows.held_out;
  std::vector<std::uint8_t> marks = rows.held_out;
  marks.resize(rows.labels.size());
  for (std::size_t row = 0; row < marks.size(); ++row) {
    if (rows.labels[row] == kLeftOut) marks[row] = 1;
  }
  return marks;
}

}  // namespace

Schema make_schema(const Dataset& data, std::vector<std::string> names, const CodedTable& table) {
  Schema schema = {.features = {},
                   .classes = data.classes,
                   .label_column = data.label_column,
                   .groups_column = data.groups_column,
                   .conventions = data.conventions};
  schema.features.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const CodedFeature& coded = table.features()[i];
    schema.features.push_back({std::move(names[i]), data.features.columns()[i].is_categorical(),
                               coded.levels, !coded.is_constant()});
  }
  return schema;
}

void require_used_feature(const Schema& schema, std::size_t kept) {
  if (std::ranges::any_of(schema.features, &Feature::used)) return;
  throw msg::no_usable_feature(kept < schema.features.size());
}

TrainingSet prepare_training_set(Dataset data, const TrainOptions& options, Job& job) {
  LabelledRows rows(data);
  rows.require_both_classes();
  if (options.decision.holdout) {
    rows.held_out = choose_held_out(rows.view(), *options.decision.holdout, options.seed);
  }
  require_enough_rows(rows.view(), options.decision);

  ScreenedColumns screened = screen_columns(data, job);
  const std::int64_t max_bins =
      options.method == Method::kBoost ? options.boost.max_bins : options.forest.max_bins;
  CodedTable table(screened.table, max_bins, undrawable_rows(rows), job);
  Schema schema = make_schema(data, std::move(screened.names), table);
  require_used_feature(schema, screened.kept);
  data.features = {};
  prepend(screened.notices, notices_of(data));
  return {std::move(rows),
          std::move(table),
          std::move(schema),
          screened.kept,
          std::move(screened.notices),
          std::move(data.source_rows)};
}

}  // namespace rocwood
