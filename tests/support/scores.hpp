// Made-up scores and votes, for tests of the statistics.
#pragma once

#include <algorithm>
#include <vector>

#include "stats/analysis.hpp"
#include "stats/scored_rows.hpp"
#include "support/support.hpp"

namespace rocwood::test {

struct Scores {
  std::vector<double> scores = {};
  std::vector<std::uint8_t> labels = {};
  std::vector<std::uint32_t> groups = {};
  std::vector<std::uint8_t> held_out = {};

  void add(double score, int label) {
    scores.push_back(score);
    labels.push_back(label);
  }

  [[nodiscard]] RowFacts facts() const { return {labels, groups, held_out}; }
  [[nodiscard]] ScoredRows scored() const { return {scores, facts()}; }
  [[nodiscard]] SortedScores sorted() const { return sort_scores(scores, labels); }

  /// As the votes of two members that always agree.
  [[nodiscard]] VoteMoments votes() const {
    VoteMoments moments = {scores, std::vector<double>(scores.size()), {}, {}};
    for (const double score : scores) moments.counts.push_back(std::isnan(score) ? 0 : 2);
    std::array<MemberMoments, 2> member;
    const SortedScores by_class = sorted();
    for (const int label : {0, 1}) {
      auto& [rows, mean, variance, weight] = member[label];
      rows = by_class[label].size();
      for (const double score : by_class[label]) mean += score / rows;
      for (const double score : by_class[label]) variance += (score - mean) * (score - mean) / rows;
    }
    moments.members = {member, member};
    return moments;
  }

  [[nodiscard]] Analysis analysed(const AnalysisOptions& options = {}) const {
    Job job;
    return analyse(votes(), facts(), options, job);
  }

  [[nodiscard]] Summary decided(const DecisionOptions& decision) const {
    return analysed({.decision = decision}).summary;
  }

  [[nodiscard]] Summary as_new_rows(const Analysis& trained) const {
    Job job;
    return analyse_new_rows(votes(), facts(),
                            {rule_of(trained.summary), trained.calibration, trained.summary}, false,
                            job);
  }
};

inline Scores scores_of(const std::vector<double>& negatives,
                        const std::vector<double>& positives) {
  Scores result;
  for (const double score : negatives) result.add(score, 0);
  for (const double score : positives) result.add(score, 1);
  return result;
}

inline double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// Negatives are uniform, so FAR at t is 1 - t. Positives lie `shift` standard deviations higher.
/// `levels` rounds the scores, to make ties.
inline Scores random_scores(Random& random, int negatives, int positives, double shift = 1.5,
                            int levels = 0) {
  Scores result;
  for (int row = 0; row < negatives + positives; ++row) {
    const int label = row < negatives ? 0 : 1;
    const double score = normal_below(normal(random) + shift * label);
    result.add(levels > 0 ? std::round(score * levels) / levels : score, label);
  }
  return result;
}

/// The same distributions, in groups that hold both classes and share 80% of their variance.
inline Scores grouped_scores(Random& random, int groups, int rows_per_group, double shift = 1.5) {
  Scores result;
  for (int group = 0; group < groups; ++group) {
    const double shared = std::sqrt(0.8) * normal(random);
    for (int row = 0; row < rows_per_group; ++row) {
      const int label = random.uniform() < 0.3 ? 1 : 0;
      result.add(normal_below(shared + std::sqrt(0.2) * normal(random) + shift * label), label);
      result.groups.push_back(group);
    }
  }
  return result;
}

/// The scores behind the reference values from SciPy and scikit-learn.
inline Scores reference_scores() {
  return scores_of({0, 0.05, 0.1, 0.1, 0.2, 0.25, 0.3, 0.3, 0.45, 0.5, 0.6, 0.8},
                   {0.1, 0.3, 0.4, 0.55, 0.6, 0.6, 0.9, 1});
}

/// Matches notes or warnings of which one holds the text.
inline auto Mentions(const std::string& text) {
  return testing::Contains(testing::HasSubstr(text));
}

}  // namespace rocwood::test
