// Do promises hold on new data? Trains on many fresh training sets, and measures each model's true
// error rates on a very large test set.
//
//   coverage [RUNS [PART...]]
//
// runs the cases whose names contain every PART, prints a Markdown table, and fails if a promise is
// broken more often than chance explains. The table does not depend on the number of threads.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "base/job.hpp"
#include "base/sort.hpp"
#include "cases.hpp"
#include "stats/intervals.hpp"
#include "stats/roc.hpp"

namespace rocwood::coverage {
namespace {

constexpr std::size_t kDefaultRuns = 500;
constexpr std::size_t kBatchRows = 2500;
constexpr std::size_t kBatches = 160;
/// Intervals are judged on a test set that is several times the size of the training set.
constexpr std::size_t kTrainingRowsPerBatch = 700;
constexpr double kClearStandardErrors = 3.5;
constexpr double kFailingPValue = 0.001;

/// Fresh rows for one run, in batches.
class TestSet {
 public:
  TestSet(const Population& population, const Model& model, std::uint64_t run)
      : population_(population), model_(model), run_(run) {}

  [[nodiscard]] std::vector<double> sorted_scores(int label, std::span<const double> moves,
                                                  std::size_t first, std::size_t count) const {
    std::vector<double> scores;
    for (std::size_t batch = first; batch < first + count; ++batch) {
      Random random(0, Purpose::kResample, 2 * (run_ * kBatches + batch) + label);
      const Table rows = draw_test_rows(population_, label, kBatchRows, moves, random);
      const std::vector<double> more = model_.score(rows, {.threads = 1});
      scores.insert(scores.end(), more.begin(), more.end());
    }
    sort_values(scores);
    return scores;
  }

  [[nodiscard]] double error_rate(std::span<const double> sorted, int label) const {
    const double flagged = share_flagged(sorted, model_.threshold());
    return label == 0 ? flagged : 1 - flagged;
  }

  /// Scores more rows only while the rate's side of the limit is in doubt.
  [[nodiscard]] double true_rate(int label, double move) const {
    const double limit = population_.limit;
    double rate = 0;
    for (std::size_t done = 1; done <= kBatches; ++done) {
      const double next = error_rate(sorted_scores(label, {&move, 1}, done - 1, 1), label);
      rate += (next - rate) / static_cast<double>(done);
      const double error = std::sqrt(limit * (1 - limit) / static_cast<double>(done * kBatchRows));
      if (std::abs(rate - limit) > kClearStandardErrors * error) break;
    }
    return rate;
  }

 private:
  const Population& population_;
  const Model& model_;
  std::uint64_t run_;
};

struct Outcome {
  double limited_rate = 0;
  double other_rate = 0;
  /// Whether the intervals of FAR, DET, the AUC and its two ends cover. None if there is none.
  std::array<std::optional<bool>, 5> covered = {};
};

Outcome run_once(const Case& simulated, std::uint64_t run) {
  Random random(0, Purpose::kTrial, run);
  TrainOptions options = simulated.options;
  options.seed = run;
  Drawn drawn = draw_training_set(simulated.population, random);
  const Model model = simulated.fit(std::move(drawn.data), options);
  const TestSet test(simulated.population, model, run);

  const std::size_t count = 1 + simulated.population.units / kTrainingRowsPerBatch;
  const int limited = options.decision.max_far ? 0 : 1;
  const SortedScores scores = {test.sorted_scores(0, drawn.described, 0, count),
                               test.sorted_scores(1, drawn.described, 0, count)};
  Outcome outcome = {.other_rate = test.error_rate(scores[1 - limited], 1 - limited)};
  for (const double move : drawn.promised) {
    outcome.limited_rate = std::max(outcome.limited_rate, test.true_rate(limited, move));
  }

  const Summary& summary = model.summary();
  const std::vector<RocStep> steps = roc_steps(scores);
  const double width = summary.partial_auc.width;
  const std::array<std::pair<Estimate, double>, 5> figures = {{
      {*summary.decision.far, share_flagged(scores[0], model.threshold())},
      {*summary.decision.det, share_flagged(scores[1], model.threshold())},
      {*summary.auc, roc_area(scores)},
      {*summary.partial_auc.low_far, area_influence(steps, {RocEnd::kLowFar, width}).area},
      {*summary.partial_auc.low_miss, area_influence(steps, {RocEnd::kLowMiss, width}).area},
  }};
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const auto& [estimate, truth] = figures[i];
    if (estimate.low == 0 && estimate.high == 1) continue;
    outcome.covered[i] = estimate.low <= truth && truth <= estimate.high;
  }
  return outcome;
}

/// Among the runs that printed this interval.
std::string coverage_cell(std::span<const Outcome> outcomes, std::size_t figure) {
  const auto count = [&](bool covered) {
    return static_cast<double>(std::ranges::count_if(
        outcomes, [&](const Outcome& outcome) { return outcome.covered[figure] == covered; }));
  };
  const double printed = count(true) + count(false);
  return printed == 0 ? "none" : fmt::format("{:.1f}%", 100 * count(true) / printed);
}

/// Prints the case's row of the table, and says whether it came out as it should.
bool simulate(const Case& simulated, std::size_t runs) {
  std::vector<Outcome> outcomes(runs);
  Job().parallel_for(runs, [&](std::size_t run, std::size_t /*worker*/) {
    outcomes[run] = run_once(simulated, run);
  });

  const auto total = [&](auto figure) {
    double sum = 0;
    for (const Outcome& outcome : outcomes) sum += std::invoke(figure, outcome);
    return sum;
  };
  const auto count = static_cast<double>(runs);
  const double broken = total(
      [&](const Outcome& outcome) { return outcome.limited_rate > simulated.population.limit; });
  const bool holds = binomial_at_least(broken, count, 1 - kConfidence) > kFailingPValue;
  fmt::print("| `{}` | {:.1f}%{} | {:.1f}% | {:.1f}% |", simulated.name, 100 * broken / count,
             holds ? "" : " (too often)", 100 * total(&Outcome::limited_rate) / count,
             100 * total(&Outcome::other_rate) / count);
  for (std::size_t figure = 0; figure < Outcome{}.covered.size(); ++figure) {
    fmt::print(" {} |", coverage_cell(outcomes, figure));
  }
  fmt::print("\n");
  std::fflush(stdout);
  return holds != simulated.misuse;
}

int simulate_chosen(std::span<char*> arguments) {
  const long runs = arguments.empty() ? long{kDefaultRuns} : std::atol(arguments[0]);
  const std::span<char*> parts = arguments.subspan(arguments.empty() ? 0 : 1);
  std::vector<Case> cases = all_cases();
  for (const char* part : parts) {
    std::erase_if(cases, [&](const Case& one) { return one.name.find(part) == std::string::npos; });
  }
  if (runs < 1 || cases.empty()) {
    fmt::print(stderr, "usage: coverage [RUNS [PART...]], where each PART is part of a name:\n");
    for (const Case& one : all_cases()) fmt::print(stderr, "  {}\n", one.name);
    return 2;
  }
  fmt::print(
      "| Case | Limit broken | Mean true rate | Mean other error | FAR's interval covers | "
      "DET's | AUC's | Low FAR's | Low miss's |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  bool passed = true;
  for (const Case& simulated : cases) passed &= simulate(simulated, runs);
  return passed ? 0 : 1;
}

}  // namespace
}  // namespace rocwood::coverage

int main(int count, char** arguments) {
  try {
    return rocwood::coverage::simulate_chosen(std::span(arguments, count).subspan(1));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "coverage: %s\n", error.what());
    return 1;
  }
}
