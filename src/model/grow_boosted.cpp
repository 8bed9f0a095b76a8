// Grows boosters or additive members on a training set, and tallies their votes on the rows that
// each left out.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "members/additive/additive.hpp"
#include "members/boost/booster.hpp"
#include "model/grown.hpp"
#include "scoring/out_of_bag.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kDerivedNamed = 5;

/// How many rows of each class a member has permuted, for a few hundredths of the work of growing
/// it.
std::size_t rows_to_permute(const TrainingSet& set, Method method) {
  constexpr std::size_t kRowsForEach = 200;
  constexpr std::size_t kFewest = 32;
  constexpr std::size_t kMost = 1000;
  // More features make a booster slower to grow but not to walk, and an additive member both.
  const double breadth = std::clamp(std::sqrt(static_cast<double>(set.features) / 16), 1.0, 8.0);
  const std::size_t times = method == Method::kBoost ? static_cast<std::size_t>(breadth) : 1;
  return std::clamp(times * set.table.rows() / kRowsForEach, kFewest, kMost);
}

std::string words_for_derived(const DerivedFeature& feature, const Schema& schema) {
  const auto name = [&](std::uint32_t index) { return quote(schema.features[index].name); };
  std::string operand;
  for (const std::uint32_t index : feature.operands) {
    operand += (operand.empty() ? "" : feature.divides ? " / " : " - ") + name(index);
  }
  std::string key;
  for (const KeyColumn& column : feature.key) {
    key += (key.empty() ? " by " : " and ") + name(column.feature);
  }
  using enum DerivedFeature::Kind;
  if (feature.kind == kShare) return "the share of positives" + key;
  if (feature.kind == kCount) return "the number of rows" + key;
  if (feature.kind == kOperand) return operand;
  return operand + (feature.kind == kLessMedian ? " less its median" : " over its median") + key;
}

/// Gives what each derived feature removed to its sources in equal parts, and names the leaders.
void credit_sources(const TrainingSet& set, std::vector<std::uint64_t>& falls, BoostFacts& facts) {
  const std::size_t columns = set.schema.features.size();
  const double all = std::accumulate(falls.begin(), falls.end(), 0.0);
  std::map<std::string, std::uint64_t> by_words;
  for (std::size_t index = columns; index < falls.size(); ++index) {
    if (falls[index] == 0) continue;
    const DerivedFeature& feature = set.derived.derivations()[index - columns].feature();
    const std::vector<std::uint32_t> sources = sources_of(feature);
    for (const std::uint32_t source : sources) falls[source] += falls[index] / sources.size();
    by_words[words_for_derived(feature, set.schema)] += falls[index];
    facts.derived_share += static_cast<double>(falls[index]) / all;
  }
  falls.resize(columns);
  std::vector<std::string>& leading = facts.leading_derived;
  for (const auto& [words, fall] : by_words) leading.push_back(words);
  std::ranges::stable_sort(leading, std::greater(), [&](auto& words) { return by_words[words]; });
  leading.resize(std::min(leading.size(), kDerivedNamed));
}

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
          .weighted = weighted,
          .splitter = plan.options.splitter};
}

/// `derived` is that which they were grown on, or an empty one.
Grown part_of_boosters(const TrainingSet& set, const DerivedTable& derived, GrownBoosters all,
                       const TrainOptions& options, std::uint64_t first_member, Job& job) {
  const TrainingRows rows = set.rows.view();
  const CodedTable& table = derived.table_or(set.table);
  const std::vector<Member> members = members_of(all.boosters);

  PartTally tally;
  if (const std::vector<std::uint64_t> scored = rows_to_score(rows, options.oob); !scored.empty()) {
    job.begin("scoring", members.size() * table.rows());
    tally = PartTally(Link::kLogistic, table.rows(), members.size());
    tally_out_of_bag(table, {rows.labels, scored, all.in_bag}, members, 0, tally, job);
  }
  const auto recall = [&](std::size_t place, std::size_t /*thread*/, RowBits in_bag) {
    std::copy_n(&all.in_bag[place * in_bag.size()], in_bag.size(), in_bag.begin());
  };
  const PermutationPlan how = {
      rows.labels, tally.votes.counts(), first_member, options.seed, recall, &derived};
  Permuted permuted = {.sampled = !options.importance};
  if (permuted.sampled) {
    const std::size_t some = rows_to_permute(set, options.method);
    permuted.drops = sample_strength_drops(table, members, how, some, job);
  } else {
    permuted.drops =
        strength_drops(permute_members(table, members, how, job), how.labels, how.voters);
  }
  Grown grown = {.sums = all.sums,
                 .votes = tally.moments(),
                 .importances = list_importances(set.schema, all.sums, permuted)};
  grown.parts.push_back({std::move(all.boosters)});
  return grown;
}

}  // namespace

Grown grow_boosted(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                   Job& job) {
  BoostPlan plan = {options.boost, resolve_step_options(options.boost, set.features), first_member,
                    options.seed, options.oob};
  plan.features = set.derived.features_for(plan);
  GrownBoosters all = grow_boosters(set.longest_table(), set.rows.view(), plan, job);
  BoostFacts facts = describe_boosters(plan, all, !set.rows.weights.empty());
  credit_sources(set, all.sums.impurity_falls, facts);
  Grown grown = part_of_boosters(set, set.derived, std::move(all), options, first_member, job);
  grown.boost = std::move(facts);
  return grown;
}

Grown grow_additive(const TrainingSet& set, const TrainOptions& options, std::uint64_t first_member,
                    Job& job) {
  const auto fit = [&](std::size_t /*member*/, const BoosterRows& bag, Job& nested) {
    return fit_additive(set.table, bag, {options.additive, set.rows.weights}, nested);
  };
  return fit_additive_members(set, options, {options.seed, options.oob, !options.additive.l2},
                              first_member, fit, job);
}

Grown fit_additive_members(const TrainingSet& set, const TrainOptions& options, const BagPlan& bags,
                           std::uint64_t first_member, const FitAdditive& fit, Job& job) {
  const TrainingRows rows = set.rows.view();
  const AdditiveOptions& own = options.additive;
  std::vector<double> penalties(own.members);
  job.begin("fitting additive members", penalties.size());
  const auto grow = [&](std::size_t member, const BoosterRows& bag, Job& nested) {
    GrownAdditive fitted = fit(member, bag, nested);
    penalties[member] = fitted.l2;
    return std::move(fitted.grown);
  };
  GrownBoosters all = grow_by_folds(rows, bags, penalties.size(), grow, job);
  Grown grown = part_of_boosters(set, {}, std::move(all), options, first_member, job);
  std::ranges::sort(penalties);
  grown.additive = {.members = penalties.size(),
                    .knots = static_cast<std::uint64_t>(own.knots),
                    .l2 = penalties[penalties.size() / 2],
                    .seed = options.seed,
                    .weighted = !rows.weights.empty()};
  return grown;
}

}  // namespace rocwood
