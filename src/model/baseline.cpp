#include "model/baseline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "data/sparse_columns.hpp"
#include "model/bytes.hpp"

namespace rocwood {

std::vector<double> cells_of(const Column& column, const Feature& feature) {
  std::vector<double> cells(column.rows());
  if (column.is_sparse()) {
    std::ranges::fill(cells, column.fill());
    for_each_entry(column, [&](std::uint32_t row, double value) { cells[row] = value; });
    return cells;
  }
  if (!feature.categorical) {
    for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = column.number(row);
    return cells;
  }
  std::vector<std::uint32_t> codes(cells.size());
  LevelCoder(column, feature.levels).code(column, 0, codes);
  std::ranges::transform(codes, cells.begin(), [&](std::uint32_t code) {
    if (code == kMissingCode) return std::numeric_limits<double>::quiet_NaN();
    return static_cast<double>(std::min<std::size_t>(code, feature.levels.size()));
  });
  return cells;
}

std::vector<std::uint32_t> bins_of(std::span<const double> cells, const FeatureBaseline& baseline,
                                   bool categorical) {
  const std::vector<double>& cuts = baseline.cuts;
  std::vector<std::uint32_t> bins(cells.size());
  if (cells.empty()) return bins;
  NumberCoder(cuts).code(Column::view({}, cells.data(), cells.size()), 0, bins);
  const auto rest = static_cast<std::uint32_t>(cuts.size());
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const bool is_other_level = categorical && bins[i] < rest && cuts[bins[i]] != cells[i];
    bins[i] = is_other_level ? rest : std::min(bins[i], rest + 1);
  }
  return bins;
}

std::vector<std::int16_t> ranks_of(std::span<const double> cells, const FeatureBaseline& baseline) {
  std::array<std::int16_t, kBaselineBins + 1> by_bin = {};
  const double present = 1 - baseline.shares.back();
  double below = 0;
  for (std::size_t bin = 0; bin < baseline.bins() && present > 0; ++bin) {
    const double middle = std::min((below + baseline.shares[bin] / 2) / present, 1.0);
    by_bin[bin] = static_cast<std::int16_t>(std::lround(200 * middle - 100));
    below += baseline.shares[bin];
  }
  std::vector<std::int16_t> ranks;
  ranks.reserve(cells.size());
  for (const std::uint32_t bin : bins_of(cells, baseline, false)) ranks.push_back(by_bin[bin]);
  return ranks;
}

std::vector<std::int64_t> rank_correlations(std::span<const std::vector<std::int16_t>> ranks) {
  std::vector<double> sums;
  for (const auto& list : ranks) sums.push_back(std::accumulate(list.begin(), list.end(), 0));
  const auto covariance = [&](std::size_t i, std::size_t j) {
    const int products = std::inner_product(ranks[i].begin(), ranks[i].end(), ranks[j].begin(), 0);
    return products * static_cast<double>(ranks[i].size()) - sums[i] * sums[j];
  };
  std::vector<double> deviations;
  std::vector<std::int64_t> correlations;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    deviations.push_back(std::sqrt(covariance(i, i)));
    for (std::size_t j = 0; j < i; ++j) {
      const double scale = deviations[i] * deviations[j];
      correlations.push_back(scale > 0 ? std::lround(100 * covariance(i, j) / scale) : 0);
    }
  }
  return correlations;
}

void require_sound(const Baseline& baseline, const Schema& schema) {
  const auto require = [](bool sound) { require_sound(sound, "its baseline is not valid"); };
  const auto is_part = [](double share) { return share >= 0 && share <= 1; };
  const std::vector<FeatureBaseline>& features = baseline.features;
  require(features.empty() || (features.size() == schema.features.size() && baseline.rows >= 1));
  for (std::size_t i = 0; i < features.size(); ++i) {
    const FeatureBaseline& each = features[i];
    const Feature& feature = schema.features[i];
    require(each.is_known() ? feature.used : !feature.used || !feature.categorical);
    if (!each.is_known()) continue;
    require(each.bins() <= kBaselineBins && each.typical.size() == each.bins() &&
            each.shares.size() == each.bins() + 1 && std::ranges::all_of(each.shares, is_part) &&
            std::ranges::adjacent_find(each.cuts, std::greater_equal()) == each.cuts.end() &&
            is_part(each.novel) && each.design_effect >= 1);
    if (!schema.features[i].categorical) continue;
    const auto levels = static_cast<double>(schema.features[i].levels.size());
    for (const double cut : each.cuts) require(cut >= 0 && cut < levels);
    for (const double level : each.typical) require(level >= 0 && level <= levels);
  }
  const std::size_t count = baseline.correlated.size();
  require(count <= kMostCorrelated && baseline.correlations.size() == count * (count - 1) / 2);
  for (const std::uint64_t i : baseline.correlated) {
    require(i < features.size() && features[i].is_known() && !schema.features[i].categorical);
  }
}

}  // namespace rocwood
