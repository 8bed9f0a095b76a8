#include "study/setup.hpp"

#include "base/catalogue/comparing.hpp"
#include "base/random.hpp"

namespace rocwood::study {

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
                      .notices = set.notices};
  if (!set.rows.groups.empty()) facts.notices.push_back(msg::study_groups(counts.all_units));
  if (!set.rows.weights.empty()) facts.notices.push_back(msg::study_weights());
  return facts;
}

}  // namespace rocwood::study
