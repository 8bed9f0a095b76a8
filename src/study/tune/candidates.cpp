#include "study/tune/candidates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rocwood::tuning {
namespace {

/// How a tree's sample holds the classes: as the data do, equally, or halfway on a log scale.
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

std::vector<ForestOptions> candidates_for(const TrainingSet& set, const ForestOptions& base,
                                          const RowCounts& drawable) {
  const auto features = static_cast<std::int64_t>(set.features);
  std::vector<ForestOptions> all = {base};
  for (const Candidate& candidate : kCandidates) {
    ForestOptions forest = base;
    forest.max_features = std::clamp<std::int64_t>(
        std::llround(candidate.dimension * std::sqrt(static_cast<double>(features))), 1, features);
    forest.min_leaf = candidate.min_leaf;
    forest.criterion = Criterion::kEntropy;
    forest.splitter = candidate.splitter;
    size_samples(forest, candidate.mix, drawable, !set.rows.groups.empty());
    const auto same = [&](const ForestOptions& other) { return same_candidate(forest, other); };
    if (std::ranges::none_of(all, same)) all.push_back(forest);
  }
  return all;
}

}  // namespace rocwood::tuning
