// What a Model is made of.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/baseline.hpp"
#include "rocwood/model.hpp"
#include "scoring/scorer.hpp"
#include "stats/analysis.hpp"

namespace rocwood {

/// A copy shares the trees, so a model with another rule or calibration is cheap to make.
struct ModelState {
  Schema schema;
  std::shared_ptr<const Scorer> scorer;
  Calibration calibration;
  DecisionRule rule;

  // How it came about. No score, probability or flag depends on these.
  TrainOptions options;
  Summary summary;
  std::shared_ptr<const Baseline> baseline = std::make_shared<const Baseline>();
  std::shared_ptr<const ScoreSketch> sketch = {};  ///< Null if the model has none.

  [[nodiscard]] const Ensemble& ensemble() const { return scorer->ensemble; }
  [[nodiscard]] Trained trained() const { return {rule, calibration, summary}; }
  /// A file's options are loaded unchecked, so work that needs these gets them here. Throws
  /// DataError if training would refuse them.
  [[nodiscard]] const DecisionOptions& checked_decision() const;

  // The only ways into a Model, and out of one.
  static const ModelState& of(const Model& model) { return *model.state_; }
  static Model to_model(ModelState state);
};

/// Adds what the statistics cannot know: the features, the classes' names, notices about the rows,
/// and their numbers in a file from which some were dropped. It publishes all notices.
void complete_summary(Summary& summary, std::size_t features, const ClassLabels& classes,
                      std::span<const Notice> notices,
                      std::span<const std::uint32_t> source_rows = {});

inline std::shared_ptr<const ScoreSketch> shared(std::optional<ScoreSketch> sketch) {
  return sketch ? std::make_shared<const ScoreSketch>(std::move(*sketch)) : nullptr;
}

/// The options that are not at their defaults, for Provenance::options.
std::vector<Argument> chosen_options(TrainOptions options);

// Finds a model's features among the columns of a table.

class MatchedColumns {
 public:
  /// Throws DataError for a feature that is absent, named twice, or text where numbers belong.
  /// Both arguments must outlive this.
  MatchedColumns(const ModelState& model, const Table& table);

  /// One for each input of the ensemble.
  [[nodiscard]] std::span<InputColumn> inputs() { return inputs_; }

  /// After scoring, adds the cells and rows that training had not seen the like of.
  void add_to(Surprises& surprises) const;

 private:
  const Column& as_kind(const Column& column, const Feature& feature);

  const ModelState& model_;
  const Table& table_;
  std::vector<std::size_t> places_;  // by feature, among the table's columns
  std::vector<InputColumn> inputs_;
  std::vector<std::unique_ptr<Column>> converted_;
};

}  // namespace rocwood
