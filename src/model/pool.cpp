#include <algorithm>
#include <iterator>
#include <utility>

#include "model/grown_forest.hpp"

namespace rocwood {
namespace {

void add_importance_share(Importance& sum, const Importance& part, double share) {
  sum.feature = part.feature;
  sum.impurity += share * part.impurity;
  for (const auto drop :
       {&Importance::positive_strength_drop, &Importance::negative_strength_drop}) {
    if (const auto& value = part.*drop) sum.*drop = (sum.*drop).value_or(0) + share * *value;
  }
}

/// Adds the counts and means that both kinds of facts have.
template <class Facts>
void add_trees(Facts& sum, const Facts& part) {
  const double share =
      static_cast<double>(part.trees) / static_cast<double>(sum.trees + part.trees);
  sum.mean_leaves += share * (part.mean_leaves - sum.mean_leaves);
  sum.mean_depth += share * (part.mean_depth - sum.mean_depth);
  sum.trees += part.trees;
  sum.settings += part.settings;
}

void add_facts(GrownForest& pooled, const GrownForest& part) {
  if (part.facts && pooled.facts) {
    add_trees(*pooled.facts, *part.facts);
  } else if (part.facts) {
    pooled.facts = part.facts;
  } else if (pooled.boost_facts) {
    add_trees(*pooled.boost_facts, *part.boost_facts);
    pooled.boost_facts->members += part.boost_facts->members;
    pooled.boost_facts->unfinished += part.boost_facts->unfinished;
  } else {
    pooled.boost_facts = part.boost_facts;
  }
}

}  // namespace

GrownForest pool_forests(std::vector<GrownForest> parts, std::uint64_t booster_weight) {
  if (parts.size() == 1) return std::move(parts[0]);
  GrownForest pooled;
  pooled.members.booster_weight = booster_weight;
  std::vector<VotingPart> voting;
  double whole = 0;
  for (GrownForest& part : parts) {
    part.members.booster_weight = booster_weight;
    voting.push_back({&part.votes, part.facts ? 1 : booster_weight});
    whole += static_cast<double>(part.members.weight());
  }
  pooled.votes = pool_votes(voting);

  pooled.importances.resize(parts[0].importances.size());
  for (GrownForest& part : parts) {
    const double share = static_cast<double>(part.members.weight()) / whole;
    for (std::size_t i = 0; i < part.importances.size(); ++i) {
      add_importance_share(pooled.importances[i], part.importances[i], share);
    }
    add_facts(pooled, part);
    if (part.facts) pooled.sums += part.sums;
    if (part.boost_facts) pooled.members.team_size = part.members.team_size;
    std::ranges::move(part.members.trees, std::back_inserter(pooled.members.trees));
    std::ranges::move(part.members.boosters, std::back_inserter(pooled.members.boosters));
  }
  if (pooled.boost_facts) {
    pooled.boost_facts->share = 1 - static_cast<double>(pooled.members.trees.size()) / whole;
  }
  return pooled;
}

}  // namespace rocwood
