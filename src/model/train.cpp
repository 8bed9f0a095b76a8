
#include <cmath>
#include <numeric>
#include <utility>

#include "base/catalogue/training.hpp"
#include "members/importance.hpp"
#include "members/out_of_bag.hpp"
#include "model/grown_forest.hpp"
#include "model/parts.hpp"
#include "model/source_rows.hpp"
#include "model/training_set.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

ForestFacts describe_forest(const TrainOptions& options, std::size_t features,
                            const SampleFacts& sample, const GrowthSums& sums) {
  const Sampling sampling = resolve_sampling(options.forest, options.unlabeled);
  const bool per_class = sampling == Sampling::kPerClass;
  const auto trees = static_cast<double>(options.forest.trees);
  return {.trees = static_cast<std::uint64_t>(options.forest.trees),
          .max_features = resolve_tree_options(options.forest, features).split.max_features,
          .sampling = sampling,
          .sample_positives = per_class ? sample.sizes[1] : 0,
          .sample_negatives = per_class ? sample.sizes[0] : 0,
          .replace = !per_class || options.forest.replace,
          .voting = options.forest.voting,
          .mean_leaves = static_cast<double>(sums.leaves) / trees,
          .mean_depth = static_cast<double>(sums.deepest_levels) / trees,
          .seed = options.seed,
          .weighted = sample.weighted};
}

BoostFacts describe_boosters(const BoostPlan& plan, const GrownBoosters& grown, bool weighted) {
  std::uint64_t trees = 0;
  for (const Booster& booster : grown.boosters) trees += booster.trees.size();
  const auto mean = [&](std::uint64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(trees);
  };
  return {.members = grown.boosters.size(),
          .trees = trees,
          .unfinished = grown.unfinished,
          .learning_rate = plan.options.learning_rate,
          .asymmetry = plan.options.asymmetry,
          .max_features = plan.steps.max_features,
          .mean_leaves = mean(grown.sums.leaves),
          .mean_depth = mean(grown.sums.deepest_levels),
          .seed = plan.seed,
          .weighted = weighted};
}

/// `drops` may be empty.
std::vector<Importance> list_importances(const Schema& schema, const GrowthSums& sums,
                                         const StrengthDrops& drops) {
  const std::vector<std::uint64_t>& falls = sums.impurity_falls;
  const auto all = static_cast<double>(std::accumulate(falls.begin(), falls.end(), 0ULL));
  std::vector<Importance> importances(falls.size());
  for (std::size_t i = 0; i < falls.size(); ++i) {
    importances[i].feature = schema.features[i].name;
    importances[i].impurity = all > 0 ? static_cast<double>(falls[i]) / all : 0;
  }
  for (std::size_t i = 0; i < drops.size(); ++i) {
    if (!std::isnan(drops[i][0])) importances[i].negative_strength_drop = drops[i][0];
    if (!std::isnan(drops[i][1])) importances[i].positive_strength_drop = drops[i][1];
  }
  return importances;
}

GrownForest grow_boosted(const TrainingSet& set, const TrainOptions& options,
                         std::uint64_t first_member, Job& job) {
  const TrainingRows rows = set.rows.view();
  const BoostPlan plan = plan_boosters(set, options, first_member);
  GrownBoosters grown = grow_boosters(set.table, rows, plan, job);
  GrownForest forest;
  forest.importances = list_importances(
      set.schema, grown.sums,
      options.importance ? strength_drops(set.table, rows, plan, grown, job) : StrengthDrops());
  forest.boost_facts = describe_boosters(plan, grown, !rows.weights.empty());
  forest.votes = grown.tally.moments();
  forest.members.team_size = grown.boosters.size();
  forest.members.boosters = std::move(grown.boosters);
  return forest;
}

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
  if (share < kHeavyTies || summary.source != ScoreSource::kOutOfBag) return;
  summary.notices.push_back(msg::heavy_ties(share));
}

}  // namespace

