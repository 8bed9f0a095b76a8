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

ScoredRows::ScoredRows(SortedScores entries, std::array<std::vector<std::uint64_t>, 2> ends,
                       std::array<std::vector<double>, 2> weights,
                       std::array<std::vector<DesignEffect>, 2> effects)
    : sorted_(std::move(entries)),
      ends_(std::move(ends)),
      weights_(std::move(weights)),
      effects_(std::move(effects)),
      steps_(roc_steps(sorted())),
      units_{rows(0), rows(1)} {}

ScoredRows ScoredRows::recast(std::span<const std::uint8_t> labels,
                              std::span<const double> weights) const {
  RowFacts facts = facts_;
  facts.labels = labels;
  facts.sampling_weights = weights;
  return {scores_, facts, mask_};
}

double ScoredRows::design_effect(int label, double share) const {
  if (effects_[label].empty()) return 1;
  // On this scale, the shares near both ends lie as far apart as their precision makes them.
  const auto place = [](double each) { return std::sqrt(each) - std::sqrt(1 - each); };
  const auto distance = [&](const DesignEffect& at) {
    return std::abs(place(at.share) - place(share));
  };
  return std::ranges::min(effects_[label], {}, distance).factor;
}

ScoredRows ScoredRows::ungrouped(std::span<const std::uint8_t> mask) const {
  RowFacts facts = facts_;
  facts.groups = {};
  return {scores_, facts, mask};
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

std::vector<ScoredRows> scored_slices(std::span<const Slice> slices) {
  std::vector<ScoredRows> parts;
  parts.reserve(slices.size());
  for (const Slice& slice : slices) parts.push_back(slice.scored());
  return parts;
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

SegmentSlices::SegmentSlices(const ScoredRows& rows) {
  const RowFacts& facts = rows.facts();
  if (facts.segments.empty()) return;
  std::vector<Slice> all = slice_by(rows, facts.segments);
  const std::vector<bool> present = segments_present(facts);
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (present[i]) order.push_back(i);
  }
  std::ranges::stable_sort(
      order, {}, [&](std::size_t i) -> auto& { return facts.segment_names[i]; });
  for (const std::size_t i : order) {
    names.push_back(facts.segment_names[i]);
    slices.push_back(std::move(all[i]));
  }
}

std::vector<Slice> period_slices(const ScoredRows& rows) {
  if (rows.facts().periods.empty()) return {};
  std::vector<Slice> slices = slice_by(rows, rows.facts().periods);
  std::erase_if(slices, [](const Slice& slice) { return slice.rows.empty(); });
  for (Slice& slice : slices) slice.periods.clear();
  return slices;
}

}  // namespace rocwood
