#include "study/trials.hpp"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/catalogue/comparing.hpp"
#include "base/random.hpp"
#include "stats/intervals.hpp"

namespace rocwood::study {
namespace {

bool is_constant(std::span<const double> values) {
  return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) == values.end();
}

double centred_products(std::span<const double> x, std::span<const double> y) {
  const double x_mean = mean_of(x);
  const double y_mean = mean_of(y);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return sum;
}

}  // namespace

TrainingSet prepare_rows(Dataset data, const ForestOptions& forest, Job& job) {
  if (!data.times.empty()) throw msg::unused_role(OptionName{"time"});
  if (!data.sampling_weights.empty()) throw msg::unused_role(OptionName{"sampling-weights"});
  if (!data.segments.empty()) throw msg::unused_role(OptionName{"segments"});
  if (!data.coordinates[0].empty()) throw msg::unused_role(OptionName{"coordinates"});
  return prepare_training_set(std::move(data), {.forest = forest, .copies = Copies::kApart}, job);
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> median_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::sort(values.begin(), values.end());
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

Estimate mean_estimate(std::span<const double> values, double confidence, double least,
                       double most) {
  const auto count = static_cast<double>(values.size());
  const double mean = mean_of(values);
  const double standard_error = std::sqrt(centred_products(values, values) / (count - 1) / count);
  const double reach = portable(t_multiple(confidence, count - 1)) * standard_error;
  return {mean, std::max(mean - reach, least), std::min(mean + reach, most)};
}

std::optional<double> correlation_of(std::span<const double> x, std::span<const double> y) {
  if (is_constant(x) || is_constant(y)) return std::nullopt;
  const double scale = std::sqrt(centred_products(x, x) * centred_products(y, y));
  if (scale == 0) return std::nullopt;
  return std::clamp(centred_products(x, y) / scale, -1.0, 1.0);
}

double sign_test(std::span<const double> values) {
  double above = 0;
  double signed_values = 0;
  for (const double value : values) {
    above += value > 0 ? 1 : 0;
    signed_values += value != 0 ? 1 : 0;
  }
  return portable(binomial_at_least(above, signed_values, 0.5));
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
                      .notices = set.notices};
  if (!set.rows.groups.empty()) facts.notices.push_back(msg::study_groups(counts.all_units));
  if (!set.rows.weights.empty()) facts.notices.push_back(msg::study_weights());
  return facts;
}

}  // namespace rocwood::study
