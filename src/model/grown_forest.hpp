// The two halves of training: growing trees, and making a model of them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/training_set.hpp"

namespace rocwood {

struct GrownForest {
  std::vector<Tree> trees;
  GrowthSums sums;
  VoteMoments votes;
  ForestFacts facts;
  std::vector<Importance> importances;
};

/// Forests whose trees are numbered apart are independent, though they share a seed.
GrownForest grow_forest(const TrainingSet& set, const TrainOptions& options,
                        std::uint64_t first_tree, Job& job);

/// One forest of all the parts' trees. Its facts are the first part's, but for counts and means.
/// A row has a score only if every part gave it one.
GrownForest pool_forests(std::vector<GrownForest> parts);

/// Sets the threshold and measures the figures on `forest.votes`.
Training make_model(const TrainingSet& set, const TrainOptions& options, GrownForest forest,
                    std::optional<Tuning> tuning, Job& job);

}  // namespace rocwood
