// Solves small systems of linear equations whose matrix is symmetric and positive definite.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace rocwood {

class Cholesky {
 public:
  Cholesky() = default;

  /// It reads the lower triangle of a matrix stored by rows. No eigenvalue is below `least`, which
  /// is above 0, so a smaller pivot is put down to rounding.
  Cholesky(std::vector<double> matrix, std::size_t size, double least)
      : lower_(std::move(matrix)), size_(size) {
    for (std::size_t i = 0; i < size; ++i) {
      double* row = &lower_[i * size];
      for (std::size_t j = 0; j <= i; ++j) {
        const double* above = &lower_[j * size];
        const double rest = row[j] - std::inner_product(row, row + j, above, 0.0);
        row[j] = i == j ? std::sqrt(std::max(rest, least)) : rest / above[j];
      }
    }
  }

  void solve(const double* given, double* result) const {
    for (std::size_t i = 0; i < size_; ++i) {
      const double* row = &lower_[i * size_];
      result[i] = (given[i] - std::inner_product(row, row + i, result, 0.0)) / row[i];
    }
    for (std::size_t i = size_; i-- > 0;) {
      for (std::size_t j = i + 1; j < size_; ++j) result[i] -= lower_[j * size_ + i] * result[j];
      result[i] /= lower_[i * size_ + i];
    }
  }

 private:
  std::vector<double> lower_;
  std::size_t size_ = 0;
};

}  // namespace rocwood
