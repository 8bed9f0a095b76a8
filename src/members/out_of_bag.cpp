#include "members/out_of_bag.hpp"

#include <algorithm>
#include <type_traits>

#include "members/bag.hpp"
#include "members/block.hpp"
#include "members/block_voter.hpp"

namespace rocwood {
namespace {

template <class Code>
void load_coded_rows(const CodedTable& table, std::size_t first, std::size_t count,
                     Block<Code>& block) {
  block.reshape(count, table.features().size());
  for (std::size_t index = 0; index < table.features().size(); ++index) {
    const CodedFeature& feature = table.features()[index];
    const auto load = [&](const auto* codes) {
      block.set_feature(index, std::span(codes + first, count), feature.values,
                        feature.categorical);
    };
    if (feature.is_wide()) {
      load(feature.wide_codes.data());
    } else {
      load(table.by_column().feature(index));
    }
  }
}

template <class Code, class Member, class Sums>
void tally_blocks(const CodedTable& table, std::span<const std::uint64_t> scored,
                  std::span<const std::uint8_t> labels, const MemberBatch<Member>& batch,
                  Sums& tally, Job& job) {
  std::span<const Tree> deep_trees;
  if constexpr (std::is_same_v<Member, Tree>) deep_trees = batch.members;
  const std::size_t size =
      Block<Code>::rows_for(table.rows(), table.features().size(), deep_trees, job);
  std::vector<BlockVoter<Code>> voters(job.threads());
  job.parallel_for(pieces(table.rows(), size), [&](std::size_t task, std::size_t worker) {
    const std::size_t first = task * size;
    const std::size_t count = std::min(size, table.rows() - first);
    BlockVoter<Code>& voter = voters[worker];
    load_coded_rows(table, first, count, voter.block);
    const auto wanted = scored.subspan(first / kRowsPerWord, pieces(count, kRowsPerWord));
    std::vector<MemberSums> sums(batch.members.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      voter.choose_rows(wanted, batch.in_bag + i * scored.size() + first / kRowsPerWord);
      const std::uint32_t* votes = voter.vote(batch.members[i], job);
      sums[i] = tally.add_to_rows(first, voter.rows(), votes, labels.data() + first);
      job.advance(count);
    }
    tally.add_to_members(batch.first_member, sums);
  });
}

template <class Code>
void score_coded_blocks(const CodedTable& table, const Members& members,
                        std::span<const std::uint32_t> rows, std::span<double> scores, Job& job) {
  const std::vector<CodedFeature>& features = table.features();
  const std::size_t size = Block<Code>::rows_for(rows.size(), features.size(), members.trees, job);
  std::vector<BlockVoter<Code>> voters(job.threads());
  job.parallel_for(pieces(rows.size(), size), [&](std::size_t task, std::size_t worker) {
    const std::size_t first = task * size;
    std::vector<std::uint32_t> codes(std::min(size, rows.size() - first));
    BlockVoter<Code>& voter = voters[worker];
    voter.block.reshape(codes.size(), features.size());
    for (std::size_t index = 0; index < features.size(); ++index) {
      for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = table.code(rows[first + i], index);
      voter.block.set_feature(index, std::span<const std::uint32_t>(codes), features[index].values,
                              features[index].categorical);
    }
    voter.score_all_rows(members, scores.subspan(first, codes.size()), job);
    job.advance(codes.size());
  });
}

}  // namespace

std::vector<std::uint64_t> rows_to_score(const RowFacts& rows, ScoredRowKind kind) {
  std::vector<std::uint64_t> bits(pieces(rows.labels.size(), kRowsPerWord));
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    const bool wanted = kind == ScoredRowKind::kOutOfBag || rows.held_out[row] != 0;
    if (wanted && rows.labels[row] != kLeftOut) add_row(bits, row);
  }
  return bits;
}

template <class Member, class Sums>
void tally_out_of_bag(const CodedTable& table, std::span<const std::uint64_t> scored,
                      std::span<const std::uint8_t> labels, const MemberBatch<Member>& batch,
                      Sums& tally, Job& job) {
  const auto run = table.any_wide() ? tally_blocks<std::uint32_t, Member, Sums>
                                    : tally_blocks<std::uint8_t, Member, Sums>;
  run(table, scored, labels, batch, tally, job);
}

template void tally_out_of_bag(const CodedTable&, std::span<const std::uint64_t>,
                               std::span<const std::uint8_t>, const MemberBatch<Tree>&, Tally&,
                               Job&);
template void tally_out_of_bag(const CodedTable&, std::span<const std::uint64_t>,
                               std::span<const std::uint8_t>, const MemberBatch<Booster>&,
                               TeamTally&, Job&);

std::vector<double> score_coded_rows(const CodedTable& table, const Members& members,
                                     std::span<const std::uint32_t> rows, Job& job) {
  std::vector<double> scores(rows.size());
  if (rows.empty()) return scores;
  job.begin("setting the threshold", rows.size());
  const auto run =
      table.any_wide() ? score_coded_blocks<std::uint32_t> : score_coded_blocks<std::uint8_t>;
  run(table, members, rows, scores, job);
  return scores;
}

}  // namespace rocwood
