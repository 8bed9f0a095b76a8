#include "members/grow.hpp"

#include <algorithm>
#include <memory>

namespace rocwood {
namespace {

/// Trees are grown and scored in batches, whose in-bag bits take about this much memory.
constexpr std::size_t kBatchBytes = 64 << 20;
constexpr std::size_t kFewestTreesPerThread = 4;

struct GrowingWorker {
  GrowingWorker(const CodedTable& table, const TreeOptions& options) : grower(table, options) {}
  Sampler::Scratch scratch;
  TreeGrower grower;
};

}  // namespace

GrownTrees grow_trees(const CodedTable& table, const Sampler& sampler, const GrowthPlan& plan,
                      Job& job) {
  const bool scoring = plan.scored != ScoredRowKind::kNone;
  const std::size_t words = pieces(table.rows(), kRowsPerWord);
  const std::size_t most = std::max(kBatchBytes / 8 / words, kFewestTreesPerThread * job.threads());
  const std::size_t batch = scoring ? std::min(most, plan.trees) : plan.trees;
  Buffer<std::uint64_t> in_bag(words * (scoring ? batch : job.threads()));

  // Progress counts rows voted on; a drawn row costs about as much again for each feature tried.
  const auto [negatives, positives] = sampler.sample_sizes();
  const std::uint64_t growing_cost = (negatives + positives) * (plan.tree.split.max_features + 2);
  job.begin("growing trees", plan.trees * (growing_cost + (scoring ? table.rows() : 0)));

  GrownTrees grown;
  grown.trees.resize(plan.trees);
  std::vector<std::uint64_t> scored;
  std::vector<std::unique_ptr<GrowingWorker>> workers(job.threads());
  for (std::size_t first = 0; first < plan.trees; first += batch) {
    const auto trees = std::span(grown.trees).subspan(first, std::min(batch, plan.trees - first));
    job.parallel_for(trees.size(), [&](std::size_t task, std::size_t thread) {
      if (scoring && first + task == 0) {  // so that the other threads need not wait for it
        grown.tally = Tally(table.rows(), plan.trees);
        scored = rows_to_score(sampler.rows(), plan.scored);
      }
      auto& worker = workers[thread];
      if (!worker) worker = std::make_unique<GrowingWorker>(table, plan.tree);
      const std::uint64_t number = plan.first_tree + first + task;
      const RowBits bits(&in_bag[words * (scoring ? task : thread)], words);
      const Bag bag = sampler.draw(number, worker->scratch, bits);
      trees[task] = worker->grower.grow(bag, Random(plan.seed, Purpose::kSplits, number), job);
      job.advance(growing_cost);
    });
    if (scoring) {
      tally_out_of_bag(table, scored, sampler.rows().labels,
                       MemberBatch<Tree>{trees, first, in_bag.data()}, grown.tally, job);
    }
  }
  for (const auto& worker : workers) {
    if (worker) grown.sums += worker->grower.sums();
  }
  return grown;
}

}  // namespace rocwood
