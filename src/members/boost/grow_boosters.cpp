#include "members/boost/booster.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace rocwood {
namespace {

/// Marks the rows of one fold of a new deal besides those marked as held out. It marks no more if
/// the unmarked rows would then lack a class. With `needs_both` the fold must have both classes
/// too, and the next that can takes the place of one that cannot.
std::vector<std::uint8_t> set_fold_aside(const RowFacts& rows, std::size_t folds,
                                         std::size_t wanted, Random random, bool needs_both) {
  const std::vector<std::uint8_t> dealt = deal_folds(rows, folds, random);
  std::vector<std::array<std::size_t, 2>> inside(folds);
  std::array<std::size_t, 2> all = {};
  for (std::size_t row = 0; row < dealt.size(); ++row) {
    if (dealt[row] == kNoFold) continue;
    ++inside[dealt[row]][rows.labels[row]];
    ++all[rows.labels[row]];
  }
  std::size_t chosen = kNoFold;
  for (std::size_t turn = 0; chosen == kNoFold && turn < (needs_both ? folds : 1); ++turn) {
    const std::size_t fold = (wanted + turn) % folds;
    const auto [negatives, positives] = inside[fold];
    const bool leaves_both = negatives < all[0] && positives < all[1];
    if (leaves_both && (!needs_both || (negatives > 0 && positives > 0))) chosen = fold;
  }
  std::vector<std::uint8_t> marks(dealt.size());
  for (std::size_t row = 0; row < dealt.size(); ++row) {
    marks[row] = dealt[row] == kNoFold || dealt[row] == chosen ? 1 : 0;
  }
  return marks;
}

}  // namespace

BoosterRows rows_of_booster(const TrainingRows& rows, const BoostPlan& plan, std::uint64_t number,
                            RowBits in_bag) {
  std::vector<std::uint8_t> unseen(rows.held_out.begin(), rows.held_out.end());
  unseen.resize(rows.labels.size());
  if (plan.leaves_out_folds) {
    const Random deal(plan.seed, Purpose::kMemberFolds, number / kBoosterFolds);
    unseen = set_fold_aside(rows, kBoosterFolds, number % kBoosterFolds, deal, false);
  }
  BoosterRows own;
  if (plan.options.patience > 0) {
    own.stopping =
        set_fold_aside({rows.labels, rows.groups, unseen}, kStoppingFolds, number % kStoppingFolds,
                       Random(plan.seed, Purpose::kStoppingRows, number), true);
  }
  std::ranges::fill(in_bag, 0);
  for (std::uint32_t row = 0; row < unseen.size(); ++row) {
    if (unseen[row] != 0 || rows.labels[row] == kLeftOut) continue;
    add_row(in_bag, row);
    own.draws.push_back(Draw::make(row, rows.labels[row], 1));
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
  }
  return all;
}

}  // namespace rocwood
