// Grows boosters on a training set, and tallies their votes on the rows that each left out.
#include <algorithm>

#include "members/boost/booster.hpp"
#include "model/grown.hpp"
#include "scoring/out_of_bag.hpp"

namespace rocwood {
namespace {

BoostFacts describe_boosters(const BoostPlan& plan, const GrownBoosters& grown, bool weighted) {
  std::uint64_t trees = 0;
  for (const Booster& booster : grown.boosters) trees += booster.trees.size();
  const auto mean = [&](std::uint64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(trees);
  };
  return {.members = grown.boosters.size(),
          .trees = trees,
          .unfinished = grown.sums.unfinished,
          .learning_rate = plan.options.learning_rate,
          .asymmetry = plan.options.asymmetry,
          .max_features = plan.steps.max_features,
          .mean_leaves = mean(grown.sums.leaves),
          .mean_depth = mean(grown.sums.deepest_levels),
          .seed = plan.seed,
          .weighted = weighted};
}

}  // namespace

Grown grow_boosted(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                   Job& job) {
  const TrainingRows rows = set.rows.view();
  const BoostPlan plan = {options.boost, resolve_step_options(options.boost, set.features),
                          first_member, options.seed, options.oob};
  GrownBoosters all = grow_boosters(set.table, rows, plan, job);
  const std::vector<Member> members = members_of(all.boosters);

  PartTally tally;
  if (const std::vector<std::uint64_t> scored = rows_to_score(rows, options.oob); !scored.empty()) {
    job.begin("scoring", members.size() * set.table.rows());
    tally = PartTally(Link::kLogistic, set.table.rows(), members.size());
    tally_out_of_bag(set.table, {rows.labels, scored, all.in_bag}, members, 0, tally, job);
  }
  StrengthDrops drops;
  if (options.importance) {
    const auto recall = [&](std::size_t place, std::size_t /*thread*/, RowBits in_bag) {
      std::copy_n(&all.in_bag[place * in_bag.size()], in_bag.size(), in_bag.begin());
    };
    const PermutationPlan how = {rows.labels, tally.votes.counts(), first_member, plan.seed,
                                 recall};
    drops = strength_drops(permute_members(set.table, members, how, job), how.labels, how.voters);
  }
  Grown grown = {.sums = all.sums,
                 .votes = tally.moments(),
                 .importances = list_importances(set.schema, all.sums, drops),
                 .boost = describe_boosters(plan, all, !rows.weights.empty())};
  grown.parts.push_back({std::move(all.boosters)});
  return grown;
}

}  // namespace rocwood
