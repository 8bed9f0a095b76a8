// The rows that one tree is grown on, with their derivatives as whole numbers.
//
// In a large table most rows are soon all but right, and their small gradients hardly move a sum.
// Such a row is drawn with a chance in proportion to its gradient, and its derivatives are divided
// by that chance, so every sum keeps its expected value (Ibragimov and Gusev 2019). Rounding at
// random keeps it too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "base/random.hpp"
#include "members/boost/loss.hpp"
#include "members/boost/row_logits.hpp"

namespace rocwood {

struct GradientSample {
  /// Ascending. In place of its weight, a draw has its index in `gradients`.
  std::span<Draw> draws;
  const Gradients* gradients;
  Gradients sums;
  StepRule rule;
};

/// One booster's.
class GradientSampler {
 public:
  GradientSampler(std::size_t rows, std::span<const Draw> fitted, const BoostLoss& loss,
                  const BoostOptions& options, const BoostKernels& kernels);

  /// It is valid until the next call.
  GradientSample draw(const RowLogits& logits, Random& random, Job& job);

 private:
  /// Of the rows drawn from one run.
  struct Totals {
    std::size_t rows = 0;
    double gradients = 0;  // without their signs
    double hessians = 0;
    double squares = 0;

    void operator+=(const Totals& more);
  };

  Totals draw_runs(const RowLogits& logits, Random& random, Job& job);

  const BoostOptions& options_;
  const BoostKernels& kernels_;
  std::vector<float> weights_;  // as a RowRun has them
  float least_chance_;
  double thinning_ = 1;  // the share of the rows that keeps a sample within its sums

  // Each run's drawn rows lie where the run begins.
  Buffer<std::uint32_t> drawn_rows_;
  Buffer<float> drawn_gradients_;
  Buffer<float> drawn_hessians_;
  std::vector<Totals> by_run_;

  Buffer<Draw> draws_;
  Buffer<Gradients> gradients_;
};

}  // namespace rocwood
