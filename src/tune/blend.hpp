// The last choice of the search: what share of the score the best boosters get beside the best
// forests. Like the others, it is made without each fold and then on all of them (folds.hpp).
#pragma once

#include <cstddef>
#include <vector>

#include "model/grown.hpp"
#include "tune/race.hpp"

namespace rocwood::tuning {

struct Blend {
  Race forests = {};  ///< Either may have no runners.
  Race boosters = {};
  std::vector<double> shares = {};  ///< The boosters'.
};

/// `units` are the rows or groups of the smaller class. The fewer, the less their merit is trusted.
void choose_shares(Blend& blend, const TrainingSet& set, const RaceRules& rules, std::size_t units,
                   Job& job);

/// The out-of-bag scores of what a fold chose.
std::vector<double> chosen_scores(const Blend& blend, std::size_t fold);

/// Whether the fold chose the model that all rows did.
bool chose_the_model(const Blend& blend, std::size_t fold);

struct Winners {
  Grown grown;
  std::vector<TriedSetting> settings;  ///< By falling share, then by falling merit.
  TrainOptions best;                   ///< Of the first of those.
};

/// Takes the parts that the runners kept.
Winners grow_winners(Blend& blend, const TrainingSet& set, const TrainOptions& options, Job& job);

}  // namespace rocwood::tuning
