// What the statistics know about rows, besides their votes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "stats/votes.hpp"

namespace rocwood {

struct RowFacts {
  std::span<const std::uint8_t> labels;         ///< 0, 1 or kLeftOut.
  std::span<const std::uint32_t> groups = {};   ///< None, or ids below the number of rows.
  std::span<const std::uint8_t> held_out = {};  ///< None, or 1 for a row that no tree drew.
  /// None, or above 0 and at most 1 unless the row is left out.
  std::span<const double> sampling_weights = {};
  std::span<const std::uint32_t> segments = {};  ///< None, or indexes into `segment_names`.
  std::span<const std::string> segment_names = {};
  std::span<const double> times = {};
  std::span<const std::uint32_t> periods = {};  ///< With times: from 0, for each row with a score.
  bool times_are_dates = false;
  /// Whether `groups` only keep copies together, so that to the user a group is still a row.
  bool groups_are_copies = false;
  std::span<const double> amounts = {};
  double block_size = 0;  ///< Above 0, `groups` are spatial blocks of this side.

  [[nodiscard]] bool has_own_groups() const { return !groups.empty() && !groups_are_copies; }
};

/// A class's name in messages.
inline const char* class_name(int label) { return label == 0 ? "negative" : "positive"; }

/// One more than the largest group id; 0 without groups.
std::size_t group_limit(const RowFacts& rows);

/// For each of the segments' names, whether a row that is not left out has it; and how many do.
std::vector<bool> segments_present(const RowFacts& rows);
std::size_t count_segments(const RowFacts& rows);

/// Rows, and the units that are independent of each other: groups if there are any, else rows.
struct RowCounts {
  std::array<std::uint64_t, 2> rows = {};   ///< By label.
  std::array<std::uint64_t, 2> units = {};  ///< By label; a group may count in both.
  std::uint64_t all_units = 0;
};

/// Given a mask, counts only the rows where it is 1.
RowCounts count_rows(const RowFacts& rows, std::span<const std::uint8_t> mask = {});

/// All that is known of a table's rows before they are scored.
struct RowCensus {
  std::uint64_t rows = 0;  ///< With those that are left out.
  RowCounts all = {};
  RowCounts held = {};
  bool grouped = false;
  double block_size = 0;

  [[nodiscard]] bool has_holdout() const { return held.all_units > 0; }
};
RowCensus census_of(const RowFacts& rows);

/// How many of so many units a holdout takes: about `share`, but neither none nor all. Of a single
/// unit it takes none.
std::uint64_t holdout_size(double share, std::uint64_t units);

/// Throws DataError unless the holdout has both classes.
void require_both_held(const RowCensus& census);

/// Renumbers any group ids from 0, in order of first appearance.
std::vector<std::uint32_t> dense_groups(std::span<const std::uint32_t> groups);

/// Sets of groups that have been joined. Ids are below `count`.
class JoinedGroups {
 public:
  explicit JoinedGroups(std::size_t count);
  void join(std::uint32_t group, std::uint32_t other) { parents_[root(other)] = root(group); }
  /// Gives all the groups of a set one id, as dense_groups() numbers them.
  [[nodiscard]] std::vector<std::uint32_t> renumber(std::vector<std::uint32_t> groups);

 private:
  std::uint32_t root(std::uint32_t group);

  std::vector<std::uint32_t> parents_;
};

/// The fold of a row that is held out, or has no weight.
inline constexpr std::uint8_t kNoFold = 255;

/// Each row's fold, below `count`. Groups stay whole, and each class is spread evenly.
std::vector<std::uint8_t> deal_folds(const RowFacts& rows, std::size_t count, Random random);

/// One mark per row: 1 for about `share` of each class, in whole groups. It looks only at labels,
/// groups and the seed, and leaves some of each class to train on. Throws DataError if it cannot
/// put both classes on both sides.
std::vector<std::uint8_t> choose_held_out(const RowFacts& rows, double share, std::uint64_t seed);

}  // namespace rocwood
