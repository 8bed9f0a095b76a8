#include "stats/promise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/catalogue/figures.hpp"
#include "base/catalogue/rows.hpp"
#include "base/limits.hpp"
#include "base/random.hpp"
#include "stats/intervals.hpp"

namespace rocwood {
namespace {

/// What --max-far or --max-miss asks for.
struct RateLimit {
  int label;  ///< The class whose errors it limits.
  const char* option;
  double rate;
  double confidence;
};

RateLimit rate_limit(const DecisionOptions& options) {
  if (options.max_far) return {0, "max-far", *options.max_far, options.confidence};
  return {1, "max-miss", *options.max_miss, options.confidence};
}

/// The least n with (1 - rate)^n <= 1 - confidence.
double units_needed(const RateLimit& limit) {
  return std::ceil(std::log1p(-limit.confidence) / std::log1p(-limit.rate));
}

/// The lowest limit that so many units can promise, rounded up to two digits.
double lowest_limit(std::uint64_t units, double confidence) {
  const double exact = -std::expm1(std::log1p(-confidence) / static_cast<double>(units));
  const double scale = std::pow(10, 1 - std::floor(std::log10(exact)));
  return std::ceil(exact * scale) / scale;
}

/// `have` leads up to the number of units, and `remedy` is a way to get more of them.
[[noreturn]] void refuse_promise(const RateLimit& limit, bool grouped, std::uint64_t units,
                                 std::string_view have, const Notice& remedy) {
  const double needed = units_needed(limit);
  const double lowest = units > 0 ? lowest_limit(units, limit.confidence) : 1;
  throw msg::too_few_for_promise(OptionName{limit.option}, limit.rate, limit.confidence,
                                 std::llround(std::min<double>(needed, limits::kRows)),
                                 needed > limits::kRows, class_name(limit.label), grouped, have,
                                 units, lowest < 1 ? std::optional(lowest) : std::nullopt, remedy);
}

/// Marks one seeded row of the class in each group that has any. These rows are independent.
std::vector<std::uint8_t> one_row_per_group(const ScoredRows& rows, int label, std::uint64_t seed) {
  Random random(seed, Purpose::kGroupRow);
  std::vector<std::uint32_t> seen(rows.group_limit());
  std::vector<std::size_t> chosen(rows.group_limit());
  rows.for_each([&](std::size_t row, int row_label, double /*score*/) {
    const std::uint32_t group = rows.facts().groups[row];
    if (row_label == label && random.below(++seen[group]) == 0) chosen[group] = row;
  });
  std::vector<std::uint8_t> marks(rows.facts().labels.size());
  for (std::size_t group = 0; group < seen.size(); ++group) {
    if (seen[group] > 0) marks[chosen[group]] = 1;
  }
  return marks;
}

/// The edge (out_of_bag_noise.hpp) that leaves so many errors. Rows that tie with it are right, so
/// ties only add margin.
double edge_allowing(const ScoredRows& rows, int label, std::uint64_t errors) {
  const RankedClass sorted = rows.sorted()[label];
  if (errors >= sorted.size()) return -HUGE_VAL;
  return risk_of(sorted[label == 0 ? sorted.size() - 1 - errors : errors], label);
}

double threshold_at_edge(double edge, int label) {
  if (label == 0) return edge;
  return edge < 0 ? std::nextafter(-edge, 0.0) : kFlagAll;
}

/// Only the rows above this risk come close to being errors. The others cannot move the edge, and
/// scoring them all again could take as long as growing the trees.
double least_risk_near_edge(const ScoredRows& rows, int label, std::uint64_t errors) {
  constexpr std::uint64_t kRowsPerError = 8;
  return edge_allowing(rows, label, kRowsPerError * (errors + 1));
}

/// Scores again the rows whose risk is above the cut.
TieLister ties_by_scoring(const ScoredRows& rows, int label, double cut,
                          const FullScorer& full_scores) {
  std::vector<std::uint32_t> chosen;
  std::vector<RowRisk> risks;
  rows.for_each([&](std::size_t row, int row_label, double score) {
    if (row_label != label || risk_of(score, label) <= cut) return;
    chosen.push_back(static_cast<std::uint32_t>(row));
    risks.push_back({.out_of_bag = risk_of(score, label)});
  });
  const std::vector<double> scores = full_scores(chosen);
  for (std::size_t i = 0; i < risks.size(); ++i) risks[i].in_use = risk_of(scores[i], label);
  std::sort(risks.begin(), risks.end());
  return [sorted = std::move(risks)](double edge) { return list_ties(sorted, edge); };
}

/// Ties count rows, whatever they weigh. This is the edge that the weights allow on scores in use.
double weighted_edge_in_use(const ScoredRows& rows, const RateLimit& limit, double cut,
                            const FullScorer& full_scores) {
  Slice all = std::move(slice_by(rows, std::vector<std::uint32_t>(rows.facts().labels.size()))[0]);
  std::vector<std::size_t> places;
  std::vector<std::uint32_t> chosen;
  for (std::size_t i = 0; i < all.rows.size(); ++i) {
    if (all.labels[i] != limit.label || risk_of(all.scores[i], limit.label) <= cut) continue;
    places.push_back(i);
    chosen.push_back(all.rows[i]);
  }
  const std::vector<double> scores = full_scores(chosen);
  for (std::size_t i = 0; i < places.size(); ++i) all.scores[places[i]] = scores[i];
  const ScoredRows in_use = all.scored();
  const auto errors = allowed_errors(in_use, limit.label, limit.rate, limit.confidence);
  return edge_allowing(in_use, limit.label, errors.value_or(0));
}

/// Raises an edge that allows so many errors out of bag.
ClearedEdge edge_for_new_rows(double edge, const ScoredRows& rows, const RateLimit& limit,
                              std::uint64_t errors, const AnalysisOptions& options,
                              const OutOfBagNoise& noise) {
  const int label = limit.label;
  // Boosters average their logits, which have no steps.
  if (!options.only_boosters()) {
    edge = past_coarse_votes(edge, label, noise.steps.mean(label));
  }
  if (!noise.find_ties && !options.full_scores) return {edge};
  const double cut = least_risk_near_edge(rows, label, errors);
  if (rows.weighted()) {
    edge = std::max(edge, weighted_edge_in_use(rows, limit, cut, options.full_scores));
  }
  return clear_of_ties(edge,
                       noise.find_ties ? noise.find_ties(cut, errors)
                                       : ties_by_scoring(rows, label, cut, options.full_scores),
                       errors);
}

void require_enough_in_periods(std::uint64_t units, bool by_group, const RateLimit& limit) {
  if (allowed_errors(units, limit.rate, limit.confidence)) return;
  refuse_promise(limit, by_group, units, "the periods have", msg::add_later_rows(by_group));
}

/// An edge, and the rows that set it.
struct SetEdge : ClearedEdge {
  std::uint64_t units = 0;
  std::uint64_t errors = 0;
  std::uint64_t periods = 0;
};

/// Throws DataError unless rows without groups can keep the limit.
std::uint64_t require_allowed_errors(const ScoredRows& rows, bool by_group, const RateLimit& limit,
                                     const AnalysisOptions& options) {
  const std::uint64_t units = rows.rows(limit.label);
  const bool timed = !rows.facts().periods.empty();
  if (!allowed_errors(units, limit.rate, limit.confidence)) {
    if (options.decision.every_segment) {
      refuse_promise(limit, by_group, units, "those with a score number", msg::merge_segments());
    }

    refuse_promise(limit, by_group, units, "those with an out-of-bag vote number",
                   msg::more_members(options.only_boosters()));
  }
  if (const auto periods = count_periods(rows, limit.label);
      timed && periods < limits::kFewestPeriods) {
    throw msg::too_few_periods_with_class(OptionName{limit.option}, limits::kFewestPeriods,
                                          class_name(limit.label), periods);
  }
  const auto errors = allowed_errors(rows, limit.label, limit.rate, limit.confidence);
  if (errors) return *errors;
  throw msg::weights_too_uneven(OptionName{limit.option}, limit.rate, limit.confidence, units,
                                class_name(limit.label), by_group);
}

SetEdge find_edge(const ScoredRows& rows, const RateLimit& limit, const AnalysisOptions& options,
                  const OutOfBagNoise* noise) {
  std::vector<std::uint8_t> marks;
  std::optional<ScoredRows> one_per_group;
  if (rows.grouped()) {
    marks = one_row_per_group(rows, limit.label, options.seed);
    one_per_group = rows.ungrouped(marks);
  }
  const ScoredRows& independent = one_per_group ? *one_per_group : rows;
  const std::uint64_t errors =
      require_allowed_errors(independent, rows.facts().has_own_groups(), limit, options);
  ClearedEdge found = {edge_allowing(independent, limit.label, errors)};
  if (noise != nullptr) {
    found = edge_for_new_rows(found.edge, independent, limit, errors, options, *noise);
  }
  return {found, independent.rows(limit.label), errors, count_periods(independent, limit.label)};
}

/// Each segment may fail with an equal part of the chance that the confidence leaves.
RateLimit limit_for_each(RateLimit limit, std::size_t segments) {
  limit.confidence = portable(1 - (1 - limit.confidence) / static_cast<double>(segments));
  return limit;
}

/// Calls visit(slice) for each segment that has rows, and names the segment in its errors.
template <class Visit>
void for_each_segment(const ScoredRows& rows, const RateLimit& limit, Visit visit) {
  const std::vector<Slice> slices = slice_by(rows, rows.facts().segments);
  const RateLimit each = limit_for_each(limit, count_segments(rows.facts()));
  const std::vector<bool> present = segments_present(rows.facts());
  for (std::size_t i = 0; i < slices.size(); ++i) {
    try {
      if (present[i]) visit(slices[i], each);
    } catch (const DataError& error) {
      throw DataError(msg::in_segment(rows.facts().segment_names[i], error.notice()));
    }
  }
}

SetEdge highest_segment_edge(const ScoredRows& rows, const RateLimit& limit,
                             const AnalysisOptions& options, const OutOfBagNoise* noise) {
  SetEdge highest = {{-HUGE_VAL}};
  AnalysisOptions of_slice = options;
  for_each_segment(rows, limit, [&](const Slice& slice, const RateLimit& each) {
    if (options.full_scores) {
      of_slice.full_scores = [&](std::span<const std::uint32_t> places) {
        std::vector<std::uint32_t> chosen;
        for (const std::uint32_t place : places) chosen.push_back(slice.rows[place]);
        return options.full_scores(chosen);
      };
    }
    const SetEdge found = find_edge(slice.scored(), each, of_slice, noise);
    if (found.edge > highest.edge) highest = found;
  });
  return highest;
}

void require_enough_in_segments(const RowFacts& rows, const RateLimit& limit) {
  const std::vector<double> any_scores(rows.labels.size());
  const ScoredRows deciding(any_scores, rows, rows.held_out);
  for_each_segment(deciding, limit, [&](const Slice& slice, const RateLimit& each) {
    const std::uint64_t units = slice.scored().units(limit.label);
    if (allowed_errors(units, each.rate, each.confidence)) return;
    refuse_promise(each, rows.has_own_groups(), units,
                   !rows.periods.empty()   ? "its periods have"
                   : rows.held_out.empty() ? "it has"
                                           : "its holdout has",
                   msg::merge_segments());
  });
}

}  // namespace

std::optional<int> limited_class(const DecisionOptions& options) {
  if (!options.max_far && !options.max_miss) return std::nullopt;
  return rate_limit(options).label;
}

std::vector<double> scores_for_promise(const ScoredRows& rows, const DecisionOptions& options) {
  const RateLimit limit = rate_limit(options);
  const auto errors = allowed_errors(rows.rows(limit.label), limit.rate, limit.confidence);
  if (!errors) return {};
  // A risk's risk is its score.
  return {risk_of(edge_allowing(rows, limit.label, *errors), limit.label),
          risk_of(least_risk_near_edge(rows, limit.label, *errors), limit.label)};
}

void require_enough_rows(const RowFacts& rows, const DecisionOptions& options) {
  if (!limited_class(options)) return;
  const RateLimit limit = rate_limit(options);
  if (rows.periods.empty()) {
    require_enough_rows(census_of(rows), options);
  } else {
    require_enough_in_periods(count_rows(rows, rows.held_out).units[limit.label],
                              rows.has_own_groups(), limit);
  }
  if (options.every_segment) require_enough_in_segments(rows, limit);
}

void require_enough_rows(const RowCensus& rows, const DecisionOptions& options) {
  if (!limited_class(options)) return;
  const RateLimit limit = rate_limit(options);
  const std::uint64_t all = rows.all.units[limit.label];
  const std::uint64_t units = rows.has_holdout() ? rows.held.units[limit.label] : all;
  if (allowed_errors(units, limit.rate, limit.confidence)) return;
  if (!rows.has_holdout()) {
    refuse_promise(limit, rows.grouped, units, "the data have", msg::add_data(std::nullopt));
  }

  const bool all_would_do = allowed_errors(all, limit.rate, limit.confidence).has_value();
  refuse_promise(limit, rows.grouped, units, "the holdout has",
                 all_would_do ? msg::raise_holdout(all) : msg::add_data(all));
}

void set_promised_threshold(const ScoredRows& rows, const AnalysisOptions& options,
                            Decision& decision, std::vector<Notice>& notices,
                            const OutOfBagNoise& noise) {
  const RateLimit limit = rate_limit(options.decision);
  const ScoreSource source = decision.on_held_out ? ScoreSource::kHeldOut : options.source;
  // Other scores are those that the rows would get in use.
  const bool by_some_members =
      source == ScoreSource::kOutOfBag || source == ScoreSource::kVoteTable;
  const auto find = options.decision.every_segment ? highest_segment_edge : find_edge;
  const SetEdge found = find(rows, limit, options, by_some_members ? &noise : nullptr);
  decision.promise = {
      .limit = limit.rate,
      .confidence = limit.confidence,
      .exact = source == ScoreSource::kHeldOut && !rows.weighted() && options.doubts.empty(),
      .by_group = rows.facts().has_own_groups(),
      .units = found.units,
      .allowed_errors = found.errors,
      .source = source,
      .periods = found.periods,
      .weighted = rows.weighted(),
      .every_segment = options.decision.every_segment,
      .doubts = options.doubts};
  decision.threshold = threshold_at_edge(found.edge, limit.label);
  if (found.scattered > 0) notices.push_back(msg::ties_at_threshold(found.scattered));
}

std::optional<PromiseCheck> check_promise(const ScoredRows& rows, const Decision& decision,
                                          std::size_t tests) {
  const Promise& promise = *decision.promise;
  const int label = decision.rule == Rule::kMaxFar ? 0 : 1;
  if (rows.rows(label) == 0) return std::nullopt;
  const auto [flagged, trials] =
      flagged_evidence(rows, label, decision.threshold, promise.confidence,
                       promise.by_group ? CountEqually::kGroups : CountEqually::kRows);
  const double rate = label == 0 ? flagged : 1 - flagged;
  PromiseCheck check = {
      .rate = binomial_interval(rate, trials, promise.confidence),
      .p_value = portable(binomial_at_least(rate * trials, trials, promise.limit))};
  // 1 - 0.95 is not quite 0.05.
  constexpr double kRounding = 1e-15;
  if (rate > promise.limit + kRounding) {
    const bool beyond_chance = check.p_value * static_cast<double>(tests) <= 1 - promise.confidence;
    check.verdict = beyond_chance ? Verdict::kBroken : Verdict::kDoubtful;
  }
  return check;
}

}  // namespace rocwood
