// A resample never sorts. It only gives the units new weights, which lengthen the straight pieces
// of each ROC curve.
#include "stats/paired.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/random.hpp"
#include "stats/intervals.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {
namespace {

/// More units than this are dealt at random into so many bundles, which are as independent of each
/// other as the units were, and whose weights stay in the cache.
constexpr std::size_t kMostBundles = 4096;

/// A curve of more steps than this is resampled in longer pieces. Each holds at most kPieceShare of
/// the rows of a class that lie between it and the nearer end, so the ends keep their detail.
constexpr std::size_t kMostPieces = 2048;
constexpr double kPieceShare = 1.0 / 128;

/// One pass over the rows serves this many resamples.
constexpr std::size_t kResamplesPerPass = 8;
using PassWeights = std::array<double, kResamplesPerPass>;

using ClassTotals = std::array<double, 2>;

struct Bundles {
  std::vector<std::uint16_t> of_row;
  std::vector<ClassTotals> rows;
};

Bundles bundle_units(const ScoredRows& rows, std::uint64_t units, std::uint64_t seed) {
  const RowFacts& facts = rows.facts();
  Bundles bundles;
  bundles.of_row.resize(facts.labels.size());
  bundles.rows.resize(std::min<std::uint64_t>(units, kMostBundles));
  std::vector<std::uint16_t> hands(units);
  for (std::size_t unit = 0; unit < units; ++unit) hands[unit] = unit % kMostBundles;
  Random(seed, Purpose::kResample).shuffle(std::span(hands));

  constexpr std::uint16_t kNotDealt = UINT16_MAX;
  std::vector<std::uint16_t> of_group(rows.group_limit(), kNotDealt);
  std::size_t dealt = 0;
  rows.for_each([&](std::size_t row, int label, double /*score*/) {
    std::uint16_t alone = kNotDealt;
    std::uint16_t& bundle = rows.grouped() ? of_group[facts.groups[row]] : alone;
    if (bundle == kNotDealt) bundle = hands[dealt++];
    bundles.of_row[row] = bundle;
    bundles.rows[bundle][label] += rows.weight(row);
  });
  return bundles;
}

/// The lowest score of each piece of the curve, descending.
std::vector<double> piece_floors(const ScoredRows& rows) {
  std::vector<double> floors;
  ClassTotals before = {};
  ClassTotals inside = {};
  for (const RocStep& step : rows.steps()) {
    bool fits = rows.steps().size() > kMostPieces && !floors.empty();
    for (const int label : {0, 1}) {
      const double after = rows.sorted()[label].weight() - before[label];
      fits = fits && inside[label] + step[label] <= kPieceShare * std::min(before[label], after);
    }
    if (!fits) {
      before = {before[0] + inside[0], before[1] + inside[1]};
      inside = {};
      floors.emplace_back();
    }
    inside = {inside[0] + step[0], inside[1] + step[1]};
    floors.back() = step.lowest;
  }
  return floors;
}

/// One set of scores, laid out for resampling.
struct BundledScores {
  std::vector<std::uint16_t> bundles;  ///< Of the rows, by piece and then by label.
  std::vector<double> row_weights;     ///< In the same order, if there are sampling weights.
  std::vector<std::size_t> ends;       ///< Of each such run of rows.
  std::vector<ClassTotals> flagged;    ///< By bundle.
};

BundledScores bundle_scores(const ScoredRows& rows, const Bundles& bundles, double threshold,
                            Job& job) {
  constexpr std::size_t kRowsPerCheck = 1 << 18;
  const std::vector<double> floors = piece_floors(rows);
  BundledScores result;
  result.ends.resize(2 * floors.size());
  result.flagged.resize(bundles.rows.size());
  std::vector<std::uint32_t> run_of_row(bundles.of_row.size());
  rows.for_each([&](std::size_t row, int label, double score) {
    if (row % kRowsPerCheck == 0) job.check();
    const auto piece = std::lower_bound(floors.begin(), floors.end(), score, std::greater());
    run_of_row[row] = static_cast<std::uint32_t>(2 * (piece - floors.begin()) + label);
    ++result.ends[run_of_row[row]];
    result.flagged[bundles.of_row[row]][label] += score > threshold ? rows.weight(row) : 0;
  });
  // A counting sort: each run's start moves up to its end.
  std::exclusive_scan(result.ends.begin(), result.ends.end(), result.ends.begin(), std::size_t{0});
  result.bundles.resize(rows.rows(0) + rows.rows(1));
  result.row_weights.resize(rows.weighted() ? result.bundles.size() : 0);
  rows.for_each([&](std::size_t row, int /*label*/, double /*score*/) {
    const std::size_t place = result.ends[run_of_row[row]]++;
    result.bundles[place] = bundles.of_row[row];
    if (rows.weighted()) result.row_weights[place] = rows.weight(row);
  });
  return result;
}

ClassTotals weighted_totals(std::span<const ClassTotals> by_bundle,
                            std::span<const PassWeights> weights, std::size_t lane) {
  ClassTotals totals = {};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const int label : {0, 1}) totals[label] += weights[i][lane] * by_bundle[i][label];
  }
  return totals;
}

