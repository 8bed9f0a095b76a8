#include "stats/scored_rows.hpp"

namespace rocwood {

ScoredRows::ScoredRows(std::span<const double> scores, const RowFacts& rows,
                       std::span<const std::uint8_t> mask)
    : scores_(scores),
      facts_(rows),
      mask_(mask),
      sorted_(sort_scores(scores, rows.labels, mask)),
      steps_(roc_steps(sorted_)),
      group_limit_(rocwood::group_limit(rows)),
      units_{sorted_[0].size(), sorted_[1].size()} {
  if (!grouped()) return;
  std::vector<std::uint8_t> included(scores.size());
  for_each([&](std::size_t row, int /*label*/, double /*score*/) { included[row] = 1; });
  units_ = count_rows(rows, included).units;
}

ScoredRows::ScoredRows(SortedScores entries, std::array<std::vector<std::uint64_t>, 2> ends)
    : sorted_(std::move(entries)),
      ends_(std::move(ends)),
      steps_(roc_steps(sorted())),
      units_{rows(0), rows(1)} {}

}  // namespace rocwood
