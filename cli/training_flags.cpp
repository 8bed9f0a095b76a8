#include "cli/training_flags.hpp"

#include <utility>

#include "cli/values.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

int thread_count(const std::string& text) {
  const std::int64_t count = whole_number(text);
  if (!std::in_range<int>(count)) throw OptionError("that is out of range");
  return static_cast<int>(count);
}

}  // namespace

Section tree_flags(ForestOptions& forest) {
  return {
      "Trees",
      {
          {"--trees", "N", "How many to grow (default: 500)", store(forest.trees, whole_number)},
          {"--max-features", "N", "Tried per split: a count, a share, log2 or sqrt (default)",
           store(forest.max_features, split_dimension)},
          {"--min-leaf", "N", "Fewest draws in a leaf (default: 1)",
           store(forest.min_leaf, whole_number)},
          {"--max-depth", "N", "Most splits above a leaf (default: none)",
           store(forest.max_depth, depth_limit)},
          {"--criterion", "NAME", "gini (default) or entropy",
           store(forest.criterion, one_of<Criterion>({{"gini", Criterion::kGini},
                                                      {"entropy", Criterion::kEntropy}}))},
          {"--splitter", "NAME", "best (default), or random for extremely randomised trees",
           store(forest.splitter,
                 one_of<Splitter>({{"best", Splitter::kBest}, {"random", Splitter::kRandom}}))},
          {"--max-bins", "N", "Bins per feature (default: 256); 0 gives exact splits",
           store(forest.max_bins, whole_number)},
          {"--voting", "NAME", "soft (default): a leaf votes its share; hard: 0 or 1",
           store(forest.voting,
                 one_of<Voting>({{"soft", Voting::kSoft}, {"hard", Voting::kHard}}))},
      }};
}

Section sampling_flags(ForestOptions& forest) {
  return {"Each tree's sample",
          {
              {"--sampling", "NAME", "auto (default), bootstrap or per-class",
               store(forest.sampling, one_of<Sampling>({{"auto", Sampling::kAuto},
                                                        {"bootstrap", Sampling::kBootstrap},
                                                        {"per-class", Sampling::kPerClass}}))},
              {"--sample-positives", "N", "A count, or a share of the class; implies per-class",
               store(forest.sample_positives, amount)},
              {"--sample-negatives", "N", "The same (default for both: 63.2% of the smaller class)",
               store(forest.sample_negatives, amount)},
              {"--replace", "", "Draw per-class samples with replacement",
               set_to(forest.replace, true)},
          }};
}

Section decision_flags(DecisionOptions& decision) {
  return {"Threshold (one of a limit, costs or --threshold)",
          {
              {"--max-far", "RATE", "Promise to flag at most this share of negatives",
               store(decision.max_far, share)},
              {"--max-miss", "RATE", "Promise to miss at most this share of positives",
               store(decision.max_miss, share)},
              {"--cost-miss", "COST", "Minimise expected cost, with this cost for a miss",
               store(decision.cost_miss, real_number)},
              {"--cost-false-alarm", "COST", "The same for a false alarm (either defaults to 1)",
               store(decision.cost_false_alarm, real_number)},
              {"--threshold", "SCORE", "Flag rows that score above this (default: 0.5)",
               store(decision.threshold, real_number)},
              {"--confidence", "SHARE", "Of the promise and of intervals (default: 0.95)",
               store(decision.confidence, share)},
              {"--holdout", "SHARE", "Keep these rows from all trees, for an exact promise",
               store(decision.holdout, share)},
              {"--prevalence", "SHARE", "The share of positives in use, if unlike these rows",
               store(decision.prevalence, share)},
          }};
}

Section training_flags(TrainOptions& options) {
  return {
      "Analysis",
      {
          {"--unlabeled", "", "The negative class is unlabeled and hides positives",
           set_to(options.unlabeled, true)},
          {"--importance", "", "Measure how much each class relies on each feature",
           set_to(options.importance, true)},
          {"--no-oob", "", "Skip out-of-bag scores, and the figures that need them",
           set_to(options.oob, false)},
          {"--seed", "N", "Of every random draw (default: 0)", store(options.seed, natural_number)},
      }};
}

Section control_flags(Control& control) {
  return {"Running",
          {{"--threads", "N", "Default: every processor. Results do not depend on it",
            store(control.threads, thread_count)}}};
}

}  // namespace rocwood::cli
