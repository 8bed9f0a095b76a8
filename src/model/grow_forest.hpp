// Grows a forest on a training set, and tallies its votes on the rows that each tree did not draw.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "members/forest/grow_trees.hpp"
#include "members/forest/sampler.hpp"
#include "model/grown.hpp"

namespace rocwood {

/// What a summary tells of the trees' samples.
struct SampleFacts {
  std::array<std::uint64_t, 2> sizes = {};  ///< By label.
  bool weighted = false;
};

/// One forest's options, resolved for a training set that must outlive it.
struct ForestRecipe {
  ForestRecipe(const TrainingSet& set, const TrainOptions& options)
      : ForestRecipe(set, set.rows.view(), options) {}
  /// For other labels or held-out rows than the set's own.
  ForestRecipe(const TrainingSet& set, const TrainingRows& rows, const TrainOptions& options);

  /// The tally is empty when no rows are scored.
  [[nodiscard]] std::pair<TreeRange, Tally> grow(Job& job) const;

  /// `tally` is of the whole forest.
  [[nodiscard]] ScoreChanges permute(const TreeRange& range, const Tally& tally, Job& job) const;

  /// The same on a sample of the whole forest's trees and rows, for a few hundredths of the work of
  /// growing them.
  [[nodiscard]] Permuted permute_sample(const TreeRange& forest, const Tally& tally,
                                        Job& job) const;

  [[nodiscard]] SampleFacts sample_facts() const {
    return {sampler.sample_sizes(), !sampler.rows().weights.empty()};
  }

  const CodedTable& table;
  bool oob;
  Sampling sampling;
  Sampler sampler;
  GrowthPlan plan;
};

/// The part that these trees make. It reads only the columns of `set`, and leaves the votes empty.
Grown forest_of_trees(const TrainingSet& set, const TrainOptions& options,
                      const SampleFacts& sample, TreeRange range, const Permuted& permuted);

}  // namespace rocwood
