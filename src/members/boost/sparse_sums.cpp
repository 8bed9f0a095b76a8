#include "members/boost/sparse_sums.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <new>

#include "members/boost/boost_kernels.hpp"

namespace rocwood {
namespace {

/// Adding an entry takes about as long as clearing so many words.
constexpr std::size_t kWordsPerEntry = 16;

/// Merits are rounded, so their bound is taken to be this much larger.
constexpr double kRoomAboveMerit = 1.001;

}  // namespace

SparseSums::SparseSums(const CodedTable& table, std::span<const std::uint32_t> features,
                       std::size_t min_leaf)
    : table_(table) {
  const EntryLists& columns = table.sparse()->by_column;
  for (const std::uint32_t feature : features) {
    if (columns[feature].size() >= min_leaf) features_.push_back(feature);
  }
  std::ranges::sort(features_, std::greater(), [&](std::uint32_t feature) {
    return std::pair(columns[feature].size(), feature);
  });
  first_bins_ = {2 * features_.size()};
  std::size_t most = 0;
  for (const std::uint32_t feature : features_) {
    const std::size_t codes = table.features()[feature].codes();
    first_bins_.push_back(first_bins_.back() + codes);
    most = std::max(most, codes);
  }
  if (words() > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  up_to_.resize(most + kWidestVector);
  rows_ = columns.transposed(features_, table.rows());
  for (Entry& entry : rows_.entries) entry.code += first_bins_[entry.index];
}

bool SparseSums::are_many(std::size_t rows) const {
  return kWordsPerEntry * rows * (rows_.entries.size() / table_.rows() + 1) > words();
}

void SparseSums::add(std::span<const Draw> draws, const Gradients* gradients, Gradients* histogram,
                     Gradients* parent) const {
  const auto add_to = [&](Gradients* __restrict words, Gradients sign) {
    for (const Draw draw : draws) {
      const Gradients own = sign * gradients[draw.weight()];
      const Gradients size = sign * std::abs(gradient_of(gradients[draw.weight()]));
      for (const Entry entry : rows_[draw.row]) {
        Gradients* const totals = words + std::size_t{2} * entry.index;
        totals[0] += own;
        totals[1] += size;
        words[entry.code] += own;
      }
    }
  };
  add_to(histogram, 1);
  if (parent != nullptr) add_to(parent, ~Gradients{0});
}

void SparseSums::clear(std::span<const Draw> draws, Gradients* histogram) const {
  for (const Draw draw : draws) {
    for (const Entry entry : rows_[draw.row]) {
      std::fill_n(histogram + std::size_t{2} * entry.index, 2, 0);
      histogram[entry.code] = 0;
    }
  }
}

const Gradients* SparseSums::up_to(std::size_t column, Gradients node, const Gradients* histogram) {
  const Gradients* __restrict bins = histogram + first_bins_[column];
  Gradients* __restrict sums = up_to_.data();
  const std::size_t count = first_bins_[column + 1] - first_bins_[column];
  const std::size_t usual = table_.sparse()->usual[features_[column]];
  Gradients sum = 0;
  for (std::size_t code = 0; code < usual; ++code) sums[code] = sum += bins[code];
  sum += node - histogram[2 * column];
#pragma GCC unroll 4
  for (std::size_t code = usual; code < count; ++code) sums[code] = sum += bins[code];
  return sums;
}

SparseSums::Bound::Bound(const StepRule& rule, Gradients node, const Gradients* histogram)
    : totals_(histogram),
      min_leaf_(rule.min_leaf),
      l2_(merit_penalty(rule)),
      both_(hessian_of(node) + 2 * l2_),
      node_gradient_(std::abs(gradient_of(node))),
      per_gradient_(both_ / std::sqrt(l2_)) {}

// The side without the usual code has some gradient g, and a hessian a with its penalty. With G the
// node's gradient and B both sides' hessians, the merit is (G √a - g B / √a)² / (B - a).
double SparseSums::Bound::most_merit(std::size_t column) const {
  const Gradients all = totals_[2 * column];
  const double most_gradient =
      (static_cast<double>(totals_[2 * column + 1]) + std::abs(gradient_of(all))) / 2;
  const double most_hessian = hessian_of(all) + l2_;
  const double root = node_gradient_ * std::sqrt(most_hessian) + most_gradient * per_gradient_;
  return kRoomAboveMerit * root * root / (both_ - most_hessian);
}

}  // namespace rocwood
