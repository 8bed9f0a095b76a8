// Highway compiles this file once for each instruction set. Each lane is a row, and does what the
// portable kernel at the end does, in the same order.
#include "base/dispatch.hpp"
#include "scoring/shap_tree.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scoring/shap_kernels_vector.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rocwood::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || !HWY_HAVE_FLOAT64
const ShapKernel* vector_shap_kernel() { return nullptr; }
#else

namespace {

namespace hn = hwy::HWY_NAMESPACE;
using RealTag = hn::ScalableTag<double>;
using Reals = hn::Vec<RealTag>;
constexpr RealTag kReals;
constexpr std::size_t kLanes = hn::MaxLanes(kReals);

/// So many vectors of rows go through a step together, with their leans and sums in registers.
constexpr std::size_t kVectors = 4;
constexpr std::size_t kGroupRows = kVectors * kLanes;
static_assert(kShapRows % kGroupRows == 0 && ShapPoints::kMost % kLanes == 0);

HWY_INLINE void weigh_points(const ShapPoints& points, double reach, double* level) {
  const Reals one = hn::Set(kReals, 1);
  const Reals z = hn::Set(kReals, reach);
  for (std::size_t q = 0; q < points.count; q += kLanes) {
    const Reals t = hn::LoadU(kReals, &points.places[q]);
    const Reals over = one / (t + z * (one - t));
    hn::Store(t * over, kReals, level + ShapLevel::kSlopes + q);
    hn::Store(hn::LoadU(kReals, &points.weights[q]) * z * (over * over), kReals,
              level + ShapLevel::kWeights + q);
  }
}

HWY_INLINE void find_leans(const std::uint32_t* turns, std::size_t row, double share,
                           Reals* leans) {
  alignas(64) static constexpr std::uint64_t kBitOfLane[8] = {1, 2, 4, 8, 16, 32, 64, 128};
  const hn::RebindToUnsigned<RealTag> words;
  const auto first = hn::Set(words, turns[0] >> row);
  const auto second = hn::Set(words, turns[1] >> row);
  auto bits = hn::Load(words, kBitOfLane);
  for (std::size_t v = 0; v < kVectors; ++v, bits = hn::ShiftLeft<kLanes>(bits)) {
    const auto to_first = hn::RebindMask(kReals, hn::TestBit(first, bits));
    const auto to_second = hn::RebindMask(kReals, hn::TestBit(second, bits));
    leans[v] = hn::IfThenElseZero(to_first, hn::Set(kReals, 1 - share)) -
               hn::IfThenElseZero(to_second, hn::Set(kReals, share));
  }
}

template <ShapStep::Kind kKind>
HWY_INLINE void take_step(const ShapPass& pass, const ShapStep& step, double* sums) {
  constexpr bool kEnters = kKind == ShapStep::kDown || kKind == ShapStep::kLeaves;
  constexpr bool kLeaves = kKind != ShapStep::kDown && kKind != ShapStep::kAcross;
  const ShapSplit split = pass.splits[step.split];
  const std::size_t points = pass.points->count;
  const std::size_t size = ShapLevel::size(points);
  double* level = pass.levels + step.level * size;
  if constexpr (kEnters) weigh_points(*pass.points, split.reach, level);
  const Reals share = hn::Set(kReals, split.share);
  const Reals gap = hn::Set(kReals, split.first - split.second);
  const Reals second_leaf = hn::Set(kReals, split.second);

  for (std::size_t row = 0; row < pass.rows; row += kGroupRows) {
    double* kept_leans = level + ShapLevel::kLeans + row;
    double* chances = level + ShapLevel::kChances + row;
    const double* outputs = level + ShapLevel::outputs(points) + row;
    double* results = pass.levels + step.result * size + ShapLevel::outputs(points) + row;
    Reals leans[kVectors];
    Reals totals[kVectors];
    if constexpr (kEnters) find_leans(pass.turns + 2 * step.split, row, split.share, leans);
    for (std::size_t v = 0; v < kVectors; ++v) {
      if constexpr (kKind == ShapStep::kDown) hn::Store(leans[v], kReals, kept_leans + v * kLanes);
      if constexpr (!kEnters) leans[v] = hn::Load(kReals, kept_leans + v * kLanes);
      totals[v] = hn::Zero(kReals);
    }

    for (std::size_t q = 0; q < points; ++q) {
      const Reals slope = hn::Set(kReals, level[ShapLevel::kSlopes + q]);
      const Reals weight = hn::Set(kReals, level[ShapLevel::kWeights + q]);
      HWY_UNROLL(4)
      for (std::size_t v = 0; v < kVectors; ++v) {
        const std::size_t at = q * kShapRows + v * kLanes;
        const Reals chance = hn::Load(kReals, chances + at);
        if constexpr (kKind == ShapStep::kDown) {
          hn::Store(chance * (share + slope * leans[v]), kReals, chances + size + at);
        } else if constexpr (kKind == ShapStep::kAcross) {
          hn::Store(chance - hn::Load(kReals, chances + size + at), kReals, chances + size + at);
        } else if constexpr (kKind == ShapStep::kLeaves) {
          hn::Store(second_leaf + share * gap + slope * gap * leans[v], kReals, results + at);
          totals[v] += weight * gap * chance;
        } else {
          const Reals second =
              kKind == ShapStep::kUp ? hn::Load(kReals, outputs + size + at) : second_leaf;
          const Reals difference = hn::Load(kReals, outputs + at) - second;
          hn::Store(second + (share + slope * leans[v]) * difference, kReals, results + at);
          totals[v] += weight * chance * difference;
        }
      }
    }

    if constexpr (kLeaves) {
      for (std::size_t v = 0; v < kVectors; ++v) {
        double* sum = sums + split.feature * kShapRows + row + v * kLanes;
        hn::StoreU(hn::LoadU(kReals, sum) + leans[v] * totals[v], kReals, sum);
      }
    }
  }
}

void add_in_vectors(const ShapPass& given, double* sums) {
  const ShapPass pass = given;  // so that the stores cannot be taken to change it
  for (const ShapStep step : pass.steps) {
    if (step.kind == ShapStep::kDown) {
      take_step<ShapStep::kDown>(pass, step, sums);
    } else if (step.kind == ShapStep::kLeaves) {
      take_step<ShapStep::kLeaves>(pass, step, sums);
    } else if (step.kind == ShapStep::kAcross) {
      take_step<ShapStep::kAcross>(pass, step, sums);
    } else if (step.kind == ShapStep::kUp) {
      take_step<ShapStep::kUp>(pass, step, sums);
    } else {
      take_step<ShapStep::kUpLeaf>(pass, step, sums);
    }
  }
}

}  // namespace