/// How often each bundle is drawn. A resample that lacks a class is drawn again.
std::vector<PassWeights> draw_pass(const Bundles& bundles, Random random) {
  std::vector<PassWeights> weights(bundles.rows.size());
  for (std::size_t lane = 0; lane < kResamplesPerPass; ++lane) {
    ClassTotals drawn = {};
    while (drawn[0] == 0 || drawn[1] == 0) {
      for (PassWeights& weight : weights) weight[lane] = 0;
      for (std::size_t i = 0; i < weights.size(); ++i)
        ++weights[random.below(weights.size())][lane];
      drawn = weighted_totals(bundles.rows, weights, lane);
    }
  }
  return weights;
}

/// Each range's area and then FAR and DET, in each resample of the pass.
std::vector<PassWeights> measure_pass(const BundledScores& scores, const Bundles& bundles,
                                      std::span<const PassWeights> weights,
                                      std::span<const RocRange> ranges) {
  std::vector<PassWeights> runs;
  runs.reserve(scores.ends.size());
  std::size_t row = 0;
  for (const std::size_t end : scores.ends) {
    PassWeights sum = {};
    for (; row < end; ++row) {
      const PassWeights& times = weights[scores.bundles[row]];
      const double weight = scores.row_weights.empty() ? 1 : scores.row_weights[row];
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kResamplesPerPass; ++lane)
        sum[lane] += weight * times[lane];
    }
    runs.push_back(sum);
  }

  std::vector<PassWeights> figures(ranges.size() + 2);
  RunningCurve curve;
  for (std::size_t lane = 0; lane < kResamplesPerPass; ++lane) {
    curve.clear();
    for (std::size_t i = 0; i < runs.size(); i += 2) curve.add(runs[i][lane], runs[i + 1][lane]);
    std::size_t figure = 0;
    for (const RocRange& range : ranges) figures[figure++][lane] = curve.mean_over(range);
    const ClassTotals flagged = weighted_totals(scores.flagged, weights, lane);
    const ClassTotals all = weighted_totals(bundles.rows, weights, lane);
    for (const int label : {0, 1}) figures[figure++][lane] = flagged[label] / all[label];
  }
  return figures;
}

