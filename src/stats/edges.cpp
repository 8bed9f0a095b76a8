#include "stats/edges.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>
#include <utility>

#include "base/random.hpp"
#include "rocwood/summary.hpp"

namespace rocwood {

IndependentRows::IndependentRows(const ScoredRows& rows, std::optional<int> label,
                                 std::uint64_t seed)
    : all_(rows) {
  if (!rows.grouped()) return;
  Random random(seed, Purpose::kGroupRow);
  std::vector<std::uint32_t> seen(rows.group_limit());
  std::vector<std::size_t> chosen(rows.group_limit());
  rows.for_each([&](std::size_t row, int row_label, double /*score*/) {
    const std::uint32_t group = rows.facts().groups[row];
    if (row_label != label.value_or(row_label)) return;
    if (random.below(++seen[group]) == 0) chosen[group] = row;
  });
  marks_.resize(rows.facts().labels.size());
  for (std::size_t group = 0; group < seen.size(); ++group) {
    if (seen[group] > 0) marks_[chosen[group]] = 1;
  }
  chosen_ = rows.ungrouped(marks_);
}

AlertRows::AlertRows(const ScoredRows& rows, std::optional<double> prevalence)
    : labels_(rows.facts().labels.begin(), rows.facts().labels.end()) {
  const double shift = rows.odds_shift(prevalence);
  if (rows.weighted() || shift != 1) {
    for (std::size_t row = 0; row < labels_.size(); ++row) {
      weights_.push_back(rows.weight(row) * (labels_[row] == 1 ? shift : 1) / std::max(shift, 1.0));
    }
  }
  std::ranges::replace(labels_, 1, 0);
  rows_ = rows.recast(labels_, weights_);
}

FullScorer AlertRows::only_for_ties(FullScorer full_scores) const {
  if (!full_scores) return {};
  return [this, in_use = std::move(full_scores)](std::span<const std::uint32_t> chosen) {
    std::vector<double> scores = in_use(chosen);
    std::unordered_map<double, std::pair<double, double>> scatters;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const double own = rows_->score(chosen[i]);
      auto& [least, most] = scatters.try_emplace(scores[i], own, own).first->second;
      least = std::min(least, own);
      most = std::max(most, own);
    }
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const auto [least, most] = scatters[scores[i]];
      if (scores[i] < least || scores[i] > most) scores[i] = rows_->score(chosen[i]);
    }
    return scores;
  };
}

FullScorer scorer_of_slice(const Slice& slice, const FullScorer& full_scores) {
  if (!full_scores) return {};
  return [&](std::span<const std::uint32_t> places) {
    std::vector<std::uint32_t> chosen;
    chosen.reserve(places.size());
    for (const std::uint32_t place : places) chosen.push_back(slice.rows[place]);
    return full_scores(chosen);
  };
}

Slice rescored(const ScoredRows& rows, std::optional<int> label, double cut,
               const FullScorer& full_scores) {
  Slice all = std::move(slice_by(rows, std::vector<std::uint32_t>(rows.facts().labels.size()))[0]);
  std::vector<std::uint32_t> places;
  for (std::uint32_t i = 0; i < all.rows.size(); ++i) {
    const int own = all.labels[i];
    if (own == label.value_or(own) && risk_of(all.scores[i], own) > cut) places.push_back(i);
  }
  const std::vector<double> scores = scorer_of_slice(all, full_scores)(places);
  for (std::size_t i = 0; i < places.size(); ++i) all.scores[places[i]] = scores[i];
  return all;
}

double edge_allowing(const ScoredRows& rows, int label, std::uint64_t errors) {
  const RankedClass sorted = rows.sorted()[label];
  if (errors >= sorted.size()) return -HUGE_VAL;
  return risk_of(sorted[label == 0 ? sorted.size() - 1 - errors : errors], label);
}

double threshold_at_edge(double edge, int label) {
  if (label == 0) return edge;
  return edge < 0 ? std::nextafter(-edge, 0.0) : kFlagAll;
}

double least_risk_near_edge(const ScoredRows& rows, int label, std::uint64_t errors) {
  constexpr std::uint64_t kRowsPerError = 8;
  return edge_allowing(rows, label, kRowsPerError * (errors + 1));
}

TieFinder ties_by_scoring(const ScoredRows& rows, int label, double cut,
                          const FullScorer& full_scores) {
  std::vector<std::uint32_t> chosen;
  const auto sorted = std::make_shared<std::vector<RowRisk>>();
  rows.for_each([&](std::size_t row, int row_label, double score) {
    if (row_label != label || risk_of(score, label) <= cut) return;
    chosen.push_back(static_cast<std::uint32_t>(row));
    sorted->push_back({.out_of_bag = risk_of(score, label)});
  });
  const std::vector<double> scores = full_scores(chosen);
  for (std::size_t i = 0; i < scores.size(); ++i) (*sorted)[i].in_use = risk_of(scores[i], label);
  std::sort(sorted->begin(), sorted->end());
  return [sorted](double least_risk, std::uint64_t /*errors*/) -> TieLister {
    std::vector<RowRisk> near;
    std::ranges::copy_if(*sorted, std::back_inserter(near),
                         [&](const RowRisk& row) { return row.out_of_bag > least_risk; });
    return [risks = std::move(near)](double edge) { return list_ties(risks, edge); };
  };
}

}  // namespace rocwood
