#include "stats/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/limits.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

std::vector<std::uint64_t> counts_by_part(std::uint64_t rows, std::uint64_t part) {
  std::vector<std::uint64_t> counts;
  for (std::uint64_t count = 0; count < rows; count += std::max<std::uint64_t>(count / part, 1)) {
    counts.push_back(count);
  }
  return counts;
}

/// Keeps sums, products and quotients of a few such numbers finite.
bool is_moderate(double value) { return value >= 1e-60 && value <= 1e60; }

bool is_sound(const Ladder& ladder, double least_edge) {
  const auto is_sound_rung = [&](const Rung& rung) {
    const auto& weighted = rung.weighted;
    return rung.errors < ladder.units && rung.edge >= least_edge && rung.edge <= least_edge + 1 &&
           (!weighted || (weighted->share >= 0 && weighted->share <= 1 && weighted->trials > 0 &&
                          weighted->trials <= limits::kRows));
  };
  return ladder.units <= limits::kRows && ladder.periods <= limits::kPeriods &&
         ladder.rungs.size() <= kRungs && std::ranges::all_of(ladder.rungs, is_sound_rung);
}

bool is_sound(const Ladders& ladders) {
  const auto all = [](const std::vector<Ladder>& list, double least_edge) {
    return !list.empty() && list.size() <= 2 &&
           std::ranges::all_of(list, [&](auto& each) { return is_sound(each, least_edge); });
  };
  return all(ladders.far, 0) && all(ladders.miss, -1) && all(ladders.alerts, 0);
}

bool is_sound(const PrecisionLadder& ladder) {
  const auto is_sound_rung = [&](const PrecisionRung& rung) {
    const auto [right, wrong, scale] = rung.weighted.value_or(Balance{1, 1, 1});
    return is_threshold(rung.threshold) && rung.errors <= rung.flagged &&
           rung.flagged <= ladder.units && right >= 0 && right <= limits::kRows && wrong > 0.5 &&
           wrong <= 2.0 * limits::kRows && is_moderate(scale);
  };
  return ladder.units <= limits::kRows && ladder.periods <= limits::kPeriods &&
         is_moderate(ladder.odds) && is_moderate(ladder.scale) &&
         ladder.rungs.size() <= kRungs + 1 && std::ranges::all_of(ladder.rungs, is_sound_rung);
}

/// How many rows the class has, or none if it is not sound.
std::optional<std::uint64_t> sound_rows(const BandedClass& banded, std::size_t bands) {
  const auto& [rows, weights, effects] = banded;
  const std::size_t filled = rows.size() - std::ranges::count(rows, 0);
  const bool sound = (rows.empty() || (rows.size() == bands && rows[0] == 0)) &&
                     std::ranges::all_of(rows, [](auto count) { return count <= limits::kRows; }) &&
                     (weights.empty() || weights.size() == filled) &&
                     std::ranges::all_of(weights, is_moderate) &&
                     std::ranges::all_of(effects, [](const DesignEffect& each) {
                       return each.factor == 0 || (each.factor >= 1 && each.factor <= 1e18);
                     });
  return sound ? std::optional(std::accumulate(rows.begin(), rows.end(), std::uint64_t{0}))
               : std::nullopt;
}

}  // namespace

std::vector<std::uint64_t> rung_counts(std::uint64_t rows, std::size_t most) {
  // The finest steps that fit. Doubling takes no more than 64.
  std::uint64_t fits = 1;
  for (std::uint64_t too_fine = most + 1; fits + 1 < too_fine;) {
    const std::uint64_t middle = (fits + too_fine) / 2;
    (counts_by_part(rows, middle).size() <= most ? fits : too_fine) = middle;
  }
  return counts_by_part(rows, fits);
}

ScoredRows ScoreSketch::rows_of(const BandedRows& banded) const {
  SortedScores entries;
  std::array<std::vector<std::uint64_t>, 2> ends;
  std::array<std::vector<double>, 2> weights;
  for (const int label : {0, 1}) {
    const BandedClass& of_class = label == 0 ? banded.negative : banded.positive;
    std::uint64_t rows = 0;
    for (std::size_t band = 0; band < of_class.rows.size(); ++band) {
      if (of_class.rows[band] == 0) continue;
      entries[label].push_back(thresholds[band]);
      ends[label].push_back(rows += of_class.rows[band]);
    }
    std::partial_sum(of_class.weights.begin(), of_class.weights.end(),
                     std::back_inserter(weights[label]));
  }
  return {std::move(entries),
          std::move(ends),
          std::move(weights),
          {banded.negative.effects, banded.positive.effects}};
}

bool is_sound(const ScoreSketch& sketch, const Summary& summary) {
  const std::vector<double>& thresholds = sketch.thresholds;
  const std::size_t bands = thresholds.size();
  const auto is_sound_part = [&](const BandedRows& rows) {
    return sound_rows(rows.negative, bands) && sound_rows(rows.positive, bands);
  };
  const auto has_rows = [&](const BandedRows& rows, std::uint64_t negatives,
                            std::uint64_t positives) {
    return negatives > 0 && sound_rows(rows.negative, bands) == negatives && positives > 0 &&
           sound_rows(rows.positive, bands) == positives;
  };
  const auto is_sound_segment = [&](const SegmentSketch& segment) {
    return is_sound_part(segment.rows) && is_sound(segment.ladders);
  };
  const Diagnostics& diagnostics = summary.diagnostics;
  return bands > 1 && thresholds.front() == kFlagAll && thresholds.back() == 1 &&
         std::ranges::all_of(thresholds, is_threshold) &&
         std::ranges::adjacent_find(thresholds, std::greater_equal()) == thresholds.end() &&
         diagnostics.negative.strength && diagnostics.positive.strength &&
         diagnostics.negative.variance && diagnostics.positive.variance &&
         has_rows(sketch.deciding, summary.decision.negatives, summary.decision.positives) &&
         has_rows(sketch.scored.value_or(sketch.deciding), summary.negative.scored,
                  summary.positive.scored) &&
         (!sketch.amounts || is_sound_part(*sketch.amounts)) &&
         sketch.periods.size() == (summary.backtest ? summary.backtest->periods.size() : 0) &&
         std::ranges::all_of(sketch.periods, is_sound_part) &&
         (sketch.segments.empty() || sketch.segments.size() == summary.segments.size()) &&
         std::ranges::all_of(sketch.segments, is_sound_segment) && is_sound(sketch.ladders) &&
         sketch.precision.size() <= 2 &&
         std::ranges::all_of(sketch.precision, [](auto& each) { return is_sound(each); });
}

}  // namespace rocwood
