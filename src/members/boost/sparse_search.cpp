// How a StepGrower finds a leaf's cut in a sparse table. It finds the one that the dense copy has.
#include <algorithm>

#include "members/boost/step_grower.hpp"

namespace rocwood {
namespace {

/// How many columns ahead a feature's coding is requested from memory.
constexpr std::size_t kColumnsAhead = 4;

}  // namespace

void StepGrower::start_sparse(const GradientSample& sample, std::span<const std::uint32_t> features,
                              std::size_t first_choice) {
  if (!sparse_) {
    SparseSums sums(table_, usable_, sample.rule.min_leaf);
    std::vector<Gradients> scratch(sums.words());
    sparse_ =
        std::make_unique<Sparse>(Sparse{std::move(sums), SparseNodes(table_), std::move(scratch)});
  }
  sparse_->nodes.start_tree(sample.draws);
  std::vector<std::uint32_t> turns(table_.features().size());
  for (std::size_t place = 0; place < features.size(); ++place) {
    turns[features[place]] = 1 + place + (place < first_choice ? features.size() : 0);
  }
  const std::vector<std::uint32_t>& columns = sparse_->sums.features();
  sparse_->drawn.clear();
  for (std::uint32_t column = 0; column < columns.size(); ++column) {
    const std::uint32_t turn = turns[columns[column]];
    if (turn != 0) sparse_->drawn.emplace_back(column, turn);
  }
}

void StepGrower::search_sparse(const Round& round, Leaf& leaf, Leaf* sibling) {
  const SparseSums& sums = sparse_->sums;
  const bool has_own = sums.are_many(leaf.draws.size());
  if (has_own) {
    leaf.histogram = take_histogram(sums.words());
    std::fill_n(leaf.histogram.data(), sums.words(), 0);
  }
  Gradients* const histogram = has_own ? leaf.histogram.data() : sparse_->scratch.data();
  sums.add(leaf.draws, round.gradients, histogram,
           sibling != nullptr ? sibling->histogram.data() : nullptr);
  if (sibling != nullptr) {
    find_sparse_cut(round, *sibling, sibling->histogram.data());
    keep_or_release(*sibling, sums.words());
  }
  find_sparse_cut(round, leaf, histogram);
  if (has_own) {
    keep_or_release(leaf, sums.words());
  } else {
    sums.clear(leaf.draws, histogram);
  }
  round.job.check();
}

void StepGrower::find_sparse_cut(const Round& round, Leaf& leaf, const Gradients* histogram) {
  if (!may_split(leaf, round.rule)) return;
  SparseSums& sums = sparse_->sums;
  const auto sums_in = [&](std::uint32_t column) {
    return sums_of(round, leaf, sums.features()[column], sums.up_to(column, leaf.sums, histogram));
  };
  const GradientCutter cutter(*options_.kernels, round.rule, leaf.sums);
  const SparseSums::Bound bound(round.rule, leaf.sums, histogram);
  float most = kNoMerit;
  std::uint32_t best = 0;
  std::uint32_t best_turn = 0;
  for (const auto& [column, turn] : sparse_->drawn) {
    if (!bound.may_reach(column, most)) continue;
    const std::size_t ahead =
        std::min<std::size_t>(column + kColumnsAhead, sums.features().size() - 1);
    __builtin_prefetch(&table_.features()[sums.features()[ahead]]);
    __builtin_prefetch(&table_.features()[sums.features()[ahead]].direction);
    const float merit = cutter.merit(sums_in(column));
    if (merit < most || (merit == most && turn > best_turn)) continue;
    most = merit;
    best = column;
    best_turn = turn;
  }
  if (most == kNoMerit) return;
  leaf.cut = cutter.best_cut(sums_in(best));
  leaf.cut.feature = sums.features()[best];
}

}  // namespace rocwood
