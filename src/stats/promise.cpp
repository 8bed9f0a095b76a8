#include "stats/promise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/catalogue/figures.hpp"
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

/// Raises an edge that allows so many errors out of bag.
ClearedEdge edge_for_new_rows(double edge, const ScoredRows& rows, int label, std::uint64_t errors,
                              const AnalysisOptions& options, const OutOfBagNoise& noise) {
  // Boosters average their logits, which have no steps.
  if (!options.only_boosters()) {
    edge = past_coarse_votes(edge, label, noise.steps.mean(label));
  }
  if (!noise.find_ties && !options.full_scores) return {edge};
  const double cut = least_risk_near_edge(rows, label, errors);
  return clear_of_ties(edge,
                       noise.find_ties ? noise.find_ties(cut, errors)
                                       : ties_by_scoring(rows, label, cut, options.full_scores),
                       errors);
}

}  // namespace

// A threshold with e errors among n rows breaks the limit only if no more than e of them fell in
// the worst `limit` of their class, which has the chance P[Binomial(n, limit) <= e].
std::optional<std::uint64_t> allowed_errors(std::uint64_t units, double limit, double confidence) {
  const auto safe = [&](std::uint64_t errors) {
    return binomial_at_most(static_cast<double>(errors), static_cast<double>(units), limit) <=
           1 - confidence;
  };
  if (!safe(0)) return std::nullopt;
  std::uint64_t most = 0;
  for (std::uint64_t too_many = units; most + 1 < too_many;) {
    const std::uint64_t middle = (most + too_many) / 2;
    (safe(middle) ? most : too_many) = middle;
  }
  return most;
}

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
  if (limited_class(options)) require_enough_rows(census_of(rows), options);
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
  const std::uint64_t units = rows.units(limit.label);
  const std::optional<std::uint64_t> errors = allowed_errors(units, limit.rate, limit.confidence);
  if (!errors) {
    refuse_promise(limit, rows.grouped(), units, "those with an out-of-bag vote number",
                   msg::more_members(options.only_boosters()));
  }
  decision.promise = {.limit = limit.rate,
                      .confidence = limit.confidence,
                      .exact = decision.on_held_out,
                      .by_group = rows.grouped(),
                      .units = units,
                      .allowed_errors = *errors};

  std::vector<std::uint8_t> marks;
  std::optional<ScoredRows> one_per_group;
  if (rows.grouped()) {
    marks = one_row_per_group(rows, limit.label, options.seed);
    one_per_group = rows.ungrouped(marks);
  }
  const ScoredRows& independent = one_per_group ? *one_per_group : rows;
  ClearedEdge found = {edge_allowing(independent, limit.label, *errors)};
  if (!decision.promise->exact) {
    found = edge_for_new_rows(found.edge, independent, limit.label, *errors, options, noise);
  }
  decision.threshold = threshold_at_edge(found.edge, limit.label);
  if (found.scattered > 0) notices.push_back(msg::ties_at_threshold(found.scattered));
}

std::optional<PromiseCheck> check_promise(const ScoredRows& rows, const Decision& decision) {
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
    check.verdict = check.p_value <= 1 - promise.confidence ? Verdict::kBroken : Verdict::kDoubtful;
  }
  return check;
}

}  // namespace rocwood
