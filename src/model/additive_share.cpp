// The additive members that join a forest. Records of a species are few and unevenly gathered, and
// a smooth curve for each feature carries over to new sites where trees alone follow the noise.
//
// The constants were chosen on three of the six regions of benchmarks/species.py.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/limits.hpp"
#include "model/grown.hpp"

namespace rocwood {
namespace {

constexpr double kShareForUnlabeled = 0.4;
/// With more, a curve for each would take far longer to fit and to score than the trees.
constexpr std::size_t kMostFeaturesByDefault = 200;

/// The penalty is against a loss in which a row of the smaller class weighs 1.
constexpr AdditiveOptions kBesideForest = {.members = 10, .knots = 9, .l2 = 4};

/// A member reads at most so many rows of the larger class for each of the smaller, and some more.
constexpr std::size_t kRowsPerRareRow = 3;
constexpr std::size_t kSpareRows = 1000;

double additive_share_of(const TrainingSet& set, const TrainOptions& options,
                         const ForestFacts& forest) {
  if (options.forest.additive_share) return *options.forest.additive_share;
  if (!options.unlabeled || forest.sampling != Sampling::kPerClass) return 0;
  const std::uint64_t bins = options.forest.max_bins;
  if (bins == 0 || bins > limits::kBoosterBins || set.features > kMostFeaturesByDefault) return 0;
  // No member could leave out the fold that has all of a class, so none would score its rows.
  const RowCensus census = census_of(set.rows.view());
  const auto has_two = [&](int label) {
    return census.all.units[label] - census.held.units[label] > 1;
  };
  return has_two(0) && has_two(1) ? kShareForUnlabeled : 0;
}

/// The member's rows by label, with the larger class thinned.
std::array<std::vector<Draw>, 2> thin_larger_class(const BoosterRows& bag, Random random) {
  std::array<std::vector<Draw>, 2> by_label;
  for (const Draw draw : bag.draws) by_label[draw.label()].push_back(draw);
  for (const int label : {0, 1}) {
    const std::size_t most = kRowsPerRareRow * by_label[1 - label].size() + kSpareRows;
    if (by_label[label].size() <= most) continue;
    random.choose(std::span(by_label[label]), most);
    by_label[label].resize(most);
  }
  return by_label;
}

/// The classes weigh as they do in a tree's sample, so that both kinds of member vote on one scale.
GrownAdditive fit_beside_trees(const TrainingSet& set, const BoosterRows& bag,
                               const ForestFacts& forest, Random random, Job& job) {
  const auto [negatives, positives] = thin_larger_class(bag, random);
  const auto ratio = [](std::size_t over, std::size_t under) {
    return static_cast<double>(over) / static_cast<double>(under);
  };
  const std::size_t labelled = std::ranges::count(bag.draws, 1U, &Draw::label);
  const double odds = forest.sampling == Sampling::kPerClass
                          ? ratio(forest.sample_positives, forest.sample_negatives)
                          : ratio(labelled, bag.draws.size() - labelled);
  BoosterRows thinned = {negatives};
  thinned.draws.insert(thinned.draws.end(), positives.begin(), positives.end());
  std::ranges::sort(thinned.draws, {}, &Draw::row);

  AdditiveRules rules = {kBesideForest, set.rows.weights,
                         odds * ratio(negatives.size(), positives.size()), true};
  // The loss scales the weights to a mean of 1.
  const double mean_weight = (1 + odds) * ratio(negatives.size(), thinned.draws.size());
  *rules.options.l2 *= (positives.size() <= negatives.size() ? rules.asymmetry : 1) / mean_weight;
  return {fit_additive(set.table, thinned, rules, job).grown, *kBesideForest.l2};
}

}  // namespace

Grown with_additive_members(const TrainingSet& set, const TrainOptions& options, Grown forest,
                            Job& job) {
  const ForestFacts facts = *forest.forest;
  const double share = additive_share_of(set, options, facts);
  if (share == 0) return forest;
  TrainOptions own = options;
  own.additive = kBesideForest;
  const auto fit = [&](std::size_t member, const BoosterRows& bag, Job& nested) {
    return fit_beside_trees(set, bag, facts, Random(options.seed, Purpose::kThinning, member),
                            nested);
  };
  std::vector<Grown> both(2);
  both[0] = std::move(forest);
  // They always leave out folds, since scoring out of bag does not change a forest's model.
  both[1] = fit_additive_members(set, own, {options.seed, true, false}, facts.trees, fit, job);

  const auto weight_for = [](double of_score, const Grown& grown) -> std::uint64_t {
    const auto members = static_cast<double>(grown.parts[0].size());
    return std::max(1LL, std::llround(of_score * limits::kTrees / members));
  };
  const std::array weights = {weight_for(1 - share, both[0]), weight_for(share, both[1])};
  for (const std::size_t i : {0, 1}) {
    both[i].parts[0].member_weight = weights[i] / std::gcd(weights[0], weights[1]);
  }
  return pool_parts(std::move(both));
}

}  // namespace rocwood
