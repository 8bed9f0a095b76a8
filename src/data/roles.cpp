#include "data/roles.hpp"

#include "base/catalogue/columns.hpp"
#include "base/catalogue/rules.hpp"
#include "base/catalogue/species.hpp"
#include "data/dictionary.hpp"
#include "data/sparse_columns.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

void read_label(const Cells& column, Reading& reading, Dataset& data) {
  Labels labels = labels_from(column, reading);
  data.labels = std::move(labels.rows);
  data.classes = labels.classes;
  data.label_column = column.name;
}

void read_groups(const Cells& column, Reading& reading, Dataset& data) {
  Dictionary keys;
  std::vector<std::uint32_t> ids(column.cells.size());
  for (std::uint32_t i = 0; i < ids.size(); ++i) {
    reading.check(i);
    const Cell& cell = column.cells[i];
    if (column.rows[i] > 0 && reading.is_missing(cell)) {
      throw column.at(i, msg::missing_group(column.subject("groups"), cell.text));
    }
    ids[i] = reading.is_file ? keys.add(cell.text, 0) : i;
  }
  warn_of_equal_codes(column, reading);
  data.groups = column.per_row(ids);
  data.groups_column = column.name;
}

/// The levels are those that the column has as a feature, and its missing cells make one more.
void read_segments(const Cells& column, Reading& reading, Dataset& data) {
  KnownLevels none;
  const Column levels = categories_from(column, none, reading);
  data.segment_names = levels.levels();
  const auto missing = static_cast<std::uint32_t>(data.segment_names.size());
  data.segment_names.emplace_back("(missing)");
  data.segments.clear();
  for (const std::int32_t index : levels.indexes()) {
    data.segments.push_back(index < 0 ? missing : index);
  }
  data.segments_column = column.name;
}

/// Throws fault(text) at the first cell whose number is not usable.
template <class Usable, class Fault>
std::vector<double> usable_values(const Cells& column, Reading& reading, ColumnType type,
                                  Usable usable, Fault fault) {
  const Column numbers = numbers_from(column, type, reading);
  std::vector<double> values(numbers.rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = numbers.number(row);
    if (usable(values[row])) continue;
    if (column.numbers) {
      throw DataError(msg::at_index(row, fault(number_cell(values[row]).text).notice()));
    }
    throw column.at(column.indexes[row], fault(column.cells[column.indexes[row]].text));
  }
  return values;
}

void read_times(const Cells& column, Reading& reading, Dataset& data) {
  const ColumnType type = type_of(column, reading);
  const Notice subject = column.subject("time");
  if (type == ColumnType::kCategory) throw msg::text_as_time(subject);
  const auto is_finite = [](double time) { return std::isfinite(time); };
  data.times = usable_values(column, reading, type, is_finite, [&](const std::string& cell) {
    return msg::missing_time(subject, cell);
  });
  data.times_are_dates = type == ColumnType::kDate;
  data.time_column = column.name;
}

void read_sampling_weights(const Cells& column, Reading& reading, Dataset& data) {
  data.sampling_weights =
      usable_values(column, reading, ColumnType::kNumber, is_weight, [&](const std::string& cell) {
        return msg::unusable_sampling_weight(column.subject("sampling-weights"), cell);
      });
  data.sampling_weights_column = column.name;
}

/// The same for a column that must hold nothing but numbers and missing values.
template <class Usable, class Fault>
std::vector<double> usable_numbers(const Cells& column, Reading& reading, Usable usable,
                                   Fault fault) {
  for (std::size_t i = 0; i < column.cells.size(); ++i) {
    const Cell& cell = column.cells[i];
    if (column.rows[i] == 0 || cell.type == ColumnType::kNumber || reading.is_missing(cell))
      continue;
    throw column.at(i, fault(cell.text));
  }
  return usable_values(column, reading, ColumnType::kNumber, usable, fault);
}

void read_amounts(const Cells& column, Reading& reading, Dataset& data) {
  data.amounts = usable_numbers(column, reading, is_amount, [&](const std::string& cell) {
    return msg::unusable_amount(column.subject("amounts"), cell);
  });
  data.amounts_column = column.name;
}

