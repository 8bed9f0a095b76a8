// How much a feature's change moves the scores. The fewest sampled rows that would give it its
// distribution in training get another value, and are scored again.
#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/random.hpp"
#include "monitor/judging.hpp"

namespace rocwood::monitoring {
namespace {

/// Each takes a copy of the sample, so a wide table would take time in the square of its width.
constexpr std::size_t kMostEffects = 100;

constexpr double kNoCell = std::numeric_limits<double>::quiet_NaN();

struct MovedRows {
  std::vector<std::uint32_t> rows;
  std::vector<double> cells;
  std::size_t feature = 0;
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

std::vector<std::size_t> most_changed(std::span<const FeatureDrift> drifts) {
  std::vector<std::size_t> places(drifts.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t i) {
    return std::pair(drifts[i].status, drifts[i].psi.value_or(HUGE_VAL));
  });
  places.resize(std::min(places.size(), kMostEffects));
  return places;
}

/// The rows of all the moves, one after another, each with its own feature changed.
Table moved_table(const Table& table, std::span<const MovedRows> moves, const Watched& watched,
                  const RowSample& sample) {
  std::vector<std::uint32_t> rows;
  for (const MovedRows& moved : moves)
    rows.insert(rows.end(), moved.rows.begin(), moved.rows.end());
  std::vector<Column> columns = table.select(rows).columns();
  std::size_t first = 0;
  for (const MovedRows& moved : moves) {
    std::vector<double> cells(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) cells[i] = sample.cells(moved.feature)[rows[i]];
    std::ranges::copy(moved.cells, cells.data() + first);
    first += moved.cells.size();
    columns[watched.places[moved.feature]] =
        column_of(cells, watched.schema.features[moved.feature]);
  }
  return Table(std::move(columns));
}

}  // namespace

void measure_effects(const Model& model, const Watched& watched, const RowSample& sample,
                     const Counts& counts, std::span<FeatureDrift> drifts, const Control& control) {
  const Table table = sample.table();
  const std::vector<double> scores = model.score(table, control);

  // Each table takes time for every column, so the moves share one until it is as long as the
  // sample.
  std::vector<MovedRows> waiting;
  std::size_t waiting_rows = 0;
  const auto score_waiting = [&] {
    const std::vector<double> mended =
        model.score(moved_table(table, waiting, watched, sample), control);
    auto next = mended.begin();
    for (const MovedRows& moved : std::exchange(waiting, {})) {
      double sum = 0;
      for (const std::uint32_t row : moved.rows) sum += std::abs(*next++ - scores[row]);
      drifts[moved.feature].effect = sum / static_cast<double>(scores.size());
    }
    waiting_rows = 0;
  };
  const std::vector<Feature>& features = watched.schema.features;
  for (const std::size_t i : most_changed(drifts)) {
    MovedRows moved =
        move_to_baseline(sample.cells(i), counts.features[i], static_cast<double>(counts.rows),
                         watched.baseline.features[i], features[i].categorical);
    if (const std::optional<std::string>& partner = drifts[i].swapped_with) {
      const auto other = std::ranges::find(features, *partner, &Feature::name);
      moved = {std::vector<std::uint32_t>(sample.rows()), sample.cells(other - features.begin())};
      std::iota(moved.rows.begin(), moved.rows.end(), 0);
    }
    moved.feature = i;
    if (waiting_rows + moved.rows.size() > sample.rows()) score_waiting();
    waiting_rows += moved.rows.size();
    waiting.push_back(std::move(moved));
  }
  score_waiting();
}

}  // namespace rocwood::monitoring
