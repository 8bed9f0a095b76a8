#include "forest/forest.hpp"

#include <atomic>
#include <utility>

namespace rocwood {
namespace {

/// Gives each edge of each feature a place in one list; a category has a single place.
class EdgePlaces {
 public:
  explicit EdgePlaces(std::span<const CodedFeature> features) : starts_(features.size() + 1) {
    for (std::size_t i = 0; i < features.size(); ++i) {
      starts_[i + 1] = starts_[i] + (features[i].categorical ? 1 : features[i].values);
    }
  }

  [[nodiscard]] std::size_t start(std::size_t feature) const { return starts_[feature]; }
  /// One more place stands for all leaves, which spares the loops over nodes a branch.
  [[nodiscard]] std::size_t size() const { return starts_.back() + 1; }
  [[nodiscard]] std::size_t of(const Node& node) const {
    const std::size_t edge = node.test() == Test::kAbove ? node.operand() : 0;
    return node.is_leaf() ? starts_.back() : starts_[node.feature()] + edge;
  }

 private:
  std::vector<std::size_t> starts_;
};

/// What to subtract from a node that uses some edge.
struct Renumbering {
  std::uint32_t slot = 0;
  std::uint32_t operand = 0;
};

}  // namespace

Forest make_forest(std::span<const CodedFeature> features, Members members, Job& job) {
  const std::vector<Tree*> trees = members.all_trees();
  const EdgePlaces places(features);
  std::vector<std::atomic<bool>> used(places.size());
  job.parallel_for(trees.size(), [&](std::size_t tree, std::size_t /*worker*/) {
    for (const Node& node : trees[tree]->nodes) {
      std::atomic<bool>& mark = used[places.of(node)];
      if (!mark.load(std::memory_order_relaxed)) mark.store(true, std::memory_order_relaxed);
    }
  });

  std::vector<ForestInput> inputs;
  std::vector<Renumbering> renumberings(places.size());
  std::vector<double> edges;
  for (std::uint32_t index = 0; index < features.size(); ++index) {
    const CodedFeature& feature = features[index];
    const std::size_t start = places.start(index);
    const auto skipped_slots = static_cast<std::uint32_t>(2 * (index - inputs.size()));
    edges.clear();
    for (std::uint32_t edge = 0; start + edge < places.start(index + 1); ++edge) {
      if (!used[start + edge].load(std::memory_order_relaxed)) continue;
      renumberings[start + edge] = {skipped_slots, edge - static_cast<std::uint32_t>(edges.size())};
      edges.push_back(feature.categorical ? 0 : feature.bins.edge(edge));
    }
    if (edges.empty()) continue;
    inputs.push_back({.feature = index,
                      .had_missing = feature.has_missing,
                      .levels = feature.categorical ? feature.values : 0,
                      .numbers = feature.categorical ? NumberCoder() : NumberCoder(edges)});
  }

  job.parallel_for(trees.size(), [&](std::size_t tree, std::size_t /*worker*/) {
    for (Node& node : trees[tree]->nodes) {
      const Renumbering renumbering = renumberings[places.of(node)];
      node.slot -= renumbering.slot;
      node.test_and_operand -= renumbering.operand;
    }
  });
  return {std::move(members), std::move(inputs)};
}

}  // namespace rocwood
