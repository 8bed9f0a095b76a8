#include "scoring/out_of_bag.hpp"

#include <algorithm>
#include <numeric>

#include "scoring/sparse_voter.hpp"

namespace rocwood {
namespace {

/// Packing all members at once would double their memory, so this calls visit(packed, first) for a
/// few at a time. The blocks must be loaded again for each call, so it takes at least so many bytes
/// of trees as repay that.
template <class Visit>
void pack_in_turn(std::span<const Member> members, std::size_t bytes_worth_loading, Job& job,
                  const Visit& visit) {
  constexpr std::size_t kMostTurns = 16;
  constexpr std::size_t kFewestBytes = 256 << 10;
  const std::size_t bytes = count_nodes(members) * sizeof(PackedNode);
  const std::size_t turns =
      std::clamp<std::size_t>(bytes / std::max(bytes_worth_loading, kFewestBytes), 1, kMostTurns);
  const std::size_t size = pieces(members.size(), turns);
  for (std::size_t first = 0; first < members.size(); first += size) {
    visit(PackedMembers(members.subspan(first, std::min(size, members.size() - first)), job),
          first);
  }
}

void load_range(const CodedTable& table, Voter& voter) {
  for (std::size_t index = 0; index < table.features().size(); ++index) {
    const CodedFeature& feature = table.features()[index];
    const auto load = [&](const auto* codes) {
      voter.block.set_feature(index, std::span(codes + voter.first, voter.count), feature.values,
                              feature.categorical);
    };
    if (feature.is_wide()) {
      load(feature.wide_codes.data());
    } else {
      load(table.by_column().feature(index));
    }
  }
}

void load_listed(const CodedTable& table, std::span<const std::uint32_t> rows, Voter& voter) {
  std::vector<std::uint32_t> codes(voter.count);
  for (std::size_t index = 0; index < table.features().size(); ++index) {
    const CodedFeature& feature = table.features()[index];
    for (std::size_t i = 0; i < codes.size(); ++i)
      codes[i] = table.code(rows[voter.first + i], index);
    voter.block.set_feature<std::uint32_t>(index, codes, feature.values, feature.categorical);
  }
}

/// Calls visit() with each block of some rows of a sparse table.
void for_each_block_of(const CodedTable& table, std::span<const std::uint32_t> rows, Job& job,
                       const std::function<void(SparseVoter&)>& visit) {
  std::vector<std::uint32_t> missing(table.features().size());
  std::ranges::transform(table.features(), missing.begin(), &CodedFeature::values);
  for_each_sparse_block(rows.size(), missing, job, [&](SparseVoter& voter) {
    voter.block = table.sparse_select(rows.subspan(voter.first, voter.count), missing.size());
    visit(voter);
  });
}

}  // namespace

std::vector<std::uint64_t> rows_to_score(const RowFacts& rows, bool oob) {
  if (!oob && rows.held_out.empty()) return {};
  std::vector<std::uint64_t> bits(pieces(rows.labels.size(), kRowsPerWord));
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    if ((oob || rows.held_out[row] != 0) && rows.labels[row] != kLeftOut) add_row(bits, row);
  }
  return bits;
}

void tally_out_of_bag(const CodedTable& table, const TalliedRows& rows,
                      std::span<const Member> members, std::size_t first_member, PartTally& tally,
                      Job& job) {
  if (table.sparse() != nullptr) {
    std::vector<std::uint32_t> all(table.rows());
    std::iota(all.begin(), all.end(), 0);
    return for_each_block_of(table, all, job, [&](SparseVoter& voter) {
      voter.add_to_tally(members, rows, first_member, tally);
      job.advance(voter.count * members.size());
    });
  }
  const TableShape shape = {table.rows(), table.features().size(), table.any_wide()};
  const auto add = [&](const PackedMembers& packed, std::size_t first) {
    const TalliedRows own = {rows.labels, rows.scored,
                             rows.in_bag.subspan(first * rows.scored.size())};
    for_each_block(shape, packed, job, [&](Voter& voter) {
      load_range(table, voter);
      voter.add_to_tally(packed, own, first_member + first, tally);
      job.advance(voter.count * packed.members.size());
    });
  };
  pack_in_turn(members, shape.rows * shape.features / 16, job, add);
}

std::vector<double> score_coded_rows(const CodedTable& table, std::span<const Part> parts,
                                     std::span<const std::uint32_t> rows, Job& job) {
  if (rows.empty()) return {};
  const TableShape shape = {rows.size(), table.features().size(), table.any_wide()};
  std::vector<std::uint64_t> votes(rows.size());
  const std::uint64_t weight = weight_of(parts);
  job.begin("setting the threshold", rows.size() * weight);
  for (const Part& part : parts) {
    const std::vector<Member> members = part.members();
    std::vector<std::uint64_t> outputs(rows.size());
    const auto add = [&](const PackedMembers& packed, std::size_t /*first*/) {
      for_each_block(shape, packed, job, [&](Voter& voter) {
        load_listed(table, rows, voter);
        voter.add_outputs(packed, &outputs[voter.first]);
        job.advance(voter.count * packed.members.size() * part.member_weight);
      });
    };
    if (table.sparse() == nullptr) {
      pack_in_turn(members, shape.rows * shape.features / 2, job, add);
    } else {
      for_each_block_of(table, rows, job, [&](SparseVoter& voter) {
        voter.add_outputs(members, &outputs[voter.first]);
        job.advance(voter.count * part.weight());
      });
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      votes[i] += part.member_weight * sum_of_votes(members[0].link, outputs[i], members.size());
    }
  }
  std::vector<double> scores(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) scores[i] = mean_vote(votes[i], weight);
  return scores;
}

}  // namespace rocwood
