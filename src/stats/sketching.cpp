#include "stats/sketching.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <optional>

#include "base/random.hpp"
#include "base/sort.hpp"
#include "stats/figures.hpp"
#include "stats/precision.hpp"
#include "stats/promise.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRungsPerSegment = 96;

/// Scores in use move an edge only if the model fails to flatter its own rows, as under ties. This
/// tries a row near each rung, since scoring all rows again would slow every training.
bool flatters_its_rows(const ScoredRows& rows, const FullScorer& full_scores) {
  constexpr std::size_t kProbes = 64;
  constexpr double kRounding = 1e-9;
  constexpr int kHashBits = 13;
  const auto hash = [](double risk) {
    return Random::mix(std::bit_cast<std::uint64_t>(std::abs(risk))) >> (64 - kHashBits);
  };
  std::array<std::vector<double>, 2> wanted;  // risks that still lack a row
  std::array<std::array<std::uint8_t, 1 << kHashBits>, 2> wanted_by_hash = {};
  for (const int label : {0, 1}) {
    for (const std::uint64_t errors : rung_counts(rows.rows(label), kProbes)) {
      const double risk = edge_allowing(rows, label, errors);
      if (!wanted[label].empty() && wanted[label].back() == risk) continue;
      wanted[label].push_back(risk);
      ++wanted_by_hash[label][hash(risk)];
    }
  }
  std::vector<std::uint32_t> probes;
  rows.for_each([&](std::size_t row, int label, double score) {
    std::uint8_t& count = wanted_by_hash[label][hash(score)];
    if (count == 0 || std::erase(wanted[label], risk_of(score, label)) == 0) return;
    --count;
    probes.push_back(row);
  });
  const std::vector<double> in_use = full_scores(probes);
  std::size_t riskier = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const int label = rows.facts().labels[probes[i]];
    riskier += risk_of(in_use[i] - rows.score(probes[i]), label) > kRounding ? 1 : 0;
  }
  return riskier <= 1;
}

/// Scores every row once, or gives no scorer if that could change nothing.
FullScorer scorer_if_needed(const ScoredRows& rows, const AnalysisOptions& options,
                            const OutOfBagNoise* noise) {
  if (noise == nullptr || !options.full_scores) return {};
  // Boosters and additive members flatter their rows too little to count on.
  if (!options.boost && !options.additive && flatters_its_rows(rows, options.full_scores))
    return {};
  const Slice all = rescored(rows, std::nullopt, -HUGE_VAL, options.full_scores);
  const auto by_row = std::make_shared<std::vector<double>>(rows.facts().labels.size());
  for (std::size_t i = 0; i < all.rows.size(); ++i) (*by_row)[all.rows[i]] = all.scores[i];
  return [by_row](std::span<const std::uint32_t> chosen) {
    std::vector<double> scores;
    scores.reserve(chosen.size());
    for (const std::uint32_t row : chosen) scores.push_back((*by_row)[row]);
    return scores;
  };
}

/// What all the ladders of one set of rows are made with.
struct LadderMaker {
  const AnalysisOptions& options;
  const OutOfBagNoise* noise;
  std::size_t most_rungs = kRungs;

  [[nodiscard]] double step(int label) const {
    return noise != nullptr && !options.only_boosters() ? noise->steps.mean(label) : 0;
  }

  [[nodiscard]] Ladder plain(const ScoredRows& rows, int label) const {
    Ladder ladder = {rows.rows(label), count_periods(rows, label),
                     rungs_at(rows, label, rung_counts(rows.rows(label), most_rungs))};
    for (Rung& rung : ladder.rungs) rung.edge = edge_allowing(rows, label, rung.errors);
    return ladder;
  }

