#include "members/forest/grow_trees.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>

namespace rocwood {
namespace {

/// Random cuts smooth the scores, which is worth more the fewer the rows are. With so many rows in
/// the smaller class, half of the trees have them.
constexpr std::uint64_t kRowsForHalfRandom = 200;

/// The trees of each kind are spread evenly over the numbers.
bool has_random_cuts(std::uint64_t tree, const Bag& bag) {
  const std::uint64_t period = kRowsForHalfRandom + std::ranges::min(bag.class_rows);
  return tree % period * kRowsForHalfRandom % period < kRowsForHalfRandom;
}

}  // namespace

TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features,
                                 bool unlabeled) {
  TreeOptions resolved;
  resolved.split.max_features = features_to_draw(options.max_features, features);
  resolved.split.criterion = options.criterion;
  resolved.split.splitter =
      options.splitter == Splitter::kAuto ? Splitter::kBest : options.splitter;
  resolved.mixes_splitters = options.splitter == Splitter::kAuto && unlabeled;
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
  std::array options = {plan.tree, plan.tree};
  options[1].split.splitter = Splitter::kRandom;
  std::vector<std::unique_ptr<TreeGrower>> growers(options.size() * job.threads());
  job.parallel_for(plan.trees, [&](std::size_t place, std::size_t thread) {
    const std::uint64_t number = plan.first_tree + place;
    const Bag bag = draw(place, thread);
    const std::size_t kind = plan.tree.mixes_splitters && has_random_cuts(number, bag) ? 1 : 0;
    auto& grower = growers[options.size() * thread + kind];
    if (!grower) grower = std::make_unique<TreeGrower>(table, options[kind]);
    grown.trees[place] = grower->grow(bag, Random(plan.seed, Purpose::kSplits, number), job);
    job.advance(plan.steps_per_tree);
  });
  for (const auto& grower : growers) {
    if (grower) grown.sums += grower->sums();
  }
  return grown;
}

}  // namespace rocwood
