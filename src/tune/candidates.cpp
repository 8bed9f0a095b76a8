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

/// Beside the default forest. A blend is weighed by how right its scores are as probabilities,
/// which those of per-class samples are not.
constexpr std::array<Candidate, 2> kForestsOfBlend = {{
    {2.5, Mix::kAsGiven, 1, Splitter::kRandom},
    {2, Mix::kAsGiven, 4, Splitter::kRandom},
}};

/// The default boosters, and two sorts that make smoother scores.
std::array<TrainOptions, 3> boosters_of_blend(TrainOptions base) {
  base.method = Method::kBoost;
  BoostOptions random = base.boost;
  random.splitter = Splitter::kRandom;
  random.l2 = 5;
  BoostOptions small = base.boost;
  small.max_features = 0.3;
  small.max_leaves = 5;
  small.subsample = 0.6;
  small.l2 = 10;
  std::array all = {base, base, base};
  all[1].boost = random;
  all[2].boost = small;
  return all;
}

/// Of the smaller class, per tree.
constexpr double kSmallerClassShare = 0.75;

void size_samples(ForestOptions& forest, Mix mix, const RowCounts& drawable) {
  forest.sampling = mix == Mix::kAsGiven ? Sampling::kBootstrap : Sampling::kPerClass;
  if (mix == Mix::kAsGiven) return;
  const auto share = [&](int label) {
    const double ratio = static_cast<double>(std::min(drawable.rows[0], drawable.rows[1])) /
                         static_cast<double>(drawable.rows[label]);
    return kSmallerClassShare * (mix == Mix::kEqual ? ratio : std::sqrt(ratio));
  };
  forest.sample_negatives = share(0);
  forest.sample_positives = share(1);
}

bool same_candidate(const ForestOptions& a, const ForestOptions& b) {
  return a.max_features == b.max_features && a.min_leaf == b.min_leaf && a.splitter == b.splitter &&
         a.sample_negatives == b.sample_negatives && a.sample_positives == b.sample_positives;
}

/// The first is `base`, and none is the same as an earlier one.
std::vector<TrainOptions> forests_from(std::span<const Candidate> candidates,
                                       const TrainingSet& set, TrainOptions base,
                                       const RowCounts& drawable) {
  if (base.unlabeled) base.forest.additive_share = 0;  // a candidate is of one kind
  const auto features = static_cast<std::int64_t>(set.features);
  std::vector<TrainOptions> all = {base};
  for (const Candidate& candidate : candidates) {
    TrainOptions options = base;
    ForestOptions& forest = options.forest;
    forest.max_features = std::clamp<std::int64_t>(
        std::llround(candidate.dimension * std::sqrt(static_cast<double>(features))), 1, features);
    forest.min_leaf = candidate.min_leaf;
    forest.criterion = Criterion::kEntropy;
    forest.splitter = candidate.splitter;
    size_samples(forest, candidate.mix, drawable);
    const auto same = [&](const TrainOptions& other) {
      return same_candidate(forest, other.forest);
    };
    if (std::ranges::none_of(all, same)) all.push_back(options);
  }
  return all;
}

}  // namespace

std::vector<TrainOptions> forest_candidates(const TrainingSet& set, const TrainOptions& base,
                                            const RowCounts& drawable) {
  return forests_from(kCandidates, set, base, drawable);
}

// A budget cuts the list short, so those that add most for their time come first.
std::vector<TrainOptions> blend_candidates(const TrainingSet& set, const TrainOptions& base,
                                           std::optional<Method> only) {
  const auto [usual, random, small] = boosters_of_blend(base);
  if (only == Method::kBoost) return {usual, random, small};
  TrainOptions additive = base;
  additive.method = Method::kAdditive;
  if (only == Method::kAdditive) return {additive};

  std::vector<TrainOptions> forests = forests_from(kForestsOfBlend, set, base, {});
  forests.resize(std::min<std::size_t>(forests.size(), base.forest.trees / kFewestTreesEach));
  std::vector all = {usual, additive, random, small};
  for (std::size_t i = 0; i < forests.size(); ++i) {
    all.insert(all.begin() + static_cast<std::ptrdiff_t>(3 * i), forests[i]);
  }
  return all;
}

}  // namespace rocwood::tuning
