#include "members/boost/gradient_histogram.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/job.hpp"

namespace rocwood {
namespace {

/// So many histograms of 256 bins stay in the first-level cache, and their updates overlap even
/// when rows keep hitting the same bin.
constexpr std::size_t kMostFeaturesInPass = 8;

/// A node with less than this share of the table's rows touches less memory by row than by column.
constexpr std::size_t kSparseNodeDivisor = 24;

/// How many draws ahead a row's codes are requested from memory.
constexpr std::size_t kDrawsAhead = 16;

template <std::size_t kFeatures>
void add_up_pass(const ByteView& codes, const HistogramPlan::Column* columns,
                 std::span<const Draw> draws, const std::uint64_t* values,
                 std::uint64_t* histogram) {
  // The padding keeps equal bins of different features out of each other's cache sets.
  alignas(64) std::uint64_t bins[kFeatures][kByteCodes + 8];
  std::array<const std::uint8_t*, kFeatures> sources;
  for (std::size_t f = 0; f < kFeatures; ++f) {
    sources[f] = codes.feature(columns[f].feature);
    std::fill_n(bins[f], columns[f].bins, 0);
  }
  const auto add = [&](std::size_t offset, std::uint64_t value) {
    for (std::size_t f = 0; f < kFeatures; ++f) bins[f][sources[f][offset]] += value;
  };
  if (const std::size_t stride = codes.row_stride; stride == 1) {
    for (std::size_t i = 0; i < draws.size(); ++i) add(draws[i].row, values[i]);
  } else {
    std::size_t i = 0;
    for (; i + kDrawsAhead < draws.size(); ++i) {
      __builtin_prefetch(sources[kFeatures - 1] + draws[i + kDrawsAhead].row * stride);
      add(draws[i].row * stride, values[i]);
    }
    for (; i < draws.size(); ++i) add(draws[i].row * stride, values[i]);
  }
  for (std::size_t f = 0; f < kFeatures; ++f) {
    std::uint64_t* const up_to = histogram + columns[f].first_bin;
    std::uint64_t sum = 0;
#pragma GCC unroll 8
    for (std::size_t bin = 0, end = columns[f].bins; bin < end; ++bin)
      up_to[bin] = sum += bins[f][bin];
  }
}

}  // namespace

HistogramPlan::HistogramPlan(const CodedTable& table, std::span<const std::uint32_t> features,
                             std::size_t threads)
    : table_(table) {
  if (features.empty()) return;
  const std::size_t rounds = pieces(features.size(), kMostFeaturesInPass * threads);
  const std::size_t most = pieces(features.size(), rounds * threads);
  bool after_wide = true;
  for (const std::uint32_t feature : features) {
    const CodedFeature& coded = table.features()[feature];
    if (after_wide || coded.is_wide() || passes_.back().count == most) {
      passes_.push_back({columns_.size(), 0});
    }
    after_wide = coded.is_wide();
    ++passes_.back().count;
    columns_.push_back({feature, bins_, coded.codes()});
    bins_ += coded.codes();
  }
}

void HistogramPlan::fill(Pass pass, std::span<const Draw> draws, const std::uint64_t* values,
                         std::uint64_t* histogram) const {
  const Column& first = columns_[pass.first];
  if (const CodedFeature& coded = table_.features()[first.feature]; coded.is_wide()) {
    const std::span bins(histogram + first.first_bin, first.bins);
    std::ranges::fill(bins, 0);
    for (std::size_t i = 0; i < draws.size(); ++i)
      bins[coded.wide_codes[draws[i].row]] += values[i];
    std::partial_sum(bins.begin(), bins.end(), bins.begin());
    return;
  }
  static constexpr std::array kByCount = {add_up_pass<1>, add_up_pass<2>, add_up_pass<3>,
                                          add_up_pass<4>, add_up_pass<5>, add_up_pass<6>,
                                          add_up_pass<7>, add_up_pass<8>};
  static_assert(kByCount.size() == kMostFeaturesInPass);
  const bool sparse = draws.size() < table_.rows() / kSparseNodeDivisor;
  kByCount[pass.count - 1](sparse ? table_.by_row() : table_.by_column(), &first, draws, values,
                           histogram);
}

void HistogramPlan::fill_all(std::span<const Draw> draws, const std::uint64_t* values,
                             std::uint64_t* histogram, Job& job) const {
  const SparseCodes* sparse = table_.sparse();
  if (sparse == nullptr) {
    for (const Pass pass : passes_) {
      job.check();
      fill(pass, draws, values, histogram);
    }
    return;
  }
  job.check();
  std::vector<std::uint64_t> by_row(table_.rows());
  for (std::size_t i = 0; i < draws.size(); ++i) by_row[draws[i].row] = values[i];
  const std::uint64_t all = std::accumulate(by_row.begin(), by_row.end(), std::uint64_t{0});
  std::fill_n(histogram, bins_, 0);
  for (const auto& [feature, first_bin, count] : columns_) {
    std::uint64_t* const bins = histogram + first_bin;
    std::uint64_t rest = all;
    for (const auto [row, code] : sparse->by_column[feature]) {
      bins[code] += by_row[row];
      rest -= by_row[row];
    }
    bins[sparse->usual[feature]] = rest;
    std::partial_sum(bins, bins + count, bins);
  }
}

void HistogramPlan::subtract(Pass pass, const std::uint64_t* __restrict child,
                             std::uint64_t* __restrict parent) const {
  const Column& last = columns_[pass.first + pass.count - 1];
  const std::size_t end = last.first_bin + last.bins;
  for (std::size_t bin = columns_[pass.first].first_bin; bin < end; ++bin)
    parent[bin] -= child[bin];
}

}  // namespace rocwood
