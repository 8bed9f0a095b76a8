// Fuzzes the model loader. Each input is tried as a whole file, and as the body of a file of each
// format whose length and checksum are right. A model that loads must then work, or give DataError.
#include "rocwood/model.hpp"

#include <cstdint>
#include <limits>
#include <string>

#include "model/model_file.hpp"
#include "require.hpp"
#include "rocwood/explain.hpp"
#include "rocwood/maps.hpp"
#include "rocwood/monitor.hpp"
#include "rocwood/report.hpp"
#include "rocwood/threshold.hpp"

namespace rocwood::fuzz {
namespace {

const Control kOneThread = {.threads = 1};
constexpr std::size_t kRows = 12;
/// A few bytes can declare a million features, whose rows would take all the fuzzer's time.
constexpr std::size_t kMostFeatures = 2000;

/// Ordinary, extreme, missing and unseen values.
Column column_for(const Feature& feature) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (!feature.categorical) {
    return Column::numbers(feature.name,
                           {0.5, -kInfinity, kInfinity, kInfinity * 0, 0, 0, 1, 2, 3, 4, -9, 900});
  }
  std::vector<std::string> levels = feature.levels;
  levels.push_back(levels.empty() ? "new" : levels.back() + "new");
  const auto unseen = static_cast<std::int32_t>(levels.size() - 1);
  return Column::categories(
      feature.name, {0, unseen - 1, unseen, -1, 0, 0, 0, 0, unseen / 2, unseen / 3, 0, -1}, levels);
}

Dataset rows_for(const Schema& schema) {
  std::vector<Column> columns;
  for (const Feature& feature : schema.features) columns.push_back(column_for(feature));
  Dataset rows = {.features = Table(std::move(columns)),
                  .labels = {},
                  .classes = schema.classes,
                  .segment_names = {"a", "b"}};
  for (std::size_t row = 0; row < kRows; ++row) {
    rows.labels.push_back(row % 2);
    rows.segments.push_back(row / 2 % 2);
    if (!schema.time_column.empty()) rows.times.push_back(static_cast<double>(row - row % 2));
    if (schema.coordinate_columns.empty() || !rows.times.empty()) continue;
    for (std::vector<double>& axis : rows.coordinates) axis.push_back(static_cast<double>(row));
  }
  return rows;
}

/// Each row has one value, in the first column.
Table sparse_rows_for(const Schema& schema) {
  static constexpr std::int32_t kStarts[] = {0, 1, 2};
  static constexpr std::int32_t kIndexes[] = {0, 0};
  static constexpr double kValues[] = {1, -1};
  return Table::view({.rows = 2,
                      .columns = schema.features.size(),
                      .starts = std::span<const std::int32_t>(kStarts),
                      .indexes = std::span<const std::int32_t>(kIndexes),
                      .values = std::span<const double>(kValues)});
}

void require_printable_lines(std::string text) {
  std::erase(text, '\n');
  require_printable(text);
}

template <class Result>
void show(const Result& result) {
  require_printable_lines(to_text(result) + to_text(result, {.details = true}));
  to_json(result);
  to_html(result);
}

void score(const Model& model, const Table& table) {
  Surprises surprises;
  for (const double each : model.score(table, kOneThread, &surprises)) {
    require(each >= 0 && each <= 1, "a score is in [0, 1]");
    const double probability = model.probability(each);
    require(!(probability < 0 || probability > 1), "a probability is in [0, 1], or undefined");
  }
  require_printable(surprises.warning(model.schema()));
}

void explain(const Model& model, const Table& table, bool against_rows) {
  Explainer explainer(model);
  if (against_rows) explainer.add_background(table, kOneThread);
  for (const std::vector<Reason>& reasons : explainer.reasons(table, 2, kOneThread).rows) {
    for (const Reason& reason : reasons) to_text(reason, model.schema());
  }
}

void use(const Model& model) {
  const Schema& schema = model.schema();
  if (schema.features.size() > kMostFeatures) return;
  show(model.summary());
  require_printable_lines(to_text(schema));
  to_json(model.summary(), schema);
  (void)model.member(0, 0);
  require(Model::from_bytes(model.to_bytes()).threshold() == model.threshold(),
          "a model can be saved again");

  const auto attempt = [](const auto& work) { allow_refusal<DataError>(work); };
  const Dataset rows = rows_for(schema);
  for (const Table& table : {rows.features, sparse_rows_for(schema)}) {
    attempt([&] { score(model, table); });
    attempt([&] { explain(model, table, false); });
    attempt([&] { explain(model, table, true); });
  }
  attempt([&] {
    const std::vector<double> row(schema.features.size(), 1);
    (void)model.score_row(row.data(), row.size());
  });
  attempt([&] { responses(model, rows.features, {.top = 1}, kOneThread); });
  attempt([&] { mess(model, rows.features, kOneThread); });
  attempt([&] { to_text(evaluate(model, rows, kOneThread)); });
  attempt([&] { show(monitor(model, rows, {}, kOneThread)); });
  attempt([&] { to_text(with_rule(model, rows, {.threshold = 0.3}, kOneThread).summary()); });
  for (const ThresholdOptions& rule : {ThresholdOptions{.max_far = 0.4, .max_miss = 0.4},
                                       {.max_alerts = 0.6, .every_segment = true},
                                       {.min_precision = 0.4},
                                       {.cost_miss = 3, .prevalence = 0.3}}) {
    attempt([&] { to_text(with_rule(model, rule).summary(), {.details = true}); });
  }
}

/// Whether it loads.
bool try_file(std::string_view bytes) {
  std::optional<Model> model;
  allow_refusal<DataError>([&] { model = Model::from_bytes(bytes); });
  if (model) use(*model);
  return model.has_value();
}

}  // namespace
}  // namespace rocwood::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rocwood;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  bool loaded = fuzz::try_file(bytes);
  for (std::uint32_t version = kFormatVersion; version > 0 && !loaded; --version) {
    loaded = fuzz::try_file(frame_model(bytes, version));
  }
  return 0;
}
