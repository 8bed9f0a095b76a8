// Where two numbers nearly agree, their difference is what single cuts are slowest to find.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "members/derived/fitting.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kPartnersOfNumber = 2;
constexpr double kLeastCorrelation = 0.7;

/// Centred, and scaled to a length of 1. A missing value is at the centre.
std::vector<double> unit_codes(const CodedTable& table, std::uint32_t feature,
                               std::span<const Draw> draws) {
  const double missing = table.features()[feature].values;
  std::vector<double> codes;
  codes.reserve(draws.size());
  for (const Draw draw : draws) codes.push_back(table.code(draw.row, feature));
  const auto absent = static_cast<double>(std::ranges::count(codes, missing));
  const double mean = (std::accumulate(codes.begin(), codes.end(), 0.0) - absent * missing) /
                      std::max(static_cast<double>(codes.size()) - absent, 1.0);
  for (double& code : codes) code = code == missing ? 0 : code - mean;
  const double length =
      std::sqrt(std::inner_product(codes.begin(), codes.end(), codes.begin(), 0.0));
  for (double& code : codes) code = length > 0 ? code / length : 0;
  return codes;
}

}  // namespace

std::vector<std::array<std::uint32_t, 2>> alike_numbers(const CodedTable& table,
                                                        std::span<const std::uint32_t> numbers,
                                                        std::span<const Draw> draws) {
  using Likeness = std::pair<double, std::array<std::uint32_t, 2>>;
  std::vector<std::vector<double>> codes;
  std::vector<std::vector<Likeness>> by_number(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::vector<double>& own = codes.emplace_back(unit_codes(table, numbers[i], draws));
    for (std::size_t j = 0; j < i; ++j) {
      const double correlation =
          std::abs(std::inner_product(own.begin(), own.end(), codes[j].begin(), 0.0));
      if (correlation < kLeastCorrelation) continue;
      by_number[j].push_back(
          by_number[i].emplace_back(-correlation, std::array{numbers[j], numbers[i]}));
    }
  }
  std::vector<Likeness> closest;
  for (std::vector<Likeness>& own : by_number) {
    std::ranges::sort(own);
    closest.insert(closest.end(), own.data(), own.data() + std::min(own.size(), kPartnersOfNumber));
  }
  std::ranges::sort(closest);
  std::vector<std::array<std::uint32_t, 2>> pairs;
  for (const auto& [likeness, pair] : closest) {
    if (pairs.empty() || pairs.back() != pair) pairs.push_back(pair);
  }
  return pairs;
}

}  // namespace rocwood