template <std::size_t Axis>
void read_coordinate(const Cells& column, Reading& reading, Dataset& data) {
  data.coordinates[Axis] =
      usable_numbers(column, reading, is_coordinate, [&](const std::string& cell) {
        return msg::unusable_coordinate(column.subject("coordinates"), cell);
      });
  data.coordinate_columns.resize(2);
  data.coordinate_columns[Axis] = column.name;
}

void read_weights(const Cells& column, Reading& reading, Dataset& data) {
  for (std::size_t i = 0; i < column.cells.size(); ++i) {
    if (column.rows[i] == 0 || column.cells[i].type == ColumnType::kNumber) continue;
    throw column.at(i, msg::unusable_weight(column.subject("weights"), column.cells[i].text));
  }
  const Column weights = numbers_from(column, ColumnType::kNumber, reading);
  data.weights.resize(weights.rows());
  for (std::size_t row = 0; row < weights.rows(); ++row) data.weights[row] = weights.number(row);
}

constexpr Role kRoles[] = {
    {"label", &ColumnRoles::label, &Schema::label_column, ColumnType::kCategory, read_label},
    {"groups", &ColumnRoles::groups, &Schema::groups_column, ColumnType::kCategory, read_groups},
    {"weights", &ColumnRoles::weights, nullptr, ColumnType::kNumber, read_weights, true},
    {"time", &ColumnRoles::time, &Schema::time_column, ColumnType::kDate, read_times},
    {"sampling-weights", &ColumnRoles::sampling_weights, &Schema::sampling_weights_column,
     ColumnType::kNumber, read_sampling_weights},
    {.option = "segments",
     .column = &ColumnRoles::segments,
     .trained = &Schema::segments_column,
     .type = ColumnType::kCategory,
     .read = read_segments,
     .stays_feature = true},
    {.option = "amounts",
     .column = &ColumnRoles::amounts,
     .trained = &Schema::amounts_column,
     .type = ColumnType::kNumber,
     .read = read_amounts,
     .stays_feature = true},
};

constexpr Role kCoordinateRoles[] = {
    {"coordinates", nullptr, nullptr, ColumnType::kNumber, read_coordinate<0>},
    {"coordinates", nullptr, nullptr, ColumnType::kNumber, read_coordinate<1>}};

}  // namespace

std::span<const Role> all_roles() { return kRoles; }
std::span<const Role, 2> coordinate_roles() { return kCoordinateRoles; }

std::vector<RoleColumn> find_roles(const ColumnRoles& given, const ColumnFinder& finder) {
  std::vector<RoleColumn> found;
  const auto add = [&](const Role& role, const std::string& name) {
    const std::size_t column = finder.given(name, role.option);
    if (!given.label.empty() && !found.empty() && column == found[0].column) {
      throw msg::label_has_other_role(name, OptionName{role.option});
    }
    found.push_back({&role, column});
    return column;
  };
  for (const Role& role : kRoles) {
    if (!(given.*role.column).empty()) add(role, given.*role.column);
  }
  if (given.coordinates.empty()) return found;
  if (given.coordinates.size() != 2) throw msg::two_coordinates(given.coordinates.size());
  const std::size_t x = add(kCoordinateRoles[0], given.coordinates[0]);
  if (add(kCoordinateRoles[1], given.coordinates[1]) == x) throw msg::two_coordinates(1);
  return found;
}

ClassChoice class_choice(const ColumnRoles& given) {
  ClassChoice choice;
  if (given.positive) choice.positive = Cell{*given.positive};
  if (given.negative) choice.negative = Cell{*given.negative};
  return choice;
}

void complete(Dataset& data, std::vector<Column> features, const Source& source,
              std::span<const RoleColumn> roles, Reading& reading) {
  for (const auto& [role, column] : roles) {
    role->read(Cells(source, column, role->type), reading, data);
  }
  if (const auto dropped = std::ranges::count(data.labels, kOtherClass); dropped > 0) {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < data.labels.size(); ++row) {
      if (data.labels[row] != kOtherClass) kept.push_back(row);
    }
    // Column by column, so that no more than one is held twice.
    for (Column& column : features) {
      reading.job.check();
      if (!column.is_sparse()) column = column.select(kept);
    }
    select_sparse(features, kept);
    data = data.select(kept);
    data.source_rows = std::move(kept);
    reading.notices.push_back(msg::other_classes_dropped(dropped));
  }
  data.features = Table(std::move(features));
}

}  // namespace rocwood::reading
