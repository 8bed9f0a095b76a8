// A rule for the scores of another tool. Every rule depends only on their order, so the statistics
// get their ranks, which lie between 0 and 1 as a model's scores do.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/catalogue/rules.hpp"
#include "base/notices.hpp"
#include "base/sort.hpp"
#include "model/row_screening.hpp"
#include "model/state.hpp"
#include "spec/rule_options.hpp"

namespace rocwood {
namespace {

class RankScale {
 public:
  explicit RankScale(std::vector<double> scores) : distinct_(std::move(scores)) {
    std::erase_if(distinct_, [](double score) { return std::isnan(score); });
    sort_values(distinct_);
    distinct_.erase(std::unique(distinct_.begin(), distinct_.end()), distinct_.end());
  }

  [[nodiscard]] ScoreRange range() const { return {distinct_.front(), distinct_.back()}; }

  [[nodiscard]] double rank(double score) const {
    if (std::isnan(score)) return score;
    return rank_after(std::ranges::upper_bound(distinct_, score) - distinct_.begin());
  }

  /// The threshold that flags the same rows as this one on their ranks.
  [[nodiscard]] double threshold(double on_ranks) const {
    const auto next = std::ranges::upper_bound(distinct_, on_ranks, {},
                                               [&](double score) { return rank(score); });
    if (next == distinct_.end()) return distinct_.back();
    const double highest = std::max(std::nextafter(*next, -HUGE_VAL), -kLargest);
    const std::size_t clear = next - distinct_.begin();
    // A limit on misses flags all from a positive's score up, and says nothing of the gap below it.
    if (clear == 0 || on_ranks == std::nextafter(rank_after(clear + 1), 0.0)) return highest;
    if (on_ranks == rank_after(clear)) return *(next - 1);
    return std::min(std::midpoint(*(next - 1), *next), highest);
  }

 private:
  static constexpr double kLargest = std::numeric_limits<double>::max();

  [[nodiscard]] double rank_after(std::size_t values) const {
    return static_cast<double>(values) / static_cast<double>(distinct_.size() + 1);
  }

  std::vector<double> distinct_;
};

/// A row that is left out gets none.
std::vector<double> read_score_column(const Dataset& data, const LabelledRows& rows,
                                      std::vector<Notice>& notices) {
  const Column& column = data.features.columns()[0];
  if (column.is_categorical()) throw msg::text_as_score();
  std::vector<double> scores(column.rows(), std::nan(""));
  std::array<std::uint64_t, 2> scored = {};
  std::uint64_t missing = 0;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (rows.labels[row] == kLeftOut) continue;
    scores[row] = column.number(row) + 0.0;  // adding 0 turns -0 into 0
    if (std::isinf(scores[row])) {
      throw msg::infinite_score(1 + (data.source_rows.empty() ? row : data.source_rows[row]));
    }
    ++(std::isnan(scores[row]) ? missing : scored[rows.labels[row]]);
  }
  for (const int label : {0, 1}) {
    if (scored[label] == 0) throw msg::class_without_scores(class_name(label));
  }
  if (missing > 0) notices.push_back(msg::missing_scores(missing));
  return scores;
}

void count_in_range(std::span<const double> scores, std::span<const std::uint8_t> labels,
                    ScoreRange range, Curves& curves) {
  const std::size_t bins = curves.negative_histogram.size();
  std::ranges::fill(curves.negative_histogram, 0);
  std::ranges::fill(curves.positive_histogram, 0);
  // Halves cannot overflow.
  const double width = range.high / 2 - range.low / 2;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (std::isnan(scores[row])) continue;
    const double place = width > 0 ? (scores[row] / 2 - range.low / 2) / width : 0;
    const auto bin = static_cast<std::size_t>(place * static_cast<double>(bins));
    ++(labels[row] == 1 ? curves.positive_histogram
                        : curves.negative_histogram)[std::min(bin, bins - 1)];
  }
}

}  // namespace

Summary threshold_for(const Dataset& scores, const ThresholdOptions& options,
                      const Control& control) {
  validate(options);
  if (!has_rule(options)) throw msg::rule_required();
  if (options.calibrate) throw msg::calibrate_scores();
  if (const std::size_t columns = scores.features.columns().size(); columns != 1) {
    throw msg::one_score_column(columns);
  }
  DecisionOptions decision = decision_options(options);
  LabelledRows rows(scores, decision.block_size);
  rows.require_both_classes();
  rows.require_columns(decision);
  rows.cut_into_periods(decision, false);
  std::vector<Notice> notices = notices_of(scores);
  const std::vector<double> given = read_score_column(scores, rows, notices);
  require_enough_rows(rows.view(), decision);

  const RankScale scale(given);
  std::vector<double> ranks(given.size());
  std::ranges::transform(given, ranks.begin(), [&](double score) { return scale.rank(score); });
  if (decision.threshold) decision.threshold = scale.rank(*decision.threshold);
  Job job(control);
  const AnalysisOptions how = {.source = ScoreSource::kScores,
                               .decision = decision,
                               .seed = options.seed,
                               .doubts = doubts_of(notices, rows),
                               .weighted = !rows.weights.empty()};
  Summary summary = analyse_scores(ranks, rows.view(), how, job);

  Decision& found = summary.decision;
  found.threshold = options.threshold.value_or(scale.threshold(found.threshold));
  if (found.review) found.review->threshold = scale.threshold(found.review->threshold);
  if (found.costs) found.costs->expected_at_half.reset();
  for (RocPoint& point : summary.curves.roc) point.threshold = scale.threshold(point.threshold);
  summary.score_range = scale.range();
  count_in_range(given, rows.labels, scale.range(), summary.curves);
  if (summary.auc && summary.auc->high < 0.5) summary.notices.push_back(msg::scores_reversed());
  summary.notices.push_back(msg::scores_taken_as_new());
  complete_summary(summary, 1, scores.classes, notices);
  return summary;
}

}  // namespace rocwood
