#include "stats/analysis.hpp"

#include <algorithm>
#include <utility>

#include "base/catalogue/figures.hpp"
#include "base/catalogue/rows.hpp"
#include "stats/bounds.hpp"
#include "stats/figures.hpp"
#include "stats/intervals.hpp"
#include "stats/partitions.hpp"
#include "stats/promise.hpp"
#include "stats/scored_rows.hpp"
#include "stats/sketching.hpp"
#include "stats/species.hpp"

namespace rocwood {
namespace {

/// A summary that has only the counts of rows.
Summary count_classes(const RowCensus& census, ScoreSource source, double confidence) {
  const auto& [rows, all, held, grouped, block_size] = census;
  Summary summary = {.source = source,
                     .rows = rows,
                     .positive = {.rows = all.rows[1], .held_out = held.rows[1]},
                     .negative = {.rows = all.rows[0], .held_out = held.rows[0]},
                     .confidence = confidence};
  if (block_size > 0) summary.block_size = block_size;
  if (grouped) {
    summary.groups = all.all_units;
    summary.positive.groups = all.units[1];
    summary.negative.groups = all.units[0];
  }
  return summary;
}

Summary begin_training_summary(const RowCensus& rows, const AnalysisOptions& options,
                               ScoreSource source) {
  Summary summary = count_classes(rows, source, options.decision.confidence);
  summary.forest = options.forest;
  summary.boost = options.boost;
  summary.additive = options.additive;
  summary.decision = decision_from(options.decision);
  summary.decision.on_held_out =
      rows.has_holdout() && source != ScoreSource::kNone && source != ScoreSource::kForward;
  if (options.unlabeled) explain_sampling(summary, options.tuned);
  return summary;
}

/// All that is counted on the rows that a decision counts.
void measure_decision(const ScoredRows& rows, const IntervalRules& rules, Summary& summary) {
  std::optional<AmountRows> amounts;
  if (!rows.facts().amounts.empty()) amounts.emplace(rows).describe(summary);
  const ScoredRows* money = amounts ? &amounts->rows() : nullptr;
  measure_errors(rows, money, rules, summary.decision);
  summary.gains = gains_of(rows, money, summary.decision.prevalence);
  measure_parts(rows, rules, summary);
}

void measure_areas(const ScoredRows& rows, const IntervalRules& rules, Summary& summary, Job& job) {
  if (!rows.has_both_classes()) return;
  const double width = summary.partial_auc.width;
  const std::array<RocEnd, 3> ends = {{{}, {RocEnd::kLowFar, width}, {RocEnd::kLowMiss, width}}};
  const std::vector<Estimate> areas = rules.areas(rows, ends, job);
  summary.auc = areas[0];
  summary.partial_auc.low_far = areas[1];
  summary.partial_auc.low_miss = areas[2];
}

/// Every other figure that is drawn from all the scored rows, once the threshold is set.
void measure_curve(const ScoredRows& rows, Diagnostics diagnostics, const Calibration& calibration,
                   Summary& summary, Job& job) {
  job.check();
  summary.diagnostics = std::move(diagnostics);
  summary.curves = curves_of(rows, summary.diagnostics, summary.decision);
  if (!rows.has_both_classes() || summary.source == ScoreSource::kScores) return;
  place_in_region(rows, summary);

  if (calibration.scores.empty()) return;
  job.check();
  summary.reliability =
      reliability_of(calibration, rows.sorted(), rows.prevalence(summary.decision.prevalence));
  summary.reliability->in_sample = summary.source != ScoreSource::kNewRows;
}

void count_scored(const ScoredRows& scored, Summary& summary) {
  for (const int label : {0, 1}) {
    ClassCounts& counts = label == 0 ? summary.negative : summary.positive;
    counts.scored = scored.rows(label);
    if (scored.weighted() && counts.scored > 0) {
      counts.effective_rows = scored.sorted()[label].effective_rows();
    }
  }
  if (scored.weighted() && scored.has_both_classes()) {
    summary.population_prevalence = scored.prevalence(std::nullopt);
  }
}

/// Fits the calibration and sets the threshold. `deciding` are the held-out rows, if there are any.
void decide(const ScoredRows& scored, const ScoredRows& deciding, const AnalysisOptions& options,
            const OutOfBagNoise& noise, Analysis& result) {
  Decision& decision = result.summary.decision;
  // Costs set the threshold through the calibration, which must then keep to the deciding rows.
  const ScoredRows& calibrating = decision.costs ? deciding : scored;
  if (calibrating.has_both_classes()) {
    result.calibration =
        fit_calibration(calibrating.sorted(), calibrating.steps(), decision.prevalence);
  } else if (decision.costs) {
    const ClassCounts& unscored =
        calibrating.rows(1) == 0 ? result.summary.positive : result.summary.negative;
    throw msg::costs_need_scores(
        unscored.groups == 1U ? msg::more_groups() : msg::more_members(options.only_boosters()));
  }
  if (decision.costs) {
    decision.threshold =
        threshold_for_probability(result.calibration, decision.costs->probability_cut);
  } else if (decision.rule != Rule::kThreshold) {
    set_promised_threshold(deciding, options, decision, result.summary.notices, noise);
  }
}

void measure_training(const ScoredRows& scored, const ScoredRows& deciding, Diagnostics diagnostics,
                      const AnalysisOptions& options, const OutOfBagNoise& noise, Analysis& result,
                      Job& job) {
  Summary& summary = result.summary;
  count_scored(scored, summary);
  if (scored.has_both_classes()) {
    const IntervalRules plain(summary.confidence);
    OutOfBagErrors errors = {
        vote_noise(diagnostics),
        options.only_boosters() ? std::array<double, 2>()
                                : std::array{noise.steps.mean(0), noise.steps.mean(1)},
        options.tied_pairs,
        std::ranges::count(summary.notices, "ties_at_threshold", &Notice::code) > 0};
    const IntervalRules of_scored = summary.source == ScoreSource::kOutOfBag
                                        ? IntervalRules(summary.confidence, errors)
                                        : plain;
    const bool held_out = summary.decision.on_held_out;
    const IntervalRules& of_deciding = held_out ? plain : of_scored;
    measure_decision(deciding, of_deciding, summary);
    if (of_scored.withholds() && held_out) {
      measure_areas(deciding, plain, summary, job);
    } else {
      measure_areas(scored, of_scored, summary, job);
    }
    if (of_scored.withholds()) summary.notices.push_back(msg::tied_rows(held_out));
    const Calibration* kept = options.kept_calibration;
    measure_curve(scored, std::move(diagnostics), kept != nullptr ? *kept : result.calibration,
                  summary, job);
    if (summary.reliability && kept != nullptr) summary.reliability->in_sample = false;
    if (options.sketches && deciding.has_both_classes()) {
      errors.threshold_in_tie = false;  // another threshold may be clear of it
      const bool out_of_bag = summary.source == ScoreSource::kOutOfBag && !held_out;
      result.sketch = make_sketch(scored, deciding,
                                  out_of_bag ? IntervalRules(summary.confidence, errors) : plain,
                                  result, options, noise, job);
    }
    if (options.unlabeled) {
      estimate_hidden_positives(scored, summary);
      summary.presence = presence_figures(scored.sorted());
    }
  }
  const bool left_out = summary.rows > summary.negative.rows + summary.positive.rows;
  add_notices(summary, options.weighted || (left_out && !scored.weighted()) ||
                           (options.forest && options.forest->weighted) ||
                           (options.boost && options.boost->weighted) ||
                           (options.additive && options.additive->weighted));
}

Summary measure_new_rows(const ScoredRows& scored, Diagnostics diagnostics, const RowCensus& rows,
                         const Trained& trained, bool weighted, Job& job) {
  const auto& [rule, calibration, training] = trained;
  Summary summary = count_classes(rows, ScoreSource::kNewRows, rule.confidence);
  summary.forest = training.forest;
  summary.boost = training.boost;
  summary.provenance = training.provenance;
  summary.additive = training.additive;
  Decision& decision = summary.decision = {.rule = rule.kind,
                                           .threshold = rule.threshold,
                                           .prevalence = rule.prevalence,
                                           .promise = rule.promise,
                                           .costs = rule.costs,
                                           .review = rule.review};
  count_scored(scored, summary);
  // These rows are what is asked about, so how their periods vary widens no interval.
  const IntervalRules rules(summary.confidence, IntervalRules::kTheseRows);
  for_each_promise(decision, [&](Measure measure, Promise& promise, double threshold) {
    promise.check = check_promise(scored, measure, promise, threshold,
                                  scored.odds_shift(decision.prevalence), decision.review ? 2 : 1);
  });
  measure_decision(scored, rules, summary);
  measure_areas(scored, rules, summary, job);
  measure_curve(scored, std::move(diagnostics), calibration, summary, job);
  if (scored.has_both_classes()) {
    summary.tss = true_skill(*decision.det, *decision.far);
    summary.max_tss = highest_tss(scored);
    if (training.unlabeled) summary.presence = presence_figures(scored.sorted());
  }

  if (calibration.scores.empty()) summary.notices.push_back(msg::no_calibration());
  if (training.unlabeled) summary.notices.push_back(msg::trained_unlabeled());
  if (training.population_prevalence && !scored.weighted()) {
    summary.notices.push_back(msg::sample_without_weights());
  }
  add_notices(summary, weighted);
  return summary;
}

/// An empty column of a table of votes is no member.
std::size_t all_voters(const VoteMoments& votes, ScoreSource source) {
  return votes.members.size() - (source == ScoreSource::kVoteTable ? silent_members(votes) : 0);
}

/// Counts the partitions' rows only as finely as the decision needs, and takes it.
void decide_on_partitions(PartitionedVotes& votes, const AnalysisOptions& options,
                          Analysis& result) {
  const bool holdout = result.summary.decision.on_held_out;
  // Bands that are opened for the promise would make the calibration depend on its limit.
  const ScoredRows scored = votes.rows(false);
  ScoredRows deciding = holdout ? votes.rows(true) : scored;
  if (limited_class(options.decision)) {
    for (const double score : scores_for_promise(deciding, options.decision)) {
      votes.bands().open(score);
    }
    deciding = votes.rows(holdout);
  }
  const auto find_ties = [&votes](double least_risk, std::uint64_t errors) -> TieLister {
    return [=, &votes](double edge) { return votes.ties(least_risk, edge, errors); };
  };
  decide(scored, deciding, options, {votes.sums().steps, find_ties}, result);
}

}  // namespace

Analysis analyse(const VoteMoments& votes, const RowFacts& rows, const AnalysisOptions& options,
                 Job& job) {
  Analysis result = {begin_training_summary(census_of(rows), options, options.source), {}};
  const ScoredRows scored(votes.scores, rows);
  job.check();
  std::optional<ScoredRows> held_out;
  if (!rows.held_out.empty()) held_out.emplace(votes.scores, rows, rows.held_out);
  const ScoredRows& deciding = held_out ? *held_out : scored;
  const OutOfBagNoise noise = {VoteSteps(votes, rows.labels, all_voters(votes, options.source))};
  decide(scored, deciding, options, noise, result);
  measure_training(scored, deciding, diagnostics_of(votes, rows.labels, scored.sorted()), options,
                   noise, result, job);
  return result;
}

Summary analyse_scores(std::span<const double> scores, const RowFacts& rows,
                       const AnalysisOptions& options, Job& job) {
  Analysis result = {begin_training_summary(census_of(rows), options, options.source), {}};
  const ScoredRows scored(scores, rows);
  job.check();
  decide(scored, scored, options, {}, result);
  measure_training(scored, scored, {}, options, {}, result, job);
  return std::move(result.summary);
}

Analysis analyse(PartitionedVotes votes, const RowCensus& rows, const AnalysisOptions& options,
                 Job& job) {
  Analysis result = {begin_training_summary(rows, options, options.source), {}};
  decide_on_partitions(votes, options, result);
  votes.bands().cut_at(result.summary.decision.threshold);
  const ScoredRows scored = votes.rows(false);
  measure_training(scored, rows.has_holdout() ? votes.rows(true) : scored,
                   votes.diagnostics(scored.sorted()), options, {votes.sums().steps}, result, job);
  if (options.unlabeled && scored.has_both_classes()) {
    result.summary.unlabeled->likely_positives = votes.sums().highest_negatives;
  }
  return result;
}

Summary analyse_unscored(const RowCensus& rows, const AnalysisOptions& options) {
  Summary summary = begin_training_summary(rows, options, ScoreSource::kNone);
  add_notices(summary, false);
  return summary;
}

DecisionRule rule_of(const Summary& summary) {
  const Decision& decision = summary.decision;
  DecisionRule rule = {decision.rule,       decision.threshold, decision.promise, {},
                       decision.prevalence, summary.confidence};
  if (const auto& costs = decision.costs) {
    rule.costs = {costs->miss, costs->false_alarm, costs->probability_cut};
  }
  if (decision.review) rule.review = Review{decision.review->threshold, decision.review->promise};
  return rule;
}

Summary analyse_new_rows(const VoteMoments& votes, const RowFacts& rows, const Trained& trained,
                         bool weighted, Job& job) {
  const ScoredRows scored(votes.scores, rows);
  return measure_new_rows(scored, diagnostics_of(votes, rows.labels, scored.sorted()),
                          census_of(rows), trained, weighted, job);
}

Summary analyse_new_rows(PartitionedVotes votes, const RowCensus& rows, const Trained& trained,
                         bool weighted, Job& job) {
  votes.bands().cut_at(trained.rule.threshold);
  if (trained.rule.review) votes.bands().cut_at(trained.rule.review->threshold);
  const ScoredRows scored = votes.rows(false);
  return measure_new_rows(scored, votes.diagnostics(scored.sorted()), rows, trained, weighted, job);
}

}  // namespace rocwood
