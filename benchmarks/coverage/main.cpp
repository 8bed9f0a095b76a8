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
#include "base/measures.hpp"
#include "base/sort.hpp"
#include "cases.hpp"
#include "rocwood/error.hpp"
#include "stats/intervals.hpp"
#include "stats/roc.hpp"

namespace rocwood::coverage {
namespace {

constexpr std::size_t kDefaultRuns = 500;
constexpr std::size_t kBatchRows = 2500;
constexpr std::size_t kBatches = 160;
/// Intervals are judged on a test set that is several times the size of the training set.
constexpr std::size_t kTrainingRowsPerBatch = 300;
constexpr double kClearStandardErrors = 3.5;
constexpr double kFailingPValue = 0.001;

struct Rate {
  double value = 0;
  double variance = 0;  ///< If it came from one row of each class.
};

Rate rate_of(Measure measure, double limit, std::array<double, 2> flagged, double prevalence) {
  const auto [far, det] = flagged;
  if (measure == Measure::kFar) return {far, limit * (1 - limit)};
  if (measure == Measure::kMiss) return {1 - det, limit * (1 - limit)};
  const double right = prevalence * det;
  const double wrong = (1 - prevalence) * far;
  const double of_right = prevalence * right * (1 - det);
  const double of_wrong = (1 - prevalence) * wrong * (1 - far);
  if (measure == Measure::kAlerts) return {right + wrong, of_right + of_wrong};
  // Flagging nothing breaks no limit on precision.
  if (right + wrong == 0) return {1, 0};
  return {right / (right + wrong),
          ((1 - limit) * (1 - limit) * of_right + limit * limit * of_wrong) /
              ((right + wrong) * (right + wrong))};
}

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
  [[nodiscard]] double true_rate(Measure measure, double limit, double threshold,
                                 double move) const {
    std::array<double, 2> flagged = {};
    Rate rate;
    for (std::size_t done = 1; done <= kBatches; ++done) {
      for (const int label : {0, 1}) {
        if (measure == (label == 0 ? Measure::kMiss : Measure::kFar)) continue;
        const double next = share_flagged(sorted_scores(label, {&move, 1}, done - 1, 1), threshold);
        flagged[label] += (next - flagged[label]) / static_cast<double>(done);
      }
      rate = rate_of(measure, limit, flagged, positive_rows(population_));
      const double error = std::sqrt(rate.variance / static_cast<double>(done * kBatchRows));
      if (std::abs(rate.value - limit) > kClearStandardErrors * error) break;
    }
    return rate.value;
  }

 private:
  const Population& population_;
  const Model& model_;
  std::uint64_t run_;
};

struct Outcome {
  bool refused = false;  ///< Only the scores show whether a precision is within reach.
  bool broken = false;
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
  std::optional<Model> fitted;
  try {
    fitted = simulated.fit(std::move(drawn.data), options);
  } catch (const DataError& error) {
    if (error.notice().code != "precision_out_of_reach") throw;
    return {.refused = true};
  }
  const Model& model = *fitted;
  const TestSet test(simulated.population, model, run);

  const std::size_t count = 1 + simulated.population.units / kTrainingRowsPerBatch;
  const int limited = model.summary().decision.rule == Rule::kMaxMiss ? 1 : 0;
  const SortedScores scores = {test.sorted_scores(0, drawn.moves, 0, count),
                               test.sorted_scores(1, drawn.moves, 0, count)};
  Outcome outcome = {.other_rate = test.error_rate(scores[1 - limited], 1 - limited)};
  for_each_promise(
      model.summary().decision, [&](Measure measure, const Promise& promise, double threshold) {
        const double sign = measure == Measure::kPrecision ? -1 : 1;
        double worst = -1;
        for (const double move : drawn.moves) {
          worst = std::max(worst, sign * test.true_rate(measure, promise.limit, threshold, move));
        }
        outcome.broken |= worst > sign * promise.limit;
        outcome.limited_rate = std::max(outcome.limited_rate, sign * worst);
      });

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

  const std::size_t refused = std::erase_if(outcomes, [](auto& each) { return each.refused; });
  const auto total = [&](auto figure) {
    double sum = 0;
    for (const Outcome& outcome : outcomes) sum += std::invoke(figure, outcome);
    return sum;
  };
  const auto count = static_cast<double>(outcomes.size());
  const double broken = total(&Outcome::broken);
  const bool holds =
      binomial_at_least(broken, static_cast<double>(runs), 1 - kConfidence) > kFailingPValue;
  fmt::print("| `{}` | {:.1f}%{}{} | {:.1f}% | {:.1f}% |", simulated.name,
             100 * broken / static_cast<double>(runs), holds ? "" : " (too often)",
             refused > 0 ? fmt::format(" ({} refused)", refused) : "",
             100 * total(&Outcome::limited_rate) / count,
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
