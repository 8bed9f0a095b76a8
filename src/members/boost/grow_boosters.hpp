// Grows many boosters in parallel.
//
// The rows are dealt into five folds, by group if there are groups. Five boosters leave out one
// fold each, and the next five get a new deal. A booster reads only its own rows, even to choose
// its number of trees. It depends on nothing but the data, the seed and its number.
#pragma once

#include <cstdint>
#include <vector>

#include "members/boost/booster.hpp"

namespace rocwood {

inline constexpr std::size_t kBoosterFolds = 5;

struct BoostPlan {
  BoostOptions options = {};
  StepOptions steps = {};
  std::uint64_t first_member = 0;
  std::uint64_t seed = 0;
  bool leaves_out_folds = true;
};

/// The rows of the booster with this number. `in_bag` gets those that it may not vote on.
BoosterRows rows_of_booster(const TrainingRows& rows, const BoostPlan& plan, std::uint64_t number,
                            RowBits in_bag);

struct GrownBoosters {
  Boosters boosters;
  GrowthSums sums;
  std::vector<std::uint64_t> in_bag;  ///< Each booster's RowBits, one after another.
};

GrownBoosters grow_boosters(const CodedTable& table, const TrainingRows& rows,
                            const BoostPlan& plan, Job& job);

}  // namespace rocwood
