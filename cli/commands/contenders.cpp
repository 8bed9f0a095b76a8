// The A and B of compare, and the one reading of a file that serves both.
#include "cli/commands/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "base/catalogue/columns.hpp"
#include "base/text.hpp"

namespace rocwood::cli {
namespace {

constexpr std::string_view kColumnPrefix = "column:";

/// What a contender needs of the file. A column of scores knows no classes.
Schema needs_of(const Contender& contender) {
  if (contender.model) return contender.model->schema();
  Schema schema;
  schema.features.push_back({contender.name});
  schema.classes = {"", ""};
  return schema;
}

bool reads_as_date(const Schema& schema, const std::string& name) {
  return std::ranges::count(schema.conventions.date_columns, name) > 0;
}

void merge_conventions(Schema& merged, const Schema& more, const ColumnRoles& roles,
                       const ReadOptions& options) {
  Conventions& first = merged.conventions;
  const Conventions& second = more.conventions;
  const auto require_same = [](bool same, std::string_view flag) {
    if (same) return;
    throw DataError(fmt::format(
        "A and B were trained with a different {0}; give {0} to say how to read this file", flag));
  };
  require_same(options.missing || first.missing == second.missing, "--missing");
  require_same(options.date_order || !first.date_order || !second.date_order ||
                   first.date_order == second.date_order,
               "--date-order");
  require_same(options.first_year || !first.first_year || !second.first_year ||
                   first.first_year == second.first_year,
               "--first-year");
  require_same(!roles.label.empty() || merged.label_column.empty() || more.label_column.empty() ||
                   merged.label_column == more.label_column,
               "--label");
  require_same(!roles.groups.empty() || merged.groups_column.empty() ||
                   more.groups_column.empty() || merged.groups_column == more.groups_column,
               "--groups");
  if (!first.date_order) first.date_order = second.date_order;
  if (!first.first_year) first.first_year = second.first_year;
  // Where the two disagree, the file has to show its own mark.
  if (first.decimal != second.decimal) {
    first.decimal =
        first.decimal.empty() || second.decimal.empty() ? first.decimal + second.decimal : "";
  }
  first.exceptions.insert(first.exceptions.end(), second.exceptions.begin(),
                          second.exceptions.end());
  first.from_file = first.from_file && second.from_file;
  first.exact_ids = first.exact_ids && second.exact_ids;
  if (merged.label_column.empty()) merged.label_column = more.label_column;
  if (merged.groups_column.empty()) merged.groups_column = more.groups_column;
  if (merged.coordinate_columns.empty()) merged.coordinate_columns = more.coordinate_columns;
}

/// Adds the features that `merged` does not yet read in the same way. Gives the place of each
/// feature that `more` uses among the columns that will be read.
std::vector<std::size_t> merge_features(Schema& merged, const Schema& more) {
  std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> known;  // feature, column
  std::size_t columns = 0;
  for (std::size_t i = 0; i < merged.features.size(); ++i) {
    if (merged.features[i].used) known[merged.features[i].name] = {i, columns++};
  }
  std::vector<std::size_t> places;
  for (const Feature& feature : more.features) {
    if (!feature.used) continue;
    const bool date = reads_as_date(more, feature.name);
    if (const auto found = known.find(feature.name); found != known.end()) {
      const Feature& other = merged.features[found->second.first];
      if (!feature.categorical && !other.categorical && date != reads_as_date(merged, other.name)) {
        throw DataError(fmt::format(
            "column {} holds dates for one of A and B, and numbers for the other; compare the "
            "scores from rocwood predict",
            quote(feature.name)));
      }
      if (feature.categorical == other.categorical && feature.levels == other.levels) {
        places.push_back(found->second.second);
        continue;
      }
    }
    merged.features.push_back(feature);
    if (date) merged.conventions.date_columns.push_back(feature.name);
    places.push_back(columns++);
  }
  return places;
}

/// The reader takes a column of scores for a model's feature, and would say so. None for an error
/// that is not about the absence of this column.
std::optional<Notice> absent_column(const DataError& error, const std::string& column) {
  Notice notice = error.notice();
  if (notice.code != "table_lacks_columns") return std::nullopt;
  const auto argument = [&](std::string_view name) -> Argument::Value& {
    return std::ranges::find(notice.arguments, name, &Argument::name)->value;
  };
  const auto& absent = std::get<std::vector<std::string>>(argument("columns"));
  if (std::ranges::count(absent, column) == 0) return std::nullopt;
  argument("for_model") = false;
  return notice;
}

}  // namespace

std::optional<std::string> score_column(const std::string& argument) {
  if (argument.starts_with(kColumnPrefix)) return argument.substr(kColumnPrefix.size());
  std::error_code unknown;
  const auto status = std::filesystem::status(argument, unknown);
  const bool is_file = exists(status) && !is_directory(status);
  if (is_file || argument == kStandardStream || argument.ends_with(".rocwood")) return std::nullopt;
  return argument;
}

Contender load_contender(const std::string& argument, std::optional<double> threshold) {
  Contender contender;
  const std::optional<std::string> column = score_column(argument);
  contender.name = column.value_or(argument);
  if (contender.name.empty()) throw OptionError("give the column's name after column:");
  if (!column) contender.model = load_model(argument);
  contender.threshold = threshold;
  return contender;
}

Dataset read_for_both(const std::string& path, std::array<Contender, 2>& pair,
                      const ColumnRoles& roles, const ReadOptions& options,
                      const Control& control) {
  // The first model gives the defaults: the label, the classes and the order of the columns.
  const bool b_leads = !pair[0].model && pair[1].model;
  Contender& first = pair[b_leads ? 1 : 0];
  Contender& second = pair[b_leads ? 0 : 1];
  Schema merged = needs_of(first);
  const Schema more = needs_of(second);
  const auto own_columns = std::ranges::count_if(merged.features, &Feature::used);
  if (second.model) merge_conventions(merged, more, roles, options);
  const std::vector<std::size_t> places = merge_features(merged, more);

  Dataset data;
  try {
    data = read_dataset(path, merged, roles, options, control);
  } catch (const DataError& error) {
    for (const Contender& contender : pair) {
      const auto absent = contender.model ? std::nullopt : absent_column(error, contender.name);
      if (absent) throw DataError(msg::neither_model_nor_column(contender.name, *absent));
    }
    throw;
  }
  const std::vector<Column>& columns = data.features.columns();
  std::vector<Column> of_second;
  of_second.reserve(places.size());
  for (const std::size_t place : places) of_second.push_back(columns[place]);
  // A model that uses no column still needs to be told how many rows there are.
  if (own_columns > 0) first.table = Table({columns.begin(), columns.begin() + own_columns});
  if (!of_second.empty()) second.table = Table(std::move(of_second));
  return data;
}

Dataset read_scores(const std::string& path, const std::string& column, const ColumnRoles& roles,
                    const ReadOptions& options, const Control& control) {
  try {
    return read_dataset(path, needs_of(Contender{column}), roles, options, control);
  } catch (const DataError& error) {
    if (const std::optional<Notice> absent = absent_column(error, column)) throw DataError(*absent);
    throw;
  }
}

}  // namespace rocwood::cli
