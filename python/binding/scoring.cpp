// Scores, decisions and probabilities. One row takes microseconds, so little else happens here.
#include <algorithm>

#include "borrowed.hpp"
#include "call.hpp"
#include "members/score_row.hpp"
#include "model/parts.hpp"

namespace rocwood::python {
namespace {

std::vector<double> score_table(const Model& model, const Table& table, int threads,
                                nb::handle progress) {
  Surprises surprises;
  std::vector<double> scores = without_gil(threads, progress, [&](const Control& control) {
    return model.score(table, control, &surprises);
  });
  warn(surprises.notices(model.schema()));
  return scores;
}

/// `rows` is a Table, or an array for which is_matrix() holds.
std::vector<double> score_and_warn(const Model& model, nb::handle rows, int threads,
                                   nb::handle progress) {
  if (nb::isinstance<Table>(rows)) {
    return score_table(model, nb::cast<const Table&>(rows), threads, progress);
  }
  const Borrowed matrix(rows);
  if (!matrix.is_readable(2) || matrix.size(1) != model.schema().features.size()) {
    throw nb::type_error("scoring takes a table, or a matrix as wide as the model's");
  }
  return matrix.with_values([&](const auto* values) {
    if (matrix.size(0) == 1 && !ModelParts::of(model).forest.edge_list.inputs.empty()) {
      const auto score = without_gil(threads, nb::none(), [&](const Control& /*control*/) {
        return score_row(ModelParts::of(model).forest, values, matrix.stride(1));
      });
      if (score) return std::vector{*score};
    }
    const Table table =
        Table::view(values, matrix.size(0), matrix.size(1), matrix.stride(0), matrix.stride(1));
    return score_table(model, table, threads, progress);
  });
}

nb::object scores_of(const Model& model, nb::handle rows, int threads, nb::handle progress) {
  return to_array(score_and_warn(model, rows, threads, progress));
}

/// Per row, 1 if it is flagged and else 0.
nb::object flags_of(const Model& model, nb::handle rows, int threads, nb::handle progress) {
  const std::vector<double> scores = score_and_warn(model, rows, threads, progress);
  std::vector<std::intptr_t> flags(scores.size());
  std::transform(scores.begin(), scores.end(), flags.begin(),
                 [&](double score) { return model.flags(score); });
  return to_array(std::move(flags));
}

/// Two columns that add up to 1. The score or probability is in the first or the second.
nb::object shares_of(const Model& model, nb::handle rows, int threads, nb::handle progress,
                     bool calibrated, bool positive_first) {
  const std::vector<double> scores = score_and_warn(model, rows, threads, progress);
  const std::size_t positive = positive_first ? 0 : 1;
  std::vector<double> shares(2 * scores.size());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    const double share = calibrated ? model.probability(scores[row]) : scores[row];
    shares[2 * row + positive] = share;
    shares[2 * row + 1 - positive] = 1 - share;
  }
  return to_array(std::move(shares), {scores.size(), 2});
}

}  // namespace

void bind_scoring(nb::class_<Model>& type) {
  const auto any = nb::arg();
  const auto progress = nb::arg().none();
  type.def("scores", scores_of, any, any, progress)
      .def("flags", flags_of, any, any, progress)
      .def("shares", shares_of, any, any, progress, any, any);
}

}  // namespace rocwood::python
