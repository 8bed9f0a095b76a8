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

BoosterRows rows_of_member(const TrainingRows& rows, const BagPlan& plan, std::uint64_t place,
                           RowBits in_bag) {
  std::vector<std::uint8_t> unseen(rows.held_out.begin(), rows.held_out.end());
  unseen.resize(rows.labels.size());
  if (plan.leaves_out_folds) {
    const Random deal(plan.seed, Purpose::kMemberFolds, place / kBoosterFolds);
    unseen = set_fold_aside(rows, kBoosterFolds, place % kBoosterFolds, deal, false);
  }
  BoosterRows own;
  if (plan.has_trial) {
    own.stopping =
        set_fold_aside({rows.labels, rows.groups, unseen}, kStoppingFolds, place % kStoppingFolds,
                       Random(plan.seed, Purpose::kStoppingRows, place), true);
  }
  std::ranges::fill(in_bag, 0);
  for (std::uint32_t row = 0; row < unseen.size(); ++row) {
    if (unseen[row] != 0 || rows.labels[row] == kLeftOut) continue;
    add_row(in_bag, row);
    own.draws.push_back(Draw::make(row, rows.labels[row], 1));
  }
  return own;
}

GrownBoosters grow_by_folds(const TrainingRows& rows, const BagPlan& plan, std::size_t members,
                            const GrowMember& grow, Job& job) {
  const std::size_t words = pieces(rows.labels.size(), kRowsPerWord);
  const auto threads_each = static_cast<int>(std::max<std::size_t>(job.threads() / members, 1));
  GrownBoosters all;
  all.in_bag.resize(members * words);
  std::vector<GrownBooster> grown(members);
  job.parallel_for(members, [&](std::size_t place, std::size_t /*worker*/) {
    const RowBits in_bag = std::span(all.in_bag).subspan(place * words, words);
    Job own = job.nested(threads_each);
    grown[place] = grow(place, rows_of_member(rows, plan, place, in_bag), own);
    job.advance();
  });
  for (GrownBooster& one : grown) {
    all.boosters.push_back(std::move(one.booster));
    all.sums += one.sums;
  }
  return all;
}

GrownBoosters grow_boosters(const CodedTable& table, const TrainingRows& rows,
                            const BoostPlan& plan, Job& job) {
  const auto grow = [&](std::size_t place, const BoosterRows& bag, Job& own) {
    BoosterRules rules = {plan.options, plan.steps, rows.weights};
    if (!plan.features.empty()) rules.steps.features = plan.features[place];
    return grow_booster(table, bag, rules,
                        Random(plan.seed, Purpose::kSplits, plan.first_member + place), own);
  };
  job.begin("growing boosters", plan.options.members);
  return grow_by_folds(rows, plan.bags(), plan.options.members, grow, job);
}

}  // namespace rocwood
