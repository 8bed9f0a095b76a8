// Scores, and what follows from them.
#pragma once

#include <algorithm>
#include <numeric>

#include "models.hpp"
#include "rocwood/maps.hpp"

namespace rocwood::r {

/// Leaves out the rows in which "all" of the features in use are missing, or "any", or else "none".
inline std::vector<std::uint32_t> rows_with_data(const Table& table, const Schema& schema,
                                                 std::string_view nodata) {
  std::vector<std::uint32_t> all(table.rows());
  std::iota(all.begin(), all.end(), 0);
  if (nodata == "none" || std::ranges::none_of(schema.features, &Feature::used)) return all;
  const bool every = nodata == "any";
  // Those in which every feature so far has a value, or else none has.
  std::vector<std::uint32_t> alike = all;
  for (std::size_t j = 0; j < schema.features.size() && !alike.empty(); ++j) {
    if (!schema.features[j].used) continue;
    const Column& column = table.columns()[j];
    std::erase_if(alike, [&](std::uint32_t row) {
      return every ==
             (column.is_categorical() ? column.indexes()[row] < 0 : std::isnan(column.number(row)));
    });
  }
  if (every) return alike;
  std::vector<std::uint32_t> others;
  std::ranges::set_difference(all, alike, std::back_inserter(others));
  return others;
}

/// Gives measure(model, table) for each row, but NA for those that `nodata` names. They are not
/// measured, and so draw no warning.
template <class Measure>
cpp11::sexp per_row(Call& call, const Measure& measure) {
  const Model& model = model_in(call);
  const Table table = features_for(call, model.schema());
  const auto rows = rows_with_data(table, model.schema(), call.get<std::string>("nodata"));
  const std::vector<double> found =
      measure(model, rows.size() == table.rows() ? table : table.select(rows));
  std::vector<double> values(table.rows(), NA_REAL);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!std::isnan(found[i])) values[rows[i]] = found[i];
  }
  return cpp11::as_sexp(values);
}

inline cpp11::sexp score(Call& call) {
  return per_row(call, [&](const Model& model, const Table& table) {
    Surprises surprises;
    std::vector<double> scores = model.score(table, control_of(call), &surprises);
    call.tell(surprises.notices(model.schema()));
    return scores;
  });
}

inline cpp11::sexp similarities(Call& call) {
  return per_row(call, [&](const Model& model, const Table& table) {
    return mess(model, table, control_of(call)).similarities;
  });
}

/// Gives from(model, score) for each of the call's scores, and NA for a missing one.
template <class From>
cpp11::sexp per_score(const Call& call, const From& from) {
  const Model& model = model_in(call);
  std::vector<double> values;
  for (const double value : doubles_in(call.get("scores"))) {
    values.push_back(std::isnan(value) ? NA_REAL : from(model, value));
  }
  return cpp11::as_sexp(values);
}

inline cpp11::sexp probabilities(Call& call) {
  return per_score(call, [](const Model& model, double value) { return model.probability(value); });
}

/// The place of each Action, from 1.
inline cpp11::sexp actions(Call& call) {
  return per_score(call, [](const Model& model, double value) {
    return static_cast<double>(static_cast<int>(model.action(value)) + 1);
  });
}

}  // namespace rocwood::r
