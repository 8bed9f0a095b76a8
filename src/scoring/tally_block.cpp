#include "scoring/tally_block.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "members/bag.hpp"

namespace rocwood {
namespace {

/// The rows of one block.
class BlockRows {
 public:
  BlockRows(const TalliedRows& rows, std::size_t first, std::size_t count)
      : labels(&rows.labels[first]),
        scored(rows.scored.subspan(first / kRowsPerWord, pieces(count, kRowsPerWord))),
        rows_(rows),
        first_word_(first / kRowsPerWord),
        listed_(count) {}

  [[nodiscard]] std::uint64_t barred(std::size_t member, std::size_t word) const {
    return rows_.in_bag.empty() ? 0
                                : rows_.in_bag[member * rows_.scored.size() + first_word_ + word];
  }

  /// Those whose bits are in bits_of(word). The list is valid until the next call.
  template <class BitsOf>
  std::span<const std::uint32_t> list(const BitsOf& bits_of) {
    std::uint32_t* end = listed_.data();
    for (std::size_t word = 0; word < scored.size(); ++word) {
      for_each_row(bits_of(word), word, [&](std::uint32_t row) { *end++ = row; });
    }
    return {listed_.data(), end};
  }

  std::span<const std::uint32_t> voted_on(std::size_t member) {
    return list([&](std::size_t word) { return scored[word] & ~barred(member, word); });
  }

  const std::uint8_t* labels;
  std::span<const std::uint64_t> scored;

 private:
  const TalliedRows& rows_;
  std::size_t first_word_;
  Buffer<std::uint32_t> listed_;
};

/// For trees that vote on nearly every row. Most of their votes are 0, above all when the positives
/// are rare, and those are only counted.
void tally_other_than_zeros(BlockRows& block, std::size_t first, std::size_t count, Tally& tally,
                            const BlockOutputs& outputs_of, std::span<MemberSums> sums) {
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::uint32_t> zeros(count);
  std::array<std::uint64_t, 2> scored = {};
  for (const std::uint32_t row : block.list([&](std::size_t word) { return block.scored[word]; })) {
    zeros[row] = sums.size();
    ++scored[block.labels[row]];
  }
  std::vector<std::uint8_t> is_above_zero(block.scored.size() * kRowsPerWord);
  for (std::size_t member = 0; member < sums.size(); ++member) {
    const std::uint32_t* __restrict votes = outputs_of(member, all);
    std::uint8_t* __restrict marks = is_above_zero.data();
    for (std::size_t row = 0; row < count; ++row) marks[row] = votes[row] != 0 ? 1 : 0;
    std::array voted = scored;
    const std::span counted = block.list([&](std::size_t word) {
      const std::uint64_t barred = block.scored[word] & block.barred(member, word);
      for_each_row(barred, word, [&](std::uint32_t row) {
        --zeros[row];
        --voted[block.labels[row]];
      });
      return (block.scored[word] ^ barred) & nonzero_bytes(&is_above_zero[word * kRowsPerWord]);
    });
    for (const std::uint32_t row : counted) --zeros[row];
    sums[member] = tally.add_to_rows(first, counted, votes, block.labels);
    for (const int label : {0, 1}) sums[member][label].count = voted[label];
  }
  tally.add_zeros(first, zeros);
}

}  // namespace

void tally_block(const TalliedRows& rows, std::size_t first, std::size_t count, MemberRange members,
                 PartTally& tally, const BlockOutputs& outputs_of) {
  constexpr double kNearlyAll = 0.85;
  BlockRows block(rows, first, count);
  std::vector<MemberSums> sums(members.count);
  std::span chosen = block.voted_on(0);
  if (tally.link() == Link::kIdentity &&
      static_cast<double>(chosen.size()) > kNearlyAll * static_cast<double>(count)) {
    tally_other_than_zeros(block, first, count, tally.votes, outputs_of, sums);
  } else {
    for (std::size_t member = 0; member < sums.size(); ++member) {
      if (member > 0 && !rows.in_bag.empty()) chosen = block.voted_on(member);
      sums[member] = tally.add_to_rows(first, chosen, outputs_of(member, chosen), block.labels);
    }
  }
  tally.votes.add_to_members(members.first, sums);
}

}  // namespace rocwood
