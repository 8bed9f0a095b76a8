// Which features set the errors apart from the rows of their class that the model gets right.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/explaining.hpp"
#include "scoring/contributions.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kMostDrivers = 10;

// The rows times the nodes that they are explained on stay near the first figure, which takes a
// fraction of a second. Rows differ more than trees do, so a large forest gives up trees first.
constexpr std::size_t kDriverWork = 100'000'000;
constexpr std::size_t kMostRowsOfOutcome = 1024;
constexpr std::size_t kFewestRowsOfOutcome = 256;
constexpr std::size_t kFewestDriverTrees = 16;
/// Each row has a value for each input, so a model with very many gets fewer rows.
constexpr std::size_t kDriverCells = 1 << 23;
constexpr std::size_t kRowsOfStandInBackground = 2048;

/// A row's outcome is twice its label, and one more if it is an error.
constexpr std::size_t kOutcomes = 4;

/// Sums of contributions are whole numbers of this, so that their order does not matter.
constexpr double kContributionUnit = 0x1p-44;

using OutcomeRows = std::array<std::vector<std::uint32_t>, kOutcomes>;
using OutcomeMeans = std::vector<std::array<double, kOutcomes>>;  // by input

OutcomeMeans mean_contributions(const Contributions& contributions,
                                std::span<const InputColumn> columns, const OutcomeRows& chosen,
                                std::span<const double> scores, Job& job) {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint8_t> outcomes;
  std::vector<double> own_scores;
  for (std::uint8_t outcome = 0; outcome < kOutcomes; ++outcome) {
    for (const std::uint32_t row : chosen[outcome]) {
      rows.push_back(row);
      outcomes.push_back(outcome);
      if (!scores.empty()) own_scores.push_back(scores[row]);
    }
  }
  std::vector<std::vector<std::array<std::int64_t, kOutcomes>>> sums(job.threads());
  const auto add = [&](std::size_t row, std::span<const double> values, std::size_t worker) {
    sums[worker].resize(values.size());
    for (std::size_t place = 0; place < values.size(); ++place) {
      sums[worker][place][outcomes[row]] += std::llround(values[place] / kContributionUnit);
    }
  };
  OwnedInputs sample(columns, rows);
  contributions.explain(sample.inputs, rows.size(), own_scores, job, add);

  OutcomeMeans means(columns.size());
  for (std::size_t place = 0; place < means.size(); ++place) {
    for (std::size_t outcome = 0; outcome < kOutcomes; ++outcome) {
      std::int64_t sum = 0;
      for (const auto& own : sums) sum += own.empty() ? 0 : own[place][outcome];
      const auto count = static_cast<double>(std::max<std::size_t>(chosen[outcome].size(), 1));
      means[place][outcome] = static_cast<double>(sum) * kContributionUnit / count;
    }
  }
  return means;
}

ErrorDrivers drivers_of_class(const ModelState& state, const OutcomeMeans& means,
                              const OutcomeRows& chosen, std::size_t label) {
  const std::size_t right = 2 * label;
  const std::size_t wrong = right + 1;
  ErrorDrivers drivers = {chosen[wrong].size(), chosen[right].size()};
  if (drivers.errors == 0) return drivers;
  const auto harm = [&](std::size_t place) {
    return (label == 0 ? 1 : -1) * (means[place][wrong] - means[place][right]);
  };
  std::vector<std::size_t> places(means.size());
  std::iota(places.begin(), places.end(), 0);
  std::erase_if(places, [&](std::size_t place) { return harm(place) <= kContributionUnit; });
  std::ranges::stable_sort(places, std::greater(), harm);
  places.resize(std::min(places.size(), kMostDrivers));
  for (const std::size_t place : places) {
    const std::uint32_t feature = state.ensemble().inputs[place].feature;
    drivers.features.push_back({state.schema.features[feature].name, means[place][wrong]});
    if (drivers.correct > 0) drivers.features.back().in_correct = means[place][right];
  }
  return drivers;
}

}  // namespace

Drivers find_drivers(const ModelState& state, std::span<const InputColumn> columns,
                     const RowFacts& rows, std::span<const double> scores, Job& job) {
  OutcomeRows chosen;
  std::vector<std::uint32_t> all;
  for (std::uint32_t row = 0; row < rows.labels.size(); ++row) {
    const std::size_t label = rows.labels[row];
    if (label == kLeftOut) continue;
    const bool is_error = (scores[row] > state.rule.threshold) != (label == 1);
    chosen[2 * label + (is_error ? 1 : 0)].push_back(row);
    all.push_back(row);
  }

  std::size_t nodes = 1;
  std::size_t trees = 0;
  for (const Part& part : state.ensemble().parts) {
    nodes += count_nodes(part.members());
    if (part.member(0).link == Link::kIdentity) trees = std::max(trees, part.size());
  }
  const std::size_t affordable = kDriverWork / kOutcomes / nodes;
  const std::size_t most =
      std::min(std::clamp(affordable, kFewestRowsOfOutcome, kMostRowsOfOutcome),
               std::max(kDriverCells / kOutcomes / (columns.size() + 1), kShapRows));
  std::size_t explained = 0;
  for (std::size_t outcome = 0; outcome < kOutcomes; ++outcome) {
    if (chosen[outcome | 1].empty()) chosen[outcome].clear();
    chosen[outcome] = spread_sample(chosen[outcome], most, rows.sampling_weights);
    explained += chosen[outcome].size();
  }
  if (explained == 0) return {};
  const std::size_t most_trees =
      std::max(kFewestDriverTrees, kDriverWork / explained * trees / nodes);

  Contributions contributions(state.ensemble(),
                              sample_members(state.ensemble(), {.trees = most_trees}));
  if (!contributions.has_covers()) {
    const auto some = spread_sample(all, kRowsOfStandInBackground, rows.sampling_weights);
    OwnedInputs background(columns, some);
    contributions.add_background(background.inputs, some.size(), job);
  }
  if (most_trees < trees) scores = {};
  const OutcomeMeans means = mean_contributions(contributions, columns, chosen, scores, job);
  return {drivers_of_class(state, means, chosen, 0), drivers_of_class(state, means, chosen, 1)};
}

}  // namespace rocwood
