// The accounts of the two studies that compare settings out of bag.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/account.hpp"
#include "report/figures.hpp"

namespace rocwood::report {
namespace {

constexpr double kSignificance = 0.05;    // the paper's
constexpr double kClearAgreement = 0.5;   // a correlation that is called a guide
constexpr double kNegligibleMove = 0.01;  // in a strength or a correlation
constexpr double kFewRowsSpanned = 10;

struct NamedSetting {
  std::string name;
  Cells key;  // its first cells in a table
  const SettingResult* result;
};

std::optional<double> in_fact(const NamedSetting& setting, Region region) {
  return setting.result->merits[static_cast<std::size_t>(region)].in_fact;
}

std::string_view agreement_verdict(double agreement) {
  if (agreement >= kClearAgreement) return "points the right way";
  return agreement <= -kClearAgreement ? "points the wrong way" : "is no clear guide";
}

std::string favourite_words(const RegionFinding& finding,
                            const std::vector<NamedSetting>& settings) {
  if (finding.to <= finding.from) return "The typical ROC curve does not visit it.";
  if (!finding.best_in_fact) return fmt::format("At {}, all do alike.", range_words(finding));
  const auto merit = [&](std::uint64_t index) {
    return percent(in_fact(settings[index], finding.region).value_or(0));
  };
  std::string words = fmt::format(
      "At {}, the best is {}, which {} {} on average", range_words(finding),
      settings[*finding.best_in_fact].name, finding.region == Region::kIII ? "clears" : "catches",
      merit(*finding.best_in_fact) +
          (finding.region == Region::kIII ? " of the negatives" : " of the positives"));
  if (finding.best_by_bound == finding.best_in_fact) {
    words += "; the bound favours it too";
  } else if (finding.best_by_bound) {
    words += fmt::format("; the bound favours {} ({})", settings[*finding.best_by_bound].name,
                         merit(*finding.best_by_bound));
  }
  if (!finding.agreement) return words + ".";
  return fmt::format("{}. Overall the bound {} (correlation {:.2f}).", words,
                     agreement_verdict(*finding.agreement), *finding.agreement);
}

/// A range that spans few rows ranks the settings by the luck of those rows.
std::string few_rows_words(const RegionFinding& finding, const StudyFacts& facts) {
  const bool misses = finding.region == Region::kIII;
  const double rows =
      (finding.to - finding.from) * static_cast<double>(misses ? facts.positives : facts.negatives);
  if (rows <= 0 || rows >= kFewRowsSpanned) return {};
  return fmt::format(" This range spans only {}.",
                     counted(std::max(std::llround(rows), 1LL), misses ? "positive" : "negative"));
}

std::vector<Entry> region_entries(const std::vector<RegionFinding>& findings,
                                  const std::vector<NamedSetting>& settings,
                                  const StudyFacts& facts) {
  std::vector<Entry> entries;
  entries.reserve(findings.size());
  for (const RegionFinding& finding : findings) {
    entries.push_back({fmt::format("Region {}", name(finding.region)),
                       favourite_words(finding, settings) + few_rows_words(finding, facts)});
  }
  return entries;
}

Cells joined(Cells first, const Cells& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

std::vector<AccountTable> setting_tables(const Cells& key,
                                         const std::vector<NamedSetting>& settings, bool debiased) {
  AccountTable votes = {
      fmt::format("Medians over the trials: the strength (s) and {}correlation (rho) of the trees "
                  "on negatives (0) and positives (1).",
                  debiased ? "debiased " : ""),
      {joined(key, {"AUC", "s0", "s1", "rho0", "rho1", "E_FAR", "E_MISS"})}};
  AccountTable merits = {
      "The merit in each region, by the bound and in fact. Higher is better.",
      {joined(key, {"I bound", "I fact", "II bound", "II fact", "III bound", "III fact"})},
      true};
  const auto correlation = debiased ? &Margins::correlation_debiased : &Margins::correlation;
  for (const NamedSetting& setting : settings) {
    const Diagnostics& of = setting.result->diagnostics;
    votes.rows.push_back(joined(
        setting.key, {decimal(setting.result->auc), decimal(of.negative.strength),
                      decimal(of.positive.strength), decimal(of.negative.*correlation),
                      decimal(of.positive.*correlation), decimal(of.e_far), decimal(of.e_miss)}));
    Cells& row = merits.rows.emplace_back(setting.key);
    for (const RegionMerit& merit : setting.result->merits) {
      row.push_back(decimal(merit.by_bound));
      row.push_back(merit.in_fact ? percent(*merit.in_fact) : "-");
    }
  }
  return {votes, merits};
}

std::string similarity_words(const Similarity& similarity) {
  if (!similarity.median || !similarity.p_value) {
    return "The dimensions make too nearly the same errors to tell whether the bounds follow them.";
  }
  const double p_value = *similarity.p_value;
  return fmt::format(
      "From one split dimension to another, the bounds {} the error rates: the median similarity "
      "is {}, where 1 is perfect and 0 is no relation ({}).",
      p_value < kSignificance ? "rise and fall with" : "are not shown to follow",
      decimal(similarity.median), p_value < 0.001 ? "p < 0.001" : "p = " + decimal(p_value));
}

std::string move_words(std::optional<double> change) {
  if (!change) return "is undefined";
  if (std::abs(*change) < kNegligibleMove) return "hardly moves";
  return fmt::format("{} by {:.2f}", *change > 0 ? "rises" : "falls", std::abs(*change));
}

std::string effect_words(std::string_view rows, std::uint64_t from, std::uint64_t to,
                         const SamplingEffect& effect) {
  if (from == to) return fmt::format("Every tree drew {}.", counted(from, rows));
  return fmt::format(
      "From {} to {} per tree: on positives, strength {} and correlation {}; on negatives, "
      "strength {} and correlation {}.",
      with_commas(from), counted(to, rows), move_words(effect.positive_strength),
      move_words(effect.positive_correlation), move_words(effect.negative_strength),
      move_words(effect.negative_correlation));
}

std::string guideline_words(const RegionFinding& finding, const StudyFacts& facts) {
  const std::string place = fmt::format("In region {} (few {})", name(finding.region),
                                        finding.region == Region::kI ? "false alarms" : "misses");
  if (finding.to <= finding.from) return place + " there is no ROC curve to improve.";
  if (finding.guideline_pairs == 0) {
    return place + ", no change of sample sizes moves the correlations as the guideline advises.";
  }
  const double share =
      static_cast<double>(finding.guideline_held) / static_cast<double>(finding.guideline_pairs);
  const std::string_view verdict = share >= 2.0 / 3   ? "mostly holds"
                                   : share <= 1.0 / 3 ? "mostly fails"
                                                      : "is no clear guide";
  return fmt::format(
      "{}, the guideline {}: of {} of sample sizes that move the correlations as it advises, {} "
      "did better.{}",
      place, verdict, counted(finding.guideline_pairs, "change"), finding.guideline_held,
      few_rows_words(finding, facts));
}

}  // namespace

std::string range_words(const RegionFinding& finding) {
  return fmt::format("{} of {} to {}", finding.region == Region::kIII ? "a miss rate" : "a FAR",
                     percent(finding.from), percent(finding.to));
}

std::vector<Entry> method_entries(const StudyFacts& facts) {
  return {{"Data", fmt::format("{}, {}. Positive: {} ({}). Negative: {} ({}).",
                               counted(facts.rows, "row"), counted(facts.features, "feature"),
                               quote(facts.classes.positive), with_commas(facts.positives),
                               quote(facts.classes.negative), with_commas(facts.negatives))},
          {"Forests", fmt::format("{} each, {} votes, {} from seed {}. Trials differ only in their "
                                  "random draws, so they say nothing about other data.",
                                  counted(facts.trees, "tree"), name(facts.voting),
                                  counted(facts.trials, "trial"), facts.seed)}};
}

Account account_of(const SplitDimensionStudy& study) {
  std::vector<NamedSetting> settings;
  for (const DimensionResult& dimension : study.dimensions) {
    const std::string number = std::to_string(dimension.max_features);
    settings.push_back({"dimension " + number, {number}, &dimension.result});
  }
  return {similarity_words(study.similarity), region_entries(study.regions, settings, study.facts),
          setting_tables({"dimension"}, settings, false), method_entries(study.facts)};
}

Account account_of(const ClassSamplingStudy& study) {
  std::vector<NamedSetting> settings;
  settings.reserve(study.cells.size());
  for (const SamplingCell& cell : study.cells) {
    settings.push_back({fmt::format("{} with {}", counted(cell.sample_positives, "positive"),
                                    counted(cell.sample_negatives, "negative")),
                        {with_commas(cell.sample_positives), with_commas(cell.sample_negatives)},
                        &cell.result});
  }
  Account account = {{},
                     region_entries(study.regions, settings, study.facts),
                     setting_tables({"positives", "negatives"}, settings, true),
                     method_entries(study.facts)};
  if (study.cells.empty() || study.regions.empty()) return account;
  account.finding = guideline_words(study.regions.front(), study.facts) + " " +
                    guideline_words(study.regions.back(), study.facts);
  const SamplingCell& least = study.cells.front();
  const SamplingCell& most = study.cells.back();
  account.entries.insert(
      account.entries.begin(),
      {{"Guideline",
        "For few false alarms, raise the trees' correlation on positives and lower it on "
        "negatives; for few misses, the reverse. It assumes fixed strengths, which sampling does "
        "not give."},
       {"Positives", effect_words("positive", least.sample_positives, most.sample_positives,
                                  study.more_positives)},
       {"Negatives", effect_words("negative", least.sample_negatives, most.sample_negatives,
                                  study.more_negatives)}});
  return account;
}

}  // namespace rocwood::report
