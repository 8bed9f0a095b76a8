#include "tune/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rocwood::tuning {
namespace {

/// How a tree weighs the classes: as the data do, equally, or halfway on a log scale.
enum class Mix { kAsGiven, kHalfway, kEqual };

struct Candidate {
  double dimension;  ///< As a multiple of the square root of the number of features.
  Mix mix;
  std::int64_t min_leaf;
  Splitter splitter = Splitter::kBest;
};

// A grid without its weak corners: whatever makes trees weaker (few features, small samples, large
// leaves, random splits) is seldom worth having three times over. All split by entropy.
constexpr std::array<Candidate, 25> kCandidates = {{
    {1, Mix::kAsGiven, 1},
    {1, Mix::kHalfway, 4},
    {2.5, Mix::kAsGiven, 4},
    {3, Mix::kAsGiven, 1, Splitter::kRandom},
    {1, Mix::kEqual, 1},
    {2.5, Mix::kAsGiven, 12},
    {0.5, Mix::kAsGiven, 1},
    {1, Mix::kHalfway, 1},
    {3, Mix::kHalfway, 4, Splitter::kRandom},
    {2.5, Mix::kAsGiven, 1},
    {1, Mix::kAsGiven, 4},
    {1, Mix::kEqual, 4},
    {3, Mix::kEqual, 1, Splitter::kRandom},
    {2.5, Mix::kHalfway, 4},
    {1, Mix::kAsGiven, 12},
    {0.5, Mix::kHalfway, 4},
    {3, Mix::kHalfway, 1, Splitter::kRandom},
    {2.5, Mix::kHalfway, 1},
    {0.5, Mix::kEqual, 1},
    {1, Mix::kAsGiven, 1, Splitter::kRandom},
    {2.5, Mix::kEqual, 4},
    {0.5, Mix::kHalfway, 1},
    {1, Mix::kHalfway, 1, Splitter::kRandom},
    {1, Mix::kEqual, 12},
    {2.5, Mix::kAsGiven, 36},
}};

struct BoosterCandidate {
  double features;  ///< The share that a tree gets.
  Mix mix;
  std::int64_t max_leaves;
  std::int64_t min_leaf;
  double subsample;
};

constexpr std::array<BoosterCandidate, 4> kBoosterCandidates = {{
    {0.5, Mix::kAsGiven, 31, 5, 0.8},
    {0.5, Mix::kEqual, 16, 10, 0.8},
    {1, Mix::kAsGiven, 31, 5, 0.8},
    {0.7, Mix::kHalfway, 8, 5, 0.5},
}};

/// With fewer features to a tree, it could hardly see them act together.
constexpr std::int64_t kFewestFeaturesOfBooster = 3;

/// It is rounded, so that a summary can show the whole of it.
double asymmetry_for(Mix mix, const RowCounts& drawable) {
  if (mix == Mix::kAsGiven) return 1;
  const double ratio =
      static_cast<double>(drawable.rows[0]) / static_cast<double>(drawable.rows[1]);
  const double wanted = std::clamp(mix == Mix::kEqual ? ratio : std::sqrt(ratio), 1e-4, 1e4);
  double scale = 1e5;
  while (wanted * scale >= 100 && scale > 1) scale /= 10;
  return std::round(wanted * scale) / scale;
}

/// Of the smaller class, per tree. A group may be drawn for either class, so with groups it takes
/// a smaller share to leave as many rows out of bag.
constexpr double kSmallerClassShare = 0.75;
constexpr double kSmallerClassShareOfGroups = 0.6;

void size_samples(ForestOptions& forest, Mix mix, const RowCounts& drawable, bool grouped) {
  forest.sampling = mix == Mix::kAsGiven ? Sampling::kBootstrap : Sampling::kPerClass;
  if (mix == Mix::kAsGiven) return;
  const auto share = [&](int label) {
    const double ratio = static_cast<double>(std::min(drawable.rows[0], drawable.rows[1])) /
                         static_cast<double>(drawable.rows[label]);
    return (grouped ? kSmallerClassShareOfGroups : kSmallerClassShare) *
           (mix == Mix::kEqual ? ratio : std::sqrt(ratio));
  };
  forest.sample_negatives = share(0);
  forest.sample_positives = share(1);
}

bool same_candidate(const ForestOptions& a, const ForestOptions& b) {
  return a.max_features == b.max_features && a.min_leaf == b.min_leaf && a.splitter == b.splitter &&
         a.sample_negatives == b.sample_negatives && a.sample_positives == b.sample_positives;
}

}  // namespace

std::vector<TrainOptions> forest_candidates(const TrainingSet& set, const TrainOptions& base,
                                            const RowCounts& drawable) {
  const auto features = static_cast<std::int64_t>(set.features);
  std::vector<TrainOptions> all = {base};
  for (const Candidate& candidate : kCandidates) {
    TrainOptions options = base;
    ForestOptions& forest = options.forest;
    forest.max_features = std::clamp<std::int64_t>(
        std::llround(candidate.dimension * std::sqrt(static_cast<double>(features))), 1, features);
    forest.min_leaf = candidate.min_leaf;
    forest.criterion = Criterion::kEntropy;
    forest.splitter = candidate.splitter;
    size_samples(forest, candidate.mix, drawable, !set.rows.groups.empty());
    const auto same = [&](const TrainOptions& other) {
      return same_candidate(forest, other.forest);
    };
    if (std::ranges::none_of(all, same)) all.push_back(options);
  }
  return all;
}

std::vector<TrainOptions> booster_candidates(const TrainingSet& set, const TrainOptions& base,
                                             const RowCounts& drawable) {
  const auto features = static_cast<std::int64_t>(set.features);
  std::vector<TrainOptions> all;
  for (const BoosterCandidate& candidate : kBoosterCandidates) {
    TrainOptions options = base;
    options.method = Method::kBoost;
    BoostOptions& boost = options.boost;
    const auto wanted =
        static_cast<std::int64_t>(candidate.features * static_cast<double>(features));
    boost.max_features = std::min(std::max(wanted, kFewestFeaturesOfBooster), features);
    boost.asymmetry = asymmetry_for(candidate.mix, drawable);
    boost.max_leaves = candidate.max_leaves;
    boost.min_leaf = candidate.min_leaf;
    boost.subsample = candidate.subsample;
    const auto same = [&](const TrainOptions& other) {
      return other.boost.max_features == boost.max_features &&
             other.boost.max_leaves == boost.max_leaves;
    };
    if (std::ranges::none_of(all, same)) all.push_back(options);
  }
  return all;
}

}  // namespace rocwood::tuning
