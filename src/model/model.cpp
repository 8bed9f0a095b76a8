#include "rocwood/model.hpp"

#include <utility>

#include "base/notices.hpp"
#include "data/classes.hpp"
#include "model/labelled_rows.hpp"
#include "model/matching.hpp"
#include "model/parts.hpp"
#include "stats/analysis.hpp"

namespace rocwood {

Model::Model(std::shared_ptr<const ModelParts> parts) : parts_(std::move(parts)) {}

Model ModelParts::to_model(ModelParts parts) {
  // The unused options get today's defaults, so that train() accepts every model's options.
  if (parts.options.method == Method::kBoost) {
    parts.options.forest = {};
  } else {
    parts.options.boost = {};
  }
  return Model(std::make_shared<const ModelParts>(std::move(parts)));
}

double Model::probability(double score) const { return parts_->calibration.probability(score); }
double Model::threshold() const { return parts_->summary.decision.threshold; }
const Schema& Model::schema() const { return parts_->schema; }
const TrainOptions& Model::options() const { return parts_->options; }
const Summary& Model::summary() const { return parts_->summary; }

std::vector<double> Model::score(const Table& table, const Control& control,
                                 Surprises* surprises) const {
  Job job(control);
  MatchedColumns columns(*parts_, table);
  std::vector<double> scores = score_rows(parts_->forest, columns.inputs(), table.rows(), job);
  if (surprises != nullptr) columns.add_to(*surprises);
  return scores;
}

void complete_summary(Summary& summary, const Schema& schema, std::span<const Notice> notices) {
  summary.features = schema.features.size();
  summary.negative.label = schema.classes.negative;
  summary.positive.label = schema.classes.positive;
  prepend(summary.notices, notices);
  publish(summary);
}

Summary evaluate(const Model& model, const Dataset& data, const Control& control) {
  Job job(control);
  const ModelParts& parts = ModelParts::of(model);
  require_unswapped(parts.schema, data);
  const LabelledRows rows(data);
  MatchedColumns columns(parts, data.features);
  const VoteMoments votes = tally_rows(parts.forest, columns.inputs(), rows.labels, job);
  Summary summary = analyse_new_rows(votes, rows.view(), parts.summary, parts.calibration,
                                     !rows.weights.empty(), job);
  notice_spelling(parts.schema.classes, data.classes, summary.notices);
  Surprises surprises;
  columns.add_to(surprises);
  append(summary.notices, surprises.notices(parts.schema));
  complete_summary(summary, parts.schema, notices_of(data));
  return summary;
}

}  // namespace rocwood
