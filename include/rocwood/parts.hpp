// What a model is made of, for programs that export or examine it.
//
// A member's *output* for a row is its offset plus the values of the leaves that the row reaches. A
// part's link turns the mean of its members' outputs into a vote from 0 to 1, which each of them
// casts. The score is the weighted mean of all members' votes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// Votes and logits are multiples of these, so that their sums are exact.
inline constexpr double kVoteUnit = 0x1p-22;
inline constexpr double kLogitUnit = 0x1p-16;
inline constexpr double kLargestLogit = 16;

enum class Link {
  kIdentity,  ///< Outputs are votes, as in a forest.
  /// Outputs are logits, as of boosters and additive members, and are kept within kLargestLogit of
  /// 0. With x their mean, rounded down to a logit's unit, the vote is 1 / (1 + e^-x), rounded to a
  /// vote's.
  kLogistic,
};

struct PartView {
  Link link = Link::kIdentity;
  std::uint64_t member_weight = 1;  ///< How many votes each member's counts for.
  std::size_t members = 0;
};

struct NodeView {
  std::size_t left = 0;  ///< The places of its children, which come after it. 0 at a leaf.
  std::size_t right = 0;
  std::size_t feature = 0;     ///< Its place in the schema, which Model::derived() continues.
  double cut = 0;              ///< A number goes right if it is above this.
  bool missing_right = false;  ///< Whether a missing number does.
  /// The levels of a category that go right, by their places. Missing and unseen ones go left.
  std::vector<std::uint32_t> right_levels = {};
  double value = 0;  ///< Of a leaf.
  /// How many training rows reach it, as its tree's sample shows. 0 in a model of format 1.
  std::uint64_t cover = 0;
};

struct MemberView {
  double offset = 0;
  std::vector<std::vector<NodeView>> trees = {};  ///< The root of each comes first.
};

/// One of the columns whose values together make a row's *key*. The key is the number whose digits
/// are their codes, the first column's highest, with `values` + 2 as each digit's base.
struct KeyColumn {
  std::uint32_t feature = 0;  ///< Its place in the schema.
  /// How many levels or ranges it has. A level's code is its place, and a number's is how many
  /// edges lie below it. A missing cell's is `values`, and an unseen level's is one more.
  std::uint32_t values = 0;
  std::vector<double> edges = {};  ///< None for a category.

  bool operator==(const KeyColumn&) const = default;
};

/// A number that a booster computes from a few of a row's columns. A result of NaN is missing.
///
/// The row's *operand* is the first of `operands`, less or divided by any second. Its *statistic*
/// is the one listed for its key, or else `otherwise`. The kind says which of them make the result.
struct DerivedFeature {
  enum class Kind {
    kShare,       ///< The statistic, which is a smoothed share of positives.
    kCount,       ///< The statistic, which is a number of rows.
    kOperand,     ///< The operand.
    kLessMedian,  ///< The operand less the statistic, which is a median of operands.
    kOverMedian,  ///< The operand divided by that.
  };
  Kind kind = Kind::kShare;
  std::vector<std::uint32_t> operands = {};  ///< Up to two numbers, by their places in the schema.
  bool divides = false;
  std::vector<KeyColumn> key = {};
  std::vector<std::uint64_t> keys = {};  ///< Ascending.
  std::vector<float> statistics = {};    ///< For each of them.
  float otherwise = 0;
};

/// The calibration is the line through such points, and is level beyond the first and the last.
struct CalibrationPoint {
  double score = 0;
  double probability = 0;
};

}  // namespace rocwood
