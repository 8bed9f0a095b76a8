#include "members/boost/gradient_sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rocwood {
namespace {

/// A row with at least this gradient is always drawn. Leaving out others then adds at most about
/// twice this share to the variance that the labels give a sum.
constexpr float kSureGradient = 1.0F / 16;

/// Each row's chance is enough to draw so many rows, so a smaller table is used whole.
constexpr double kFewestRowsDrawn = 10'000;
/// Only drawn rows count towards the least size of a leaf, so the larger that is, the higher the
/// least chance. From this size on, all rows are drawn.
constexpr double kLeafThatDrawsAll = 256;

/// Sums in single precision are rounded, so they are taken to be this much larger.
constexpr double kRoomForRounding = 1.001;

/// Nearer to 0, a weight times an error would be too small for single precision.
constexpr double kLightestRow = 1e-18;

/// The random offsets of rounding are steps of these irrational shares of a word. So those of any
/// run of rows are spread evenly.
constexpr std::uint32_t kOffsetSteps[] = {0x9e3779b9, 0x6a09e667};

/// Rounds down, after adding an offset below 1 that is given by the high bits of a word.
std::int32_t rounded(float value, std::uint32_t offset) {
  const float moved = value + static_cast<float>(static_cast<std::int32_t>(offset >> 8)) * 0x1p-24F;
  const auto whole = static_cast<std::int32_t>(moved);
  return whole - (static_cast<float>(whole) > moved ? 1 : 0);
}

/// In a fixed order, and yet in several lanes. The values are padded with zeros.
template <class Term>
double sum_in_lanes(const float* values, std::size_t count, const Term& term) {
  std::array<float, kWidestVector> sums = {};
  for (std::size_t i = 0; i < count; i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += term(values[i + lane]);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

void GradientSampler::Totals::operator+=(const Totals& more) {
  rows += more.rows;
  gradients += more.gradients;
  hessians += more.hessians;
  squares += more.squares;
}

GradientSampler::GradientSampler(std::size_t rows, std::span<const Draw> fitted,
                                 const BoostLoss& loss, const BoostOptions& options,
                                 const BoostKernels& kernels)
    : options_(options),
      kernels_(kernels),
      weights_(pieces(rows, kWidestVector) * kWidestVector),
      least_chance_(
          static_cast<float>(std::max(kFewestRowsDrawn / static_cast<double>(fitted.size()),
                                      static_cast<double>(options.min_leaf) / kLeafThatDrawsAll))),
      drawn_rows_(weights_.size()),
      drawn_gradients_(weights_.size()),
      drawn_hessians_(weights_.size()),
      by_run_(pieces(rows, kRowsInRun)) {
  for (const Draw draw : fitted) {
    const auto weight = static_cast<float>(std::max(loss.weight(draw), kLightestRow));
    weights_[draw.row] = draw.label() == 1 ? weight : -weight;
  }
}

GradientSampler::Totals GradientSampler::draw_runs(const RowLogits& logits, Random& random,
                                                   Job& job) {
  const DrawRule rule = {static_cast<std::uint32_t>(random.next()), 1 / kSureGradient,
                         least_chance_, static_cast<float>(options_.subsample * thinning_)};
  job.parallel_for(by_run_.size(), [&](std::size_t index, std::size_t /*worker*/) {
    const auto first = static_cast<std::uint32_t>(index * kRowsInRun);
    const RowRun run = {first, std::min(kRowsInRun, weights_.size() - first), logits.data() + first,
                        &weights_[first]};
    const DrawnGradients to = {&drawn_rows_[first], &drawn_gradients_[first],
                               &drawn_hessians_[first]};
    const std::size_t count = kernels_.draw_rows(rule, run, to);
    const std::size_t padded = pieces(count, kWidestVector) * kWidestVector;
    std::fill(to.gradients + count, to.gradients + padded, 0);
    std::fill(to.hessians + count, to.hessians + padded, 0);
    by_run_[index] = {count, sum_in_lanes(to.gradients, count, [](float g) { return std::abs(g); }),
                      sum_in_lanes(to.hessians, count, [](float h) { return h; }),
                      sum_in_lanes(to.gradients, count, [](float g) { return g * g; })};
  });
  Totals all;
  for (const Totals& run : by_run_) all += run;
  return all;
}

GradientSample GradientSampler::draw(const RowLogits& logits, Random& random, Job& job) {
  constexpr double kAimedRows = 0.95 * kMostSummedRows;
  Totals all = draw_runs(logits, random, job);
  while (all.rows > kMostSummedRows) {
    thinning_ *= kAimedRows / static_cast<double>(all.rows);
    all = draw_runs(logits, random, job);
  }
  // Rounding adds less than 1 to each row's.
  const auto rows = static_cast<double>(all.rows);
  const auto scale_for = [&](double sum, double most) {
    return static_cast<float>((most - rows) / kRoomForRounding / std::max(sum, kLightestRow));
  };
  const float gradient_scale = scale_for(all.gradients, kMostGradient);
  const float hessian_scale = scale_for(all.hessians, kMostHessian);

  draws_.make_room(all.rows);
  gradients_.make_room(all.rows);
  std::vector<std::uint32_t> starts(by_run_.size());
  for (std::size_t i = 1; i < starts.size(); ++i) starts[i] = starts[i - 1] + by_run_[i - 1].rows;
  std::vector<Gradients> sums(by_run_.size());
  const std::uint64_t offsets = random.next();
  job.parallel_for(by_run_.size(), [&](std::size_t index, std::size_t /*worker*/) {
    const std::size_t first = index * kRowsInRun;
    const std::uint32_t start = starts[index];
    const std::size_t count = by_run_[index].rows;
    const float* gradients = &drawn_gradients_[first];
    const float* hessians = &drawn_hessians_[first];
    Gradients* const packed = gradients_.data() + start;
    std::uint32_t one = static_cast<std::uint32_t>(offsets) + start * kOffsetSteps[0];
    std::uint32_t other = static_cast<std::uint32_t>(offsets >> 32) + start * kOffsetSteps[1];
    Gradients sum = 0;
    for (std::size_t i = 0; i < count; ++i, one += kOffsetSteps[0], other += kOffsetSteps[1]) {
      sum += packed[i] = gradients_of_row(rounded(gradients[i] * gradient_scale, one),
                                          rounded(hessians[i] * hessian_scale, other));
    }
    sums[index] = sum;
    const std::uint32_t* drawn = &drawn_rows_[first];
    Draw* const draws = draws_.data() + start;
    for (std::uint32_t i = 0; i < count; ++i) draws[i] = {drawn[i], start + i};
  });

  const double hessian_unit = 1 / thinning_ / hessian_scale;
  const StepRule rule = {1 / thinning_ / gradient_scale, hessian_unit,
                         std::max(options_.l2, hessian_unit),
                         static_cast<std::int32_t>(options_.min_leaf),
                         all.squares / std::max(all.hessians, kLightestRow) / thinning_};
  thinning_ = std::min(thinning_ * kAimedRows / std::max(rows, 1.0), 1.0);
  return {{draws_.data(), all.rows},
          gradients_.data(),
          std::accumulate(sums.begin(), sums.end(), Gradients{0}),
          rule};
}

}  // namespace rocwood
