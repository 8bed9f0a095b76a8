// The loss's first two derivatives, added up over rows. They are whole numbers, so a sum is the
// same in any order, and a node's sums minus one child's are exactly the other child's.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/coded_table.hpp"
#include "members/bag.hpp"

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

// A node's gradients by code, for each feature that the tree has drawn.

/// Where each feature's bins lie in a histogram, and which features one pass over the rows fills.
class HistogramPlan {
 public:
  struct Column {
    std::uint32_t feature;
    std::size_t first_bin;
    std::size_t bins;
  };
  /// Places among the columns.
  struct Pass {
    std::size_t first;
    std::size_t count;
  };

  /// The passes are even, and occupy so many threads if there are enough features.
  HistogramPlan(const CodedTable& table, std::span<const std::uint32_t> features,
                std::size_t threads);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  [[nodiscard]] std::size_t bins() const { return bins_; }

  /// Sets the pass's bins. `gradients` are those of the draws, in their order.
  void fill(Pass pass, std::span<const Draw> draws, const Gradients* gradients,
            Gradients* histogram) const;

  /// Takes the pass's bins of `child` from those of `parent`.
  void subtract(Pass pass, const Gradients* child, Gradients* parent) const;

 private:
  [[nodiscard]] std::size_t end_of(Pass pass) const;

  const CodedTable& table_;
  std::vector<Column> columns_;
  std::vector<Pass> passes_;
  std::size_t bins_ = 0;
};

// The split of one feature that lowers the loss most, by Newton's approximation: rows whose
// gradients add up to G and hessians to H take the step G / (H + l2), and gain G² / (H + l2)
// (Friedman 2001; Chen and Guestrin 2016).

struct StepRule {
  GradientScale scale;
  double l2 = 0;
  std::uint64_t min_leaf = 1;
  double dispersion = 1;  ///< See Derivatives.

  [[nodiscard]] double step(const Gradients& sums) const {
    return GradientScale::gradient(sums) / (scale.hessian(sums) + l2);
  }
  [[nodiscard]] double gain(const Gradients& sums) const {
    return GradientScale::gradient(sums) * step(sums);
  }
};

struct GradientCut {
  double gain = 0;  ///< Over the node's own. There is no cut unless it is above 0.
  Gradients left = {};

  // As in Split:
  std::uint32_t feature = 0;
  std::uint32_t last_left = 0;
  bool missing_right = false;
  std::vector<std::int32_t> right_levels = {};
};

/// `bins` has the node's sums for each of the feature's codes. A number must not be wide. The
/// result's `feature` is not set. Given a `place` in [0, 1), it rates only the cut that lies so
/// far along those that are allowed.
GradientCut best_gradient_cut(const CodedFeature& feature, std::span<const Gradients> bins,
                              const Gradients& node, const StepRule& rule,
                              std::optional<double> place = {});

}  // namespace rocwood
