#include "io/columns.hpp"

#include <limits>

namespace rocwood::reading {

void add_use(Form& form, const Form& use) {
  const bool is_in_use = form.kind != Kind::kSkip;
  if (!is_in_use || use.is_numeric()) form = use;
  form.shared = is_in_use;
}

std::vector<RoleColumn> find_roles(ColumnRoles given, const ColumnFinder& finder, TableFile& file) {
  const Layout& layout = file.layout;
  if (layout.has_weights && given.weights.empty()) given.weights = layout.names.back();
  if (given.label.empty()) {
    if (layout.format == FileFormat::kCsv) throw msg::label_required();
    const std::size_t last = layout.names.size() - (layout.has_weights ? 2 : 1);
    given.label = layout.names[layout.format == FileFormat::kArff ? last : 0];
  }
  file.classes = class_choice(given);
  std::vector<RoleColumn> roles = find_roles(given, finder);
  file.label_column = roles[0].column;
  return roles;
}

void request_roles(std::span<const RoleColumn> roles, std::vector<Form>& forms, TableFile& file) {
  for (const auto& [role, column] : roles) {
    Form form = {Kind::kText};
    if (role->type != ColumnType::kCategory) {
      std::vector<bool> wanted(forms.size());
      wanted[column] = true;
      const Survey survey = file.survey(wanted)[column];
      const Kind kind = role->type == ColumnType::kDate ? survey.kind() : Kind::kNumber;
      if (role->type == ColumnType::kDate) file.guesser.learn(survey, kind);
      if (kind != Kind::kText) form = file.numeric_form(column, survey, kind);
      form.weight = role->is_weight;
    }
    add_use(forms[column], form);
    // Cells that are read as text keep their lines, for the role's own check.
    if (form.is_numeric() && !form.weight) forms[column].shared = true;
  }
}

std::vector<Cell> distinct_cells(const RawColumn& raw, TableFile& file) {
  std::vector<Cell> cells(raw.fields.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    file.check(i);
    cells[i].text = cell_text(raw.fields.text(i), file.layout.dialect);
    // In ARFF, a question mark in quotes is no missing value.
    if (file.layout.dialect.arff && cells[i].text == "?" && trimmed(raw.fields.text(i)) != "?") {
      cells[i].type = ColumnType::kCategory;
    }
    cells[i].line = raw.fields.first_line(i);
  }
  return cells;
}

Source text_source(std::vector<RawColumn>& raw, const std::vector<Form>& forms, TableFile& file) {
  file.decimal = file.guesser.decimal().value_or('.');
  const auto read = [&](std::size_t j, std::optional<ColumnType> wanted) {
    const Form& form = forms[j];
    RawColumn fields = form.shared ? raw[j] : std::exchange(raw[j], {});
    SourceColumn column = {ColumnType::kCategory, fields.numbers, distinct_cells(fields, file),
                           std::move(fields.codes)};
    if (!form.is_numeric() || wanted == ColumnType::kCategory) return column;
    column.type = form.kind == Kind::kDate ? ColumnType::kDate : ColumnType::kNumber;
    std::size_t step = 0;
    for (Cell& cell : column.cells) {
      file.check(step++);
      cell.type = column.type;
      cell.number =
          cell_value(cell.text, form, file.missing, cell.line, file.layout.names[j], file.oddities);
      if (form.kind == Kind::kNumber && file.missing.is_code(cell.number)) {
        cell.number = std::numeric_limits<double>::quiet_NaN();
      }
    }
    return column;
  };
  return {file.layout.names, file.rows, read};
}

}  // namespace rocwood::reading
