#include "monitor/sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/random.hpp"
#include "data/sparse_columns.hpp"

namespace rocwood::monitoring {
namespace {

constexpr std::size_t kMostSampledRows = 4096;
constexpr std::size_t kFewestSampledRows = 256;
constexpr std::size_t kMostSampledCells = 1 << 23;

}  // namespace

Watched::Watched(const ModelState& model) {
  const Baseline& all = *model.baseline;
  baseline = {.rows = all.rows, .correlations = all.correlations};
  schema.conventions.date_columns = model.schema.conventions.date_columns;
  for (std::size_t i = 0; i < all.features.size(); ++i) {
    if (!all.features[i].is_known()) continue;
    places.push_back(i);
    schema.features.push_back(model.schema.features[i]);
    baseline.features.push_back(all.features[i]);
  }
  for (const std::uint64_t i : all.correlated) {
    baseline.correlated.push_back(std::ranges::lower_bound(places, i) - places.begin());
  }
}

RowSample::RowSample(const ModelState& model, const Watched& watched)
    : schema_(model.schema),
      watched_(watched),
      most_rows_(std::clamp(kMostSampledCells / std::max<std::size_t>(watched.places.size(), 1),
                            kFewestSampledRows, kMostSampledRows)),
      cells_(watched.places.size()) {
  for (const Input& input : model.ensemble().inputs) {
    if (!cells_.empty() && !model.baseline->features[input.feature].is_known()) {
      rare_.push_back({input.feature});
    }
  }
}

bool RowSample::is_in(std::uint64_t number) const {
  return Random(number).next() <= highest_ticket_;
}

void RowSample::add(const Table& table) {
  if (cells_.empty()) return;
  const std::uint64_t first = std::exchange(seen_, seen_ + table.rows());
  std::vector<std::uint32_t> chosen;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    if (is_in(first + row)) chosen.push_back(row);
    while (numbers_.size() + chosen.size() > most_rows_) {
      highest_ticket_ /= 2;
      thin();
      std::erase_if(chosen, [&](std::uint32_t own) { return !is_in(first + own); });
    }
  }
  for (const std::uint32_t row : chosen) numbers_.push_back(first + row);
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const std::vector<double> more =
        cells_of(table.columns()[watched_.places[i]].select(chosen), watched_.schema.features[i]);
    cells_[i].insert(cells_[i].end(), more.begin(), more.end());
  }
  for (RareCells& rare : rare_) {
    const Column& column = table.columns()[rare.place];
    if (first == 0) rare.fill = column.fill();
    const auto take = [&](std::uint32_t row, double value) {
      if (is_same_number(value, rare.fill) || !is_in(first + row)) return;
      rare.entries.emplace_back(first + row, value);
    };
    if (column.is_sparse() && is_same_number(column.fill(), rare.fill)) {
      for_each_entry(column, take);
    } else {
      for (const std::uint32_t row : chosen) take(row, column.number(row));
    }
  }
}

void RowSample::thin() {
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < numbers_.size(); ++row) {
    if (is_in(numbers_[row])) kept.push_back(row);
  }
  const auto keep = [&](auto& values) {
    for (std::size_t i = 0; i < kept.size(); ++i) values[i] = values[kept[i]];
    values.resize(kept.size());
  };
  for (std::vector<double>& cells : cells_) keep(cells);
  keep(numbers_);
  for (RareCells& rare : rare_) {
    std::erase_if(rare.entries, [&](const auto& entry) { return !is_in(entry.first); });
  }
}

Table RowSample::table() const {
  const Column unread = SparseColumns::owning({}, rows(), {}, {}, std::nan(""));
  std::vector<Column> columns;
  columns.reserve(schema_.features.size());
  for (const Feature& feature : schema_.features) columns.push_back(unread.renamed(feature.name));
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    columns[watched_.places[i]] = column_of(cells_[i], watched_.schema.features[i]);
  }
  for (const RareCells& rare : rare_) {
    std::vector<std::uint32_t> stored;
    std::vector<double> values;
    for (const auto& [number, value] : rare.entries) {
      stored.push_back(std::ranges::lower_bound(numbers_, number) - numbers_.begin());
      values.push_back(value);
    }
    columns[rare.place] = SparseColumns::owning(schema_.features[rare.place].name, rows(),
                                                std::move(stored), std::move(values), rare.fill);
  }
  return Table(std::move(columns));
}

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

}  // namespace rocwood::monitoring