  /// Each rung gets the edge that training would give its errors, or that of a later rung if
  /// higher.
  [[nodiscard]] std::vector<Ladder> of_class(const ScoredRows& all, int label,
                                             const FullScorer& in_use) const {
    const IndependentRows independent(all, label, options.seed);
    const ScoredRows& rows = independent.rows();
    std::vector<Ladder> ladders = {plain(rows, label)};
    const TieFinder ties = in_use ? ties_by_scoring(rows, label, -HUGE_VAL, in_use) : TieFinder();
    double later = -HUGE_VAL;
    for (std::size_t i = ladders[0].rungs.size(); i-- > 0;) {
      Rung& rung = ladders[0].rungs[i];
      ClearedEdge cleared = {past_coarse_votes(rung.edge, label, step(label))};
      if (ties) {
        const double cut = least_risk_near_edge(rows, label, rung.errors);
        cleared = clear_of_ties(cleared.edge, ties(cut, rung.errors), rung.errors);
      }
      rung.edge = later = std::max(later, cleared.edge);
      rung.scattered = cleared.scattered;
    }
    if (in_use && rows.weighted()) {
      ladders.push_back(plain(rescored(rows, label, -HUGE_VAL, in_use).scored(), label));
    }
    return ladders;
  }

  [[nodiscard]] std::vector<PrecisionLadder> of_precision(const ScoredRows& all,
                                                          const FullScorer& in_use) const {
    const IndependentRows independent(all, std::nullopt, options.seed);
    const ScoredRows& rows = independent.rows();
    if (!rows.has_both_classes()) return {};
    std::vector<PrecisionLadder> ladders = {precision_ladder(rows, step(0))};
    // A threshold within the scatter of a tie flags only some of it out of bag, but all in use.
    if (in_use) {
      ladders.push_back(
          precision_ladder(rescored(rows, std::nullopt, -HUGE_VAL, in_use).scored(), 0));
    }
    return ladders;
  }
};

std::vector<double> band_thresholds(const ScoreSketch& sketch, const Calibration& calibration) {
  constexpr int kRoundScores = 100;
  std::vector<double> all = calibration.scores;
  all.push_back(kFlagAll);
  for (int i = 0; i <= kRoundScores; ++i) all.push_back(static_cast<double>(i) / kRoundScores);
  const Ladders& ladders = sketch.ladders;
  for (const std::vector<Ladder>* list : {&ladders.far, &ladders.miss, &ladders.alerts}) {
    for (const Rung& rung : list->front().rungs) {
      all.push_back(threshold_at_edge(rung.edge, list == &ladders.miss ? 1 : 0));
    }
  }
  for (const PrecisionLadder& ladder : sketch.precision) {
    for (const PrecisionRung& rung : ladder.rungs) all.push_back(rung.threshold);
  }
  sort_values(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

/// How the summary gives its rates intervals, and the confidence that it states for them.
struct Intervals {
  const IntervalRules& rules;
  double confidence;
};

BandedClass band_class(const ScoredRows& rows, int label, std::span<const double> thresholds,
                       const Intervals& intervals) {
  const RankedClass sorted = rows.sorted()[label];
  if (sorted.empty()) return {};
  BandedClass banded;
  std::uint64_t before = 0;
  for (const double threshold : thresholds) {
    const std::uint64_t end = sorted.count_up_to(threshold);
    banded.rows.push_back(end - before);
    if (sorted.is_weighted() && end > before) {
      // A float takes five bytes of the file. Rounding in the sums can leave a light row nothing.
      constexpr float kLightest = 1e-30F;
      const auto weight =
          static_cast<float>(sorted.weight_before(end) - sorted.weight_before(before));
      banded.weights.push_back(std::max(weight, kLightest));
    }
    before = end;
  }
  const auto size = static_cast<double>(sorted.size());
  for (const double below : {0.03, 0.2, 0.5, 0.85, 0.98}) {
    const auto [share, low, high] =
        intervals.rules.flagged(rows, label, sorted[static_cast<std::uint64_t>(below * size)]);
    const Estimate plain = binomial_interval(share, size, intervals.confidence);
    const double wider = (high - low) / (plain.high - plain.low);
    banded.effects.push_back(
        {share, low == 0 && high == 1 ? 0 : portable(std::max(wider * wider, 1.0))});
  }
  if (std::ranges::all_of(banded.effects, [](auto& each) { return each.factor == 1; })) {
    banded.effects.clear();
  }
  return banded;
}

BandedRows band_rows(const ScoredRows& rows, std::span<const double> thresholds,
                     const Intervals& intervals) {
  return {band_class(rows, 0, thresholds, intervals), band_class(rows, 1, thresholds, intervals)};
}

/// Raises each edge to the next that all rows have, where counts by band are exact.
void raise_to_bands(Ladders& segment, const Ladders& all) {
  for (const auto list : {&Ladders::far, &Ladders::miss, &Ladders::alerts}) {
    const std::vector<Rung>& falling = (all.*list).front().rungs;
    for (Rung& rung : (segment.*list).front().rungs) {
      const auto below = std::ranges::upper_bound(falling, rung.edge, std::greater(), &Rung::edge);
      if (below != falling.begin()) rung.edge = (below - 1)->edge;
    }
  }
}

void sketch_segments(const ScoredRows& rows, const AlertRows& alerts, const Intervals& intervals,
                     LadderMaker maker, const FullScorer& in_use, ScoreSketch& sketch, Job& job) {
  const RowFacts& facts = rows.facts();
  if (facts.segments.empty() || count_segments(facts) > kMostSketchedSegments) return;
  maker.most_rungs = kRungsPerSegment;
  const std::vector<Slice> slices = SegmentSlices(rows).slices;
  const std::vector<Slice> alert_slices = SegmentSlices(alerts.rows()).slices;
  const FullScorer of_ties = alerts.only_for_ties(in_use);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    job.check();
    const ScoredRows own = slices[i].scored();
    const FullScorer own_in_use = scorer_of_slice(slices[i], in_use);
    sketch.segments.push_back(
        {band_rows(own, sketch.thresholds, intervals),
         {maker.of_class(own, 0, own_in_use), maker.of_class(own, 1, own_in_use),
          maker.of_class(alert_slices[i].scored(), 0, scorer_of_slice(alert_slices[i], of_ties))}});
    raise_to_bands(sketch.segments.back().ladders, sketch.ladders);
  }
}

}  // namespace