const ShapKernel* vector_shap_kernel() {
  static const ShapKernel kernel = {hwy::TargetName(HWY_TARGET), add_in_vectors};
  return &kernel;
}

#endif
}  // namespace rocwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rocwood {
namespace {

void enter_portably(const ShapPass& pass, const ShapStep& step, double* level) {
  const ShapSplit& split = pass.splits[step.split];
  for (std::size_t q = 0; q < pass.points->count; ++q) {
    const double t = pass.points->places[q];
    const double over = 1 / (t + split.reach * (1 - t));
    level[ShapLevel::kSlopes + q] = t * over;
    level[ShapLevel::kWeights + q] = pass.points->weights[q] * split.reach * (over * over);
  }
  const std::uint32_t* turns = pass.turns + 2 * step.split;
  for (std::size_t row = 0; row < pass.rows; ++row) {
    level[ShapLevel::kLeans + row] = ((turns[0] >> row & 1) != 0 ? 1 - split.share : 0) -
                                     ((turns[1] >> row & 1) != 0 ? split.share : 0);
  }
}

void add_portably(const ShapPass& pass, double* sums) {
  const std::size_t points = pass.points->count;
  const std::size_t size = ShapLevel::size(points);
  for (const ShapStep& step : pass.steps) {
    const ShapSplit& split = pass.splits[step.split];
    double* level = pass.levels + step.level * size;
    double* chances = level + ShapLevel::kChances;
    const double* outputs = level + ShapLevel::outputs(points);
    double* results = pass.levels + step.result * size + ShapLevel::outputs(points);
    if (step.kind == ShapStep::kDown || step.kind == ShapStep::kLeaves) {
      enter_portably(pass, step, level);
    }
    for (std::size_t row = 0; row < pass.rows; ++row) {
      const double lean = level[ShapLevel::kLeans + row];
      double total = 0;
      for (std::size_t q = 0, at = row; q < points; ++q, at += kShapRows) {
        const double slope = level[ShapLevel::kSlopes + q];
        const double weight = level[ShapLevel::kWeights + q];
        if (step.kind == ShapStep::kDown) {
          chances[size + at] = chances[at] * (split.share + slope * lean);
        } else if (step.kind == ShapStep::kAcross) {
          chances[size + at] = chances[at] - chances[size + at];
        } else if (step.kind == ShapStep::kLeaves) {
          const double gap = split.first - split.second;
          results[at] = split.second + split.share * gap + slope * gap * lean;
          total += weight * gap * chances[at];
        } else {
          const double second = step.kind == ShapStep::kUp ? outputs[size + at] : split.second;
          const double difference = outputs[at] - second;
          results[at] = second + (split.share + slope * lean) * difference;
          total += weight * chances[at] * difference;
        }
      }
      sums[split.feature * kShapRows + row] += lean * total;
    }
  }
}

}  // namespace

HWY_EXPORT(vector_shap_kernel);

const std::vector<const ShapKernel*>& available_shap_kernels() {
  static constexpr ShapKernel kPortable = {"portable", add_portably};
  static const auto available =
      list_kernels([] { return HWY_DYNAMIC_DISPATCH(vector_shap_kernel)(); }, kPortable);
  return available;
}

const ShapKernel& default_shap_kernel() { return choose_kernels(available_shap_kernels()); }

}  // namespace rocwood
#endif
