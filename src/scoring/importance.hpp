// Permutation importance, per class.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/part.hpp"

namespace rocwood {

/// By feature and label, the sum over rows of the change in their scores, in fixed point. Those of
/// members that were permuted apart add.
struct ScoreChanges {
  std::vector<std::array<std::int64_t, 2>> by_feature;

  ScoreChanges& operator+=(const ScoreChanges& other);
};

struct PermutationPlan {
  std::span<const std::uint8_t> labels;
  std::span<const std::uint32_t> voters;  ///< How many of all the part's members vote on each row.
  std::uint64_t first_member;             ///< The number of the first that is permuted here.
  std::uint64_t seed;
  /// Sets the rows that the member at this place may not vote on.
  std::function<void(std::size_t place, std::size_t thread, RowBits in_bag)> find_bag;
};

/// Has each member see each feature permuted among its out-of-bag rows.
ScoreChanges permute_members(const CodedTable& table, std::span<const Member> members,
                             const PermutationPlan& plan, Job& job);

/// For each feature and label, how far the class's strength drops. NaN for a class with no votes.
using StrengthDrops = std::vector<std::array<double, 2>>;

StrengthDrops strength_drops(const ScoreChanges& changes, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> voters);

}  // namespace rocwood
