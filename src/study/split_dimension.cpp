// Section 3 of Prenger et al. (2010): do the bounds tell which split dimension does better?

#include <numeric>
#include <utility>

#include "base/catalogue/comparing.hpp"
#include "base/notices.hpp"
#include "study/settings.hpp"
#include "study/trials.hpp"

namespace rocwood {
namespace study {
namespace {

constexpr std::size_t kPaperDimensions = 15;

std::vector<std::int64_t> dimensions_to_try(const SplitDimensionOptions& options,
                                            std::size_t features) {
  if (features < 2) throw msg::one_feature_to_study();
  std::vector<std::int64_t> dimensions = ascending_once(options.dimensions);
  if (dimensions.empty()) {
    dimensions.resize(std::min(kPaperDimensions, features));
    std::iota(dimensions.begin(), dimensions.end(), 1);
  }
  if (std::cmp_greater(dimensions.back(), features)) {
    throw msg::dimension_too_large(dimensions.back(), features);
  }
  return dimensions;
}

void sum_up_similarity(Similarity& similarity, StudyFacts& facts) {
  std::vector<double> defined;
  for (const std::optional<double>& trial : similarity.trials) {
    if (trial) defined.push_back(*trial);
  }
  if (defined.size() < similarity.trials.size()) {
    facts.notices.push_back(
        msg::no_similarity(similarity.trials.size() - defined.size(), similarity.trials.size()));
  }
  if (defined.empty()) return;
  similarity.p_value = sign_test(defined);
  similarity.median = median_of(std::move(defined));
}

}  // namespace
}  // namespace study

SplitDimensionStudy study_split_dimension(Dataset data, const SplitDimensionOptions& options,
                                          const Control& control) {
  validate(options);
  Job job(control);
  const TrainingSet set = study::prepare_rows(std::move(data), options.forest, job);
  const std::vector<std::int64_t> dimensions = study::dimensions_to_try(options, set.features);
  std::vector<ForestOptions> settings;
  for (const std::int64_t dimension : dimensions) {
    settings.emplace_back(options.forest).max_features = dimension;
  }

  SplitDimensionStudy result = {
      .facts = study::facts_of(set, options.forest, options.trials, options.seed)};
  result.similarity.trials.resize(options.trials);
  study::ComparedSettings comparison = study::compare_settings(
      set, settings, result.facts, job, [&](std::size_t trial, auto forests) {
        result.similarity.trials[trial] = study::similarity_of(forests);
      });
  study::sum_up_similarity(result.similarity, result.facts);
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    result.dimensions.push_back(
        {static_cast<std::uint64_t>(dimensions[i]), std::move(comparison.settings[i])});
  }
  result.regions = std::move(comparison.regions);
  publish(result.facts);
  return result;
}

}  // namespace rocwood
