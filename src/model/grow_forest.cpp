#include "model/grow_forest.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "scoring/out_of_bag.hpp"

namespace rocwood {
namespace {

/// Trees are grown and scored in batches, whose in-bag bits take about this much memory.
constexpr std::size_t kBatchBytes = 64 << 20;
constexpr std::size_t kFewestTreesPerThread = 4;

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
          .weighted = sample.weighted,
          .random_trees = sums.random_trees};
}

PermutationPlan plan_permuting(const ForestRecipe& recipe, const TreeRange& range,
                               const Tally& tally, Job& job) {
  const auto scratch = std::make_shared<std::vector<Sampler::Scratch>>(job.threads());
  const auto redraw = [&recipe, first = range.first, scratch](std::size_t place, std::size_t thread,
                                                              RowBits in_bag) {
    recipe.sampler.draw(first + place, (*scratch)[thread], in_bag);
  };
  return {recipe.sampler.rows().labels, tally.counts(), range.first, recipe.plan.seed, redraw};
}

}  // namespace

ForestRecipe::ForestRecipe(const TrainingSet& set, const TrainingRows& rows,
                           const TrainOptions& options)
    : table(set.table),
      oob(options.oob),
      sampling(resolve_sampling(options.forest, options.unlabeled)),
      sampler(rows, options.forest, sampling, options.oob, options.seed),
      plan{.tree = resolve_tree_options(options.forest, set.features, options.unlabeled),
           .trees = static_cast<std::uint64_t>(options.forest.trees),
           .seed = options.seed} {}

std::pair<TreeRange, Tally> ForestRecipe::grow(Job& job) const {
  const TrainingRows& rows = sampler.rows();
  const bool scoring = oob || !rows.held_out.empty();
  const std::size_t words = pieces(table.rows(), kRowsPerWord);
  const std::size_t most = std::max(kBatchBytes / 8 / words, kFewestTreesPerThread * job.threads());
  const std::size_t size = scoring ? std::min(most, plan.trees) : plan.trees;
  Buffer<std::uint64_t> in_bag(words * (scoring ? size : job.threads()));

  // Progress counts rows voted on; a drawn row costs about as much again for each feature tried.
  const auto [negatives, positives] = sampler.sample_sizes();
  GrowthPlan batch = plan;
  batch.steps_per_tree = (negatives + positives) * (plan.tree.split.max_features + 2);
  job.begin("growing trees", plan.trees * (batch.steps_per_tree + (scoring ? table.rows() : 0)));

  TreeRange all;
  PartTally tally;
  std::vector<std::uint64_t> scored;
  for (std::size_t first = 0; first < plan.trees; first += size) {
    batch.first_tree = plan.first_tree + first;
    batch.trees = std::min(size, plan.trees - first);
    std::vector<Sampler::Scratch> scratch(job.threads());
    const auto draw = [&](std::size_t place, std::size_t thread) {
      if (scoring && first + place == 0) {  // so that the other threads need not wait for it
        tally = PartTally(Link::kIdentity, table.rows(), plan.trees);
        scored = rows_to_score(rows, oob);
      }
      const RowBits bits(&in_bag[words * (scoring ? place : thread)], words);
      return sampler.draw(batch.first_tree + place, scratch[thread], bits);
    };
    TreeRange grown = grow_trees(table, batch, draw, job);
    scratch.clear();
    if (scoring) {
      tally_out_of_bag(table, {rows.labels, scored, {in_bag.data(), in_bag.size()}},
                       members_of(grown.trees), first, tally, job);
    }
    all += std::move(grown);
  }
  return {std::move(all), std::move(tally.votes)};
}

ScoreChanges ForestRecipe::permute(const TreeRange& range, const Tally& tally, Job& job) const {
  return permute_members(table, members_of(range.trees), plan_permuting(*this, range, tally, job),
                         job);
}

Permuted ForestRecipe::permute_sample(const TreeRange& forest, const Tally& tally, Job& job) const {
  constexpr std::size_t kFewestTrees = 16;
  constexpr std::size_t kFewestPermutedRows = 2500;
  constexpr std::size_t kMostPermutedRows = 50'000;
  // Permuting a row of each class for one tree costs about as much as growing on 10 draws, or as
  // scoring 400 rows. Growing costs more where a split tries many features.
  const std::size_t trees = forest.trees.size();
  const auto breadth = static_cast<std::size_t>(
      std::sqrt(1 + static_cast<double>(plan.tree.split.max_features) / 4));
  const std::size_t work = breadth * forest.sums.draws / 10 + trees * table.rows() / 400;
  const std::size_t rows = std::clamp(work / 32, kFewestPermutedRows, kMostPermutedRows);
  // Drawing a tree's bag again takes time too.
  const std::span some =
      std::span(forest.trees).first(std::max(trees / 4, std::min(trees, kFewestTrees)));
  return {sample_strength_drops(table, members_of(some), plan_permuting(*this, forest, tally, job),
                                pieces(rows, some.size()), job),
          true};
}

Grown forest_of_trees(const TrainingSet& set, const TrainOptions& options,
                      const SampleFacts& sample, TreeRange range, const Permuted& permuted) {
  Grown grown = {.sums = range.sums,
                 .importances = list_importances(set.schema, range.sums, permuted),
                 .forest = describe_forest(options, set.features, sample, range.sums)};
  grown.parts.push_back({std::move(range.trees)});
  return grown;
}

Grown grow_forest(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                  Job& job) {
  ForestRecipe recipe(set, options);
  recipe.plan.first_tree = first_member;
  auto [range, tally] = recipe.grow(job);
  const Permuted permuted = options.importance
                                ? Permuted{strength_drops(recipe.permute(range, tally, job),
                                                          set.rows.labels, tally.counts())}
                                : recipe.permute_sample(range, tally, job);
  Grown grown = forest_of_trees(set, options, recipe.sample_facts(), std::move(range), permuted);
  grown.votes = tally.moments();
  return with_additive_members(set, options, std::move(grown), job);
}

}  // namespace rocwood