std::vector<PrecisionLadder> precision_ladders(const ScoredRows& rows,
                                               const AnalysisOptions& options,
                                               const OutOfBagNoise* noise) {
  if (!rows.has_both_classes()) return {};
  return LadderMaker{options, noise}.of_precision(rows, scorer_if_needed(rows, options, noise));
}

ScoreSketch make_sketch(const ScoredRows& scored, const ScoredRows& deciding,
                        const IntervalRules& rules, const Analysis& analysis,
                        const AnalysisOptions& options, const OutOfBagNoise& noise, Job& job) {
  ScoreSketch sketch = {.basis = promise_basis(deciding, options, analysis.summary.decision),
                        .prevalence = options.decision.prevalence};
  const LadderMaker maker = {options, is_by_some_members(sketch.basis.source) ? &noise : nullptr};
  const FullScorer in_use = scorer_if_needed(deciding, options, maker.noise);
  std::optional<AlertRows> alerts;
  job.parallel_for(4, [&](std::size_t task, std::size_t /*worker*/) {
    job.check();
    Ladders& ladders = sketch.ladders;
    if (task == 0) {
      const AlertRows& own = alerts.emplace(deciding, sketch.prevalence);
      ladders.alerts = maker.of_class(own.rows(), 0, own.only_for_ties(in_use));
    }
    if (task == 1) sketch.precision = maker.of_precision(deciding, in_use);
    if (task == 2) ladders.far = maker.of_class(deciding, 0, in_use);
    if (task == 3) ladders.miss = maker.of_class(deciding, 1, in_use);
  });

  sketch.thresholds =
      band_thresholds(sketch, options.kept_calibration != nullptr ? *options.kept_calibration
                                                                  : analysis.calibration);
  const IntervalRules of_these = rules.about(IntervalRules::kTheseRows);
  const Intervals intervals = {of_these, analysis.summary.confidence};
  sketch_segments(deciding, alerts.value(), intervals, maker, in_use, sketch, job);
  sketch.deciding = band_rows(deciding, sketch.thresholds, intervals);
  if (&scored != &deciding) sketch.scored = band_rows(scored, sketch.thresholds, intervals);
  if (!deciding.facts().amounts.empty()) {
    sketch.amounts =
        band_rows(AmountRows(deciding).rows(), sketch.thresholds, {rules, intervals.confidence});
  }
  for (const Slice& period : period_slices(deciding)) {
    sketch.periods.push_back(band_rows(period.scored(), sketch.thresholds, intervals));
  }
  return sketch;
}

}  // namespace rocwood
