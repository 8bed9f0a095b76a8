// The two halves of training: growing the members, and making a model of them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "members/importance.hpp"
#include "model/training_set.hpp"
#include "stats/analysis.hpp"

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
/// part gave it one. Parts of boosters are teams, and must be equally large.
GrownForest pool_forests(std::vector<GrownForest> parts, std::uint64_t booster_weight);

/// Sets the threshold and measures the figures on `forest.votes`.
Training make_model(const TrainingSet& set, const TrainOptions& options, GrownForest forest,
                    std::optional<Tuning> tuning, Job& job);

// The steps of those, for trees that were grown and tallied elsewhere. They read only the columns
// of `set`, not its rows.

/// It has no votes yet. `drops` may be empty.
GrownForest forest_of_trees(const TrainingSet& set, const TrainOptions& options,
                            const SampleFacts& sample, std::vector<Tree> trees, GrowthSums sums,
                            const StrengthDrops& drops);

/// Throws DataError if --min-leaf kept every tree from splitting, and that would mislead.
void require_splits(const GrownForest& forest, const TrainOptions& options);

AnalysisOptions analysis_options(const TrainOptions& options, const GrownForest& forest);
Model finish_model(const TrainingSet& set, const TrainOptions& options, GrownForest forest,
                   Analysis analysis, Job& job);

}  // namespace rocwood
