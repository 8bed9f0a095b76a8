#include "study/setup.hpp"

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "rocwood/error.hpp"

namespace rocwood::study {

void require_trials(std::int64_t trials, std::int64_t least) {
  if (trials >= least && trials <= kMostTrials) return;
  throw OptionError(fmt::format("--trials is {}; give a whole number from {} to {}", trials, least,
                                with_commas(kMostTrials)));
}

void require_short_list(std::string_view option, std::size_t values) {
  if (values <= kMostListed) return;
  throw OptionError(
      fmt::format("{} has {} values; give at most {}", option, with_commas(values), kMostListed));
}

std::uint64_t trial_seed(std::uint64_t seed, std::uint64_t trial) {
  return Random(seed, Purpose::kTrial, trial).next();
}

StudyFacts facts_of(const TrainingSet& set, const ForestOptions& forest, std::int64_t trials,
                    std::uint64_t seed) {
  const RowCounts counts = count_rows(set.rows.view());
  StudyFacts facts = {.rows = set.rows.labels.size(),
                      .features = set.features,
                      .positives = counts.rows[1],
                      .negatives = counts.rows[0],
                      .classes = set.rows.classes,
                      .trials = static_cast<std::uint64_t>(trials),
                      .trees = static_cast<std::uint64_t>(forest.trees),
                      .voting = forest.voting,
                      .seed = seed,
                      .notes = set.notes,
                      .warnings = set.warnings};
  if (!set.rows.groups.empty()) {
    facts.notes.push_back(fmt::format("Trees draw whole groups, of which there are {}.",
                                      with_commas(counts.all_units)));
  }
  if (!set.rows.weights.empty()) {
    facts.notes.emplace_back("Row weights shape the trees. Every figure counts rows equally.");
  }
  return facts;
}

}  // namespace rocwood::study
