// Fuzzes the model loader. Each input is tried as a whole file, and as the body of a file of each
// format whose length and checksum are right. A model that loads must then work.
#include "rocwood/model.hpp"

#include <cstdint>
#include <limits>
#include <string>

#include "model/model_file.hpp"
#include "require.hpp"
#include "rocwood/report.hpp"
#include "rocwood/threshold.hpp"

namespace rocwood::fuzz {
namespace {

/// Rows with ordinary, extreme, missing and unseen values in every feature.
Dataset rows_for(const Schema& schema) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Column> columns;
  for (const Feature& feature : schema.features) {
    if (!feature.categorical) {
      columns.push_back(Column::numbers(feature.name, {0.5, -kInfinity, kInfinity, kInfinity * 0}));
      continue;
    }
    std::vector<std::string> levels = feature.levels;
    levels.push_back(levels.empty() ? "new" : levels.back() + "new");
    const auto unseen = static_cast<std::int32_t>(levels.size() - 1);
    columns.push_back(Column::categories(feature.name, {0, unseen - 1, unseen, -1}, levels));
  }
  return {.features = Table(std::move(columns)), .labels = {0, 1, 0, 1}, .classes = schema.classes};
}

void use(const Model& model) {
  const Control one_thread = {.threads = 1};
  const Dataset rows = rows_for(model.schema());
  Surprises surprises;
  for (const double score : model.score(rows.features, one_thread, &surprises)) {
    require(score >= 0 && score <= 1, "a score is in [0, 1]");
    const double probability = model.probability(score);
    require(!(probability < 0 || probability > 1), "a probability is in [0, 1], or undefined");
  }
  require_printable(surprises.warning(model.schema()));

  std::string text = to_text(model.summary()) + to_text(model.schema());
  std::erase(text, '\n');
  require_printable(text);
  to_json(model.summary(), model.schema());
  to_json(evaluate(model, rows, one_thread));
  (void)model.member(0, 0);
  const Model saved = Model::from_bytes(model.to_bytes());
  require(saved.threshold() == model.threshold(), "a model can be saved again");
  allow_refusal([&] { to_json(monitor(model, rows, {}, one_thread)); });
  for (const ThresholdOptions& rule : {ThresholdOptions{.max_far = 0.4, .max_miss = 0.4},
                                       {.max_alerts = 0.4, .every_segment = true},
                                       {.min_precision = 0.4, .prevalence = 0.3}}) {
    allow_refusal([&] { to_text(with_rule(model, rule).summary()); });
  }
}

}  // namespace
}  // namespace rocwood::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rocwood;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  fuzz::allow_refusal([&] { fuzz::use(Model::from_bytes(bytes)); });
  for (std::uint32_t version = 1; version <= kFormatVersion; ++version) {
    fuzz::allow_refusal([&] { fuzz::use(Model::from_bytes(frame_model(bytes, version))); });
  }
  return 0;
}
