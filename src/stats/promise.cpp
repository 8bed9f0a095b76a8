#include "stats/promise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/catalogue/rows.hpp"
#include "base/catalogue/rules.hpp"
#include "stats/precision.hpp"
#include "stats/refusals.hpp"
#include "stats/sketching.hpp"

namespace rocwood {
namespace {

/// Raises an edge that allows so many errors out of bag.
ClearedEdge edge_for_new_rows(double edge, const ScoredRows& rows, const Limit& limit,
                              std::uint64_t errors, const AnalysisOptions& options,
                              const OutOfBagNoise& noise) {
  const int label = limit.label();
  // Boosters average their logits, which have no steps.
  if (!options.only_boosters()) {
    edge = past_coarse_votes(edge, label, noise.steps.mean(label));
  }
  if (!noise.find_ties && !options.full_scores) return {edge};
  const double cut = least_risk_near_edge(rows, label, errors);
  if (rows.weighted()) {
    // Ties count rows, whatever they weigh. This is the edge that the weights allow in use.
    const Slice slice = rescored(rows, label, cut, options.full_scores);
    const ScoredRows in_use = slice.scored();
    const auto allowed = allowed_errors(in_use, label, limit.rate, limit.confidence);
    edge = std::max(edge, edge_allowing(in_use, label, allowed.value_or(0)));
  }
  const TieFinder ties =
      noise.find_ties ? noise.find_ties : ties_by_scoring(rows, label, cut, options.full_scores);
  return clear_of_ties(edge, ties(cut, errors), errors);
}

SetEdge find_edge(const ScoredRows& all, const Limit& limit, const AnalysisOptions& options,
                  const Promise& basis, const OutOfBagNoise* noise) {
  const int label = limit.label();
  const IndependentRows independent(all, label, options.seed);
  const ScoredRows& rows = independent.rows();
  const std::uint64_t periods = count_periods(rows, label);
  require_scored_units(
      limit, rows.rows(label), periods, basis,
      noise != nullptr ? std::optional(msg::more_members(options.only_boosters())) : std::nullopt);
  const auto errors = allowed_errors(rows, label, limit.rate, limit.confidence);
  if (!errors)
    refuse_uneven_weights(limit, rungs_at(rows, label, rung_counts(1, 1)), rows.rows(label), basis);
  ClearedEdge found = {edge_allowing(rows, label, *errors)};
  if (noise != nullptr)
    found = edge_for_new_rows(found.edge, rows, limit, *errors, options, *noise);
  return {found, rows.rows(label), *errors, periods};
}

SetEdge edge_on_ladders(const Ladders& all, const Limit& limit, const Promise& basis) {
  const std::vector<Ladder>& ladders = limit.measure == Measure::kFar    ? all.far
                                       : limit.measure == Measure::kMiss ? all.miss
                                                                         : all.alerts;
  const auto& [units, periods, rungs] = ladders.front();
  require_scored_units(limit, units, periods, basis, std::nullopt);
  const Rung* rung = allowed_rung(rungs, units, periods, limit.rate, limit.confidence);
  if (rung == nullptr) refuse_uneven_weights(limit, rungs, units, basis);
  SetEdge found = {{rung->edge, rung->scattered}, units, rung->errors, periods};
  if (const Ladder& in_use = ladders.back(); ladders.size() > 1 && !in_use.rungs.empty()) {
    rung = allowed_rung(in_use.rungs, units, periods, limit.rate, limit.confidence);
    found.edge = std::max(found.edge, (rung != nullptr ? rung : in_use.rungs.data())->edge);
  }
  return found;
}

/// The highest of find(i, limit) over the segments with these names.
template <class Find>
SetEdge highest_segment_edge(std::span<const std::string> names, const Limit& limit, Find find) {
  SetEdge highest = {{-HUGE_VAL}};
  for_each_segment(names, limit, [&](std::size_t i, const Limit& each) {
    const SetEdge found = find(i, each);
    if (found.edge > highest.edge) highest = found;
  });
  return highest;
}

SetEdge edge_in_all_segments(const ScoredRows& rows, const Limit& limit, AnalysisOptions options,
                             const Promise& basis, const OutOfBagNoise* noise) {
  if (!basis.every_segment) return find_edge(rows, limit, options, basis, noise);
  const SegmentSlices segments(rows);
  const FullScorer full_scores = options.full_scores;
  return highest_segment_edge(segments.names, limit, [&](std::size_t i, const Limit& each) {
    options.full_scores = scorer_of_slice(segments.slices[i], full_scores);
    return find_edge(segments.slices[i].scored(), each, options, basis, noise);
  });
}

SetEdge edge_for_precision(std::span<const PrecisionLadder> ladders, const Limit& limit,
                           std::optional<double> prevalence, const Promise& basis) {
  if (!ladders.empty()) require_periods(limit, ladders[0].periods);
  return precise_edge(ladders, limit, prevalence, basis.by_group);
}

/// find(limit) gives each limit's edge.
template <class Find>
void set_limits(const DecisionOptions& options, const Promise& basis, Decision& decision,
                std::vector<Notice>& notices, Find find) {
  std::uint64_t scattered = 0;
  for_each_limit(options, [&](const Limit& asked, const Limit& own) {
    const SetEdge found = find(own);
    scattered = std::max(scattered, found.scattered);
    Promise promise = basis;
    promise.limit = asked.rate;
    promise.confidence = asked.confidence;
    promise.units = found.units;
    promise.allowed_errors = found.errors;
    promise.periods = found.periods;
    // Such a rate mixes the classes, and weighting them to a prevalence is approximate.
    const bool of_both = asked.measure == Measure::kAlerts || asked.measure == Measure::kPrecision;
    promise.exact &= !of_both || !options.prevalence;
    const double threshold = threshold_at_edge(found.edge, asked.label());
    if (asked.measure == Measure::kMiss && options.max_far) {
      decision.review = Review{std::min(threshold, decision.threshold), std::move(promise)};
    } else {
      decision.threshold = threshold;
      decision.promise = std::move(promise);
    }
  });
  if (scattered > 0) notices.push_back(msg::ties_at_threshold(scattered));
}

}  // namespace

std::optional<int> limited_class(const DecisionOptions& options) {
  if (options.max_far.has_value() == options.max_miss.has_value()) return std::nullopt;
  return options.max_far ? 0 : 1;
}

std::vector<double> scores_for_promise(const ScoredRows& rows, const DecisionOptions& options) {
  const Limit limit = limits_of(options).at(0);
  const int label = limit.label();
  const auto errors = allowed_errors(rows.rows(label), limit.rate, limit.confidence);
  if (!errors) return {};
  // A risk's risk is its score.
  return {risk_of(edge_allowing(rows, label, *errors), label),
          risk_of(least_risk_near_edge(rows, label, *errors), label)};
}

Promise promise_basis(const ScoredRows& rows, const AnalysisOptions& options,
                      const Decision& decision) {
  const ScoreSource source = decision.on_held_out ? ScoreSource::kHeldOut : options.source;
  const bool are_new = source == ScoreSource::kHeldOut || source == ScoreSource::kScores;
  return {.exact =
              are_new && !rows.weighted() && rows.facts().periods.empty() && options.doubts.empty(),
          .by_group = rows.facts().has_own_groups(),
          .source = source,
          .weighted = rows.weighted(),
          .doubts = options.doubts};
}

void set_promised_threshold(const ScoredRows& rows, const AnalysisOptions& options,
                            Decision& decision, std::vector<Notice>& notices,
                            const OutOfBagNoise& noise) {
  Promise basis = promise_basis(rows, options, decision);
  basis.every_segment = options.decision.every_segment;
  const OutOfBagNoise* own_noise = is_by_some_members(basis.source) ? &noise : nullptr;
  const std::optional<double> prevalence = options.decision.prevalence;
  set_limits(options.decision, basis, decision, notices, [&](const Limit& limit) {
    if (limit.measure == Measure::kPrecision) {
      return edge_for_precision(precision_ladders(rows, options, own_noise), limit, prevalence,
                                basis);
    }
    if (limit.measure != Measure::kAlerts) {
      return edge_in_all_segments(rows, limit, options, basis, own_noise);
    }
    const AlertRows alerts(rows, prevalence);
    AnalysisOptions of_alerts = options;
    of_alerts.full_scores = alerts.only_for_ties(options.full_scores);
    return edge_in_all_segments(alerts.rows(), limit, of_alerts, basis, own_noise);
  });
}

void set_promised_threshold(const ScoreSketch& sketch, const DecisionOptions& options,
                            Summary& summary) {
  if (options.every_segment && sketch.segments.empty()) {
    throw msg::rule_needs_rows(msg::model_without_segments(kMostSketchedSegments));
  }
  if (options.max_alerts && options.prevalence != sketch.prevalence) {
    throw msg::rule_needs_rows(msg::model_of_other_prevalence());
  }
  Promise basis = sketch.basis;
  basis.every_segment = options.every_segment;
  std::vector<std::string> names(summary.segments.size());
  std::ranges::transform(summary.segments, names.begin(), &Segment::segment);
  const auto in_segment = [&](std::size_t i, const Limit& each) {
    return edge_on_ladders(sketch.segments[i].ladders, each, basis);
  };
  set_limits(options, basis, summary.decision, summary.notices, [&](const Limit& limit) {
    if (limit.measure == Measure::kPrecision) {
      return edge_for_precision(sketch.precision, limit, options.prevalence, basis);
    }
    return options.every_segment ? highest_segment_edge(names, limit, in_segment)
                                 : edge_on_ladders(sketch.ladders, limit, basis);
  });
}

}  // namespace rocwood
