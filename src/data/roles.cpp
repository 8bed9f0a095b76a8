#include "data/roles.hpp"

#include "base/catalogue/columns.hpp"
#include "data/dictionary.hpp"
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
};

}  // namespace

std::span<const Role> all_roles() { return kRoles; }

std::vector<RoleColumn> find_roles(const ColumnRoles& given, const ColumnFinder& finder) {
  std::vector<RoleColumn> found;
  for (const Role& role : kRoles) {
    if ((given.*role.column).empty()) continue;
    const std::size_t column = finder.given(given.*role.column, role.option);
    if (!given.label.empty() && !found.empty() && column == found[0].column) {
      throw msg::label_has_other_role(given.*role.column, OptionName{role.option});
    }
    found.push_back({&role, column});
  }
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
      column = column.select(kept);
    }
    data = data.select(kept);
    data.source_rows = std::move(kept);
    reading.notices.push_back(msg::other_classes_dropped(dropped));
  }
  data.features = Table(std::move(features));
}

}  // namespace rocwood::reading
