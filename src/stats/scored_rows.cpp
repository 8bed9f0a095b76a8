#include "stats/scored_rows.hpp"

#include <algorithm>

namespace rocwood {

ScoredRows::ScoredRows(std::span<const double> scores, const RowFacts& rows,
                       std::span<const std::uint8_t> mask)
    : scores_(scores), facts_(rows), mask_(mask) {
  if (weighted()) {
    sort_with_weights();
  } else {
    sorted_ = sort_scores(scores, rows.labels, mask);
  }
  steps_ = roc_steps(sorted());
  count_units();
}

ScoredRows::ScoredRows(SortedScores entries, std::array<std::vector<std::uint64_t>, 2> ends)
    : sorted_(std::move(entries)),
      ends_(std::move(ends)),
      steps_(roc_steps(sorted())),
      units_{rows(0), rows(1)} {}

ScoredRows ScoredRows::ungrouped(std::span<const std::uint8_t> mask) const {
  RowFacts facts = facts_;
  facts.groups = {};
  return {scores_, facts, mask};
}

ScoredRows ScoredRows::grouped_by_period() const {
  ScoredRows regrouped = *this;
  regrouped.facts_.groups = facts_.periods;
  regrouped.count_units();
  return regrouped;
}

void ScoredRows::sort_with_weights() {
  std::array<std::vector<std::pair<double, double>>, 2> classes;
  for_each([&](std::size_t row, int label, double score) {
    classes[label].emplace_back(score, weight(row));
  });
  for (const int label : {0, 1}) {
    std::ranges::sort(classes[label]);
    double sum = 0;
    for (const auto& [score, weight] : classes[label]) {
      sorted_[label].push_back(score);
      weights_[label].push_back(sum += weight);
    }
  }
}

void ScoredRows::count_units() {
  group_limit_ = rocwood::group_limit(facts_);
  units_ = {rows(0), rows(1)};
  if (!grouped()) return;
  std::vector<std::uint8_t> included(scores_.size());
  for_each([&](std::size_t row, int /*label*/, double /*score*/) { included[row] = 1; });
  units_ = count_rows(facts_, included).units;
}

ScoredRows Slice::scored() const {
  return {scores,
          {.labels = labels,
           .groups = groups,
           .sampling_weights = sampling_weights,
           .periods = periods,
           .groups_are_copies = groups_are_copies}};
}

std::vector<Slice> slice_by(const ScoredRows& rows, std::span<const std::uint32_t> keys) {
  const RowFacts& facts = rows.facts();
  std::vector<Slice> slices(std::ranges::max(keys) + 1);
  rows.for_each([&](std::size_t row, int label, double score) {
    Slice& slice = slices[keys[row]];
    slice.rows.push_back(static_cast<std::uint32_t>(row));
    slice.scores.push_back(score);
    slice.labels.push_back(static_cast<std::uint8_t>(label));
    if (rows.grouped()) slice.groups.push_back(facts.groups[row]);
    if (rows.weighted()) slice.sampling_weights.push_back(facts.sampling_weights[row]);
    if (!facts.periods.empty()) slice.periods.push_back(facts.periods[row]);
  });
  for (Slice& slice : slices) {
    slice.groups = dense_groups(slice.groups);
    slice.groups_are_copies = facts.groups_are_copies;
  }
  return slices;
}

}  // namespace rocwood
