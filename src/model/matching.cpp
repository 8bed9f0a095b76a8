#include "model/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <unordered_map>

#include "base/catalogue/rows.hpp"
#include "base/text.hpp"

namespace rocwood {
namespace {

/// Whether the columns are the features in their order, or have no names to say otherwise.
bool matches_by_position(const std::vector<Feature>& features, const std::vector<Column>& columns) {
  const auto is_unnamed = [](const Column& column) { return column.name().empty(); };
  if (std::all_of(columns.begin(), columns.end(), is_unnamed)) {
    if (columns.size() == features.size()) return true;
    throw msg::unnamed_width_differs(columns.size(), features.size());
  }
  return std::equal(features.begin(), features.end(), columns.begin(), columns.end(),
                    [](const Feature& f, const Column& column) { return f.name == column.name(); });
}

/// The place of each used feature's column.
std::vector<std::size_t> places_by_name(const std::vector<Feature>& features,
                                        const std::vector<Column>& columns) {
  std::unordered_multimap<std::string_view, std::size_t> named;
  for (std::size_t i = 0; i < columns.size(); ++i) named.emplace(columns[i].name(), i);
  std::vector<std::size_t> places(features.size());
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (!features[i].used) continue;
    const std::size_t count = named.count(features[i].name);
    if (count > 1) {
      throw msg::column_named_twice(features[i].name);
    }
    if (count == 0) {
      absent.push_back(features[i].name);
    } else {
      places[i] = named.find(features[i].name)->second;
    }
  }
  if (!absent.empty()) {
    throw msg::table_lacks_columns(absent.size(), absent);
  }
  return places;
}

}  // namespace

MatchedColumns::MatchedColumns(const ModelParts& model, const Table& table) : model_(model) {
  const std::vector<Feature>& features = model.schema.features;
  const std::vector<Column>& columns = table.columns();
  std::vector<std::size_t> places;
  if (!matches_by_position(features, columns)) places = places_by_name(features, columns);

  inputs_.resize(model.forest.inputs.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::size_t index = model.forest.inputs[i].feature;
    const Feature& feature = features[index];
    const Column& column = as_kind(columns[places.empty() ? index : places[index]], feature);
    inputs_[i].column = &column;
    if (feature.categorical) inputs_[i].levels = LevelCoder(column, feature.levels);
  }
}

const Column& MatchedColumns::as_kind(const Column& column, const Feature& feature) {
  if (column.is_categorical() == feature.categorical) return column;
  if (feature.categorical) {
    return *converted_.emplace_back(std::make_unique<Column>(column.as_categories()));
  }
  const auto cells = column.indexes();
  const auto text = std::find_if(cells.begin(), cells.end(), [](auto cell) { return cell >= 0; });
  if (text != cells.end()) {
    throw msg::text_in_numeric_feature(feature.name, text - cells.begin() + 1,
                                       column.levels()[*text]);
  }
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  return *converted_.emplace_back(
      std::make_unique<Column>(Column::view(feature.name, &kNone, column.rows(), 0)));
}

void MatchedColumns::add_to(Surprises& surprises) const {
  surprises.unseen_levels.resize(model_.schema.features.size());
  surprises.missing_values.resize(model_.schema.features.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const ForestInput& input = model_.forest.inputs[i];
    surprises.unseen_levels[input.feature] += inputs_[i].unseen;
    if (!input.had_missing) surprises.missing_values[input.feature] += inputs_[i].missing;
  }
}

std::vector<Notice> Surprises::notices(const Schema& schema) const {
  constexpr std::size_t kMostNamed = 5;
  std::string cells;
  std::size_t kinds = 0;
  const auto list = [&](const std::vector<std::uint64_t>& counts, std::string_view noun) {
    for (std::size_t i = 0; i < std::min(counts.size(), schema.features.size()); ++i) {
      if (counts[i] == 0 || ++kinds > kMostNamed) continue;
      cells += fmt::format("{}{} in {}", cells.empty() ? "" : ", ", counted(counts[i], noun),
                           quote(schema.features[i].name));
    }
  };
  list(unseen_levels, "unseen level");
  list(missing_values, "missing value");
  if (kinds == 0) return {};
  if (kinds > kMostNamed) cells += fmt::format(", and more in {} others", kinds - kMostNamed);
  return {msg::unfamiliar_cells(cells)};
}

std::string Surprises::warning(const Schema& schema) const {
  const std::vector<Notice> found = notices(schema);
  return found.empty() ? "" : sentence(found[0]);
}

}  // namespace rocwood
