// R's tables, as R/columns.R describes them, as a Source. Numbers are borrowed.
#pragma once

#include "options.hpp"
#include "rocwood/source.hpp"

namespace rocwood::r {

using Names = std::vector<std::string>;

inline std::vector<Cell> cells_of(SEXP column) {
  std::vector<Cell> cells;
  for (std::string text : cpp11::strings(field(column, "text"))) cells.push_back({std::move(text)});
  if (!has(column, "values")) return cells;
  const auto values = doubles_in(field(column, "values"));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = cells[i].text.empty() ? number_cell(values[i])
                                     : Cell{cells[i].text, ColumnType::kNumber, values[i]};
  }
  return cells;
}

inline SourceColumn column_of(Call& call, SEXP described) {
  SourceColumn column;
  if (has(described, "numbers")) {
    call.keep(described);
    const auto numbers = doubles_in(field(described, "numbers"));
    column.type = field<bool>(described, "dates") ? ColumnType::kDate : ColumnType::kNumber;
    column.numbers = Column::view("", numbers.data(), numbers.size());
    return column;
  }
  if (field<bool>(described, "declared")) column.type = ColumnType::kCategory;
  column.cells = cells_of(described);
  for (const int place : integers_in(field(described, "places"))) {
    column.indexes.push_back(place == NA_INTEGER ? -1 : place - 1);
  }
  return column;
}

inline Source source_of(Call& call, SEXP table) {
  Source source = {field<Names>(table, "names"), field<std::size_t>(table, "rows"), {}};
  if (has(table, "matrix")) {
    const double* first = doubles_in(field(table, "matrix")).data();
    source.column = [first, rows = source.rows](std::size_t j, auto /*wanted*/) {
      return SourceColumn{ColumnType::kNumber, Column::view("", first + j * rows, rows)};
    };
    return source;
  }
  if (has(table, "starts")) {
    const Table matrix = Table::view({.form = SparseMatrix::Form::kCsc,
                                      .rows = source.rows,
                                      .columns = source.names.size(),
                                      .starts = integers_in(field(table, "starts")),
                                      .indexes = integers_in(field(table, "places")),
                                      .values = doubles_in(field(table, "values"))});
    source.column = [matrix](std::size_t j, auto /*wanted*/) {
      return SourceColumn{ColumnType::kNumber, matrix.columns()[j]};
    };
    return source;
  }
  source.column = [&call, table](std::size_t j, std::optional<ColumnType> wanted) {
    const cpp11::function describe = field(table, "describe");
    return column_of(call, describe(static_cast<int>(j) + 1, wanted == ColumnType::kCategory));
  };
  return source;
}

/// Gives `data` the call's `roles`, and its `labels` if it has any. It returns what was found of
/// their positive class.
inline Labels add_labels_and_roles(Call& call, Dataset& data) {
  Labels labels;
  if (const SEXP given = call.get("labels"); given != R_NilValue) {
    ClassChoice choice = {.otherwise = DefaultPositive::kLast};
    if (has(given, "positive")) choice.positive = cells_of(field(given, "positive")).at(0);
    if (has(given, "trained")) {
      const cpp11::list trained(field(given, "trained"));
      choice.trained = {cells_of(trained[0]).at(0), cells_of(trained[1]).at(0)};
    }
    const Source source = source_of(call, field(given, "column"));
    labels = read_labels(source, choice);
    data.labels = std::move(labels.rows);
    data.classes = labels.classes;
    data.label_column = source.names.at(0);
  }
  for (const SEXP role : cpp11::list(call.get("roles"))) {
    read_role(data, field<std::string>(role, "flag"), source_of(call, field(role, "columns")));
  }
  return labels;
}

inline Table features_for(Call& call, const Schema& schema, const char* name = "features") {
  std::vector<Notice> notices;
  Table table = read_features(source_of(call, call.get(name)), schema, notices);
  call.tell(notices);
  return table;
}

inline Dataset labelled_rows(Call& call, const Schema& schema) {
  Dataset data = {features_for(call, schema), {}};
  add_labels_and_roles(call, data);
  return data;
}

}  // namespace rocwood::r
