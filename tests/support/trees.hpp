// Trees for tests, with their bags, and the plainest way to walk them.
#pragma once

#include <algorithm>
#include <vector>

#include "data/coded_table.hpp"
#include "members/forest/grow_trees.hpp"
#include "members/forest/sampler.hpp"

namespace rocwood::test {

inline std::vector<std::uint32_t> codes_of(const CodedTable& table, std::size_t row) {
  std::vector<std::uint32_t> codes(table.features().size());
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = table.code(row, i);
  return codes;
}

inline const Node& child_for(const CodedTable& table, const Tree& tree, const Node& split,
                             const std::vector<std::uint32_t>& codes) {
  const std::uint32_t code = codes[split.feature];
  return tree.child(split, code, code == table.features()[split.feature].values);
}

inline const Node& leaf_for(const CodedTable& table, const Tree& tree,
                            const std::vector<std::uint32_t>& codes) {
  const Node* node = tree.nodes.data();
  while (!node->is_leaf()) node = &child_for(table, tree, *node, codes);
  return *node;
}

/// The leaves that a row reaches in the first so many trees, added up as a logit.
inline double logit_by_hand(const CodedTable& table, const Booster& booster, std::size_t trees,
                            std::size_t row) {
  const std::vector<std::uint32_t> codes = codes_of(table, row);
  std::int64_t sum = booster.start - kNoStep;
  for (const Tree& tree : std::span(booster.trees).first(trees)) {
    sum += leaf_for(table, tree, codes).value - kNoStep;
  }
  return static_cast<double>(sum) / kUnitLogit;
}

inline TreeRange grow_sampled(const CodedTable& table, const Sampler& sampler,
                              const GrowthPlan& plan, Job& job) {
  std::vector<Sampler::Scratch> scratch(job.threads());
  const auto draw = [&](std::size_t place, std::size_t thread) {
    std::vector<std::uint64_t> in_bag(pieces(table.rows(), kRowsPerWord));
    return sampler.draw(plan.first_tree + place, scratch[thread], in_bag);
  };
  return grow_trees(table, plan, draw, job);
}

/// A bag that owns its memory.
struct KeptBag {
  KeptBag(const Sampler& sampler, std::uint64_t tree)
      : in_bag(pieces(sampler.rows().labels.size(), kRowsPerWord)) {
    Sampler::Scratch scratch;
    const Bag bag = sampler.draw(tree, scratch, in_bag);
    draws.assign(bag.draws.begin(), bag.draws.end());
    weights = bag.weights;
  }

  std::vector<std::uint64_t> in_bag;
  std::vector<Draw> draws;
  ClassWeights weights;
};

}  // namespace rocwood::test
