// Response curves: where their points lie, and on which rows they are measured.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "base/catalogue/explaining.hpp"
#include "base/importance.hpp"
#include "base/sort.hpp"
#include "data/sparse_columns.hpp"
#include "model/explaining.hpp"
#include "rocwood/explain.hpp"
#include "scoring/dependence.hpp"

namespace rocwood {
namespace {

/// The tails get more than their share of points, since a rare class often lies there.
constexpr std::array kResponseQuantiles = {0.005, 0.02, 0.05, 0.1, 0.2,  0.3,  0.4,  0.5,
                                           0.6,   0.7,  0.8,  0.9, 0.95, 0.98, 0.995};
constexpr std::size_t kMostResponseLevels = 10;

/// How much work a set of curves gets.
struct ResponseEffort {
  MemberLimits members;
  std::size_t scored_rows;
  std::size_t counted_rows;  ///< Those that place the points.
  /// A summary is shown to others, so it leaves out a level that could identify a row.
  std::size_t fewest_of_level;
};

ResponseEffort effort_for_summary(std::size_t rows) {
  const std::size_t scale = std::clamp<std::size_t>(rows / 50'000, 1, 8);
  const std::size_t scored = scale > 1 ? 256 : std::clamp<std::size_t>(rows / 8, 64, 128);
  return {{64 * scale, 3 * scale}, scored, 2048 * scale, 5};
}

constexpr ResponseEffort kFullEffort = {{}, kMostDependenceRows, 65'536, 1};

/// On a very wide table, fewer rows are scored.
constexpr std::size_t kMostResponseCells = 1 << 22;
constexpr std::size_t kFewestResponseRows = 32;

/// Gives some rows of the input at a place.
using ReadInput = std::function<Column(std::size_t place, std::span<const std::uint32_t> rows)>;

void add_quantiles(std::span<const double> sorted, std::vector<double>& grid) {
  for (const double quantile : kResponseQuantiles) {
    grid.push_back(sorted[static_cast<std::size_t>(quantile * static_cast<double>(sorted.size()))]);
  }
  std::ranges::sort(grid);
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
}

/// Each point's share is of the rows that lie nearest to it.
std::vector<ResponsePoint> points_of_numbers(const Column& column) {
  std::vector<double> values;
  for (std::size_t row = 0; row < column.rows(); ++row) {
    if (!std::isnan(column.number(row))) values.push_back(column.number(row));
  }
  sort_values(values);
  std::vector<double> finite = values;
  std::erase_if(finite, [](double value) { return std::isinf(value); });
  std::vector<double> grid = finite;
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  if (grid.size() > kResponseQuantiles.size()) {
    const std::vector<double> distinct = std::exchange(grid, {});
    add_quantiles(finite, grid);
    // Those alone would leave out nearly all but a value that most rows have, such as 0.
    if (2 * grid.size() < kResponseQuantiles.size()) add_quantiles(distinct, grid);
  }

  std::vector<ResponsePoint> points;
  const auto rows = static_cast<double>(column.rows());
  auto from = values.begin();
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const auto to = i + 1 == grid.size()
                        ? values.end()
                        : std::upper_bound(from, values.end(), between(grid[i], grid[i + 1]));
    points.push_back({.number = grid[i], .share = static_cast<double>(to - from) / rows});
    from = to;
  }
  const std::size_t missing = column.rows() - values.size();
  if (missing > 0) points.push_back({.share = static_cast<double>(missing) / rows});
  return points;
}

std::vector<ResponsePoint> points_of_levels(const Column& column, std::size_t fewest) {
  std::map<std::string_view, std::size_t> counts;
  std::size_t missing = 0;
  for (const std::int32_t index : column.indexes()) {
    ++(index < 0 ? missing : counts[column.levels()[index]]);
  }
  std::vector<ResponsePoint> points;
  const auto rows = static_cast<double>(column.rows());
  for (const auto& [level, count] : counts) {
    if (count < fewest) continue;
    points.push_back({.level = std::string(level), .share = static_cast<double>(count) / rows});
  }
  std::ranges::stable_sort(points, std::greater(), &ResponsePoint::share);
  points.resize(std::min(points.size(), kMostResponseLevels));
  if (missing > 0) points.push_back({.share = static_cast<double>(missing) / rows});
  return points;
}

Column column_of_points(const std::vector<ResponsePoint>& points, bool categorical) {
  std::vector<double> numbers;
  std::vector<std::int32_t> indexes;
  std::vector<std::string> levels;
  for (const ResponsePoint& point : points) {
    numbers.push_back(point.number.value_or(std::numeric_limits<double>::quiet_NaN()));
    indexes.push_back(point.level ? static_cast<std::int32_t>(levels.size()) : -1);
    if (point.level) levels.push_back(*point.level);
  }
  return categorical ? Column::categories({}, std::move(indexes), std::move(levels))
                     : Column::numbers({}, std::move(numbers));
}

InputColumn as_input(const Column& column, const Feature& feature) {
  return {&column, feature.categorical ? LevelCoder(column, feature.levels) : LevelCoder()};
}

/// `places` are among the inputs.
std::vector<Response> measure_responses(const ModelState& state,
                                        std::span<const std::size_t> places, const ReadInput& read,
                                        std::span<const std::uint32_t> rows,
                                        std::span<const double> weights,
                                        const ResponseEffort& effort, Job& job) {
  if (places.empty() || rows.empty()) return {};
  const Ensemble& ensemble = state.ensemble();
  const std::vector<std::uint32_t> counted = spread_sample(rows, effort.counted_rows, weights);
  std::vector<Response> responses;
  std::vector<Column> grids;
  grids.reserve(places.size());  // the sweeps point to them
  std::vector<Sweep> sweeps;
  sweeps.reserve(places.size());
  responses.reserve(places.size());
  for (const std::size_t place : places) {
    const Feature& feature = state.schema.features[ensemble.inputs[place].feature];
    const Column column = read(place, counted);
    std::vector<ResponsePoint> points = feature.categorical
                                            ? points_of_levels(column, effort.fewest_of_level)
                                            : points_of_numbers(column);
    grids.push_back(column_of_points(points, feature.categorical));
    sweeps.push_back({place, as_input(grids.back(), feature)});
    const bool is_date =
        std::ranges::count(state.schema.conventions.date_columns, feature.name) > 0;
    responses.push_back({feature.name, is_date, std::move(points)});
  }

  const std::size_t most =
      std::clamp(kMostResponseCells / ensemble.width(), kFewestResponseRows, effort.scored_rows);
  const std::vector<std::uint32_t> scored = spread_sample(counted, most, {});
  std::vector<Column> columns;
  columns.reserve(ensemble.inputs.size());
  for (std::size_t place = 0; place < ensemble.inputs.size(); ++place) {
    columns.push_back(read(place, scored));
  }
  const OwnedInputs sample(state, std::move(columns));
  const auto means = partial_dependence(ensemble, sample_members(ensemble, effort.members),
                                        sample.inputs, scored.size(), sweeps, job);
  for (std::size_t i = 0; i < responses.size(); ++i) {
    for (std::size_t j = 0; j < means[i].size(); ++j) responses[i].points[j].score = means[i][j];
  }
  return responses;
}

std::optional<std::size_t> input_of_feature(const Ensemble& ensemble, std::size_t feature) {
  const std::size_t place = ensemble.place_of(feature);
  if (place == ensemble.inputs.size() || ensemble.inputs[place].feature != feature) return {};
  return place;
}

std::vector<std::size_t> leading_inputs(const ModelState& state, std::size_t most) {
  std::vector<std::size_t> places;
  std::vector<std::size_t> features = relied_on(state.summary.importances, most);
  if (features.empty()) features = most_important(state.summary.importances, most);
  for (const std::size_t feature : features) {
    if (const auto place = input_of_feature(state.ensemble(), feature)) places.push_back(*place);
  }
  return places;
}

std::size_t input_named(const ModelState& state, const std::string& name) {
  std::vector<std::string> names;
  for (const Input& input : state.ensemble().inputs) {
    if (state.schema.features[input.feature].name == name) return names.size();
    names.push_back(state.schema.features[input.feature].name);
  }
  throw msg::no_such_response(name, names);
}

std::vector<Response> responses_for_summary(const ModelState& state, const ReadInput& read,
                                            const RowFacts& facts, Job& job) {
  std::vector<std::uint32_t> rows;
  rows.reserve(facts.labels.size());
  for (std::uint32_t row = 0; row < facts.labels.size(); ++row) {
    if (facts.labels[row] != kLeftOut) rows.push_back(row);
  }
  return measure_responses(state, leading_inputs(state, ResponseOptions().top), read, rows,
                           facts.sampling_weights, effort_for_summary(rows.size()), job);
}

ReadInput reader_of_inputs(std::span<const InputColumn> columns) {
  return [columns](std::size_t place, std::span<const std::uint32_t> rows) {
    return columns[place].column->select(rows);
  };
}

/// The training rows' own cells are gone, but trees cannot tell a bin's centre from them. Derived
/// features can, and have kept theirs.
Column decoded_column(const TrainingSet& set, std::uint32_t feature, bool is_source,
                      std::span<const std::uint32_t> rows) {
  const CodedFeature& coded = set.table.features()[feature];
  const auto decoded = [&](std::uint32_t code) {
    return code == coded.values ? kMissingCell : coded.bins.centre(code);
  };
  const SparseCodes* sparse = set.table.sparse();
  if (sparse != nullptr && !coded.categorical && !is_source) {
    std::vector<std::uint32_t> places;
    std::vector<double> values;
    const std::span entries = sparse->by_column[feature];
    for_each_match(entries, rows, &Entry::index, [&](std::size_t entry, std::uint32_t place) {
      places.push_back(place);
      values.push_back(decoded(entries[entry].code));
    });
    return SparseColumns::owning({}, rows.size(), std::move(places), std::move(values),
                                 decoded(sparse->usual[feature]));
  }
  if (!coded.categorical) {
    std::vector<double> numbers;
    numbers.reserve(rows.size());
    for (const std::uint32_t row : rows) {
      numbers.push_back(is_source ? set.derived.source_cell(row, feature)
                                  : decoded(set.table.code(row, feature)));
    }
    return Column::numbers({}, std::move(numbers));
  }
  std::map<std::uint32_t, std::int32_t> index_of = {{coded.values, -1}};
  std::vector<std::int32_t> indexes;
  std::vector<std::string> levels;
  for (const std::uint32_t row : rows) {
    const std::uint32_t code = set.table.code(row, feature);
    const auto [entry, is_new] = index_of.emplace(code, levels.size());
    if (is_new) levels.push_back(set.schema.features[feature].levels[code]);
    indexes.push_back(entry->second);
  }
  return Column::categories({}, std::move(indexes), std::move(levels));
}

}  // namespace

std::vector<std::uint32_t> spread_sample(std::span<const std::uint32_t> rows, std::size_t most,
                                         std::span<const double> weights) {
  if (rows.empty() || (rows.size() <= most && weights.empty())) return {rows.begin(), rows.end()};
  // One from each of so many equal stretches, at random so that no period in the rows can hide any.
  Random random(0, Purpose::kBins);
  std::vector<std::uint32_t> sample(most);
  if (weights.empty()) {
    for (std::size_t i = 0; i < most; ++i) {
      const std::size_t first = i * rows.size() / most;
      sample[i] = rows[first + random.below((i + 1) * rows.size() / most - first)];
    }
    return sample;
  }
  double stretch = 0;
  for (const std::uint32_t row : rows) stretch += weights[row] / static_cast<double>(most);
  std::size_t place = 0;
  double reached = weights[rows[0]];
  for (std::size_t i = 0; i < most; ++i) {
    const double wanted = (static_cast<double>(i) + random.uniform()) * stretch;
    while (reached <= wanted && place + 1 < rows.size()) reached += weights[rows[++place]];
    sample[i] = rows[place];
  }
  return sample;
}

OwnedInputs::OwnedInputs(const ModelState& state, std::vector<Column> columns)
    : columns_(std::move(columns)) {
  for (const Input& input : state.ensemble().inputs) {
    inputs.push_back(as_input(columns_[inputs.size()], state.schema.features[input.feature]));
  }
}

OwnedInputs::OwnedInputs(std::span<const InputColumn> given, std::span<const std::uint32_t> rows) {
  columns_.reserve(given.size());
  for (const InputColumn& input : given) {
    inputs.push_back({&columns_.emplace_back(input.column->select(rows)), input.levels});
  }
}

std::vector<Response> responses_in_training(const ModelState& state, const TrainingSet& set,
                                            Job& job) {
  std::vector<bool> is_source(state.schema.features.size());
  for (const DerivedInput& input : state.ensemble().derived) {
    for (const std::uint32_t source : sources_of(input.derivation.feature())) {
      is_source[source] = true;
    }
  }
  const auto read = [&](std::size_t place, std::span<const std::uint32_t> rows) {
    const std::uint32_t feature = state.ensemble().inputs[place].feature;
    return decoded_column(set, feature, is_source[feature], rows);
  };
  return responses_for_summary(state, read, set.rows.view(), job);
}

std::vector<Response> responses_on_new_rows(const ModelState& state,
                                            std::span<const InputColumn> columns,
                                            const RowFacts& rows, Job& job) {
  return responses_for_summary(state, reader_of_inputs(columns), rows, job);
}

std::vector<Response> responses(const Model& model, const Table& table,
                                const ResponseOptions& options, const Control& control) {
  const ModelState& state = ModelState::of(model);
  std::vector<std::size_t> places;
  places.reserve(options.features.size());
  for (const std::string& name : options.features) places.push_back(input_named(state, name));
  if (places.empty()) places = leading_inputs(state, options.top);
  if (table.rows() == 0) throw msg::no_rows_for_responses();
  Job job(control);
  MatchedColumns columns(state, table);
  std::vector<std::uint32_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return measure_responses(state, places, reader_of_inputs(columns.inputs()), rows, {}, kFullEffort,
                           job);
}

}  // namespace rocwood
