// An ensemble's SHAP values, from those of its trees (shap_tree.hpp).
//
// A forest's are the mean of its trees'. Those of boosters add up to a logit, so they are scaled by
// the slope of the link between the base and the row. A derived feature's goes to its sources in
// equal parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "scoring/member_sample.hpp"
#include "scoring/scorer.hpp"
#include "scoring/shap_tree.hpp"

namespace rocwood {

class Contributions {
 public:
  /// The ensemble must outlive it.
  Contributions(const Ensemble& ensemble, std::vector<PartSample> parts);

  /// Whether it knows how many rows reach each leaf.
  [[nodiscard]] bool has_covers() const { return has_covers_; }

  /// Counts these rows in each node. Their counts take the place of the trees' own covers.
  void add_background(std::span<InputColumn> columns, std::size_t rows, Job& job);

  [[nodiscard]] double base_value() const;

  /// Gets a row's value for each input, on the thread with the worker's number, in any order.
  using Visit = std::function<void(std::size_t row, std::span<const double>, std::size_t worker)>;

  /// A booster's score is rounded, and its logit has limits. Given the rows' scores, this shares
  /// out the little that those leave over, so that each row's values add up.
  void explain(std::span<InputColumn> columns, std::size_t rows, std::span<const double> scores,
               Job& job, const Visit& visit) const;

 private:
  struct CountedTree {
    const Tree* tree;
    std::size_t part;
    double mean = 0;
    std::vector<std::uint64_t> background = {};  // by node
  };
  class Explaining;

  [[nodiscard]] bool is_logistic(std::size_t part) const {
    return parts_[part].members[0].link == Link::kLogistic;
  }
  /// Makes a leaf's value its share of the score, or of its part's logit.
  [[nodiscard]] LeafScale scale_of(std::size_t part) const;
  static std::vector<double> left_shares(const CountedTree& counted);
  void find_means();

  const Ensemble& ensemble_;
  std::vector<PartSample> parts_;
  std::vector<CountedTree> trees_;  // part after part
  std::vector<double> means_;       // by part, on the scale of its leaves
  bool has_covers_ = true;
};

}  // namespace rocwood