/// The variance over resamples of B minus A, for each figure of measure_pass().
std::vector<double> difference_variances(const ScoredRows& a, const ScoredRows& b,
                                         std::uint64_t units, const PairedOptions& options,
                                         Job& job) {
  const Bundles bundles = bundle_units(a, units, options.seed);
  const std::array thresholds = options.thresholds.value_or(std::array<double, 2>{});
  std::array<BundledScores, 2> scores;
  job.parallel_for(2, [&](std::size_t i, std::size_t /*worker*/) {
    scores[i] = bundle_scores(i == 0 ? a : b, bundles, thresholds[i], job);
  });

  const std::size_t passes = pieces(options.resamples, kResamplesPerPass);
  std::vector differences(options.ranges.size() + 2, std::vector<double>(options.resamples));
  job.begin("resampling", passes);
  job.parallel_for(passes, [&](std::size_t pass, std::size_t /*worker*/) {
    job.check();
    const auto weights = draw_pass(bundles, Random(options.seed, Purpose::kResample, pass + 1));
    const auto of_a = measure_pass(scores[0], bundles, weights, options.ranges);
    const auto of_b = measure_pass(scores[1], bundles, weights, options.ranges);
    const std::size_t first = pass * kResamplesPerPass;
    const std::size_t lanes = std::min(kResamplesPerPass, options.resamples - first);
    for (std::size_t i = 0; i < differences.size(); ++i) {
      for (std::size_t j = 0; j < lanes; ++j) differences[i][first + j] = of_b[i][j] - of_a[i][j];
    }
    job.advance();
  });

  const auto count = static_cast<double>(options.resamples);
  std::vector<double> variances;
  for (const std::vector<double>& values : differences) {
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    variances.push_back(squares / (count - 1));
  }
  return variances;
}

/// Near an end of the curve, the few units that lie up to the range's end make most of the
/// variance. Satterthwaite's rule gives them two degrees of freedom each.
double range_freedom(const RocRange& range, const std::array<double, 2>& units) {
  const double limited = units[range.side == RocEnd::kLowFar ? 0 : 1];
  return std::min(std::max(2 * range.to * limited, 1.0), std::min(units[0], units[1]) - 1);
}

PairedEstimate paired_estimate(double a, double b, double variance, double freedom,
                               double confidence) {
  const double error = std::sqrt(variance);
  const double reach = freedom < 1 ? 2 : error * portable(t_multiple(confidence, freedom));
  return {a, b, {b - a, std::max(b - a - reach, -1.0), std::min(b - a + reach, 1.0)}, error};
}

}  // namespace

PairedResult paired_bootstrap(std::span<const double> a, std::span<const double> b,
                              const RowFacts& rows, const PairedOptions& options, Job& job) {
  std::vector<std::uint8_t> in_both(rows.labels.size());
  for (std::size_t row = 0; row < in_both.size(); ++row) {
    in_both[row] = std::isnan(a[row]) || std::isnan(b[row]) ? 0 : 1;
  }
  PairedResult result = {.counts = count_rows(rows, in_both)};
  if (result.counts.units[0] == 0 || result.counts.units[1] == 0) return result;

  const ScoredRows rows_a(a, rows, in_both);
  job.check();
  const ScoredRows rows_b(b, rows, in_both);
  const std::array units = {rows_a.effective_units(0), rows_a.effective_units(1)};
  const std::vector<double> variances =
      difference_variances(rows_a, rows_b, result.counts.all_units, options, job);
  auto variance = variances.begin();

  const RunningCurve curve_a(rows_a.steps());
  const RunningCurve curve_b(rows_b.steps());
  for (const RocRange& range : options.ranges) {
    result.areas.push_back(paired_estimate(curve_a.mean_over(range), curve_b.mean_over(range),
                                           *variance++, range_freedom(range, units),
                                           options.confidence));
  }
  if (!options.thresholds) return result;
  for (const int label : {0, 1}) {
    // No resample shows a disagreement that the rows lack. So allow for one more unit on which A
    // and B disagree each way.
    const double of_class = units[label];
    const double one_unit = 1 / (of_class + 2);
    result.flagged.push_back(
        paired_estimate(share_flagged(rows_a.sorted()[label], (*options.thresholds)[0]),
                        share_flagged(rows_b.sorted()[label], (*options.thresholds)[1]),
                        *variance++ + 2 * one_unit * one_unit, of_class - 1, options.confidence));
  }
  return result;
}

}  // namespace rocwood
