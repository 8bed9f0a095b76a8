// Scores, decisions and probabilities. One row takes microseconds, so little else happens here.
#include <algorithm>

#include "borrowed.hpp"
#include "call.hpp"
#include "rocwood/maps.hpp"

namespace rocwood::python {
namespace {

/// `rows` is a Table, or an array for which is_matrix() holds.
std::vector<double> score_and_warn(const Model& model, nb::handle rows, int threads,
                                   nb::handle progress) {
  Surprises found;
  const auto score_table = [&](const Table& table) {
    return without_gil(threads, progress,
                       [&](const Control& control) { return model.score(table, control, &found); });
  };
  const auto score_matrix = [&](const Borrowed& matrix) {
    if (!matrix.is_readable(2) || matrix.size(1) != model.schema().features.size()) {
      throw nb::type_error("scoring takes a table, or a matrix as wide as the model's");
    }
    return matrix.with_values([&](const auto* values) {
      const std::size_t width = matrix.size(1);
      if (matrix.size(0) != 1)
        return score_table(
            Table::view(values, matrix.size(0), width, matrix.stride(0), matrix.stride(1)));
      return without_gil(1, nb::none(), [&](const Control& /*control*/) {
        return std::vector{model.score_row(values, width, matrix.stride(1), &found)};
      });
    });
  };
  std::vector<double> scores = nb::isinstance<Table>(rows)
                                   ? score_table(nb::cast<const Table&>(rows))
                                   : score_matrix(Borrowed(rows));
  warn(found.notices(model.schema()));
  return scores;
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

/// Per row, the number of its Action.
nb::object actions_of(const Model& model, nb::handle rows, int threads, nb::handle progress) {
  const std::vector<double> scores = score_and_warn(model, rows, threads, progress);
  std::vector<std::intptr_t> actions(scores.size());
  std::ranges::transform(scores, actions.begin(),
                         [&](double score) { return static_cast<int>(model.action(score)); });
  return to_array(std::move(actions));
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

/// Scores the windows of a map, and warns once of what was strange in all of them.
struct WindowScorer {
  Model model;
  Surprises found = {};

  nb::object scores(const Table& cells, int threads, bool calibrated) {
    std::vector<double> all = without_gil(threads, nb::none(), [&](const Control& control) {
      return model.score(cells, control, &found);
    });
    for (double& score : all) score = calibrated ? model.probability(score) : score;
    return to_array(std::move(all));
  }
};

nb::tuple mess_of(const Model& model, const Table& table, int threads) {
  Mess found = without_gil(threads, nb::none(),
                           [&](const Control& control) { return mess(model, table, control); });
  return nb::make_tuple(to_array(std::move(found.similarities)),
                        to_array(std::move(found.features)));
}

}  // namespace

void bind_scoring(nb::class_<Model>& type) {
  const auto any = nb::arg();
  const auto progress = nb::arg().none();
  type.def("scores", scores_of, any, any, progress)
      .def("flags", flags_of, any, any, progress)
      .def("actions", actions_of, any, any, progress)
      .def("shares", shares_of, any, any, progress, any, any)
      .def("mess", mess_of);
  nb::class_<WindowScorer>(type, "WindowScorer")
      .def(nb::init<Model>())
      .def("scores", &WindowScorer::scores)
      .def("warn", [](const WindowScorer& self) { warn(self.found.notices(self.model.schema())); });
}

}  // namespace rocwood::python
