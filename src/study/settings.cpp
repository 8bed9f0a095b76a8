#include "study/settings.hpp"

#include <algorithm>

#include "base/catalogue/comparing.hpp"
#include "stats/bounds.hpp"
#include "study/trials.hpp"

namespace rocwood::study {
namespace {

/// Trials run in batches, whose scores take about this much memory. The first batch also sets the
/// regions' ranges, so this must not depend on the machine.
constexpr std::size_t kBatchScoreBytes = 64 << 20;
constexpr int kMeanRocSteps = 100;

/// What is kept of a forest once its batch is over.
struct ForestFigures {
  double auc = 0;
  Diagnostics diagnostics;
  AreaByRegion areas;
};

ScoredForest grow_scored(const TrainingSet& set, const ForestOptions& forest, std::uint64_t seed,
                         Job& job) {
  const ForestRecipe recipe(set, {.forest = forest, .seed = seed});
  const VoteMoments votes = recipe.grow(job).second.moments();
  SortedScores sorted = sort_scores(votes.scores, set.rows.labels);
  for (const int label : {0, 1}) {
    if (!sorted[label].empty()) continue;
    throw msg::study_class_unscored(recipe.plan.trees, class_name(label), !set.rows.groups.empty());
  }
  const RowCounts counts = count_rows(set.rows.view());
  const std::uint64_t unscored =
      counts.rows[0] + counts.rows[1] - sorted[0].size() - sorted[1].size();
  Diagnostics diagnostics = diagnostics_of(votes, set.rows.labels, sorted);
  return {std::move(sorted), std::move(diagnostics), unscored};
}

std::vector<MeanRocPoint> empty_mean_roc() {
  std::vector<MeanRocPoint> points = {{.threshold = kFlagAll}};
  for (int step = 0; step <= kMeanRocSteps; ++step) {
    points.push_back({.threshold = static_cast<double>(step) / kMeanRocSteps});
  }
  return points;
}

void add_rates(const SortedScores& sorted, std::vector<MeanRocPoint>& sums) {
  for (MeanRocPoint& sum : sums) {
    sum.far += share_flagged(sorted[0], sum.threshold);
    sum.det += share_flagged(sorted[1], sum.threshold);
  }
}

/// A region is visited if it is in most trials.
std::vector<RegionSpan> median_spans(std::span<const ForestFigures> trials, const Diagnostics& of) {
  if (!of.e_far || !of.e_miss || *of.negative.strength + *of.positive.strength <= 0) return {};
  const double low = (1 - *of.negative.strength) / 2;
  const double high = (1 + *of.positive.strength) / 2;
  std::vector<RegionSpan> spans = {
      {Region::kI, high, 1}, {Region::kII, low, high}, {Region::kIII, 0, low}};
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const std::size_t visits =
        std::count_if(trials.begin(), trials.end(), [i](const ForestFigures& trial) {
          return !trial.diagnostics.regions.empty() && trial.diagnostics.regions[i].visited;
        });
    spans[i].visited = 2 * visits > trials.size();
  }
  return spans;
}

Diagnostics median_diagnostics(std::span<const ForestFigures> trials) {
  Diagnostics medians;
  for (const auto rows : {&Diagnostics::positive, &Diagnostics::negative, &Diagnostics::all}) {
    for (const auto figure : {&Margins::strength, &Margins::variance, &Margins::correlation,
                              &Margins::correlation_debiased}) {
      medians.*rows.*figure = median_over(
          trials, [&](const ForestFigures& trial) { return trial.diagnostics.*rows.*figure; });
    }
  }
  for (const auto figure : {&Diagnostics::error_bound, &Diagnostics::e_far, &Diagnostics::e_miss,
                            &Diagnostics::e_far_over_e_miss, &Diagnostics::e_miss_over_e_far}) {
    medians.*figure =
        median_over(trials, [&](const ForestFigures& trial) { return trial.diagnostics.*figure; });
  }
  medians.regions = median_spans(trials, medians);
  return medians;
}

SettingResult sum_up(std::span<const ForestFigures> trials, std::vector<MeanRocPoint> rate_sums) {
  SettingResult result = {
      .auc = *median_over(trials, [](const ForestFigures& trial) { return trial.auc; }),
      .diagnostics = median_diagnostics(trials),
      .roc = std::move(rate_sums)};
  const auto count = static_cast<double>(trials.size());
  for (MeanRocPoint& point : result.roc) {
    point = {point.threshold, point.far / count, point.det / count};
  }
  Curves bounds;
  add_bound_curves(result.diagnostics, bounds);
  result.roc_lower_bound = std::move(bounds.roc_lower_bound);
  result.region_i = std::move(bounds.region_i);
  result.region_iii = std::move(bounds.region_iii);

  std::vector<AreaByRegion> areas;
  for (const ForestFigures& trial : trials) areas.push_back(trial.areas);
  result.merits = merits_of(result, areas);
  return result;
}

void add_comparison_warnings(const ComparedSettings& comparison, std::uint64_t most_unscored,
                             StudyFacts& facts) {
  if (most_unscored > 0) facts.notices.push_back(msg::study_rows_unscored(most_unscored));
  const auto unbounded =
      std::count_if(comparison.settings.begin(), comparison.settings.end(),
                    [](const SettingResult& result) { return result.diagnostics.regions.empty(); });
  if (unbounded > 0) {
    facts.notices.push_back(msg::settings_without_regions(unbounded, comparison.settings.size()));
  }
}

}  // namespace