GrownForest grow_forest(const TrainingSet& set, const TrainOptions& options,
                        std::uint64_t first_member, Job& job) {
  if (options.method == Method::kBoost) return grow_boosted(set, options, first_member, job);
  ForestRecipe recipe(set, options);
  recipe.plan.first_tree = first_member;
  GrownTrees grown = grow_trees(set.table, recipe.sampler, recipe.plan, job);
  const StrengthDrops drops =
      options.importance ? strength_drops(set.table, recipe.sampler, recipe.plan, grown, job)
                         : StrengthDrops();
  GrownForest forest = forest_of_trees(set, options, recipe.sample_facts(), std::move(grown.trees),
                                       std::move(grown.sums), drops);
  forest.votes = grown.tally.moments();
  return forest;
}

GrownForest forest_of_trees(const TrainingSet& set, const TrainOptions& options,
                            const SampleFacts& sample, std::vector<Tree> trees, GrowthSums sums,
                            const StrengthDrops& drops) {
  GrownForest forest;
  forest.importances = list_importances(set.schema, sums, drops);
  forest.facts = describe_forest(options, set.features, sample, sums);
  forest.members.trees = std::move(trees);
  forest.sums = std::move(sums);
  return forest;
}

AnalysisOptions analysis_options(const TrainOptions& options, const GrownForest& forest) {
  return {.source = options.oob ? ScoreSource::kOutOfBag : ScoreSource::kHeldOut,
          .decision = options.decision,
          .unlabeled = options.unlabeled,
          .seed = options.seed,
          .forest = forest.facts,
          .boost = forest.boost_facts};
}

Training make_model(const TrainingSet& set, const TrainOptions& options, GrownForest forest,
                    std::optional<Tuning> tuning, Job& job) {
  AnalysisOptions how = analysis_options(options, forest);
  how.full_scores = [&](auto rows) {
    return score_coded_rows(set.table, forest.members, rows, job);
  };
  Analysis analysis = forest.votes.scores.empty()
                          ? Analysis{analyse_unscored(set.rows.view(), how), {}}
                          : analyse(forest.votes, set.rows.view(), how, job);
  analysis.summary.tuning = std::move(tuning);
  std::vector<double> scores = std::move(forest.votes.scores);
  return {finish_model(set, options, std::move(forest), std::move(analysis), job),
          std::move(scores)};
}

Model finish_model(const TrainingSet& set, const TrainOptions& options, GrownForest forest,
                   Analysis analysis, Job& job) {
  number_as_in_source(analysis.summary, set.source_rows);
  if (forest.facts) warn_of_ties(forest.sums, analysis.summary);
  analysis.summary.importances = std::move(forest.importances);
  if (forest.boost_facts) warn_of_boosters(*forest.boost_facts, options, analysis.summary);
  complete_summary(analysis.summary, set.schema, set.notices);

  Forest finished = make_forest(set.table.features(), std::move(forest.members), job);
  return ModelParts::to_model({set.schema, options, std::move(analysis.summary),
                               std::move(analysis.calibration), std::move(finished)});
}

void require_splits(const GrownForest& forest, const TrainOptions& options) {
  // Out of bag, such trees would seem to rank the classes the wrong way round.
  if (options.oob && forest.facts && forest.facts->mean_leaves == 1 &&
      options.forest.min_leaf > 1) {
    throw msg::no_tree_split(options.forest.min_leaf);
  }
}

Training train_on(const TrainingSet& set, const TrainOptions& options, Job& job) {
  GrownForest forest = grow_forest(set, options, 0, job);
  require_splits(forest, options);
  return make_model(set, options, std::move(forest), std::nullopt, job);
}

Training train(Dataset data, const TrainOptions& options, const Control& control) {
  validate(options);
  Job job(control);
  const TrainingSet set = prepare_training_set(std::move(data), options, job);
  return train_on(set, options, job);
}

}  // namespace rocwood
