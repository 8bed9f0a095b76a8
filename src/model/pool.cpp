#include <utility>

#include "model/grown.hpp"

namespace rocwood {
namespace {

void add_importance_share(Importance& sum, const Importance& part, double share) {
  sum.feature = part.feature;
  sum.impurity += share * part.impurity;
  for (const auto drop : {&Importance::positive_strength_drop, &Importance::negative_strength_drop,
                          &Importance::permutation}) {
    if (const auto& value = part.*drop) sum.*drop = (sum.*drop).value_or(0) + share * *value;
  }
}

template <class Facts>
void add_facts(std::optional<Facts>& sum, const std::optional<Facts>& part) {
  if (!sum || !part) {
    if (part) sum = part;
    return;
  }
  const double share =
      static_cast<double>(part->trees) / static_cast<double>(sum->trees + part->trees);
  sum->mean_leaves += share * (part->mean_leaves - sum->mean_leaves);
  sum->mean_depth += share * (part->mean_depth - sum->mean_depth);
  sum->trees += part->trees;
  sum->settings += part->settings;
  if constexpr (requires { sum->members; }) {
    sum->members += part->members;
    sum->unfinished += part->unfinished;
  } else {
    sum->random_trees += part->random_trees;
  }
}

}  // namespace

Grown pool_parts(std::vector<Grown> each) {
  if (each.size() == 1) return std::move(each[0]);
  std::vector<VotingPart> voting;
  double whole = 0;
  for (const Grown& one : each) {
    voting.push_back({&one.votes, one.parts[0].member_weight});
    whole += static_cast<double>(one.parts[0].weight());
  }
  Grown pooled;
  pooled.votes = pool_votes(voting);
  pooled.importances.resize(each[0].importances.size());
  std::uint64_t boosted = 0;
  for (Grown& one : each) {
    Part& part = one.parts[0];
    const auto weight = static_cast<double>(part.weight());
    for (std::size_t i = 0; i < one.importances.size(); ++i) {
      add_importance_share(pooled.importances[i], one.importances[i], weight / whole);
    }
    add_facts(pooled.forest, one.forest);
    add_facts(pooled.boost, one.boost);
    boosted += one.boost ? part.weight() : 0;
    if (one.additive) (pooled.additive = one.additive)->share = weight / whole;
    pooled.sums += one.sums;
    if (pooled.parts.empty() || !pooled.parts.back().absorb(part))
      pooled.parts.push_back(std::move(part));
  }
  if (pooled.boost) pooled.boost->share = static_cast<double>(boosted) / whole;
  return pooled;
}

}  // namespace rocwood