ComparedSettings compare_settings(const TrainingSet& set, std::span<const ForestOptions> settings,
                                  StudyFacts& facts, Job& job, const TrialVisitor& visit) {
  const std::size_t width = settings.size();
  const std::size_t batch =
      std::max<std::size_t>(1, kBatchScoreBytes / sizeof(double) / facts.rows / width);
  std::vector figures(width, std::vector<ForestFigures>(facts.trials));
  std::vector rate_sums(width, empty_mean_roc());
  ComparedSettings comparison;
  std::uint64_t most_unscored = 0;

  job.begin("growing forests", facts.trials * width);
  for (std::size_t first = 0; first < facts.trials; first += batch) {
    const std::size_t trials = std::min<std::size_t>(batch, facts.trials - first);
    std::vector<ScoredForest> forests(trials * width);
    job.parallel_for(forests.size(), [&](std::size_t task, std::size_t /*worker*/) {
      Job alone = job.nested();
      forests[task] = grow_scored(set, settings[task % width],
                                  trial_seed(facts.seed, first + task / width), alone);
      job.advance();
    });
    if (first == 0) comparison.regions = common_ranges(forests);

    job.parallel_for(forests.size(), [&](std::size_t task, std::size_t /*worker*/) {
      const ScoredForest& forest = forests[task];
      const std::size_t trial = first + task / width;
      figures[task % width][trial] = {roc_area(forest.sorted), forest.diagnostics,
                                      areas_over(forest.sorted, comparison.regions)};
      if (visit && task % width == 0) visit(trial, std::span(forests).subspan(task, width));
    });
    // In the order of the trials, since a sum of doubles depends on it.
    for (std::size_t task = 0; task < forests.size(); ++task) {
      add_rates(forests[task].sorted, rate_sums[task % width]);
      most_unscored = std::max(most_unscored, forests[task].unscored);
      job.check();
    }
  }

  for (std::size_t setting = 0; setting < width; ++setting) {
    comparison.settings.push_back(sum_up(figures[setting], std::move(rate_sums[setting])));
  }
  for (RegionFinding& finding : comparison.regions) judge_region(comparison.settings, finding);
  add_comparison_warnings(comparison, most_unscored, facts);
  return comparison;
}

}  // namespace rocwood::study
