// An additive member: a logistic regression with a smooth curve for each number, and a value for
// each level of a category.
//
// Once fitted, each feature's *term* is written as a tree that splits on that feature alone. The
// member is then a Booster like any other, so scoring, saving and export need know nothing of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/cholesky.hpp"
#include "members/boost/booster.hpp"

namespace rocwood {

/// How one feature's coefficients give a value to each of its codes.
class Term {
 public:
  /// `rows` counts the member's rows by code. Given their `weights` by code too, a number's curve
  /// follows its value, standardised with those weights, and otherwise its rank.
  Term(const CodedFeature& feature, std::span<const std::uint32_t> rows, std::size_t knots,
       std::span<const double> weights = {});

  [[nodiscard]] std::size_t size() const { return size_; }

  void values(const double* coefficients, std::span<double> by_code) const;

  /// The other way: from gradients by code to those of the coefficients.
  void gradients(std::span<const double> by_code, double* coefficients) const;

  /// Prepares solve(), which gives Newton's step for this term if no other moved.
  void factor(std::span<const double> hessians, double l2);
  void solve(const double* gradients, double* step) const;

  /// Wherever these coefficients make the curve go against the feature's direction, it is level
  /// from now on, for any coefficients. Says whether there was such a place.
  bool level_wrong_slopes(const CodedFeature& feature, const double* coefficients,
                          std::span<const std::uint32_t> rows);

 private:
  void centre(std::span<const std::uint32_t> rows);

  std::size_t size_;
  std::vector<double> basis_;     // by code and then coefficient; none for a category
  Cholesky factor_;               // of a number's Hessian
  std::vector<double> diagonal_;  // of a category's, which has nothing else
};

/// The tree whose leaves hold the values of a feature's codes, as steps. Values that differ by very
/// little share a leaf. A level that no row has goes with the missing ones, as an unseen one does.
Tree tree_of_term(const CodedTable& table, std::uint32_t feature, std::span<const double> values,
                  std::span<const std::uint32_t> rows);

struct GrownAdditive {
  GrownBooster grown;  ///< Its impurity falls are the terms' shares of the logits' variance.
  double l2 = 0;
};

struct AdditiveRules {
  AdditiveOptions options;
  std::span<const double> weights = {};  ///< By row, or none.
  double asymmetry = 1;                  ///< A positive weighs as so many negatives.
  bool by_value = false;  ///< Whether curves follow numbers' values, not their ranks.
};

/// Without a penalty in the options, it takes the one that does best on the stopping rows.
GrownAdditive fit_additive(const CodedTable& table, const BoosterRows& rows,
                           const AdditiveRules& rules, Job& job);

}  // namespace rocwood
