#include "stats/notices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/member_name.hpp"
#include "base/text.hpp"
#include "stats/rows.hpp"

namespace rocwood {
namespace {

/// With fewer rows or groups of a class, its figures are little better than guesses.
constexpr std::uint64_t kFewUnits = 10;

/// Gaps in the votes can lift the correlation of nearly equal trees a little above 1.
constexpr double kImpossibleCorrelation = 1.1;

const ClassCounts& counts_of(const Summary& summary, int label) {
  return label == 0 ? summary.negative : summary.positive;
}

void remark_on_unscored(Summary& summary) {
  const std::uint64_t negatives = summary.negative.rows - summary.negative.scored;
  const std::uint64_t positives = summary.positive.rows - summary.positive.scored;
  if (summary.source == ScoreSource::kHeldOut || negatives + positives == 0) return;
  const auto is_one_unit = [](const ClassCounts& counts) {
    return counts.scored == 0 && counts.groups.value_or(counts.rows) == 1;
  };
  const bool needs_each_class =
      summary.forest ? summary.forest->sampling == Sampling::kPerClass : summary.boost.has_value();
  const char* member = member_name(summary);
  std::string reason = fmt::format("More {}s would give them scores.", member);
  if (needs_each_class && (is_one_unit(summary.negative) || is_one_unit(summary.positive))) {
    reason = fmt::format("Every {} draws a class that has only one row or group.", member);
  } else if (summary.boost && !summary.forest) {
    reason = "Each leaves out a fifth of the rows; raise --members to give them scores.";
  }
  summary.warnings.push_back(
      fmt::format("No figure counts the {} ({} positive) that no {} left out of its bag. {}",
                  counted(negatives + positives, "row"), with_commas(positives), member, reason));
}

void remark_on_missing_class(Summary& summary) {
  const char* missing = class_name(summary.negative.scored == 0 ? 0 : 1);
  if (summary.source == ScoreSource::kNewRows) {
    summary.warnings.push_back(fmt::format(
        "There is no {} row, so the AUC, that class's figures and all that need both classes are "
        "undefined.",
        missing));
    return;
  }
  summary.warnings.push_back(fmt::format(
      "No {} row has an out-of-bag score, so every figure and the probabilities are undefined.",
      missing));
}

void remark_on_class(Summary& summary, int label) {
  const ClassCounts& counts = counts_of(summary, label);
  const Margins& margins = label == 0 ? summary.diagnostics.negative : summary.diagnostics.positive;
  if (!margins.strength) return;
  const char* name = class_name(label);
  const bool by_group = counts.groups && *counts.groups < counts.scored;
  const std::uint64_t units = by_group ? *counts.groups : counts.scored;
  if (units < kFewUnits) {
    summary.warnings.push_back(
        fmt::format("The {} class's figures rest on only {}, so they are rough.", name,
                    counted(units, by_group ? "group" : "row")));
  }
  if (!margins.correlation) {
    summary.warnings.push_back(fmt::format(
        "The {} class's correlation is undefined: no {}'s votes differ between its rows.", name,
        member_name(summary)));
  } else if (!margins.correlation_debiased) {
    summary.warnings.push_back(fmt::format(
        "The {} class's debiased correlation is undefined: none of its rows has two votes.", name));
  } else if (*margins.correlation > kImpossibleCorrelation && summary.boost) {
    // Boosters' correlation is near 1 anyway, so on a small table this is no surprise.
    summary.notes.push_back(fmt::format(
        "The {} class's correlation is above 1, because each booster scores a fold of its own and "
        "the folds' scores spread unequally. Measure it on new rows.",
        name));
  } else if (*margins.correlation > kImpossibleCorrelation) {
    summary.warnings.push_back(fmt::format(
        "The {} class's correlation is above 1, because many {}s saw no spread in the rows of it "
        "that they voted on. Do not rely on it.",
        name, member_name(summary)));
  }
}

void remark_on_bounds(Summary& summary) {
  const Diagnostics& diagnostics = summary.diagnostics;
  if (!diagnostics.all.correlation_debiased && diagnostics.positive.correlation_debiased) {
    summary.warnings.emplace_back("The correlation over all rows is undefined.");
  }
  if (!diagnostics.error_bound) {
    summary.warnings.emplace_back(
        "Breiman's bound is undefined: the overall strength is not above 0.");
  }
  if (diagnostics.regions.empty()) {
    summary.warnings.emplace_back(
        "Positives score no higher than negatives on average, so the regions, E_FAR, E_MISS and "
        "the ROC lower bound are undefined.");
  } else if (!diagnostics.e_far_over_e_miss || !diagnostics.e_miss_over_e_far) {
    summary.warnings.emplace_back(
        "A ratio of E_FAR and E_MISS is undefined: all rows of one class have the same score.");
  }
}

void remark_on_threshold(Summary& summary) {
  const Decision& decision = summary.decision;
  if (decision.negatives == 0 || decision.positives == 0) return;
  if (decision.false_alarms == 0 && decision.misses == decision.positives) {
    summary.warnings.push_back(fmt::format(
        "The threshold flags none of these rows, so precision is undefined.{}",
        decision.rule == Rule::kThreshold && summary.source != ScoreSource::kNewRows
            ? " --max-far, --max-miss or --cost-miss would set one that suits the scores."
            : ""));
  } else if (decision.false_alarms == decision.negatives && decision.misses == 0) {
    summary.warnings.emplace_back("The threshold flags every one of these rows.");
  }
}

void remark_on_promise(Summary& summary) {
  if (!summary.decision.promise) return;
  const Promise& promise = *summary.decision.promise;
  const bool of_far = summary.decision.rule == Rule::kMaxFar;
  if (summary.source != ScoreSource::kNewRows) {
    if (promise.by_group) {
      summary.notes.emplace_back(
          "The promise counts each group once, whatever its size. FAR and DET count rows.");
    }
    return;
  }
  if (promise.by_group && !summary.groups) {
    summary.warnings.emplace_back(
        "The promise counts groups, but these rows came without any. Its check and the intervals "
        "take the rows to be independent.");
  }
  if (!promise.check) {
    summary.warnings.push_back(
        fmt::format("The promise cannot be checked without {} rows.", class_name(of_far ? 0 : 1)));
  } else if (promise.check->verdict == Verdict::kBroken) {
    summary.warnings.push_back(fmt::format(
        "These rows break the promise: their {} is {:.3g}%, over the limit of {:.3g}% by more than "
        "chance explains.",
        of_far ? "FAR" : "miss rate", 100 * promise.check->rate.value, 100 * promise.limit));
  }
}

void remark_on_weights(Summary& summary) {
  const std::uint64_t left_out = summary.rows - summary.negative.rows - summary.positive.rows;
  summary.notes.push_back(fmt::format(
      "Weights {}: every figure, promise and probability counts rows equally{}.",
      summary.source == ScoreSource::kOutOfBag || summary.source == ScoreSource::kHeldOut
          ? "shape the trees only"
          : "are not used",
      left_out > 0 ? fmt::format(", without the {} of zero weight", counted(left_out, "row"))
                   : ""));
  if (summary.decision.rule != Rule::kThreshold && summary.source != ScoreSource::kNewRows) {
    summary.warnings.emplace_back(
        "The threshold was set without the weights. If they correct for how the rows were sampled, "
        "it suits the sample and not the population; --prevalence corrects the share of "
        "positives.");
  }
}

void remark_on_corrections(Summary& summary) {
  const Unlabeled& unlabeled = *summary.unlabeled;
  if (*unlabeled.hidden_share == 1) {
    summary.warnings.emplace_back(
        "The scores do not tell unlabeled rows from positives, so the corrected AUC and FAR are "
        "undefined.");
    return;
  }
  const auto explain = [&](const char* figure) {
    summary.warnings.push_back(fmt::format(
        "The corrected {0} is undefined: all of its interval lies outside 0 to 1. The hidden share "
        "is too high to agree with the measured {0}, as when the classes overlap even at the "
        "highest scores.",
        figure));
  };
  if (!unlabeled.corrected_auc) explain("AUC");
  if (!unlabeled.corrected_far && summary.decision.far && summary.decision.det) explain("FAR");
}

void remark_on_unlabeled(Summary& summary) {
  if (summary.unlabeled->hidden_share) remark_on_corrections(summary);
  summary.notes.emplace_back(
      "FAR and any limit on it count hidden positives as false alarms. A probability is the chance "
      "of being a labelled positive.");
  if (summary.decision.costs) {
    summary.warnings.emplace_back(
        "The costs treat every unlabeled row as negative, so the threshold flags too few rows. "
        "--max-miss does not depend on the hidden positives.");
  }
}

}  // namespace

void add_notices(Summary& summary, bool weighted) {
  if (summary.source == ScoreSource::kNone) {
    summary.warnings.emplace_back(
        "With --no-oob no row has a score, so every figure and the probabilities are undefined.");
    return;
  }
  remark_on_unscored(summary);
  if (!summary.auc) remark_on_missing_class(summary);
  for (const int label : {1, 0}) remark_on_class(summary, label);
  if (summary.auc) remark_on_bounds(summary);
  remark_on_threshold(summary);
  remark_on_promise(summary);
  if (weighted) remark_on_weights(summary);
  if (summary.unlabeled) remark_on_unlabeled(summary);
}

}  // namespace rocwood
