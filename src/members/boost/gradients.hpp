// The loss's first two derivatives, added up over rows. They are whole numbers, so a sum is the
// same in any order, and a node's sums minus one child's are exactly the other child's.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace rocwood {

/// The number of rows shares a word with the hessian, so that one vector addition adds all three.
struct alignas(16) Gradients {
  std::int64_t gradient;  ///< With its sign turned: above 0 where the logit should rise.
  std::uint64_t hessian_and_rows;

  Gradients operator+(const Gradients& other) const {
    return {gradient + other.gradient, hessian_and_rows + other.hessian_and_rows};
  }
  Gradients operator-(const Gradients& other) const {
    return {gradient - other.gradient, hessian_and_rows - other.hessian_and_rows};
  }
  Gradients& operator+=(const Gradients& other) { return *this = *this + other; }
  [[nodiscard]] bool is_empty() const { return hessian_and_rows == 0; }
};

/// The finest fixed point in which the sums over so many rows fit, if their mean weight is 1.
class GradientScale {
 public:
  explicit GradientScale(std::size_t rows)
      : row_bits_(static_cast<int>(std::bit_width(rows | 1))),
        unit_hessian_(std::ldexp(1, std::min(65 - 2 * row_bits_, 30))) {}

  /// One row's. Its hessian is rounded up, which can only shorten a step.
  [[nodiscard]] Gradients of_row(double gradient, double hessian) const {
    const auto whole =
        static_cast<std::uint64_t>(static_cast<std::int64_t>(hessian * unit_hessian_));
    return {static_cast<std::int64_t>(gradient * kUnitGradient), (whole + 1) << row_bits_ | 1};
  }

  [[nodiscard]] std::uint64_t rows(const Gradients& sums) const {
    return sums.hessian_and_rows & ((std::uint64_t{1} << row_bits_) - 1);
  }
  [[nodiscard]] static double gradient(const Gradients& sums) {
    return static_cast<double>(sums.gradient) / kUnitGradient;
  }
  [[nodiscard]] double hessian(const Gradients& sums) const {
    return raw_hessian(sums) / unit_hessian_;
  }

  /// For loops that spare themselves the units.
  [[nodiscard]] double raw_hessian(const Gradients& sums) const {
    return static_cast<double>(static_cast<std::int64_t>(sums.hessian_and_rows >> row_bits_));
  }
  [[nodiscard]] double unit_hessian() const { return unit_hessian_; }

 private:
  static constexpr double kUnitGradient = 1 << 30;

  int row_bits_;
  double unit_hessian_;
};

}  // namespace rocwood
