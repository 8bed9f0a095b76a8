#include "data/features.hpp"

#include <limits>

#include "base/catalogue/columns.hpp"
#include "base/catalogue/species.hpp"
#include "base/notices.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"
#include "rocwood/monitor.hpp"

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

/// Whether a column in memory has a value that is a date, or else one that is a number.
bool holds(const Cells& column, bool dates) {
  for (std::size_t row = 0; column.numbers && row < column.numbers->rows(); ++row) {
    if (dates != (column.type == ColumnType::kDate)) break;
    if (!std::isnan(column.numbers->number(row))) return true;
  }
  const ColumnType type = dates ? ColumnType::kDate : ColumnType::kNumber;
  return std::ranges::any_of(column.cells, [&](const Cell& cell) { return cell.type == type; });
}

/// A model of format 1 scores these codes in memory as the numbers that they are.
void warn_of_missing_codes(const Column& column, Reading& reading, const Missing& missing) {
  const Column stored = column.is_sparse() ? column.stored_values() : column;
  const std::size_t count = std::min(stored.rows() + 1, column.rows());  // with any fill
  for (std::size_t i = 0; !missing.codes().empty() && i < count; ++i) {
    const double value = i < stored.rows() ? stored.number(i) : column.fill();
    if (!missing.is_code(value)) continue;
    return reading.notices.push_back(msg::missing_code_as_number(column.name(), value));
  }
}

}  // namespace

std::vector<NewFeature> choose_features(const ColumnRoles& given, const ColumnFinder& finder,
                                        std::span<const RoleColumn> roles, std::size_t first) {
  std::vector<bool> is_taken(finder.size());
  for (const auto& [role, column] : roles) {
    if (!role->stays_feature) is_taken[column] = true;
  }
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
  const auto feature_of = [&](const std::string& name, const char* option) {
    const auto found = std::ranges::find(features, finder.given(name, option), &NewFeature::column);
    if (found == features.end()) throw msg::constraint_without_feature(OptionName{option}, name);
    return found;
  };
  for (const std::string& name : given.increasing)
    feature_of(name, "increasing")->increasing = true;
  for (const std::string& name : given.decreasing)
    feature_of(name, "decreasing")->decreasing = true;
  return features;
}

Dataset read_training_rows(const Source& source, std::span<const NewFeature> features,
                           std::span<const RoleColumn> roles, Reading& reading) {
  Dataset data;
  data.conventions.from_file = reading.is_file;
  data.conventions.exact_ids = true;
  if (!are_unnamed(source.names)) data.conventions.columns = source.names;
  std::vector<std::string>& dates = data.conventions.date_columns;
  std::vector<Column> columns;
  columns.reserve(features.size());
  for (const auto& [position, chosen, increasing, decreasing] : features) {
    Cells column(source, position, chosen);
    if (column.name.empty()) column.name = default_name(position);
    if (increasing) data.increasing.push_back(column.name);
    if (decreasing) data.decreasing.push_back(column.name);
    const ColumnType type = chosen ? *chosen : type_of(column, reading);
    if (type == ColumnType::kDate) dates.push_back(column.name);
    if (type == ColumnType::kCategory) {
      if (warn_of_equal_codes(column, reading)) {
        data.conventions.exceptions.push_back({.column = column.name, .has_equal_codes = true});
      }
      KnownLevels none;
      columns.push_back(categories_from(std::move(column), none, reading));
      warn_of_similar_levels(columns.back(), reading.notices);
    } else {
      columns.push_back(numbers_from(column, type, reading));
    }
  }
  if (!dates.empty()) reading.notices.push_back(msg::date_columns(dates));
  complete(data, std::move(columns), source, roles, reading);
  return data;
}

Column TrainedFeature::read(const Source& source, Reading& reading) {
  Cells cells(source, column, type);
  cells.name = feature->name;
  if (type == ColumnType::kCategory) {
    if (own.has_equal_codes && holds(cells, false)) {
      reading.notices.push_back(msg::codes_as_numbers(cells.name));
    }
    return categories_from(std::move(cells), levels, reading);
  }
  if (reading.is_file) return numbers_from(cells, type, reading);

  Notation notation = {{own.date_order, trained->first_year, own.date_pattern}};
  if (!own.date_order) notation.dates.order = trained->date_order;
  if (trained->from_file) {
    notation.decimal = (own.decimal.empty() ? trained->decimal : own.decimal) == "," ? ',' : '.';
  }
  Column numbers = numbers_from(cells, type, reading, notation);
  const bool were_dates = type == ColumnType::kDate;
  const auto is_numeral = [&](const Cell& cell) {
    return !cell.type && has_digit(cell.text) && !parse_date(trimmed(cell.text), notation.dates) &&
           !reading.is_missing(cell);
  };
  if (holds(cells, !were_dates) || (were_dates && std::ranges::any_of(cells.cells, is_numeral))) {
    reading.notices.push_back(msg::dates_or_numbers(cells.name, were_dates));
  }
  if (trained->missing && !trained->from_file) {
    warn_of_missing_codes(numbers, reading, Missing(trained->missing));
  }
  return numbers;
}

