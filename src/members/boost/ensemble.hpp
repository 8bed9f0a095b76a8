// Grows many boosters, and tallies their votes on the rows that they left out.
//
// The rows are dealt into five folds, by group if there are groups. Five boosters leave out one
// fold each, and the next five get a new deal. A booster reads only its own rows, even to choose
// its number of trees. It depends on nothing but the data, the seed and its number.
#pragma once

#include <cstdint>
#include <vector>

#include "members/boost/booster.hpp"
#include "members/out_of_bag.hpp"
#include "members/sampler.hpp"

namespace rocwood {

inline constexpr std::size_t kBoosterFolds = 5;

struct BoostPlan {
  BoostOptions options = {};
  StepOptions steps = {};
  std::uint64_t first_member = 0;
  std::uint64_t seed = 0;
  ScoredRowKind scored = ScoredRowKind::kOutOfBag;  ///< With any other, no fold is left out.
};

/// The rows of the booster with this number. `in_bag` gets those that it may not vote on.
BoosterRows rows_of_booster(const TrainingRows& rows, const BoostPlan& plan, std::uint64_t number,
                            RowBits in_bag);

/// The trees' slots and codes are those of the coded table.
struct GrownBoosters {
  std::vector<Booster> boosters;
  GrowthSums sums;
  std::uint64_t unfinished = 0;
  std::vector<std::uint64_t> in_bag;  ///< Each booster's RowBits, one after another.
  TeamTally tally;                    ///< Empty when no rows are scored.
};

GrownBoosters grow_boosters(const CodedTable& table, const TrainingRows& rows,
                            const BoostPlan& plan, Job& job);

}  // namespace rocwood
