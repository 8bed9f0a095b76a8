
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/catalogue/training.hpp"
#include "base/doubts.hpp"
#include "base/notices.hpp"
#include "model/explaining.hpp"
#include "model/forward.hpp"
#include "model/grown.hpp"
#include "model/row_screening.hpp"
#include "model/state.hpp"
#include "rocwood/version.hpp"
#include "scoring/out_of_bag.hpp"

namespace rocwood {
namespace {

void warn_of_boosters(const BoostFacts& facts, const TrainOptions& options, Summary& summary) {
  if (summary.tuning) return;
  if (facts.mean_leaves == 1) {
    summary.notices.push_back(msg::no_booster_split(options.boost.min_leaf));
  } else if (2 * facts.unfinished > facts.members) {
    summary.notices.push_back(
        msg::boosters_unfinished(facts.unfinished, facts.members, options.boost.trees));
  }
}

/// Leaving a row out moves the vote of its ties away from its own label.
void warn_of_ties(const GrowthSums& sums, Summary& summary) {
  constexpr double kHeavyTies = 0.5;
  const double share = static_cast<double>(sums.tied_draws) / static_cast<double>(sums.draws);
  const bool told = std::ranges::count(summary.notices, "tied_rows", &Notice::code) > 0;
  if (told || share < kHeavyTies || summary.source != ScoreSource::kOutOfBag) return;
  summary.notices.push_back(msg::heavy_ties(share));
}

/// The order of the rows says nothing more if a date has drawn a warning.
std::optional<Notice> warn_of_order(const TrainingSet& set, std::span<const double> scores) {
  const bool dated = std::ranges::count(set.notices, "dated_rows", &Notice::code) > 0;
  if (dated || scores.empty()) return std::nullopt;
  return notice_order(scores, set.rows.view());
}

/// Derived features give a row of a bag other values than a new row like it would get.
std::vector<double> score_as_new_rows(const TrainingSet& set, std::span<const Part> parts,
                                      std::span<const std::uint32_t> rows, Job& job) {
  if (set.derived.derivations().empty() || rows.empty()) {
    return score_coded_rows(set.table, parts, rows, job);
  }
  std::vector<std::uint32_t> all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  return score_coded_rows(set.derived.as_new_rows(rows, job), parts, all, job);
}

ModelState finish_state(const TrainingSet& set, const TrainOptions& options, Grown grown,
                        Analysis analysis, Job& job) {
  if (grown.forest) warn_of_ties(grown.sums, analysis.summary);
  analysis.summary.importances = std::move(grown.importances);
  if (grown.boost) warn_of_boosters(*grown.boost, options, analysis.summary);
  complete_summary(analysis.summary, set.schema.features.size(), set.schema.classes, set.notices,
                   set.source_rows);
  analysis.summary.provenance = {std::string(version()), {}, chosen_options(options)};
  if (!set.baseline->digest.empty()) analysis.summary.provenance->digest = set.baseline->digest;

  Ensemble ensemble = make_ensemble(set.longest_table().features(), std::move(grown.parts), job,
                                    set.derived.derivations());
  return {set.schema,
          std::make_shared<const Scorer>(std::move(ensemble)),
          std::move(analysis.calibration),
          rule_of(analysis.summary),
          options,
          std::move(analysis.summary),
          set.baseline,
          shared(std::move(analysis.sketch))};
}

}  // namespace

std::vector<std::string> doubts_of(std::span<const Notice> notices, const LabelledRows& rows) {
  std::vector<std::string> doubts;
  for (const Notice& notice : notices) {
    if (doubt_reasons().contains(notice.code)) doubts.push_back(notice.code);
  }
  const bool uneven =
      std::ranges::adjacent_find(rows.weights, std::not_equal_to()) != rows.weights.end();
  if (uneven && rows.sampling_weights.empty()) doubts.emplace_back("weights_in_threshold");
  return doubts;
}

Grown grow_part(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                Job& job) {
  constexpr std::array kByMethod = {grow_forest, grow_boosted, grow_additive};
  return kByMethod.at(static_cast<std::size_t>(options.method))(set, options, first_member, job);
}

std::vector<Importance> list_importances(const Schema& schema, const GrowthSums& sums,
                                         const Permuted& permuted) {
  const std::vector<std::uint64_t>& falls = sums.impurity_falls;
  const auto all = static_cast<double>(std::accumulate(falls.begin(), falls.end(), 0ULL));
  std::vector<Importance> importances(falls.size());
  for (std::size_t i = 0; i < falls.size(); ++i) {
    importances[i].feature = schema.features[i].name;
    importances[i].impurity = all > 0 ? static_cast<double>(falls[i]) / all : 0;
  }
  for (std::size_t i = 0; i < permuted.drops.size(); ++i) {
    const auto [negative, positive] = permuted.drops[i];
    if (!std::isnan(negative + positive)) importances[i].permutation = (negative + positive) / 2;
    if (permuted.sampled) continue;
    if (!std::isnan(negative)) importances[i].negative_strength_drop = negative;
    if (!std::isnan(positive)) importances[i].positive_strength_drop = positive;
  }
  return importances;
}

AnalysisOptions analysis_options(const TrainOptions& options, const Grown& grown) {
  return {.source = options.oob ? ScoreSource::kOutOfBag : ScoreSource::kHeldOut,
          .decision = options.decision,
          .unlabeled = options.unlabeled,
          .seed = options.seed,
          .forest = grown.forest,
          .boost = grown.boost,
          .additive = grown.additive};
}

Training make_model(const TrainingSet& set, const TrainOptions& options, Grown grown,
                    std::optional<Tuning> tuning, Job& job) {
  AnalysisOptions how = analysis_options(options, grown);
  how.full_scores = [&](auto rows) { return score_as_new_rows(set, grown.parts, rows, job); };
  std::vector<Notice> notices = set.notices;
  const std::optional<Notice> order = warn_of_order(set, grown.votes.scores);
  if (order) notices.push_back(*order);
  how.doubts = doubts_of(notices, set.rows);
  how.tied_pairs = set.rows.tied_pairs;
  how.sketches = true;
  how.tuned = tuning.has_value();
  if (!set.rows.times.empty()) how.source = ScoreSource::kForward;
  Analysis analysis = grown.votes.scores.empty()
                          ? Analysis{analyse_unscored(census_of(set.rows.view()), how), {}}
                          : analyse(grown.votes, set.rows.view(), how, job);
  if (order) prepend(analysis.summary.notices, {&*order, 1});
  analysis.summary.copies = set.rows.copies;
  analysis.summary.tuning = std::move(tuning);
  std::vector<double> scores = std::move(grown.votes.scores);
  ModelState state = finish_state(set, options, std::move(grown), std::move(analysis), job);
  // Leaving out the scores is for speed, and leaves no fair choice of features.
  if (!scores.empty()) state.summary.responses = responses_in_training(state, set, job);
  return {ModelState::to_model(std::move(state)), std::move(scores)};
}

Model finish_model(const TrainingSet& set, const TrainOptions& options, Grown grown,
                   Analysis analysis, Job& job) {
  return ModelState::to_model(
      finish_state(set, options, std::move(grown), std::move(analysis), job));
}

void require_splits(const Grown& grown, const TrainOptions& options) {
  // Out of bag, such trees would seem to rank the classes the wrong way round.
  if (options.oob && grown.forest && grown.forest->mean_leaves == 1 &&
      options.forest.min_leaf > 1) {
    throw msg::no_tree_split(options.forest.min_leaf);
  }
}

Training train(Dataset data, const TrainOptions& options, const Control& control) {
  validate(options);
  Job job(control);
  const Dataset timed = data.times.empty() ? Dataset() : data;
  const TrainingSet set = prepare_training_set(std::move(data), options, job);
  Grown grown = grow_part(set, options, 0, job);
  require_splits(grown, options);
  if (!timed.times.empty()) {
    const auto grow = [&](const TrainingSet& earlier, Job& own) {
      return grow_part(earlier, without_scoring(options), 0, own);
    };
    grown.votes = Timeline(timed, set, options).forward_votes(grow, std::move(grown.votes), job);
  }
  return make_model(set, options, std::move(grown), std::nullopt, job);
}

}  // namespace rocwood
