// The rules, applied to a table in memory.
#include "rocwood/source.hpp"

#include <limits>

#include "base/catalogue/columns.hpp"
#include "base/notices.hpp"
#include "data/features.hpp"

namespace rocwood {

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
