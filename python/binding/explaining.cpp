// SHAP values, reasons and response curves.
#include <algorithm>
#include <cmath>

#include "call.hpp"
#include "rocwood/explain.hpp"
#include "rocwood/report.hpp"

namespace rocwood::python {
namespace {

Explainer explainer_of(const Model& model, const Table* background, const Control& control) {
  Explainer explainer(model);
  if (background != nullptr) explainer.add_background(*background, control);
  return explainer;
}

/// (features, values, base value, scores).
nb::tuple explain_rows(const Model& model, const Table& rows, const Table* background, int threads,
                       nb::handle progress) {
  Surprises surprises;
  Explanation found = without_gil(threads, progress, [&](const Control& control) {
    return explainer_of(model, background, control).explain(rows, control, &surprises);
  });
  warn(surprises.notices(model.schema()));
  const nb::object values = to_array(std::move(found.values), {rows.rows(), found.features.size()});
  return nb::make_tuple(to_array(std::move(found.features)), values, found.base_value,
                        to_array(std::move(found.scores)));
}

/// So many texts for one row after another.
nb::list reasons_of_rows(const Model& model, const Table& rows, std::size_t most,
                         const Table* background, int threads, nb::handle progress) {
  Surprises surprises;
  const Reasons found = without_gil(threads, progress, [&](const Control& control) {
    return explainer_of(model, background, control).reasons(rows, most, control, &surprises);
  });
  warn(surprises.notices(model.schema()));
  nb::list texts;
  for (const std::vector<Reason>& row : found.rows) {
    for (std::size_t i = 0; i < most; ++i) {
      texts.append(to_str(i < row.size() ? to_text(row[i], model.schema()) : ""));
    }
  }
  return texts;
}

/// With the keys of a summary's.
nb::list response_curves(const Model& model, const Table& rows, std::vector<std::string> features,
                         std::size_t top, int threads, nb::handle progress) {
  const ResponseOptions options = {std::move(features), top};
  const std::vector<Response> found = without_gil(threads, progress, [&](const Control& control) {
    return responses(model, rows, options, control);
  });
  nb::list curves;
  for (const Response& response : found) {
    nb::list points;
    for (const ResponsePoint& point : response.points) {
      nb::dict fields;
      fields["number"] = point.number;
      fields["level"] = point.level ? nb::object(to_str(*point.level)) : nb::none();
      fields["score"] = point.score;
      fields["share"] = point.share;
      points.append(fields);
    }
    nb::dict curve;
    curve["feature"] = to_str(response.feature);
    curve["is_date"] = response.is_date;
    curve["points"] = points;
    curves.append(curve);
  }
  return curves;
}

/// (names, the cells with a row for each column, {position: levels}). A level's cell is its index.
nb::tuple cells_of_table(const Table& table) {
  const std::vector<Column>& columns = table.columns();
  std::vector<double> cells;
  cells.reserve(table.rows() * columns.size());
  nb::list names;
  nb::dict levels;
  for (const Column& column : columns) {
    if (column.is_categorical()) {
      for (const std::int32_t index : column.indexes())
        cells.push_back(index < 0 ? std::nan("") : index);
      nb::list own;
      for (const std::string& level : column.levels()) own.append(to_str(level));
      levels[nb::int_(names.size())] = own;
    } else {
      for (std::size_t row = 0; row < column.rows(); ++row) cells.push_back(column.number(row));
    }
    names.append(to_str(column.name()));
  }
  return nb::make_tuple(names, to_array(std::move(cells), {columns.size(), table.rows()}), levels);
}

/// (names, values, rows, starts) as in a CSC matrix, or None unless the columns are sparse over 0.
nb::object sparse_cells_of_table(const Table& table) {
  // One value stands for all cells of a column that the model has no use for.
  const auto fits = [](const Column& column) {
    return column.is_sparse() ? column.fill() == 0
                              : !column.is_categorical() && column.stride() == 0;
  };
  const std::vector<Column>& columns = table.columns();
  if (!std::ranges::all_of(columns, fits) || std::ranges::none_of(columns, &Column::is_sparse)) {
    return nb::none();
  }
  nb::list names;
  std::vector<double> values;
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> starts = {0};
  for (const Column& column : columns) {
    if (!column.is_sparse()) continue;
    names.append(to_str(column.name()));
    const Column stored = column.stored_values();
    for (std::size_t i = 0; i < stored.rows(); ++i) values.push_back(stored.number(i));
    rows.insert(rows.end(), column.stored_rows().begin(), column.stored_rows().end());
    starts.push_back(std::ssize(rows));
  }
  return nb::make_tuple(names, to_array(std::move(values)), to_array(std::move(rows)),
                        to_array(std::move(starts)));
}

}  // namespace

void bind_explaining(nb::class_<Model>& type) {
  const auto any = nb::arg();
  const auto maybe = nb::arg().none();
  type.def("explain", explain_rows, any, maybe, any, maybe)
      .def("reasons", reasons_of_rows, any, any, maybe, any, maybe)
      .def("responses", response_curves, any, any, any, any, maybe)
      .def_static("cells_of", cells_of_table)
      .def_static("sparse_cells_of", sparse_cells_of_table);
}

}  // namespace rocwood::python
