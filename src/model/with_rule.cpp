// Gives a saved model another rule.
#include <algorithm>
#include <utility>

#include "base/catalogue/rules.hpp"
#include "base/measures.hpp"
#include "base/notices.hpp"
#include "data/classes.hpp"
#include "model/row_screening.hpp"
#include "model/state.hpp"
#include "model/training_set.hpp"
#include "spec/rule_options.hpp"

namespace rocwood {
namespace {

/// The model's state with the new options, and a calibration for their prevalence.
ModelState with_options(const Model& model, const ThresholdOptions& given) {
  validate(given);
  ModelState state = ModelState::of(model);
  const DecisionOptions& decision = state.options.decision =
      decision_options(given, state.checked_decision());
  validate(TrainOptions{.decision = decision});
  if (given.prevalence && !state.calibration.scores.empty()) {
    if (!state.calibration.prevalence && !state.summary.curves.roc.empty()) {
      // Format 1 did not say, but with every row flagged it is the precision.
      state.calibration.prevalence = state.summary.curves.roc.front().precision;
    }
    state.calibration = at_prevalence(std::move(state.calibration), *given.prevalence);
  }
  return state;
}

Model finish_rule(ModelState state, const Model& before) {
  Summary& summary = state.summary;
  if (before.options().decision.every_segment && !state.options.decision.every_segment &&
      summary.decision.promise) {
    summary.notices.push_back(msg::every_segment_dropped());
  }
  if (summary.provenance) summary.provenance->options = chosen_options(state.options);
  publish(summary);
  state.rule = rule_of(summary);
  return ModelState::to_model(std::move(state));
}

/// Trees flatter their training rows so much that those show in the AUC.
void doubt_training_rows(const Summary& trained, const std::string& digest, Analysis& analysis) {
  Summary& summary = analysis.summary;
  const bool same = trained.provenance && trained.provenance->digest == digest;
  constexpr double kErrorsLeft = 0.5;
  const bool far_better = trained.auc && summary.auc && summary.auc->low > trained.auc->high &&
                          1 - summary.auc->value < kErrorsLeft * (1 - trained.auc->value);
  if (!same && !far_better) return;
  summary.notices.push_back(msg::rows_seen_in_training(same));
  const auto doubt = [&](Promise& promise) {
    promise.exact = false;
    promise.doubts.push_back(summary.notices.back().code);
  };
  for_each_promise(summary.decision, [&](auto, Promise& promise, auto) { doubt(promise); });
  if (analysis.sketch) doubt(analysis.sketch->basis);
}

}  // namespace

Model with_rule(const Model& model, const ThresholdOptions& options) {
  ModelState state = with_options(model, options);
  if (!has_rule(options)) throw msg::rule_required();
  if (options.calibrate) throw msg::option_needs_rows(OptionName{"calibrate"});
  if (options.periods) throw msg::option_needs_rows(OptionName{"periods"});
  if (options.block_size) throw msg::option_needs_rows(OptionName{"block-size"});
  Summary& summary = state.summary;
  std::erase_if(summary.notices, [](auto& each) { return each.code == "every_segment_dropped"; });
  if (state.sketch && !state.calibration.scores.empty()) {
    try {
      decide_again(*state.sketch, state.calibration, state.options.decision, summary);
    } catch (const DataError& error) {
      throw DataError(with_advice_on_records(error.notice(), state.options));
    }
  } else if (options.threshold && summary.source == ScoreSource::kNone) {
    summary.decision.threshold = *options.threshold;
  } else {
    throw msg::rule_needs_rows(summary.provenance ? msg::model_without_scores()
                                                  : msg::model_of_format_1());
  }
  return finish_rule(std::move(state), model);
}

Model with_rule(const Model& model, const Dataset& data, const ThresholdOptions& options,
                const Control& control) {
  ModelState state = with_options(model, options);
  const Summary& trained = model.summary();
  require_unswapped(state.schema, data);
  DecisionOptions decision = state.options.decision;
  decision.holdout.reset();
  if (data.times.empty() && !options.periods) decision.periods.reset();
  if (data.coordinates[0].empty() && !options.block_size) decision.block_size.reset();

  Job job(control);
  LabelledRows rows(data, decision.block_size ? decision.block_size : trained.block_size);
  rows.require_both_classes();
  rows.require_columns(decision);
  std::vector<Notice> notices = notices_of(data);
  std::vector<Column> features = data.features.columns();
  if (auto copies = keep_copies_together(features, state.options.copies, rows, job)) {
    notices.push_back(std::move(*copies));
  }
  rows.cut_into_periods(decision, false);
  require_enough_rows(rows.view(), decision);
  MatchedColumns columns(state, data.features);
  const VoteMoments votes = state.scorer->votes(columns.inputs(), rows.labels, job);
  if (auto order = notice_order(votes.scores, rows.view())) notices.push_back(std::move(*order));

  const bool calibrates = options.calibrate || state.calibration.scores.empty();
  AnalysisOptions how = {.source = ScoreSource::kHeldOut,
                         .decision = decision,
                         .seed = options.seed,
                         .forest = trained.forest,
                         .boost = trained.boost,
                         .additive = trained.additive,
                         .doubts = doubts_of(notices, rows),
                         .sketches = true,
                         .kept_calibration = calibrates ? nullptr : &state.calibration};
  // What matters now is whether these rows have weights.
  if (how.forest) how.forest->weighted = !rows.weights.empty();
  if (how.boost) how.boost->weighted = !rows.weights.empty();
  if (how.additive) how.additive->weighted = !rows.weights.empty();
  Analysis analysis = analyse(votes, rows.view(), how, job);
  const std::string digest = fingerprint_of(data, job).digest;
  doubt_training_rows(trained, digest, analysis);

  Summary& summary = state.summary = std::move(analysis.summary);
  summary.forest = trained.forest;
  summary.boost = trained.boost;
  summary.additive = trained.additive;
  summary.importances = trained.importances;
  summary.responses = trained.responses;
  summary.copies = rows.copies;
  summary.provenance = trained.provenance;
  if (summary.provenance) summary.provenance->threshold_digest = digest;
  summary.notices.push_back(msg::set_on_given_rows(summary.rows, calibrates));
  notice_spelling(state.schema.classes, data.classes, summary.notices);
  Surprises surprises;
  columns.add_to(surprises);
  append(summary.notices, surprises.notices(state.schema));
  complete_summary(summary, state.schema.features.size(), state.schema.classes, notices);
  if (calibrates) state.calibration = std::move(analysis.calibration);
  state.sketch = shared(std::move(analysis.sketch));
  return finish_rule(std::move(state), model);
}

}  // namespace rocwood
