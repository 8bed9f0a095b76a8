// A summary's tables, and the words around those of the search.
#include "report/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/member_traits.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"

namespace rocwood::report {
namespace {

std::string tuned_measure(const Tuning& tuning) {
  if (tuning.width == 1) return "the AUC";
  return fmt::format("the AUC up to {} {}", given_percent(tuning.width),
                     tuning.end == CurveEnd::kLowMiss ? "misses" : "false alarms");
}

std::string_view gain_verdict(const Estimate& gain) {
  if (gain.low > 0) return "That is a clear gain.";
  return gain.high < 0 ? "That is a clear loss, so keep the default forest."
                       : "These rows cannot tell the two apart.";
}

/// What only settings of this one's method have.
std::string own_options(const TriedSetting& setting) {
  if (setting.method == Method::kAdditive) return "additive: smooth curves";
  if (setting.method == Method::kBoost) {
    return fmt::format(
        "boost: {} leaves, rate {:.3g}, {}{}", setting.max_leaves, setting.learning_rate,
        name(setting.splitter),
        setting.asymmetry == 1 ? "" : fmt::format(", asymmetry {:.3g}", setting.asymmetry));
  }
  const std::string sample =
      setting.sampling == Sampling::kPerClass
          ? with_commas(setting.sample_positives) + " + " + with_commas(setting.sample_negatives)
          : "bootstrap";
  return fmt::format("forest: {}, {}, {}", sample, name(setting.criterion), name(setting.splitter));
}

std::vector<Cells> mixing_table(const Mixing& mixing) {
  constexpr std::array kKindNames = {"forests", "boosters", "additive members"};
  std::vector<Cells> rows = {
      {"Votes of", "share", "strength: pos", "neg", "correlation: pos", "neg"}};
  const auto add = [&](const char* title, double share, const Margins& positive,
                       const Margins& negative) {
    rows.push_back({title, fmt::format("{:.0f}%", 100 * share), decimal(positive.strength),
                    decimal(negative.strength), decimal(positive.correlation_debiased),
                    decimal(negative.correlation_debiased)});
  };
  for (const KindVotes& kind : mixing.kinds) {
    add(kKindNames.at(static_cast<std::size_t>(kind.method)), kind.share, kind.positive,
        kind.negative);
  }
  add("all, if they erred alike", 1, mixing.alike_positive, mixing.alike_negative);
  add("all, as they are", 1, mixing.positive, mixing.negative);
  return rows;
}

}  // namespace

std::string gain_words(const Summary& summary) {
  const Tuning& tuning = *summary.tuning;
  if (!tuning.gain) return "Too few rows have scores to compare this with the default forest.";
  const Estimate& gain = *tuning.gain;
  return fmt::format(
      "Tuning took {} from the default forest's {} to {}: {:+.3f} ({} interval {:+.3f} to "
      "{:+.3f}). {}",
      tuned_measure(tuning), decimal(tuning.default_area), decimal(tuning.area), gain.value,
      given_percent(summary.confidence), gain.low, gain.high, gain_verdict(gain));
}

std::string search_words(const Tuning& tuning) {
  const auto pooled = std::ranges::count_if(
      tuning.settings, [](const TriedSetting& setting) { return setting.trees > 0; });
  return fmt::format(
      "The model pools {} of the {} tried. Merit is each one's own, on the rows that chose "
      "it. In the figures above, a row is ranked by a choice that was made without it.",
      pooled, counted(tuning.settings.size(), "setting"));
}

std::vector<Cells> tried_table(const Tuning& tuning, bool all) {
  std::vector<Cells> rows = {
      {"Setting (sample: pos + neg)", "features", "leaf", "merit", "trees", "share"}};
  for (const TriedSetting& setting : tuning.settings) {
    if (!all && setting.trees == 0) continue;
    rows.push_back({own_options(setting), with_commas(setting.max_features),
                    setting.method == Method::kAdditive ? "" : with_commas(setting.min_leaf),
                    decimal(setting.merit), with_commas(setting.trees),
                    fmt::format("{:.0f}%", 100 * setting.share)});
  }
  return rows;
}

std::vector<Cells> movement_table(const Summary& summary) {
  if (summary.tuning->mixing) return mixing_table(*summary.tuning->mixing);
  const std::optional<Guideline> guideline =
      traits_of(summary).any_by_folds ? std::nullopt : summary.decision.guideline;
  std::vector<Cells> rows = {{"Votes", "default", "tuned", "moved", "guideline"}};
  const auto add = [&](std::string title, std::optional<double> before, std::optional<double> after,
                       bool raise) {
    const char* wanted = raise ? "raise" : "lower";
    rows.push_back({std::move(title), decimal(before), decimal(after),
                    before && after ? fmt::format("{:+.3f}", *after - *before) : "",
                    guideline ? wanted : "none"});
  };
  const auto add_class = [&](const std::string& who, const Margins& before, const Margins& after,
                             bool raise) {
    add("strength on " + who, before.strength, after.strength, true);
    if (guideline) rows.back().back() = "keep";
    add("correlation on " + who, before.correlation_debiased, after.correlation_debiased, raise);
  };
  add_class("positives", summary.tuning->default_positive, summary.diagnostics.positive,
            guideline && guideline->raise_positive_correlation);
  add_class("negatives", summary.tuning->default_negative, summary.diagnostics.negative,
            guideline && guideline->raise_negative_correlation);
  return rows;
}

std::string movement_words(const Summary& summary) {
  const Decision& decision = summary.decision;
  if (summary.tuning->mixing) {
    return "Correlations are debiased. The last two rows show how far mixing lowered them at one "
           "strength.";
  }
  if (traits_of(summary).any_by_folds) {
    return "Correlations are debiased. These members' votes are sums, so their correlation does "
           "not compare with a single tree's, and the guideline does not apply.";
  }
  if (!decision.guideline || !decision.region) {
    return "Correlations are debiased. There is no guideline at this threshold.";
  }
  return fmt::format(
      "Correlations are debiased. The guideline is for region {} and equal strengths, so a forest "
      "whose strengths moved can gain against it.",
      name(*decision.region));
}

std::vector<Cells> gains_table(const Summary& summary) {
  if (summary.gains.empty()) return {};
  std::vector<Cells> rows = {{"Top rows", "DET", "Precision", "Lift"}};
  if (summary.gains[0].amount) rows[0].emplace_back("Money");
  for (const Gain& gain : summary.gains) {
    rows.push_back({given_percent(gain.share), percent(gain.det), percent(gain.precision),
                    fmt::format("{:.1f}", gain.lift)});
    if (summary.gains[0].amount) rows.back().push_back(percent(gain.amount.value_or(0)));
  }
  return rows;
}

std::string gains_words(const Summary& summary) {
  if (summary.gains.empty()) return {};
  return "Gains: what flagging the rows with the highest scores catches. The lift is how many "
         "times "
         "better than chance that is.";
}

std::vector<Cells> margin_table(const Diagnostics& diagnostics) {
  if (!diagnostics.all.strength) return {};
  const auto row = [](std::string title, const Margins& margins) {
    return Cells{std::move(title), decimal(margins.strength), decimal(margins.variance),
                 decimal(margins.correlation), decimal(margins.correlation_debiased)};
  };
  return {{"Votes on", "strength", "variance", "correlation", "debiased"},
          row("positives", diagnostics.positive),
          row("negatives", diagnostics.negative),
          row("all rows", diagnostics.all)};
}

}  // namespace rocwood::report
