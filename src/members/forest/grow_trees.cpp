#include "members/forest/grow_trees.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

namespace rocwood {

TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features) {
  TreeOptions resolved;
  resolved.split.max_features = features_to_draw(options.max_features, features);
  resolved.split.criterion = options.criterion;
  resolved.split.splitter = options.splitter;
  resolved.min_leaf = options.min_leaf;
  if (options.max_depth) resolved.max_depth = *options.max_depth;
  resolved.voting = options.voting;
  return resolved;
}

TreeRange& TreeRange::operator+=(TreeRange more) {
  if (trees.empty()) first = more.first;
  std::ranges::move(more.trees, std::back_inserter(trees));
  sums += more.sums;
  return *this;
}

TreeRange grow_trees(const CodedTable& table, const GrowthPlan& plan, const DrawBag& draw,
                     Job& job) {
  TreeRange grown = {plan.first_tree, Forest(plan.trees)};
  std::vector<std::unique_ptr<TreeGrower>> growers(job.threads());
  job.parallel_for(plan.trees, [&](std::size_t place, std::size_t thread) {
    auto& grower = growers[thread];
    if (!grower) grower = std::make_unique<TreeGrower>(table, plan.tree);
    const Random random(plan.seed, Purpose::kSplits, plan.first_tree + place);
    grown.trees[place] = grower->grow(draw(place, thread), random, job);
    job.advance(plan.steps_per_tree);
  });
  for (const auto& grower : growers) {
    if (grower) grown.sums += grower->sums();
  }
  return grown;
}

}  // namespace rocwood
