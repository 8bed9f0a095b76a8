#include "forest/boost/booster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "forest/boost/loss.hpp"

namespace rocwood {
namespace {

/// Puts each fitted row among the draws with this chance, and the rest among the passengers.
/// It returns how many are draws, which is at least one.
std::size_t deal_rows(const BoosterRows& rows, double chance, Random& random, Draw* dealt) {
  const std::size_t count = rows.fitted.size();
  std::ranges::copy(rows.stopping, dealt + count);
  std::size_t draws = 0;
  for (std::size_t i = 0; chance < 1 && i < count; ++i) {
    dealt[draws] = dealt[count - 1 - (i - draws)] = rows.fitted[i];
    draws += random.uniform() < chance ? 1 : 0;
  }
  if (draws > 0) return draws;
  std::ranges::copy(rows.fitted, dealt);
  return count;
}

GrowthSums sum_growth(std::span<const StepTree> trees, std::size_t features) {
  GrowthSums sums;
  std::vector<double> gains(features);
  for (const StepTree& tree : trees) {
    sums.leaves += tree.gains.size() + 1;
    sums.deepest_levels += tree.depth;
    for (const auto [feature, gain] : tree.gains) gains[feature] += gain;
  }
  const double all = std::accumulate(gains.begin(), gains.end(), 0.0);
  for (const double gain : gains) {
    sums.impurity_falls.push_back(all > 0 ? std::llround(gain / all * 0x1p40) : 0);
  }
  return sums;
}

}  // namespace

GrownBooster grow_booster(const CodedTable& table, const BoosterRows& rows,
                          const BoostOptions& options, const StepOptions& steps, Random random,
                          Job& job) {
  const BoostLoss loss(rows.fitted, rows.weights, options.asymmetry);
  std::vector<std::int64_t> logits(table.rows(), loss.prior());
  Buffer<Gradients> gradients(table.rows());
  std::vector<Draw> dealt(rows.fitted.size() + rows.stopping.size());
  StepGrower grower(table, steps);
  StepRule rule = {loss.scale(), options.l2, static_cast<std::uint64_t>(options.min_leaf)};

  std::vector<StepTree> trees;
  std::size_t kept = 0;
  double least_loss = HUGE_VAL;
  const auto is_patient = [&] {
    return rows.stopping.empty() || std::cmp_less(trees.size() - kept, options.patience);
  };
  while (std::cmp_less(trees.size(), options.trees) && is_patient()) {
    const std::size_t count = deal_rows(rows, options.subsample, random, dealt.data());
    const std::span draws = std::span(dealt).first(count);
    const Derivatives derived = loss.derive(draws, logits.data(), gradients.data(), job);
    rule.dispersion = derived.dispersion;
    const StepRows dealt_rows = {draws, std::span(dealt).subspan(count), derived.sums,
                                 gradients.data()};
    trees.push_back(grower.grow(dealt_rows, rule, random, logits.data(), job));

    const double now = loss.over(rows.stopping, logits.data());
    if (rows.stopping.empty() || now < least_loss || kept == 0) {
      least_loss = now;
      kept = trees.size();
    }
  }

  GrownBooster grown = {.booster = {static_cast<std::uint32_t>(kNoStep + loss.prior())},
                        .sums = sum_growth(std::span(trees).first(kept), table.features().size()),
                        .unfinished = !rows.stopping.empty() && is_patient()};
  for (StepTree& tree : std::span(trees).first(kept)) {
    grown.booster.trees.push_back(std::move(tree.tree));
  }
  return grown;
}

}  // namespace rocwood
