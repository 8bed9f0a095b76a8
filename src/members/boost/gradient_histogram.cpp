#include "members/boost/gradients.hpp"

#include <algorithm>
#include <array>

#include "base/job.hpp"

namespace rocwood {
namespace {

/// So many histograms of 256 bins stay in the first-level cache, and their updates overlap even
/// when rows keep hitting the same bin.
constexpr std::size_t kMostFeaturesInPass = 6;

/// A node with less than this share of the table's rows touches less memory by row than by column.
constexpr std::size_t kSparseNodeDivisor = 24;

template <std::size_t kFeatures>
void add_gradients(const ByteView& codes, const HistogramPlan::Column* columns,
                   std::span<const Draw> draws, const Gradients* gradients, Gradients* histogram) {
  std::array<const std::uint8_t*, kFeatures> sources;
  std::array<Gradients*, kFeatures> bins;
  for (std::size_t f = 0; f < kFeatures; ++f) {
    sources[f] = codes.feature(columns[f].feature);
    bins[f] = histogram + columns[f].first_bin;
  }
  const std::size_t stride = codes.row_stride;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const std::size_t offset = draws[i].row * stride;
    const Gradients own = gradients[i];
    for (std::size_t f = 0; f < kFeatures; ++f) bins[f][sources[f][offset]] += own;
  }
}

}  // namespace

HistogramPlan::HistogramPlan(const CodedTable& table, std::span<const std::uint32_t> features,
                             std::size_t threads)
    : table_(table) {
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

std::size_t HistogramPlan::end_of(Pass pass) const {
  const Column& last = columns_[pass.first + pass.count - 1];
  return last.first_bin + last.bins;
}

void HistogramPlan::fill(Pass pass, std::span<const Draw> draws, const Gradients* gradients,
                         Gradients* histogram) const {
  const Column& first = columns_[pass.first];
  std::fill(histogram + first.first_bin, histogram + end_of(pass), Gradients{});
  if (const CodedFeature& coded = table_.features()[first.feature]; coded.is_wide()) {
    for (std::size_t i = 0; i < draws.size(); ++i) {
      histogram[first.first_bin + coded.wide_codes[draws[i].row]] += gradients[i];
    }
    return;
  }
  static constexpr std::array kByCount = {add_gradients<1>, add_gradients<2>, add_gradients<3>,
                                          add_gradients<4>, add_gradients<5>, add_gradients<6>};
  static_assert(kByCount.size() == kMostFeaturesInPass);
  const bool sparse = draws.size() < table_.rows() / kSparseNodeDivisor;
  kByCount[pass.count - 1](sparse ? table_.by_row() : table_.by_column(), &first, draws, gradients,
                           histogram);
}

void HistogramPlan::subtract(Pass pass, const Gradients* child, Gradients* parent) const {
  for (std::size_t bin = columns_[pass.first].first_bin, end = end_of(pass); bin < end; ++bin) {
    parent[bin] = parent[bin] - child[bin];
  }
}

}  // namespace rocwood
