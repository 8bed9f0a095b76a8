// The two halves of training: growing a model's parts, and making a model of them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "members/additive/additive.hpp"
#include "members/growth.hpp"
#include "model/training_set.hpp"
#include "scoring/out_of_bag.hpp"
#include "stats/analysis.hpp"

namespace rocwood {

struct Grown {
  std::vector<Part> parts = {};
  GrowthSums sums = {};
  VoteMoments votes = {};  ///< Empty when no rows are scored.
  std::vector<Importance> importances = {};
  std::optional<ForestFacts> forest = {};
  std::optional<BoostFacts> boost = {};
  std::optional<AdditiveFacts> additive = {};
};

/// Grows one part, of the kind that options.method says, and beside a forest any additive members
/// that its options call for. Members that are numbered apart are independent, though they share a
/// seed.
Grown grow_part(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                Job& job);

/// What permuting the features showed.
struct Permuted {
  StrengthDrops drops = {};  ///< May be empty.
  bool sampled = false;      ///< A sample is too small to tell of each class alone.
};

// Its kinds, and a step that they share.
Grown grow_forest(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                  Job& job);
Grown grow_boosted(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                   Job& job);
Grown grow_additive(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                    Job& job);
std::vector<Importance> list_importances(const Schema& schema, const GrowthSums& sums,
                                         const Permuted& permuted);

/// Blends a forest with the additive members that ForestOptions::additive_share stands for, if any.
Grown with_additive_members(const TrainingSet& set, const TrainOptions& options, Grown forest,
                            Job& job);

/// Fits a part of additive members, each by a function that is given its place and its rows.
using FitAdditive =
    std::function<GrownAdditive(std::size_t member, const BoosterRows& bag, Job& job)>;
Grown fit_additive_members(const TrainingSet& set, const TrainOptions& options, const BagPlan& bags,
                           std::uint64_t first_member, const FitAdditive& fit, Job& job);

/// Joins those that have one part each, of which at most one is additive. The facts are those of
/// each kind's first part, but for counts and means. A row has a score only if every part gave it
/// one.
Grown pool_parts(std::vector<Grown> each);

/// Throws DataError if --min-leaf kept every tree from splitting, and that would mislead.
void require_splits(const Grown& grown, const TrainOptions& options);

/// Sets the threshold and measures the figures on `grown.votes`.
Training make_model(const TrainingSet& set, const TrainOptions& options, Grown grown,
                    std::optional<Tuning> tuning, Job& job);

// Its steps, for votes that lie elsewhere. They read only the columns of `set`, not its rows.
AnalysisOptions analysis_options(const TrainOptions& options, const Grown& grown);
Model finish_model(const TrainingSet& set, const TrainOptions& options, Grown grown,
                   Analysis analysis, Job& job);

}  // namespace rocwood