std::vector<TrainedFeature> trained_features(const Schema& schema,
                                             std::span<const std::size_t> columns) {
  const Conventions& trained = schema.conventions;
  std::unordered_map<std::string_view, ColumnConventions> exceptions;
  for (const ColumnConventions& own : trained.exceptions) exceptions.emplace(own.column, own);
  std::vector<TrainedFeature> features;
  features.reserve(columns.size());
  for (const ColumnType type : feature_types(schema)) {
    const Feature& feature = schema.features[features.size()];
    const auto own = exceptions.find(feature.name);
    features.push_back({&feature, columns[features.size()], type, &trained,
                        own == exceptions.end() ? ColumnConventions{} : own->second,
                        KnownLevels(feature.levels, trained)});
  }
  return features;
}

Schema without_absent(Schema schema, const ColumnFinder& finder) {
  const auto is_absent = [&](const Feature& each) { return each.used && !finder.named(each.name); };
  if (2 * std::ranges::count_if(schema.features, is_absent) >
      std::ranges::count(schema.features, true, &Feature::used)) {
    return schema;
  }
  for (Feature& feature : schema.features) feature.used &= !is_absent(feature);
  return schema;
}

Schema without_absent(Schema schema, std::span<const std::string> names) {
  return without_absent(std::move(schema), ColumnFinder(names));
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
  reading::notice_century(reading.guessed_year, reading.notices);
  data.notices = std::move(reading.notices);
  publish(data);
  return data;
}

namespace {

/// read(feature, reading) gives the column of each feature that is used.
template <class Read>
Table read_trained(const Source& source, const Schema& schema, std::vector<Notice>& notices,
                   const Read& read) {
  static constexpr double kUnread = std::numeric_limits<double>::quiet_NaN();
  const std::vector<std::size_t> places = reading::match_features(
      schema, has_names(schema) ? source.names : std::vector<std::string>(source.names.size()));
  reading::Reading reading;
  if (schema.conventions.from_file) reading.missing = reading::Missing(schema.conventions.missing);
  std::vector<Column> columns;
  for (reading::TrainedFeature& each : reading::trained_features(schema, places)) {
    columns.push_back(each.feature->used
                          ? read(each, reading)
                          : Column::view(each.feature->name, &kUnread, source.rows, 0));
  }
  reading::notice_century(reading.guessed_year, reading.notices);
  append(notices, condensed(reading.notices));
  return Table(std::move(columns));
}

}  // namespace

Table read_features(const Source& source, const Schema& schema) {
  std::vector<Notice> unheard;
  return read_features(source, schema, unheard);
}

Table read_features(const Source& source, const Schema& schema, std::vector<Notice>& notices) {
  return read_trained(
      source, schema, notices,
      [&](reading::TrainedFeature& each, reading::Reading& how) { return each.read(source, how); });
}

Table read_features_as_found(const Source& source, const Schema& schema) {
  const Schema present = has_names(schema) ? reading::without_absent(schema, source.names) : schema;
  std::vector<Notice> unheard;
  return read_trained(source, present, unheard,
                      [&](reading::TrainedFeature& each, reading::Reading& how) {
                        try {
                          return each.read(source, how);
                        } catch (const DataError&) {
                          each.type = ColumnType::kCategory;
                          return each.read(source, how);
                        }
                      });
}

void read_role(Dataset& data, std::string_view role, const Source& source) {
  reading::Reading reading;
  if (const auto axes = reading::coordinate_roles(); role == axes[0].option) {
    if (source.names.size() != axes.size()) throw msg::two_coordinates(source.names.size());
    for (const std::size_t i : {0, 1})
      axes[i].read(reading::Cells(source, i, axes[i].type), reading, data);
    return;
  }
  const auto roles = reading::all_roles().subspan(1);
  const auto found = std::ranges::find(roles, role, &reading::Role::option);
  if (found == roles.end()) throw msg::no_such_role(role);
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
