#include "data/features.hpp"

#include "base/catalogue/columns.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

/// Among more levels than this, as among ids, a difference of case is likely meant.
constexpr std::size_t kMostComparedLevels = 1000;

/// Such levels are not merged, because a and A may well differ.
void warn_of_similar_levels(const Column& column, std::vector<Notice>& notices) {
  if (column.levels().size() > kMostComparedLevels) return;
  std::unordered_map<std::string, std::string_view> by_looks;
  for (const std::string& level : column.levels()) {
    std::string_view stem = level;
    take_suffix(stem, ".");
    const auto [entry, is_new] = by_looks.try_emplace(plain_letters(stem), level);
    if (is_new || entry->second == level) continue;
    notices.push_back(msg::similar_levels(column.name(), entry->second, level));
    return;
  }
}

}  // namespace

std::vector<NewFeature> choose_features(const ColumnRoles& given, const ColumnFinder& finder,
                                        std::span<const RoleColumn> roles, std::size_t first) {
  std::vector<bool> is_taken(finder.size());
  for (const RoleColumn& role : roles) is_taken[role.column] = true;
  for (const std::string& name : given.ignore) is_taken[finder.given(name, "ignore")] = true;
  std::vector<std::optional<ColumnType>> types(finder.size());
  for (const std::string& name : given.categorical) {
    types[finder.given(name, "categorical")] = ColumnType::kCategory;
  }
  std::vector<NewFeature> features;
  for (std::size_t j = first; j < finder.size(); ++j) {
    if (!is_taken[j]) features.push_back({j, types[j]});
  }
  if (features.empty()) throw msg::no_feature_left(finder.listing());
  return features;
}

Dataset read_training_rows(const Source& source, std::span<const NewFeature> features,
                           std::span<const RoleColumn> roles, Reading& reading) {
  Dataset data;
  if (!are_unnamed(source.names)) data.conventions.columns = source.names;
  std::vector<std::string>& dates = data.conventions.date_columns;
  std::vector<Column> columns;
  for (const auto& [position, chosen] : features) {
    Cells column(source, position, chosen);
    if (column.name.empty()) column.name = default_name(position);
    const ColumnType type = chosen ? *chosen : type_of(column, reading);
    if (type == ColumnType::kDate) dates.push_back(column.name);
    if (type == ColumnType::kCategory) {
      KnownLevels none;
      columns.push_back(categories_from(std::move(column), none, reading));
      warn_of_similar_levels(columns.back(), reading.notices);
    } else {
      columns.push_back(numbers_from(column, type));
    }
  }
  if (!dates.empty()) reading.notices.push_back(msg::date_columns(dates));
  complete(data, std::move(columns), source, roles, reading);
  return data;
}

Column TrainedFeature::read(const Source& source, Reading& reading) {
  Cells cells(source, column, type);
  cells.name = feature->name;
  return type == ColumnType::kCategory ? categories_from(std::move(cells), levels, reading)
                                       : numbers_from(cells, type, date_order);
}

std::vector<TrainedFeature> trained_features(const Schema& schema,
                                             std::span<const std::size_t> columns) {
  std::vector<TrainedFeature> features;
  for (const ColumnType type : feature_types(schema)) {
    const Feature& feature = schema.features[features.size()];
    features.push_back({&feature, columns[features.size()], type, schema.conventions.date_order,
                        KnownLevels(feature.levels)});
  }
  return features;
}

}  // namespace rocwood::reading
