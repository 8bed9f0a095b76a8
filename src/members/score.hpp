// A forest's votes on new rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/coder.hpp"
#include "members/forest.hpp"
#include "members/team_tally.hpp"
#include "rocwood/table.hpp"
#include "stats/tally.hpp"

namespace rocwood {

/// The cells for one of a forest's inputs. Scoring adds up its two counts.
struct InputColumn {
  const Column* column = nullptr;  ///< Categorical exactly if the input is.
  LevelCoder levels = {};
  std::uint64_t missing = 0;
  std::uint64_t unseen = 0;
};

/// Each row's mean vote.
std::vector<double> score_rows(const Forest& forest, std::span<InputColumn> columns,
                               std::size_t rows, Job& job);

struct MemberTallies {
  Tally trees;
  std::vector<TeamTally> teams;
};

/// Every member's votes on every row that is not left out.
MemberTallies tally_members(const Forest& forest, std::span<InputColumn> columns,
                            std::span<const std::uint8_t> labels, Job& job);
VoteMoments tally_rows(const Forest& forest, std::span<InputColumn> columns,
                       std::span<const std::uint8_t> labels, Job& job);

}  // namespace rocwood
