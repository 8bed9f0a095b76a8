#include "stats/promise.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "base/sort.hpp"
#include "base/text.hpp"
#include "rocwood/error.hpp"
#include "stats/analysis.hpp"
#include "stats/distributions.hpp"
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
  if (options.max_far) return {0, "--max-far", *options.max_far, options.confidence};
  return {1, "--max-miss", *options.max_miss, options.confidence};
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

std::string needed_text(double units) {
  if (units > limits::kRows) return "more than " + with_commas(limits::kRows);
  return with_commas(static_cast<std::uint64_t>(units));
}

/// `have` leads up to the number of units, and `remedy` is a way to get more of them.
[[noreturn]] void refuse_promise(const RateLimit& limit, const RowFacts& rows, std::uint64_t units,
                                 std::string_view have, std::string_view remedy) {
  std::string message = fmt::format(
      "{} {} at confidence {} needs {} {} {}s, but {} {}", limit.option, number_text(limit.rate),
      number_text(limit.confidence), needed_text(units_needed(limit)), class_name(limit.label),
      unit_name(rows), have, with_commas(units));
  const double lowest = units > 0 ? lowest_limit(units, limit.confidence) : 1;
  if (lowest < 1) {
    message += fmt::format(", which can promise {} {}", limit.option, number_text(lowest));
  }
  throw DataError(fmt::format("{}. Raise the limit, lower --confidence, or {}", message, remedy));
}

/// One seeded row's score from each group that has the class, ascending. These are independent.
std::vector<double> one_score_per_group(const ScoredRows& rows, int label, std::uint64_t seed) {
  Random random(seed, Purpose::kGroupRow);
  std::vector<std::uint32_t> seen(rows.group_limit());
  std::vector<double> scores(rows.group_limit(), std::nan(""));
  rows.for_each([&](std::size_t row, int row_label, double score) {
    const std::uint32_t group = rows.facts().groups[row];
    if (row_label == label && random.below(++seen[group]) == 0) scores[group] = score;
  });
  std::erase_if(scores, [](double score) { return std::isnan(score); });
  sort_values(scores);
  return scores;
}

/// Rows that tie with the deciding score fall on the safe side, so ties only add margin.
double threshold_allowing(std::span<const double> sorted, int label, std::uint64_t errors) {
  if (label == 0) return sorted[sorted.size() - 1 - errors];
  return sorted[errors] > 0 ? std::nextafter(sorted[errors], 0.0) : kFlagAll;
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

void require_enough_rows(const RowFacts& rows, const DecisionOptions& options) {
  if (!options.max_far && !options.max_miss) return;
  const RateLimit limit = rate_limit(options);
  const std::uint64_t units = count_rows(rows, rows.held_out).units[limit.label];
  if (allowed_errors(units, limit.rate, limit.confidence)) return;
  if (rows.held_out.empty()) refuse_promise(limit, rows, units, "the data have", "add data");

  const std::uint64_t all = count_rows(rows).units[limit.label];
  const bool all_would_do = allowed_errors(all, limit.rate, limit.confidence).has_value();
  refuse_promise(limit, rows, units, "the holdout has",
                 all_would_do
                     ? fmt::format("raise --holdout, or leave it out to use all {} out of "
                                   "bag",
                                   with_commas(all))
                     : fmt::format("add data: there are only {} in all", with_commas(all)));
}

void set_promised_threshold(const ScoredRows& rows, const DecisionOptions& options,
                            std::uint64_t seed, Decision& decision) {
  const RateLimit limit = rate_limit(options);
  const std::uint64_t units = rows.units(limit.label);
  const std::optional<std::uint64_t> errors = allowed_errors(units, limit.rate, limit.confidence);
  if (!errors) {
    refuse_promise(limit, rows.facts(), units, "those with an out-of-bag vote number",
                   "use more trees");
  }
  decision.threshold =
      rows.grouped()
          ? threshold_allowing(one_score_per_group(rows, limit.label, seed), limit.label, *errors)
          : threshold_allowing(rows.sorted()[limit.label], limit.label, *errors);
  decision.promise = {.limit = limit.rate,
                      .confidence = limit.confidence,
                      .exact = !rows.facts().held_out.empty(),
                      .by_group = rows.grouped(),
                      .units = units,
                      .allowed_errors = *errors};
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
