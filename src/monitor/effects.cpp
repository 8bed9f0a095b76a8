// How much a feature's change moves the scores. The fewest sampled rows that would give it its
// distribution in training get another value, and are scored again.
#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "base/random.hpp"
#include "monitor/judging.hpp"

namespace rocwood::monitoring {
namespace {

/// Each takes a copy of the sample, so a wide table would take time in the square of its width.
constexpr std::size_t kMostEffects = 100;

constexpr double kNoCell = std::numeric_limits<double>::quiet_NaN();

Column column_of(const std::vector<double>& cells, const Feature& feature) {
  if (!feature.categorical) return Column::numbers(feature.name, cells);
  std::map<std::size_t, std::int32_t> indexes_by_place;
  std::vector<std::string> levels;
  std::vector<std::int32_t> indexes(cells.size(), -1);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (std::isnan(cells[row])) continue;
    const auto place = static_cast<std::size_t>(cells[row]);
    const auto [entry, is_new] = indexes_by_place.try_emplace(place, levels.size());
    indexes[row] = entry->second;
    if (!is_new) continue;
    // Levels are in byte order, so one that begins with the last is none of them.
    const std::string last = feature.levels.empty() ? "" : feature.levels.back();
    levels.push_back(place < feature.levels.size() ? feature.levels[place] : last + "?");
  }
  return Column::categories(feature.name, std::move(indexes), std::move(levels));
}

Table table_of(const RowSample& sample, const Schema& schema) {
  std::vector<Column> columns;
  for (std::size_t i = 0; i < schema.features.size(); ++i) {
    const Feature& feature = schema.features[i];
    columns.push_back(feature.used ? column_of(sample.cells(i), feature)
                                   : Column::view(feature.name, &kNoCell, sample.rows(), 0));
  }
  return Table(std::move(columns));
}

struct MovedRows {
  std::vector<std::uint32_t> rows;
  std::vector<double> cells;
};

/// Moves rows from the bins that have too many to those that have too few.
MovedRows move_to_baseline(std::span<const double> cells, const FeatureCounts& counts, double rows,
                           const FeatureBaseline& baseline, bool categorical) {
  const auto share = [&](std::size_t bin) { return static_cast<double>(counts.bins[bin]) / rows; };
  std::vector<double> lacking(baseline.shares.size());
  for (std::size_t bin = 0; bin < lacking.size(); ++bin) {
    lacking[bin] = std::max(baseline.shares[bin] - share(bin), 0.0);
  }
  std::partial_sum(lacking.begin(), lacking.end(), lacking.begin());

  Random random(0);
  MovedRows moved;
  const std::vector<std::uint32_t> bins = bins_of(cells, baseline, categorical);
  for (std::uint32_t row = 0; row < bins.size(); ++row) {
    if (random.uniform() * share(bins[row]) <= baseline.shares[bins[row]]) continue;
    const std::size_t bin =
        std::ranges::upper_bound(lacking, random.uniform() * lacking.back()) - lacking.begin();
    moved.rows.push_back(row);
    moved.cells.push_back(bin < baseline.bins() ? baseline.typical[bin] : kNoCell);
  }
  return moved;
}

std::vector<std::size_t> most_changed(const Schema& schema, std::span<const FeatureDrift> drifts) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < drifts.size(); ++i) {
    if (schema.features[i].used) places.push_back(i);
  }
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t i) {
    return std::pair(drifts[i].status, drifts[i].psi.value_or(HUGE_VAL));
  });
  places.resize(std::min(places.size(), kMostEffects));
  return places;
}

}  // namespace

void measure_effects(const Model& model, const RowSample& sample, const Counts& counts,
                     std::span<FeatureDrift> drifts, const Control& control) {
  const Schema& schema = model.schema();
  const Table table = table_of(sample, schema);
  const std::vector<double> scores = model.score(table, control);
  for (const std::size_t i : most_changed(schema, drifts)) {
    const Feature& feature = schema.features[i];
    MovedRows moved =
        move_to_baseline(sample.cells(i), counts.features[i], static_cast<double>(counts.rows),
                         ModelState::of(model).baseline->features[i], feature.categorical);
    if (const std::optional<std::string>& partner = drifts[i].swapped_with) {
      const auto other = std::ranges::find(schema.features, *partner, &Feature::name);
      moved = {std::vector<std::uint32_t>(sample.rows()),
               sample.cells(other - schema.features.begin())};
      std::iota(moved.rows.begin(), moved.rows.end(), 0);
    }
    std::vector<Column> columns = table.select(moved.rows).columns();
    columns[i] = column_of(moved.cells, feature);
    const std::vector<double> mended = model.score(Table(std::move(columns)), control);
    double sum = 0;
    for (std::size_t j = 0; j < mended.size(); ++j) {
      sum += std::abs(mended[j] - scores[moved.rows[j]]);
    }
    drifts[i].effect = sum / static_cast<double>(scores.size());
  }
}

}  // namespace rocwood::monitoring
