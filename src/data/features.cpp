#include "data/features.hpp"

#include <limits>

#include "base/catalogue/columns.hpp"
#include "base/notices.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood {
namespace reading {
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

}  // namespace reading

// The same for a table in memory.

Dataset read_dataset(const Source& source, const ColumnRoles& roles) {
  const reading::ColumnFinder finder(source.names);
  const std::vector<reading::RoleColumn> found = find_roles(roles, finder);
  reading::Reading reading;
  reading.classes = reading::class_choice(roles);
  reading.labels_by_spelling = true;
  Dataset data = read_training_rows(source, choose_features(roles, finder, found), found, reading);
  data.notices = std::move(reading.notices);
  publish(data);
  return data;
}

Table read_features(const Source& source, const Schema& schema) {
  static constexpr double kUnread = std::numeric_limits<double>::quiet_NaN();
  const std::vector<std::size_t> places = reading::match_features(
      schema, has_names(schema) ? source.names : std::vector<std::string>(source.names.size()));
  reading::Reading reading;
  std::vector<Column> columns;
  for (reading::TrainedFeature& each : reading::trained_features(schema, places)) {
    columns.push_back(each.feature->used
                          ? each.read(source, reading)
                          : Column::view(each.feature->name, &kUnread, source.rows, 0));
  }
  return Table(std::move(columns));
}

void read_role(Dataset& data, std::string_view role, const Source& source) {
  const auto roles = reading::all_roles().subspan(1);
  const auto found = std::ranges::find(roles, role, &reading::Role::option);
  if (found == roles.end()) throw msg::no_such_role(role);
  reading::Reading reading;
  found->read(reading::Cells(source, 0, found->type), reading, data);
}

Labels read_labels(const Source& source, const ClassChoice& choice) {
  reading::Reading reading;
  reading.classes = choice;
  return labels_from(reading::Cells(source, 0, ColumnType::kCategory), reading);
}

std::vector<ColumnType> feature_types(const Schema& schema) {
  const std::unordered_set<std::string_view> dates(schema.conventions.date_columns.begin(),
                                                   schema.conventions.date_columns.end());
  std::vector<ColumnType> types;
  types.reserve(schema.features.size());
  for (const Feature& feature : schema.features) {
    types.push_back(feature.categorical            ? ColumnType::kCategory
                    : dates.contains(feature.name) ? ColumnType::kDate
                                                   : ColumnType::kNumber);
  }
  return types;
}

bool has_names(const Schema& schema) {
  for (std::size_t i = 0; i < schema.features.size(); ++i) {
    if (schema.features[i].name != reading::default_name(i)) return true;
  }
  return !schema.conventions.columns.empty();  // where x0, x1 and so on were real names
}

}  // namespace rocwood
