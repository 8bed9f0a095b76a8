// The votes of members on the training rows that they did not draw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/members.hpp"
#include "members/team_tally.hpp"
#include "stats/rows.hpp"
#include "stats/tally.hpp"

namespace rocwood {

enum class ScoredRowKind { kNone, kHeldOut, kOutOfBag };

/// A bit for each row that gets votes from the trees that did not draw it.
std::vector<std::uint64_t> rows_to_score(const RowFacts& rows, ScoredRowKind kind);

/// Of trees, or of boosters.
template <class Member>
struct MemberBatch {
  std::span<const Member> members;
  std::size_t first_member;     ///< The first one's place in the tally.
  const std::uint64_t* in_bag;  ///< Each one's RowBits, one after another.
};

/// Adds the batch's votes on the rows in `scored` to the tally. Advances the job by one step for
/// each row and member. Trees have a Tally, and boosters a TeamTally.
template <class Member, class Sums>
void tally_out_of_bag(const CodedTable& table, std::span<const std::uint64_t> scored,
                      std::span<const std::uint8_t> labels, const MemberBatch<Member>& batch,
                      Sums& tally, Job& job);

/// The scores of some training rows by all the members, in bag or not.
std::vector<double> score_coded_rows(const CodedTable& table, const Members& members,
                                     std::span<const std::uint32_t> rows, Job& job);

}  // namespace rocwood
