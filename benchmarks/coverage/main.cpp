// Do promises hold on new data? Trains on many fresh training sets, and measures each model's true
// error rates on a very large test set.
//
//   coverage [RUNS [PART...]]
//
// runs the cases whose names contain every PART, prints a Markdown table, and fails if a promise is
// broken more often than chance explains. The table does not depend on the number of threads.
#include <fmt/format.h>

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

class TestSet {
 public:
  explicit TestSet(const Population& population) {
    Job().parallel_for(2 * kBatches, [&](std::size_t task, std::size_t /*worker*/) {
      Random random(0, Purpose::kResample, task);
      const auto label = static_cast<int>(task % 2);
      batches_[label][task / 2] = draw_test_rows(population, label, kBatchRows, random);
    });
  }

  /// The scores of so many batches, going round from the first.
  [[nodiscard]] std::vector<double> sorted_scores(const Model& model, int label, std::size_t first,
                                                  std::size_t count) const {
    std::vector<double> scores;
    for (std::size_t batch = first; batch < first + count; ++batch) {
      const auto more = model.score(batches_[label][batch % kBatches], {.threads = 1});
      scores.insert(scores.end(), more.begin(), more.end());
    }
    sort_values(scores);
    return scores;
  }

 private:
  std::array<std::array<Table, kBatches>, 2> batches_;
};

double error_rate(std::span<const double> sorted, int label, const Model& model) {
  const double flagged = share_flagged(sorted, model.threshold());
  return label == 0 ? flagged : 1 - flagged;
}

/// From the rate in `done` batches. Scores more only while its side of the limit is in doubt.
double true_rate(double rate, std::size_t first, std::size_t done, const Model& model, int label,
                 const TestSet& test) {
  const double limit = model.summary().decision.promise->limit;
  for (; done < kBatches; ++done) {
    const double error = std::sqrt(limit * (1 - limit) / static_cast<double>(done * kBatchRows));
    if (std::abs(rate - limit) > kClearStandardErrors * error) break;
    const double next = error_rate(test.sorted_scores(model, label, first + done, 1), label, model);
    rate += (next - rate) / static_cast<double>(done + 1);
  }
  return rate;
}

struct Outcome {
  double limited_rate = 0;
  double other_rate = 0;
  bool other_rate_covered = false;  ///< By the interval that training gave.
  bool auc_covered = false;
};

Outcome run_once(const Case& simulated, std::uint64_t run, const TestSet& test) {
  Random random(0, Purpose::kTrial, run);
  TrainOptions options = simulated.options;
  options.seed = run;
  const Model model = simulated.fit(draw_training_set(simulated.population, random), options);

  // Each run starts at another batch, so that no one batch's luck colours the whole table.
  const std::size_t first = run % kBatches;
  const std::size_t count = 1 + simulated.population.units / kTrainingRowsPerBatch;
  const int limited = options.decision.max_far ? 0 : 1;
  const SortedScores scores = {test.sorted_scores(model, 0, first, count),
                               test.sorted_scores(model, 1, first, count)};
  const auto within = [](const Estimate& estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
  };
  const Summary& summary = model.summary();
  return {
      true_rate(error_rate(scores[limited], limited, model), first, count, model, limited, test),
      error_rate(scores[1 - limited], 1 - limited, model),
      within(limited == 0 ? *summary.decision.det : *summary.decision.far,
             share_flagged(scores[1 - limited], model.threshold())),
      within(*summary.auc, roc_area(scores))};
}

/// Prints the case's row of the table, and says whether it came out as it should.
bool simulate(const Case& simulated, std::size_t runs) {
  const TestSet test(simulated.population);
  std::vector<Outcome> outcomes(runs);
  Job().parallel_for(runs, [&](std::size_t run, std::size_t /*worker*/) {
    outcomes[run] = run_once(simulated, run, test);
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
  fmt::print("| `{}` | {:.1f}%{} | {:.1f}% | {:.1f}% | {:.0f}% | {:.0f}% |\n", simulated.name,
             100 * broken / count, holds ? "" : " (too often)",
             100 * total(&Outcome::limited_rate) / count, 100 * total(&Outcome::other_rate) / count,
             100 * total(&Outcome::other_rate_covered) / count,
             100 * total(&Outcome::auc_covered) / count);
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
      "| Case | Limit broken | Mean true rate | Mean other error | Its interval covers | "
      "AUC's interval covers |\n|---|--:|--:|--:|--:|--:|\n");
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
