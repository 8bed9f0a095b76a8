#include "members/forest/histogram.hpp"

#include <array>

namespace rocwood {
namespace {

/// How many draws ahead a row's codes are requested from memory.
constexpr std::size_t kLookAhead = 16;

}  // namespace

template <std::size_t kFeatures>
void Histograms::fill_exactly(const ByteView& codes, const std::uint32_t* features,
                              std::span<const Draw> draws) {
  std::array<const std::uint8_t*, kFeatures> columns;
  for (std::size_t f = 0; f < kFeatures; ++f) columns[f] = codes.feature(features[f]);
  const std::size_t stride = codes.row_stride;
  const std::array by_label = {bins_[0][0], bins_[0][1]};
  constexpr std::size_t kFeatureStride = sizeof bins_[0] / sizeof(std::int32_t);
  const auto add = [&](Draw draw) {
    const std::size_t offset = draw.row * stride;
    std::int32_t* bins = by_label[draw.label()];
    for (std::size_t f = 0; f < kFeatures; ++f) {
      (bins + f * kFeatureStride)[columns[f][offset]] += draw.weight();
    }
  };

  std::size_t i = 0;
  if (stride > 1) {
    const std::uint8_t* first_code = codes.codes;
    for (; i + kLookAhead < draws.size(); ++i) {
      const std::uint8_t* row = first_code + draws[i + kLookAhead].row * stride;
      __builtin_prefetch(row);
      __builtin_prefetch(row + stride - 1);
      add(draws[i]);
    }
  }
  for (; i < draws.size(); ++i) add(draws[i]);
}

void Histograms::fill(const ByteView& codes, std::span<const std::uint32_t> features,
                      std::span<const Draw> draws) {
  static constexpr std::array kByCount = {
      &Histograms::fill_exactly<1>, &Histograms::fill_exactly<2>, &Histograms::fill_exactly<3>,
      &Histograms::fill_exactly<4>, &Histograms::fill_exactly<5>, &Histograms::fill_exactly<6>,
      &Histograms::fill_exactly<7>, &Histograms::fill_exactly<8>};
  static_assert(kByCount.size() == kMostFeatures);
  if (!features.empty()) (this->*kByCount[features.size() - 1])(codes, features.data(), draws);
}

void fill_wide_histogram(const std::uint32_t* codes, std::span<const Draw> draws,
                         ClassArrays bins) {
  const std::array by_label = {bins.negative, bins.positive};
  for (const Draw& draw : draws) by_label[draw.label()][codes[draw.row]] += draw.weight();
}

}  // namespace rocwood
