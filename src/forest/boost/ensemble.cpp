#include "forest/boost/ensemble.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace rocwood {
namespace {

/// Marks the rows of one fold of a new deal besides those marked as held out. It marks no more if
/// the unmarked rows, or with `needs_both` the fold's, would then lack a class.
std::vector<std::uint8_t> set_fold_aside(const RowFacts& rows, std::size_t folds, std::size_t fold,
                                         Random random, bool needs_both) {
  const std::vector<std::uint8_t> dealt = deal_folds(rows, folds, random);
  std::array<std::array<bool, 2>, 2> has_class = {};  // outside the fold, and inside
  for (std::size_t row = 0; row < dealt.size(); ++row) {
    if (dealt[row] != kNoFold) has_class[dealt[row] == fold ? 1 : 0][rows.labels[row]] = true;
  }
  const auto has_both = [&](int side) { return has_class[side][0] && has_class[side][1]; };
  const bool possible = has_both(0) && (has_both(1) || !needs_both);
  std::vector<std::uint8_t> marks(dealt.size());
  for (std::size_t row = 0; row < dealt.size(); ++row) {
    marks[row] = dealt[row] == kNoFold || (possible && dealt[row] == fold) ? 1 : 0;
  }
  return marks;
}

}  // namespace

BoosterRows rows_of_booster(const TrainingRows& rows, const BoostPlan& plan, std::uint64_t number,
                            RowBits in_bag) {
  std::vector<std::uint8_t> unseen(rows.held_out.begin(), rows.held_out.end());
  unseen.resize(rows.labels.size());
  if (plan.scored == ScoredRowKind::kOutOfBag) {
    const Random deal(plan.seed, Purpose::kMemberFolds, number / kBoosterFolds);
    unseen = set_fold_aside(rows, kBoosterFolds, number % kBoosterFolds, deal, false);
  }
  const std::vector<std::uint8_t> unfitted =
      plan.options.patience == 0
          ? unseen
          : set_fold_aside({rows.labels, rows.groups, unseen}, kStoppingFolds,
                           number % kStoppingFolds,
                           Random(plan.seed, Purpose::kStoppingRows, number), true);

  BoosterRows own;
  std::ranges::fill(in_bag, 0);
  for (std::uint32_t row = 0; row < unseen.size(); ++row) {
    if (unseen[row] != 0 || rows.labels[row] == kLeftOut) continue;
    add_row(in_bag, row);
    (unfitted[row] != 0 ? own.stopping : own.fitted)
        .push_back(Draw::make(row, rows.labels[row], 1));
  }
  return own;
}

GrownBoosters grow_boosters(const CodedTable& table, const TrainingRows& rows,
                            const BoostPlan& plan, Job& job) {
  const auto members = static_cast<std::size_t>(plan.options.members);
  const std::size_t words = pieces(table.rows(), kRowsPerWord);
  const auto threads_each = static_cast<int>(std::max<std::size_t>(job.threads() / members, 1));
  GrownBoosters all;
  all.in_bag.resize(members * words);
  std::vector<GrownBooster> grown(members);
  job.begin("growing boosters", members);
  job.parallel_for(members, [&](std::size_t task, std::size_t /*worker*/) {
    const std::uint64_t number = plan.first_member + task;
    const RowBits in_bag = std::span(all.in_bag).subspan(task * words, words);
    Job own = job.nested(threads_each);
    grown[task] = grow_booster(table, rows_of_booster(rows, plan, number, in_bag),
                               {plan.options, plan.steps, rows.weights},
                               Random(plan.seed, Purpose::kSplits, number), own);
    job.advance();
  });
  for (GrownBooster& one : grown) {
    all.boosters.push_back(std::move(one.booster));
    all.sums += one.sums;
    all.unfinished += one.unfinished ? 1 : 0;
  }

  if (plan.scored == ScoredRowKind::kNone) return all;
  job.begin("scoring", members * table.rows());
  all.tally = Tally(table.rows(), members);
  tally_out_of_bag(table, rows_to_score(rows, plan.scored), rows.labels,
                   MemberBatch<Booster>{all.boosters, 0, all.in_bag.data()}, all.tally, job);
  return all;
}

}  // namespace rocwood
