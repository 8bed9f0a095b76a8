#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "model/grown_forest.hpp"

namespace rocwood {
namespace {

// Adding up the parts' votes would leak the label: a part that draws few negatives votes on a
// negative more often than on a positive. So each part weighs as it does on a new row.
VoteMoments pool_votes(std::span<const GrownForest> parts, double trees) {
  const std::size_t rows = parts[0].votes.scores.size();
  VoteMoments pooled;
  pooled.scores.resize(rows);
  pooled.variances.resize(rows);
  pooled.counts.resize(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    double votes = 0;
    double spread = 0;
    double noise = 0;
    for (const GrownForest& part : parts) {
      const auto weight = static_cast<double>(part.trees.size());
      votes += weight * part.votes.scores[row];
      spread += weight * part.votes.variances[row];
      noise += weight * weight / std::max(part.votes.counts[row], 1U);
    }
    pooled.scores[row] = votes / trees;
    if (std::isnan(votes)) continue;
    // Only the spread within a part is chance, and this many equal votes would be as noisy.
    pooled.variances[row] = spread / trees;
    pooled.counts[row] = static_cast<std::uint32_t>(std::lround(trees * trees / noise));
  }
  for (const GrownForest& part : parts) {
    std::ranges::copy(part.votes.members, std::back_inserter(pooled.members));
  }
  return pooled;
}

void add_importance_share(Importance& sum, const Importance& part, double share) {
  sum.feature = part.feature;
  sum.impurity += share * part.impurity;
  for (const auto drop :
       {&Importance::positive_strength_drop, &Importance::negative_strength_drop}) {
    if (const auto& value = part.*drop) sum.*drop = (sum.*drop).value_or(0) + share * *value;
  }
}

}  // namespace

GrownForest pool_forests(std::vector<GrownForest> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  double trees = 0;
  for (const GrownForest& part : parts) trees += static_cast<double>(part.trees.size());

  GrownForest pooled;
  pooled.votes = pool_votes(parts, trees);
  pooled.importances.resize(parts[0].importances.size());
  pooled.facts = parts[0].facts;
  pooled.facts.mean_leaves = pooled.facts.mean_depth = 0;
  for (GrownForest& part : parts) {
    const double share = static_cast<double>(part.trees.size()) / trees;
    pooled.facts.mean_leaves += share * part.facts.mean_leaves;
    pooled.facts.mean_depth += share * part.facts.mean_depth;
    for (std::size_t i = 0; i < part.importances.size(); ++i) {
      add_importance_share(pooled.importances[i], part.importances[i], share);
    }
    pooled.sums += part.sums;
    std::ranges::move(part.trees, std::back_inserter(pooled.trees));
  }
  pooled.facts.trees = pooled.trees.size();
  pooled.facts.settings = parts.size();
  return pooled;
}

}  // namespace rocwood
