// SHAP values, reasons and response curves.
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

/// (name, numbers, None) for each column, or (name, indexes, levels).
nb::list cells_of_table(const Table& rows) {
  nb::list columns;
  for (const Column& column : rows.columns()) {
    if (column.is_categorical()) {
      nb::list levels;
      for (const std::string& level : column.levels()) levels.append(to_str(level));
      std::vector<std::int32_t> indexes(column.indexes().begin(), column.indexes().end());
      columns.append(nb::make_tuple(to_str(column.name()), to_array(std::move(indexes)), levels));
    } else {
      std::vector<double> numbers(column.rows());
      for (std::size_t row = 0; row < numbers.size(); ++row) numbers[row] = column.number(row);
      columns.append(
          nb::make_tuple(to_str(column.name()), to_array(std::move(numbers)), nb::none()));
    }
  }
  return columns;
}

}  // namespace

void bind_explaining(nb::class_<Model>& type) {
  const auto any = nb::arg();
  const auto maybe = nb::arg().none();
  type.def("explain", explain_rows, any, maybe, any, maybe)
      .def("reasons", reasons_of_rows, any, any, maybe, any, maybe)
      .def("responses", response_curves, any, any, any, any, maybe)
      .def_static("cells_of", cells_of_table);
}

}  // namespace rocwood::python
