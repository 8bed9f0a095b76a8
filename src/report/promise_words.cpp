// A promise, with its condition, and what speaks for or against it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/catalogue/advice.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/words.hpp"

namespace rocwood::report {
namespace {

std::string verdict_words(const PromiseCheck& check) {
  const std::string seen =
      fmt::format("theirs is {} ({})", percent(check.rate.value), percent_interval(check.rate));
  if (check.verdict == Verdict::kKept) return fmt::format("These rows bear it out: {}.", seen);
  if (check.verdict == Verdict::kDoubtful) {
    return fmt::format("These rows leave it in doubt: {}, over the limit but within chance.", seen);
  }
  return fmt::format("These rows break it: {}. Train again on rows like them.", seen);
}

std::string_view unit_words(const Promise& promise) { return promise.by_group ? "groups" : "rows"; }

/// What the promise is about.
std::string subject_words(const Promise& promise) {
  std::string words = fmt::format("on new {}", unit_words(promise));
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
  static const std::map<std::string_view, std::string_view> reasons = {
      {"copies_together", "many rows are copies"},
      {"copies_apart", "many rows are copies"},
      {"interpolated_rows", "some rows look interpolated"},
      {"ordered_rows", "the rows depend on their order"},
      {"dated_rows", "the rows depend on their date"},
      {"date_features", "a date is a feature"},
      {"row_counter_columns", "a feature counts the rows"},
      {"label_copy_columns", "a feature gives the label away"},
      {"weights_in_threshold", "the weights were not used"}};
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
  std::string words = fmt::format(
      "With {} confidence, the {} {} is at most {}, if {}. ", given_percent(promise.confidence),
      summary.decision.rule == Rule::kMaxFar ? "false alarm rate" : "miss rate",
      subject_words(promise), given_percent(promise.limit), condition_words(promise));
  if (promise.doubts.empty()) {
    const bool could_be_exact =
        !promise.exact && !promise.weighted && summary.source == ScoreSource::kOutOfBag;
    words += fmt::format("This promise is {}: it was set on {} {}{}{}.",
                         promise.exact ? "exact" : "approximate", with_commas(promise.units),
                         source_words(promise), unit_words(promise),
                         could_be_exact ? wording.of(msg::how_to_be_exact()) : "");
  } else {
    words += doubt_words(promise);
  }
  if (promise.check) words += " " + verdict_words(*promise.check);
  return words;
}

}  // namespace rocwood::report
