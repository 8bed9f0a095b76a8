#include "model/short_matrix.hpp"

#include <numeric>

#include "data/matrix.hpp"

namespace rocwood {
namespace {

void add_strange_rows(const ModelState& model, const Table& table, Surprises& surprises) {
  std::vector<std::size_t> places(table.columns().size());
  std::iota(places.begin(), places.end(), 0);
  surprises.unseen_levels.resize(places.size());
  surprises.missing_values.resize(places.size());
  count_strange_rows(table, places, *model.baseline, model.schema, surprises);
}

template <class T>
std::optional<std::vector<double>> score_cells(const ModelState& model, const Table& table,
                                               const T* cells, Job& job, Surprises* surprises) {
  const auto values_of = [&](std::size_t row) {
    return cells + static_cast<std::ptrdiff_t>(row) * table.columns()[0].stride();
  };
  std::vector<double> scores(table.rows());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (model.scorer->has_surprise(values_of(row), 1)) return {};
  }
  job.begin("scoring", scores.size());
  job.parallel_for(1 + scores.size(), [&](std::size_t task, std::size_t /*worker*/) {
    if (task > 0) {
      scores[task - 1] = model.scorer->score_uncoded(values_of(task - 1), 1);
      job.advance();
    } else if (surprises != nullptr) {
      add_strange_rows(model, table, *surprises);
    }
  });
  return scores;
}

}  // namespace

std::optional<std::vector<double>> score_short_matrix(const ModelState& model, const Table& table,
                                                      Job& job, Surprises* surprises) {
  if (table.rows() == 0 || table.columns().size() != model.schema.features.size() ||
      !is_row_major(table) || table.rows() > model.scorer->most_uncoded_rows(job)) {
    return {};
  }
  return with_cells(table.columns()[0], [&](const auto* cells) {
    return score_cells(model, table, cells, job, surprises);
  });
}

}  // namespace rocwood
