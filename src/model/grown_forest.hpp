// The two halves of training: growing the members, and making a model of them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/training_set.hpp"

namespace rocwood {

struct GrownForest {
  Members members;
  GrowthSums sums;  ///< Of the trees that vote alone.
  VoteMoments votes;
  std::optional<ForestFacts> facts;
  std::optional<BoostFacts> boost_facts;
  std::vector<Importance> importances;
};

/// Grows trees or boosters, as options.method says. Those that are numbered apart are independent,
/// though they share a seed.
GrownForest grow_forest(const TrainingSet& set, const TrainOptions& options,
                        std::uint64_t first_member, Job& job);

/// One ensemble of all the parts' members, in which a booster counts for so many trees. Its facts
/// are those of each method's first part, but for counts and means. A row has a score only if every
/// part gave it one.
GrownForest pool_forests(std::vector<GrownForest> parts, std::uint64_t booster_weight);

/// Sets the threshold and measures the figures on `forest.votes`.
Training make_model(const TrainingSet& set, const TrainOptions& options, GrownForest forest,
                    std::optional<Tuning> tuning, Job& job);

}  // namespace rocwood
