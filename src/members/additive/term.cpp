#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "members/additive/additive.hpp"

namespace rocwood {
namespace {

/// Knots lie evenly between these normal scores, which are not knots themselves.
constexpr double kKnotSpan = 2.25;

/// Near the normal quantile, by Tukey's lambda distribution. Square roots are rounded alike on
/// every machine, which logarithms are not.
double normal_score(double share) {
  const auto eighth_root = [](double x) { return std::sqrt(std::sqrt(std::sqrt(x))); };
  return 5.4 * (eighth_root(share) - eighth_root(1 - share));
}

/// By code, as are the next.
std::vector<double> scores_of_ranks(std::span<const std::uint32_t> rows) {
  const double present = std::accumulate(rows.begin(), rows.end(), 0.0);
  std::vector<double> scores(rows.size());
  double below = 0;
  for (std::size_t code = 0; code < rows.size(); below += rows[code++]) {
    scores[code] = normal_score((below + rows[code] / 2.0 + 0.5) / (present + 1));
  }
  return scores;
}

/// Standard scores, which stay level beyond the member's own values and beyond kFarthestScore.
std::vector<double> scores_of_values(const Bins& bins, std::span<const double> weights) {
  constexpr double kFarthestScore = 6;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::uint32_t code = 0; code < weights.size(); ++code) {
    if (weights[code] == 0 || std::isinf(bins.centre(code))) continue;
    low = std::min(low, bins.centre(code));
    high = std::max(high, bins.centre(code));
  }
  std::vector<double> scores(weights.size());
  if (low >= high) return scores;
  const double largest = std::max(-low, high);  // as shares of it, no square overflows
  for (std::uint32_t code = 0; code < scores.size(); ++code) {
    scores[code] = std::clamp(bins.centre(code), low, high) / largest;
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double mean =
      std::inner_product(scores.begin(), scores.end(), weights.begin(), 0.0) / total;
  double squares = 0;
  for (std::size_t code = 0; code < scores.size(); ++code) {
    scores[code] -= mean;
    squares += weights[code] * scores[code] * scores[code];
  }
  const double deviation = squares > 0 ? std::sqrt(squares / total) : 1;
  for (double& score : scores)
    score = std::clamp(score / deviation, -kFarthestScore, kFarthestScore);
  return scores;
}

}  // namespace

// A number's curve is a line in the score of its rank or its value, with a hinge at each knot that
// opens away from the middle. So the penalty draws it towards a line, and that towards 0. A missing
// value has a coefficient of its own.
Term::Term(const CodedFeature& feature, std::span<const std::uint32_t> rows, std::size_t knots,
           std::span<const double> weights)
    : size_(feature.codes()) {
  if (feature.categorical) return;
  if (feature.values <= 2) knots = 0;
  size_ = 1 + knots + (feature.has_missing ? 1 : 0);
  basis_.resize(rows.size() * size_);
  const std::vector<double> scores =
      weights.empty() ? scores_of_ranks(rows.first(feature.values))
                      : scores_of_values(feature.bins, weights.first(feature.values));
  for (std::uint32_t code = 0; code < feature.values; ++code) {
    double* own = &basis_[code * size_];
    own[0] = scores[code];
    for (std::size_t k = 1; k <= knots; ++k) {
      const double knot =
          kKnotSpan * (2 * static_cast<double>(k) / static_cast<double>(knots + 1) - 1);
      own[k] = knot < 0 ? std::min(own[0] - knot, 0.0) : std::max(own[0] - knot, 0.0);
    }
  }
  if (feature.has_missing) basis_.back() = 1;
  centre(rows);
}

bool Term::level_wrong_slopes(const CodedFeature& feature, const double* coefficients,
                              std::span<const std::uint32_t> rows) {
  if (feature.direction == 0) return false;
  std::vector<double> curve(rows.size());
  values(coefficients, curve);
  const std::vector<double> before = basis_;
  bool any = false;
  for (std::size_t code = 1; code < feature.values; ++code) {
    const bool is_wrong = feature.direction * (curve[code] - curve[code - 1]) < 0;
    any |= is_wrong;
    for (std::size_t k = code * size_; any && k < (code + 1) * size_; ++k) {
      basis_[k] = basis_[k - size_] + (is_wrong ? 0 : before[k] - before[k - size_]);
    }
  }
  if (any) centre(rows);
  return any;
}

// Centred, the terms pull less against the intercept.
void Term::centre(std::span<const std::uint32_t> rows) {
  const double all = std::accumulate(rows.begin(), rows.end(), 0.0);
  for (std::size_t k = 0; k < size_; ++k) {
    double sum = 0;
    for (std::size_t code = 0; code < rows.size(); ++code)
      sum += rows[code] * basis_[code * size_ + k];
    for (std::size_t code = 0; code < rows.size(); ++code) basis_[code * size_ + k] -= sum / all;
  }
}

void Term::values(const double* coefficients, std::span<double> by_code) const {
  for (std::size_t code = 0; code < by_code.size(); ++code) {
    by_code[code] = basis_.empty() ? coefficients[code]
                                   : std::inner_product(coefficients, coefficients + size_,
                                                        &basis_[code * size_], 0.0);
  }
}

void Term::gradients(std::span<const double> by_code, double* coefficients) const {
  if (basis_.empty()) {
    std::ranges::copy(by_code, coefficients);
    return;
  }
  std::fill_n(coefficients, size_, 0);
  for (std::size_t code = 0; code < by_code.size(); ++code) {
    for (std::size_t k = 0; k < size_; ++k)
      coefficients[k] += by_code[code] * basis_[code * size_ + k];
  }
}

void Term::factor(std::span<const double> hessians, double l2) {
  if (basis_.empty()) {
    diagonal_.assign(hessians.begin(), hessians.end());
    for (double& hessian : diagonal_) hessian += l2;
    return;
  }
  std::vector<double> matrix(size_ * size_);
  for (std::size_t i = 0; i < size_; ++i) matrix[i * size_ + i] = l2;
  for (std::size_t code = 0; code < hessians.size(); ++code) {
    const double* own = &basis_[code * size_];
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        matrix[i * size_ + j] += hessians[code] * own[i] * own[j];
    }
  }
  factor_ = Cholesky(std::move(matrix), size_, l2);
}

void Term::solve(const double* gradients, double* step) const {
  if (!basis_.empty()) return factor_.solve(gradients, step);
  for (std::size_t code = 0; code < size_; ++code) step[code] = gradients[code] / diagonal_[code];
}

}  // namespace rocwood
