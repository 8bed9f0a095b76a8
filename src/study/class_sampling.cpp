// The closing question of Prenger et al. (2010): can the size of each class's sample steer that
// class's correlation, and with it regions I and III?
#include <array>
#include <map>
#include <utility>

#include "base/catalogue/comparing.hpp"
#include "base/notices.hpp"
#include "study/settings.hpp"
#include "study/trials.hpp"

namespace rocwood {
namespace study {
namespace {

constexpr std::array kUsualShares = {0.1, 0.2, 0.4, 0.7};

std::vector<Amount> sizes_to_try(const std::vector<Amount>& given) {
  return given.empty() ? std::vector<Amount>(kUsualShares.begin(), kUsualShares.end()) : given;
}

std::vector<ForestOptions> all_size_pairs(const ClassSamplingOptions& options) {
  std::vector<ForestOptions> pairs;
  for (const Amount& positives : sizes_to_try(options.sample_positives)) {
    for (const Amount& negatives : sizes_to_try(options.sample_negatives)) {
      ForestOptions& forest = pairs.emplace_back(options.forest);
      forest.sampling = Sampling::kPerClass;
      forest.sample_positives = positives;
      forest.sample_negatives = negatives;
    }
  }
  return pairs;
}

using SampleSize = std::uint64_t SamplingCell::*;

/// The cells form a whole grid, so a difference of means is the mean of the differences.
std::optional<double> change_along(std::span<const SamplingCell> cells, SampleSize size,
                                   Margins Diagnostics::*rows,
                                   std::optional<double> Margins::*figure) {
  const std::uint64_t smallest = cells.front().*size;
  const std::uint64_t largest = cells.back().*size;
  if (smallest == largest) return std::nullopt;
  std::array<std::vector<double>, 2> ends;
  for (const SamplingCell& cell : cells) {
    if (cell.*size != smallest && cell.*size != largest) continue;
    const std::optional<double> value = cell.result.diagnostics.*rows.*figure;
    if (!value) return std::nullopt;
    ends[cell.*size == largest ? 1 : 0].push_back(*value);
  }
  return mean_of(ends[1]) - mean_of(ends[0]);
}

SamplingEffect effect_of(std::span<const SamplingCell> cells, SampleSize size) {
  return {change_along(cells, size, &Diagnostics::positive, &Margins::strength),
          change_along(cells, size, &Diagnostics::negative, &Margins::strength),
          change_along(cells, size, &Diagnostics::positive, &Margins::correlation_debiased),
          change_along(cells, size, &Diagnostics::negative, &Margins::correlation_debiased)};
}

}  // namespace
}  // namespace study

ClassSamplingStudy study_class_sampling(Dataset data, const ClassSamplingOptions& options,
                                        const Control& control) {
  validate(options);
  Job job(control);
  const TrainingSet set = study::prepare_rows(std::move(data), options.forest, job);

  // Shares of a small class may come to the same number of rows.
  std::map<std::pair<std::uint64_t, std::uint64_t>, ForestOptions> grid;
  for (const ForestOptions& forest : study::all_size_pairs(options)) {
    const auto [negatives, positives] =
        ForestRecipe(set, {.forest = forest}).sampler.sample_sizes();
    grid.try_emplace({positives, negatives}, forest);
    job.check();
  }
  if (grid.size() < 2) throw msg::one_pair_of_sizes();

  ClassSamplingStudy result = {
      .facts = study::facts_of(set, options.forest, options.trials, options.seed)};
  std::vector<ForestOptions> settings;
  for (const auto& [sizes, forest] : grid) {
    result.cells.push_back({sizes.first, sizes.second});
    settings.push_back(forest);
  }
  study::ComparedSettings comparison = study::compare_settings(set, settings, result.facts, job);
  for (std::size_t i = 0; i < settings.size(); ++i) {
    result.cells[i].result = std::move(comparison.settings[i]);
  }
  result.more_positives = study::effect_of(result.cells, &SamplingCell::sample_positives);
  result.more_negatives = study::effect_of(result.cells, &SamplingCell::sample_negatives);
  result.regions = std::move(comparison.regions);
  publish(result.facts);
  return result;
}

}  // namespace rocwood
