// A promise, with its condition, and what speaks for or against it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/catalogue/advice.hpp"
#include "base/doubts.hpp"
#include "base/measures.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/words.hpp"

namespace rocwood::report {
namespace {

/// Of one promise, or of two together.
std::string verdict_words(const Decision& decision) {
  std::vector<std::string> rates;
  Verdict worst = Verdict::kKept;
  for_each_promise(decision, [&](Measure measure, const Promise& promise, double /*threshold*/) {
    if (!promise.check) return;
    worst = std::max(worst, promise.check->verdict);
    rates.push_back(fmt::format(
        "{} is {} ({})", decision.review ? std::string("their ") + words_for(measure) : "theirs",
        percent(promise.check->rate.value), percent_interval(promise.check->rate)));
  });
  if (rates.empty()) return {};
  const std::string seen = fmt::to_string(fmt::join(rates, " and "));
  if (worst == Verdict::kKept) return fmt::format(" These rows bear it out: {}.", seen);
  if (worst == Verdict::kDoubtful) {
    return fmt::format(" These rows leave it in doubt: {}, {} the limit but within chance.", seen,
                       decision.rule == Rule::kMinPrecision ? "under" : "over");
  }
  return fmt::format(
      " These rows break it: {}. Set the threshold or train again on rows like them.", seen);
}

std::string_view unit_words(const Promise& promise, const Summary& summary) {
  if (!promise.by_group) return "rows";
  return summary.block_size ? "blocks" : "groups";
}

/// What the promise is about.
std::string subject_words(const Promise& promise, const Summary& summary) {
  std::string words = fmt::format("on new {}", unit_words(promise, summary));
  if (promise.weighted) words = "in the population";
  if (promise.periods > 0) words = "in the next period";
  return promise.every_segment ? words + ", in every segment," : words;
}

std::string condition_words(const Promise& promise) {
  if (promise.periods > 0) {
    return fmt::format("the rows change no faster than they did in the last {} periods{}",
                       promise.periods,
                       promise.weighted ? " and the sampling weights are right" : "");
  }
  if (promise.weighted) return "the sampling weights are right and the population stays the same";
  return "they are drawn like those that set it";
}

/// Format 1 recorded only whether the promise was exact.
std::string_view source_words(const Promise& promise) {
  if (promise.source == ScoreSource::kForward) return "later ";
  if (promise.source == ScoreSource::kHeldOut) return "held-out ";
  if (promise.source == ScoreSource::kOutOfBag) return "out-of-bag ";
  if (promise.source == ScoreSource::kNone) return promise.exact ? "held-out " : "out-of-bag ";
  return "";
}

/// It stands apart from the warnings, because a model repeats it wherever it is evaluated.
std::string doubt_words(const Promise& promise) {
  const auto& reasons = doubt_reasons();
  std::vector<std::string_view> found;
  for (const std::string& code : promise.doubts) {
    const auto reason = reasons.find(code);
    const std::string_view words =
        reason == reasons.end() ? std::string_view(code) : reason->second;
    if (std::ranges::count(found, words) == 0) found.push_back(words);
  }
  return fmt::format("That is in doubt, since in training {}.", fmt::join(found, ", and "));
}

}  // namespace

std::string promise_words(const Summary& summary, const Wording& wording) {
  if (!summary.decision.promise) return {};
  const Promise& promise = *summary.decision.promise;
  const Decision& decision = summary.decision;
  const std::optional<Review>& review = decision.review;
  std::string words = fmt::format(
      "With {} confidence, the {} {} is at {} {}{}, if {}. ", given_percent(promise.confidence),
      words_for(measure_of(decision.rule)), subject_words(promise, summary),
      decision.rule == Rule::kMinPrecision ? "least" : "most", given_percent(promise.limit),
      review ? " and the miss rate at most " + given_percent(review->promise.limit) : "",
      condition_words(promise));
  if (promise.doubts.empty()) {
    const bool could_be_exact =
        !promise.exact && !promise.weighted && summary.source == ScoreSource::kOutOfBag;
    words += fmt::format(
        "This promise is {}: it was set on {} {}{}{}.", promise.exact ? "exact" : "approximate",
        with_commas(promise.units) + (review ? " and " + with_commas(review->promise.units) : ""),
        source_words(promise), unit_words(promise, summary),
        could_be_exact ? wording.of(msg::how_to_be_exact()) : "");
  } else {
    words += doubt_words(promise);
  }
  return words + verdict_words(decision);
}

std::string review_words(const Summary& summary) {
  const std::optional<Review>& review = summary.decision.review;
  if (!review || !review->share) return {};
  if (review->threshold == summary.decision.threshold) {
    return "One threshold keeps both limits, so no row needs review.";
  }
  return fmt::format(
      "Another {} of all rows need review ({} {} and {} {}), and the rest are cleared.{}",
      percent(*review->share), with_commas(review->positives), quote(summary.positive.label),
      with_commas(review->negatives), quote(summary.negative.label),
      review->miss ? fmt::format(" That misses {} of the {} rows.", percent(review->miss->value),
                                 quote(summary.positive.label))
                   : "");
}

}  // namespace rocwood::report
