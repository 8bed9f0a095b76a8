// A table with one column of votes for each member of some ensemble.
#pragma once

#include <cstdint>
#include <span>

#include "base/job.hpp"
#include "rocwood/table.hpp"
#include "stats/votes.hpp"

namespace rocwood {

struct VoteTable {
  VoteMoments moments;
  bool signed_votes = false;  ///< Whether the votes were -1 and +1.
};

/// Throws DataError, naming the column and row, for a cell that is neither a vote nor missing.
VoteTable read_vote_table(const Table& votes, std::span<const std::uint8_t> labels, Job& job);

}  // namespace rocwood
